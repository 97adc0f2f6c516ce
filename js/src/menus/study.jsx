/** @import { RowChoice } from "../protocol" */
import { useState } from "preact/hooks";
import { Button, Choices, optionsOf, Picker, TextBox, textOptions } from "../controls/inputs.jsx";
import { Field } from "../controls/menu.jsx";
import { useAnswer, useKernel, useSection } from "../hooks.js";
import { ColumnPicker } from "./column.jsx";

const MISSING = optionsOf({ drop: "Leave those rows out", impute: "Impute the predictors" });
const INTERVALS = optionsOf({
  logit: "DeLong, logit scale",
  delong: "DeLong, as pROC",
  bootstrap: "Bootstrap",
});

export function StudyMenu() {
  const kernel = useKernel();
  const study = useAnswer({ type: "DescribeStudy" })?.study;
  if (!study) return <p class="rw-quiet">…</p>;
  const regrouped = (/** @type {number} */ place, /** @type {number | null} */ id) =>
    study.groups.toSpliced(place, 1, ...(id === null ? [] : [id]));
  return (
    <>
      <Rows purpose="rows" label="Use only rows" none="All rows" conditions={study.rows} />
      <Rows purpose="held_out" label="Hold out as new data" none="None" conditions={study.held_out} />
      <hr />
      <Field label="Follow-up time">
        <ColumnPicker
          name="Follow-up time"
          value={study.time}
          onChange={(id) => kernel.send({ type: "SetTime", id })}
        />
      </Field>
      {study.time !== null && (
        <Field label="Censored">
          <Picker
            name="Censored value"
            options={textOptions(study.outcome_values)}
            value={study.censored}
            onChange={(value) => kernel.send({ type: "SetCensored", value })}
          />
        </Field>
      )}
      <Field label="Sampling weights">
        <ColumnPicker
          name="Sampling weights"
          value={study.weights}
          onChange={(id) => kernel.send({ type: "SetWeights", id })}
        />
      </Field>
      {[...study.groups, null].map((group, place) => (
        <Field key={place} label={place ? "and" : "Groups of rows"}>
          <ColumnPicker
            name={place ? `Groups, column ${place + 1}` : "Groups"}
            value={group}
            onChange={(id) => kernel.send({ type: "SetGroups", ids: regrouped(place, id) })}
          />
        </Field>
      ))}
      <Field label="Missing values">
        <Picker
          name="Missing values"
          options={MISSING}
          value={study.impute ? "impute" : "drop"}
          onChange={(way) => kernel.send({ type: "SetImpute", is_on: way === "impute" })}
        />
      </Field>
      <hr />
      <Field label="The AUC's interval">
        <Picker
          name="The AUC's interval"
          options={INTERVALS}
          value={study.auc_interval}
          onChange={(method) => kernel.send({ type: "SetAucInterval", method })}
        />
      </Field>
      <Field label="The rows are">
        <TextBox
          name="The rows are"
          value={study.subjects}
          placeholder="patients"
          isNumber={false}
          onCommit={(word) => kernel.send({ type: "SetSubjects", word })}
        />
      </Field>
    </>
  );
}

/**
 * Conditions on columns, all of which a row must meet.
 * @param {{ purpose: "rows" | "held_out", label: string, none: string, conditions: RowChoice[] }} props
 */
function Rows({ purpose, label, none, conditions }) {
  const kernel = useKernel();
  // A column that has been picked is no condition until some of its values have been.
  const [begun, setBegun] = useState(/** @type {RowChoice | null} */ (null));
  const shown =
    begun && conditions.every(({ column }) => column !== begun.column) ? [...conditions, begun] : conditions;
  const begin = async (/** @type {number | null} */ id) =>
    setBegun(id === null ? null : ((await kernel.ask({ type: "DescribeRows", id })).row_choice ?? null));
  return (
    <>
      <Field label={label}>
        <ColumnPicker name={label} none={shown.length ? "And where…" : none} value={null} onChange={begin} />
      </Field>
      {shown.map((condition) => (
        <Condition
          key={condition.column}
          purpose={purpose}
          condition={condition}
          onRemove={() => setBegun(null)}
        />
      ))}
    </>
  );
}

/** @param {{ purpose: "rows" | "held_out", condition: RowChoice, onRemove: () => void }} props */
function Condition({ purpose, condition, onRemove }) {
  const kernel = useKernel();
  const { column: id, levels, chosen, low, high } = condition;
  const name = useSection("columns").find((column) => column.id === id)?.name ?? "";
  const choose = (/** @type {{ levels?: string[], low?: string, high?: string }} */ change) =>
    kernel.send({ type: "ChooseRows", purpose, id, levels: [], ...change });
  const remove = () => {
    onRemove();
    choose({});
  };
  return (
    <Field label={`${name} is`}>
      {levels.length ? (
        <Choices
          name={`${name} is`}
          values={levels}
          chosen={chosen}
          onChange={(levels) => choose({ levels })}
        />
      ) : (
        <>
          <TextBox
            name={`${name} from`}
            value={low}
            placeholder="from"
            onCommit={(low) => choose({ low, high })}
          />
          <TextBox
            name={`${name} to`}
            value={high}
            placeholder="to"
            onCommit={(high) => choose({ low, high })}
          />
        </>
      )}
      <Button class="rw-icon" aria-label={`Drop the condition on ${name}`} onClick={remove}>
        ×
      </Button>
    </Field>
  );
}
