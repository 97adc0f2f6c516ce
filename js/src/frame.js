import { h, picker, setOptions } from "./dom.js";
import { connect } from "./part.js";
import { symbol } from "./symbols.js";

/** @typedef {[x: number, y: number | null, color: string, shape: string, hollow: boolean]} Cursor */

/**
 * The cursors are HTML above the plot, so that moving the cutoff redraws nothing in bqplot.
 * @param {Cursor} cursor In fractions of the axes.
 */
function cursorElement([x, y, color, shape, hollow]) {
  const element = h("div", { class: y === null ? "rw-rule" : "rw-cursor" });
  element.style.left = `${100 * x}%`;
  if (y !== null) {
    element.style.bottom = `${100 * y}%`;
    element.append(symbol({ color, shape, hollow }, "marker"));
  }
  return element;
}

/** @param {import("./part.js").Context} context */
function render(context) {
  const { model, el } = context;
  const title = h("strong");
  const keys = h("div", { class: "rw-keys" });
  const scale = picker("VAROC scale", (value) => send("scale", value));
  const [low, high, gradient] = [h("span"), h("span"), h("div")];
  const bar = h("div", { class: "rw-color-bar", role: "img" }, gradient, low, high);
  const header = h("div", { class: "rw-frame-header" }, title, keys, scale, bar);
  const plot = h("div", { class: "rw-plot", role: "img" });
  el.append(header, plot);

  const { send } = connect(context, (state, settled) => {
    const { top, right, bottom, left } = state.margin;
    plot.style.inset = `${top}px ${right}px ${bottom}px ${left}px`;
    plot.ariaLabel = state.description;
    plot.classList.toggle("rw-clickable", Boolean(state.clickable));
    title.textContent = state.title;
    title.hidden = !state.title;
    keys.hidden = !state.keys.length;
    keys.replaceChildren(
      ...state.keys.map((/** @type {any} */ key) => h("span", {}, symbol(key, key.kind), key.text)),
    );
    scale.hidden = bar.hidden = !state.color;
    if (state.color) {
      const units = state.scale.canUseUnits ? { predictor: "TMD, own units" } : {};
      const scales = { probability: "TMD, probability", "log-odds": "TMD, log-odds", ...units };
      if (settled) setOptions(scale, /** @type {Record<string, string>} */ (scales), state.scale.value);
      [low.textContent, high.textContent] = state.color.ends;
      gradient.style.background = `linear-gradient(to right, ${state.color.stops.join()})`;
      bar.ariaLabel = `Colour bar: ${state.color.label} from ${state.color.ends.join(" to ")}`;
    }
  });
  const showCursors = () => plot.replaceChildren(...model.get("cursors").map(cursorElement));
  model.on("change:cursors", showCursors);
  showCursors();

  plot.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    if (model.get("state").clickable) send("click", at);
  });
}

export default { render };
