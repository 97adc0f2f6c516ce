import { h } from "./dom.js";

const RATES = { sensitivity: "Sensitivity", specificity: "Specificity", ppv: "PPV", npv: "NPV" };

/** @param {string} label */
function tile(label) {
  const [value, interval, corrected, external] = [h("strong"), h("span"), h("span"), h("span")];
  const root = h("div", { class: "rw-tile", role: "group", "aria-label": label }, h("span", {}, label));
  root.append(value, interval, corrected, external);
  /** @param {string[]} texts The value, its interval, then cross-validated and on new data. */
  const show = ([estimate, range, cv, fresh]) => {
    value.textContent = estimate;
    interval.textContent = range;
    corrected.textContent = cv ? `cross-validated ${cv}` : "";
    external.textContent = fresh ? `new data ${fresh}` : "";
    external.hidden = !fresh;
  };
  return { root, show, corrected };
}

/** @param {HTMLElement} prevalence The control that stands under PPV and NPV. */
export function readouts(prevalence) {
  const tiles = Object.entries(RATES).map(([name, label]) => ({ name, ...tile(label) }));
  const tmd = tile("TMD");
  tmd.root.title = "Tail mean difference: the positive cases' mean score less the positive controls'";
  const cells = ["True positives", "False positives", "False negatives", "True negatives"].map((title) =>
    h("td", { title }),
  );
  /** @type {(text: string, scope: string) => HTMLElement} */
  const head = (text, scope) => h("th", { scope }, text);
  const table = h(
    "table",
    { "aria-label": "2×2 table" },
    h("tr", {}, h("td"), head("Cases", "col"), head("Controls", "col")),
    h("tr", {}, head("Positive", "row"), cells[0], cells[1]),
    h("tr", {}, head("Negative", "row"), cells[2], cells[3]),
  );
  const root = h(
    "div",
    { class: "rw-readouts" },
    ...tiles.map((each) => each.root),
    prevalence,
    tmd.root,
    table,
  );

  /** @param {{ rates: Record<string, string[]>, tmd: string[], counts: string[] }} state */
  const show = (state) => {
    for (const each of tiles) each.show(state.rates[each.name]);
    tmd.show(state.tmd);
    cells.forEach((cell, at) => {
      cell.textContent = state.counts[at];
    });
  };
  return { root, show };
}
