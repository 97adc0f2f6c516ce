import { button, h } from "./dom.js";
import { connect } from "./part.js";
import { symbol } from "./symbols.js";

/**
 * @typedef {import("./symbols.js").Look & {
 *   name: string, tag?: string, auc: string, cv?: string, itmd?: string, current?: boolean, pin: number | null
 * }} Row
 */

const COLUMNS = {
  Model: "",
  "AUC (95% CI)": "Apparent: measured on the rows that the model was fitted to",
  "Cross-validated": "The AUC on rows that the fit did not see",
  ITMD: "The tail mean difference, averaged along the curve",
};

/** @param {import("./part.js").Context} context */
function render(context) {
  const body = h("tbody");
  const heads = Object.entries(COLUMNS).map(([label, title]) => h("th", { scope: "col", title }, label));
  const table = h(
    "table",
    { "aria-label": "Models", tabindex: "-1" },
    h("thead", {}, h("tr", {}, ...heads, h("td"))),
    body,
  );
  context.el.append(table);
  const { send } = connect(context, (/** @type {{ rows: Row[] }} */ { rows }) => {
    const focused = body.contains(document.activeElement) ? document.activeElement : null;
    body.replaceChildren(...rows.map(entry));
    if (focused instanceof HTMLElement) {
      const again = body.querySelector(`[data-pin="${focused.dataset.pin}"]`);
      (again instanceof HTMLElement ? again : table).focus();
    }
  });

  /** @param {Row} row */
  function entry(row) {
    // Models often begin alike, so a long name gives way in its middle.
    const gap = row.name.length > 28 ? row.name.indexOf(" ", row.name.length - 18) : -1;
    const parts = gap < 0 ? [row.name] : [row.name.slice(0, gap), row.name.slice(gap)];
    const name = h(
      "span",
      { class: "rw-name", title: row.name },
      ...parts.map((part) => h("span", {}, part)),
    );
    const removal = {
      "aria-label": `Remove ${row.name}`,
      title: "Remove this overlay",
      "data-pin": `${row.pin}`,
    };
    return h(
      "tr",
      row.current ? { "aria-current": "true" } : {},
      h("td", {}, h("div", {}, symbol(row, "both"), name, h("span", { class: "rw-tag" }, row.tag ?? ""))),
      h("td", { class: "rw-auc" }, row.auc),
      h("td", { class: "rw-cv" }, row.cv ?? ""),
      h("td", { class: "rw-itmd" }, row.itmd ?? ""),
      h("td", {}, row.pin === null ? "" : button("×", () => send("unpin", row.pin), removal)),
    );
  }
}

export default { render };
