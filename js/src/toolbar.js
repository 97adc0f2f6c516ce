import { button, h, picker, setOptions } from "./dom.js";
import { exportMenu } from "./export-menu.js";
import { connect } from "./part.js";

/** @param {import("./part.js").Context} context */
function render(context) {
  const { model, el } = context;
  const { send, viewer } = connect(context, (state, settled) => {
    if (settled) {
      setOptions(outcome, model.get("outcomes"), state.outcome);
      setOptions(positive, state.values, state.positive);
    }
    // A button that became truly disabled would drop the keyboard's focus.
    pin.ariaDisabled = String(!state.canPin);
    split.ariaDisabled = String(!state.canSplit);
    step.ariaDisabled = String(!state.canStep);
    menu.offer({ comparisons: state.canCompare, tab: state.hasTabFigure });
  });
  const outcome = picker("Outcome", (value) => send("outcome", Number(value)));
  const positive = picker("Positive", (value) => send("positive", Number(value)));
  const pin = button("Pin", () => send("pin"), { title: "Keep this model as an overlay" });
  const split = button("Overlay each", () => send("split"), {
    title: "Pin a curve for each ticked predictor",
  });
  const step = button("Stepwise", () => send("stepwise"), {
    title: "Pin this model, then drop predictors by AIC",
  });
  const menu = exportMenu(send);
  el.append(
    h("label", {}, h("span", {}, "Outcome"), outcome),
    h("label", {}, h("span", {}, "Positive"), positive),
    h("div", { class: "rw-buttons" }, pin, split, step, menu.root),
  );

  /** @param {boolean} isWatching */
  const watch = (isWatching) => model.send({ action: "watch", value: [viewer, isWatching] });
  const leave = () => watch(false);
  watch(true);
  window.addEventListener("pagehide", leave);
  return () => {
    window.removeEventListener("pagehide", leave);
    leave();
  };
}

export default { render };
