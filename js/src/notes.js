import { h } from "./dom.js";
import { connect } from "./part.js";

/** @param {import("./part.js").Context} context */
function render(context) {
  const error = h("div", { class: "rw-error", role: "alert" });
  const notes = h("div", { "aria-live": "polite" });
  context.el.append(error, notes);
  connect(context, (/** @type {{ error: string, notes: string[] }} */ state) => {
    error.textContent = state.error;
    notes.replaceChildren(...state.notes.map((note) => h("div", {}, note)));
  });
}

export default { render };
