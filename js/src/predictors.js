import { button, h } from "./dom.js";
import { connect } from "./part.js";

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} [missing]
 * @property {string} [reason] Why it cannot be used.
 * @property {string} [detail]
 * @property {number} [levels]
 * @property {number} [codes] How many values a numeric column has, if it could be a category.
 */

/**
 * @param {Column} column
 * @param {number} position
 * @param {(action: string, value: unknown) => void} send
 */
function predictorRow(column, position, send) {
  const box = h("input", { type: "checkbox", "aria-label": column.name });
  box.addEventListener("change", () => send("tick", [position, box.checked]));
  const [aside, figure] = [h("span", { class: "rw-aside" }), h("span", { class: "rw-figure" })];
  const name = h("span", { class: "rw-column" }, h("span", {}, column.name), aside);
  const root = h("li", {}, h("label", { title: column.detail ?? column.name }, box, name, figure));
  const toggle = column.codes
    ? button("category", () => send("categorical", [position, toggle?.ariaPressed !== "true"]), {
        "aria-label": `Treat ${column.name} as categorical`,
        title: "Treat these numbers as the codes of a category",
      })
    : undefined;
  if (toggle) root.append(toggle);

  let shown = "";
  /**
   * @param {{ ticked: boolean, categorical: boolean, isOutcome: boolean, auc: string }} now
   * @param {boolean} settled
   */
  const show = (now, settled) => {
    if (settled) box.checked = now.ticked;
    // With thousands of columns, touching only the rows that changed keeps a tick fast.
    const signature = Object.values(now).join();
    if (signature === shown) return;
    shown = signature;
    const reason = now.isOutcome ? "outcome" : column.reason;
    const levels = (now.categorical ? column.codes : column.levels) ?? 0;
    box.disabled = Boolean(reason) && !now.ticked;
    aside.textContent = reason ?? column.missing ?? "";
    figure.textContent = reason ? "" : levels > 2 ? `${levels} levels` : now.auc;
    if (toggle) {
      toggle.hidden = !now.ticked;
      toggle.ariaPressed = String(now.categorical);
    }
  };
  return { root, show, searchText: column.name.toLowerCase() };
}

/** @param {import("./part.js").Context} context */
function render(context) {
  const { model, el } = context;
  const { send } = connect(
    context,
    (state, settled) => {
      const aucs = model.get("aucs");
      const [ticked, categorical, outcome] = [state.ticked, state.categorical, state.outcome].map(
        (list) => new Set(list),
      );
      rows.forEach((row, at) => {
        const now = { ticked: ticked.has(at), categorical: categorical.has(at), isOutcome: outcome.has(at) };
        row.show({ ...now, auc: aucs[at] ?? "" }, settled);
      });
    },
    ["aucs"],
  );
  const rows = /** @type {Column[]} */ (model.get("columns")).map((column, at) =>
    predictorRow(column, at, send),
  );

  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter predictors" });
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of rows) row.root.hidden = !row.searchText.includes(wanted);
  });
  const heading = h("span", { class: "rw-quiet", title: "The AUC of each column on its own" }, "AUC");
  el.append(
    h("div", { class: "rw-heading" }, h("strong", {}, "Predictors"), filter, heading),
    h("ul", { "aria-label": "Predictors" }, ...rows.map((row) => row.root)),
  );
}

export default { render };
