import { h } from "./dom.js";
import { connect } from "./part.js";

/** @param {import("./part.js").Context} context */
function render(context) {
  const line = h("div", { role: "status" });
  const busy = h("div", { class: "rw-busy", role: "progressbar", "aria-label": "Working" });
  context.el.append(line, busy);
  connect(context, (state) => {
    const text = state.items.join(" · ");
    if (line.textContent !== text) line.textContent = text;
    busy.classList.toggle("rw-waiting", state.busy);
  });
}

export default { render };
