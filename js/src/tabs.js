import { button, h } from "./dom.js";
import { connect } from "./part.js";

/** @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {import("./part.js").Context} context */
function render(context) {
  const list = h("div", { role: "tablist", "aria-label": "More views" });
  context.el.append(list);
  /** @type {HTMLButtonElement[]} */
  let tabs = [];
  const { send } = connect(
    context,
    (/** @type {{ tabs: Record<string, string>, open: string | null }} */ state) => {
      if (!tabs.length) {
        tabs = Object.entries(state.tabs).map(([name, label]) => {
          // Choosing the open tab again closes it.
          const toggle = () => send("tab", tab.ariaSelected === "true" ? null : name);
          const tab = button(label, toggle, { role: "tab", "data-name": name });
          return tab;
        });
        list.append(...tabs);
      }
      for (const tab of tabs) tab.ariaSelected = String(tab.dataset.name === state.open);
    },
  );
  list.addEventListener("keydown", (event) => {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const at = tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    tabs.at((at + MOVES[event.key]) % tabs.length)?.focus();
  });
}

export default { render };
