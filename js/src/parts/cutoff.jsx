/** @import { Readout, Thumb } from "../protocol" */
import { optionsOf, Picker, TextBox } from "../controls/inputs.jsx";
import { Range } from "../controls/range.jsx";
import { useKernel, useSection } from "../hooks.js";

const RULES = optionsOf({
  youden: "Youden",
  closest: "Closest to corner",
  cost: "Least cost",
  sensitivity: "Sensitivity ≥",
  specificity: "Specificity ≥",
  zones: "Rule out, rule in",
  manual: "Manual",
});
const ZONE_THUMBS = ["Rule-out", "Rule-in"];
const ZONE_TARGETS = ["Sensitivity to rule out", "Specificity to rule in"];

export function Cutoff() {
  const kernel = useKernel();
  const readout = useSection("readout");
  if (!readout) return null;
  const { thumbs, rule, targets } = readout;
  const hasZones = thumbs.length > 1;
  return (
    <div class={hasZones ? "rw-slider rw-has-zones" : "rw-slider"}>
      <strong>Cutoff</strong>
      <Track readout={readout} />
      {hasZones ? (
        thumbs.map((thumb, place) => <ZoneLimit key={place} readout={readout} thumb={thumb} place={place} />)
      ) : (
        <OneCutoff readout={readout} />
      )}
      <span class="rw-choice">
        <Picker
          name="Rule"
          options={RULES}
          value={rule}
          onChange={(rule) => kernel.send({ type: "SetRule", rule })}
        />
        {targets.map((target, thumb) => (
          <TextBox
            key={thumb}
            name={hasZones ? ZONE_TARGETS[thumb] : "Target of the rule"}
            value={target}
            onCommit={(text) => kernel.send({ type: "SetTarget", thumb, text })}
          />
        ))}
        {targets.length > 0 && <span class="rw-quiet">{rule === "cost" ? "FP per FN" : "%"}</span>}
      </span>
    </div>
  );
}

/** @param {{ readout: Readout }} props */
function Track({ readout: { low, high, thumbs } }) {
  const kernel = useKernel();
  const shares = thumbs.map(({ place }) => (place - low) / (high - low || 1));
  return (
    <div class="rw-track" style={{ "--from": Math.min(...shares), "--to": Math.max(...shares) }}>
      {thumbs.map(({ place, condition }, thumb) => (
        <Range
          key={thumb}
          name={thumbs.length > 1 ? `${ZONE_THUMBS[thumb]} cutoff` : "Cutoff"}
          low={low}
          high={high}
          place={place}
          spoken={condition}
          move={(place, gesture) => ({ type: "Drag", thumb, place, gesture })}
          onStep={(direction) => kernel.send({ type: "Step", thumb, direction })}
        />
      ))}
    </div>
  );
}

/** @param {{ readout: Readout }} props */
function OneCutoff({ readout: { thumbs, is_probability, predictor } }) {
  const kernel = useKernel();
  const [{ text, in_units, condition }] = thumbs;
  const typer = (/** @type {boolean} */ in_units) => (/** @type {string} */ text) =>
    kernel.send({ type: "TypeCutoff", thumb: 0, text, in_units });
  return (
    <>
      <span class="rw-typed">
        <TextBox
          name={is_probability ? "Probability threshold" : "Threshold"}
          value={text}
          onCommit={typer(false)}
        />
      </span>
      <span class="rw-units">
        <span class="rw-name" title={condition}>
          {predictor ? predictor[0] : condition}
        </span>
        {predictor?.[1]}
        {predictor && (
          <TextBox name="Threshold in the predictor's units" value={in_units ?? ""} onCommit={typer(true)} />
        )}
      </span>
    </>
  );
}

/** @param {{ readout: Readout, thumb: Thumb, place: number }} props */
function ZoneLimit({ readout, thumb, place }) {
  const kernel = useKernel();
  return (
    <span class="rw-limit" title={thumb.condition}>
      <span class="rw-quiet">{place ? "in" : "out"}</span>
      <TextBox
        name={`${ZONE_THUMBS[place]} threshold`}
        value={thumb.in_units ?? thumb.text}
        onCommit={(text) =>
          kernel.send({ type: "TypeCutoff", thumb: place, text, in_units: Boolean(readout.predictor) })
        }
      />
    </span>
  );
}
