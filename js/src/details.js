import { h, picker, setOptions } from "./dom.js";
import { connect } from "./part.js";

const KINDS = { density: "Density", box: "Box", dots: "Dots" };

/** @param {{ title: string, header: string[], rows: string[][], notes: string[] }} summary */
function summaryElements({ title, header, rows, notes }) {
  const table = h(
    "table",
    {},
    h("caption", {}, title),
    h("thead", {}, h("tr", {}, ...header.map((cell) => h("th", { scope: "col" }, cell)))),
    h("tbody", {}, ...rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, cell))))),
  );
  return [...(rows.length ? [table] : []), ...notes.map((note) => h("div", { class: "rw-quiet" }, note))];
}

/** @param {import("./part.js").Context} context */
function render(context) {
  const choose = () => send("distribution", [Number(variable.value), kind.value || "density"]);
  const [variable, kind] = [picker("Variable", choose), picker("Kind of plot", choose)];
  const kindLabel = h("label", {}, h("span", {}, "Plot"), kind);
  const controls = h(
    "div",
    { class: "rw-controls" },
    h("label", {}, h("span", {}, "Variable"), variable),
    kindLabel,
  );
  const summary = h("div", { class: "rw-summary" });
  const panel = h("div", { role: "tabpanel", tabindex: "0" }, controls, summary);
  context.el.append(panel);

  const { send } = connect(context, (state, settled) => {
    panel.hidden = !state.tab;
    panel.ariaLabel = state.tab;
    controls.hidden = !state.variables;
    if (state.variables && settled) {
      setOptions(variable, state.variables, state.variable);
      kindLabel.hidden = !state.kind;
      if (state.kind) setOptions(kind, KINDS, state.kind);
    }
    summary.replaceChildren(...(state.summary ? summaryElements(state.summary) : []));
  });
}

export default { render };
