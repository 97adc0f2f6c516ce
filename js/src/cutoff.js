import { h, numberBox, picker, setOptions } from "./dom.js";
import { connect } from "./part.js";
import { readouts } from "./readouts.js";

const RULES = {
  youden: "Youden",
  closest: "Closest to corner",
  cost: "Least cost",
  sensitivity: "Sensitivity ≥",
  specificity: "Specificity ≥",
  manual: "Manual",
};
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** @param {import("./part.js").Context} context */
function render(context) {
  const { model, el } = context;
  const slider = h("input", { type: "range", step: "any", "aria-label": "Cutoff" });
  const typed = numberBox("Probability threshold", (value) => send("cutoff", value));
  const inUnits = numberBox("Threshold in the predictor's units", (value) => send("units", value));
  const [unitName, relation] = [h("span", { class: "rw-name" }), h("span")];
  const units = h("span", { class: "rw-units" }, unitName, relation, inUnits.input);
  const rule = picker("Rule", (value) => send("rule", value));
  const target = numberBox("Target of the rule", (value) => send("target", value));
  const targetUnit = h("span", { class: "rw-quiet" });
  const targetBox = h("span", { class: "rw-target" }, target.input, targetUnit);
  const prevalence = numberBox("Prevalence in percent", (value) => send("prevalence", value));
  const rates = readouts(h("label", { class: "rw-prevalence" }, "at prevalence", prevalence.input, "%"));
  const choice = h("span", { class: "rw-choice" }, rule, targetBox);
  el.append(
    h("div", { class: "rw-slider" }, h("strong", {}, "Cutoff"), slider, typed.input, units, choice),
    rates.root,
  );

  let isDragging = false;
  const { send, update } = connect(context, (state, settled) => {
    rates.show(state);
    const [name, sign, threshold] = state.units ?? [state.condition, "", ""];
    unitName.textContent = unitName.title = name;
    relation.textContent = sign && ` ${sign} `;
    inUnits.input.hidden = !state.units;
    slider.ariaValueText = `${state.text}: ${name} ${sign} ${threshold}`.trim();
    [slider.min, slider.max] = state.range;
    // An answer to an earlier move would pull the thumb back.
    const isLatest = state.dragged === model.get("drag")[0];
    if (!isDragging && isLatest) slider.value = state.value;
    slider.classList.remove("rw-waiting");
    typed.show(state.text);
    inUnits.show(threshold);
    if (!settled) return;
    setOptions(rule, RULES, state.rule);
    targetBox.hidden = state.target === null;
    target.show(state.target ?? "");
    targetUnit.textContent = state.rule === "cost" ? "FP per FN" : "%";
    prevalence.show(state.prevalence[0]);
    prevalence.input.placeholder = state.prevalence[1];
  });

  slider.addEventListener("input", () => {
    model.set("drag", [model.get("drag")[0] + 1, slider.valueAsNumber]);
    model.save_changes();
    slider.classList.add("rw-waiting");
  });
  slider.addEventListener("pointerdown", () => {
    isDragging = true;
  });
  for (const ending of ["pointerup", "pointercancel", "blur"]) {
    slider.addEventListener(ending, () => {
      isDragging = false;
      update();
    });
  }
  slider.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    send("step", STEPS[event.key]);
  });
}

export default { render };
