import { useRef, useState } from "preact/hooks";
import { randomId } from "../connection.js";
import { useFloating } from "./floating.js";

/** @type {Record<string, string>} */
const MEANINGS = {
  roc: "The ROC curve shows, for every cutoff, the share of cases found against the share of controls wrongly called positive.",
  varoc:
    "The value-added ROC curve is the same curve, coloured by how much higher the positive cases score than the positive controls.",
  auc: "The area under the curve is the chance that a case scores higher than a control.",
  "apparent auc":
    "The apparent AUC is measured on the very rows that the model was fitted to, and so flatters it.",
  "cross-validated":
    "A cross-validated figure is measured on rows that the fit did not see, and is the one to expect in new patients.",
  tmd: "The tail mean difference is how much higher the cases score than the controls, among those called positive.",
  itmd: "The integrated tail mean difference is the TMD averaged along the whole curve.",
  sensitivity: "Sensitivity is the share of cases that are called positive.",
  specificity: "Specificity is the share of controls that are called negative.",
  ppv: "The positive predictive value is the share of positives that are cases, at the prevalence below.",
  npv: "The negative predictive value is the share of negatives that are controls, at the prevalence below.",
  firth:
    "Firth's method gives finite odds ratios where a predictor separates cases from controls completely.",
  stepwise: "Stepwise selection drops, one at a time, the predictors that add too little.",
  lasso: "The lasso shrinks the coefficients, and sets the weakest to zero.",
  ridge: "Ridge shrinks all the coefficients, so that risks are less extreme.",
  best: "The predictors with the best AUCs on their own, which cross-validation picks again in every fold.",
  marker: "A marker is judged as it is, in its own units, with nothing fitted.",
  risk: "A risk is a column of probabilities that is judged as it is, with nothing refitted.",
  "set aside": "This curve uses the outcome's column, and comes back when the outcome is another.",
};

/**
 * A word that explains itself, on hover and on focus.
 * @param {{ children: string, meaning?: string }} props `meaning` is the entry, if that is not the word itself.
 */
export function Term({ children, meaning = children }) {
  const [id] = useState(() => `rw-${randomId()}`);
  const [isShown, setShown] = useState(false);
  const word = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const tip = useRef(/** @type {HTMLSpanElement | null} */ (null));
  useFloating(tip, word, isShown, "left");
  const show = (/** @type {boolean} */ isOn) => {
    tip.current?.togglePopover(isOn);
    setShown(isOn);
  };
  const key = meaning.toLowerCase();
  const explanation = MEANINGS[key] ?? MEANINGS[key.split(" ")[0]];
  if (!explanation) return <span>{children}</span>;
  return (
    <>
      <button
        ref={word}
        type="button"
        class="rw-term"
        aria-describedby={id}
        onPointerEnter={() => show(true)}
        onPointerLeave={() => show(false)}
        onFocus={() => show(true)}
        onBlur={() => show(false)}
        onKeyDown={(event) => event.key === "Escape" && show(false)}
      >
        {children}
      </button>
      <span ref={tip} id={id} role="tooltip" popover="manual" class="rw-tip">
        {explanation}
      </span>
    </>
  );
}
