/** @import { ColumnDetails, PeculiarValue } from "../protocol" */
import { useState } from "preact/hooks";
import { Choices, optionsOf, Picker, TextBox, Toggle, textOptions } from "../controls/inputs.jsx";
import { Action, Field } from "../controls/menu.jsx";
import { useAnswer, useKernel, useSection } from "../hooks.js";

const NONE = { value: "", label: "None" };
const READINGS = optionsOf({ "as is": "As it is", missing: "Missing", number: "A number" });

/**
 * Picks a column of the table, or none.
 * @param {{ name: string, value: number | null, onChange: (id: number | null) => unknown, none?: string }} props
 */
export function ColumnPicker({ name, value, onChange, none = NONE.label }) {
  const columns = useSection("columns").filter((column) => !column.is_typed);
  const options = [{ ...NONE, label: none }, ...columns.map(({ id, name }) => ({ value: id, label: name }))];
  return (
    <Picker
      name={name}
      options={options}
      value={value ?? ""}
      onChange={(id) => onChange(id === "" ? null : Number(id))}
    />
  );
}

/** @param {{ id: number }} props */
export function ColumnMenu({ id }) {
  const kernel = useKernel();
  const column = useAnswer({ type: "DescribeColumn", id })?.column;
  if (!column) return <p class="rw-quiet">…</p>;
  return (
    <>
      <strong>{column.name}</strong>
      {column.hint && <p class="rw-quiet">{column.hint}</p>}
      {column.is_identifier && (
        <Action onClick={() => kernel.send({ type: "AllowIdentifier", id })}>Use it anyway</Action>
      )}
      {column.is_outcome ? <Cases id={id} column={column} /> : <Uses id={id} column={column} />}
      {column.peculiar.map((value) => (
        <Reading key={value.cell} id={id} value={value} />
      ))}
      <Field label="Also missing">
        <TextBox
          name="A value to read as missing"
          value=""
          placeholder="a value, such as 0"
          isNumber={false}
          onCommit={(cell) => cell.trim() && kernel.send({ type: "ReadCell", id, cell, reading: "missing" })}
        />
      </Field>
      <Field label="Label">
        <TextBox
          name="Label"
          value={column.label}
          placeholder="such as CRP, mg/L"
          isNumber={false}
          onCommit={(label) => kernel.send({ type: "SetLabel", id, label })}
        />
      </Field>
    </>
  );
}

/** @param {{ id: number, column: ColumnDetails }} props */
function Cases({ id, column }) {
  const kernel = useKernel();
  if (column.threshold || !column.levels.length) {
    return (
      <Field label="Cases from">
        <TextBox
          name="Cases from"
          value={column.threshold}
          onCommit={(text) => kernel.send({ type: "SetThreshold", id, text })}
        />
      </Field>
    );
  }
  if (column.levels.length <= 2) return null;
  return (
    <Field label="Cases">
      <Choices
        name="Cases"
        values={column.levels}
        chosen={column.cases}
        onChange={(levels) => kernel.send({ type: "SetCases", id, levels })}
      />
    </Field>
  );
}

/** @param {{ id: number, column: ColumnDetails }} props */
function Uses({ id, column }) {
  const kernel = useKernel();
  const isInUse = ["marker", "risk"].includes(useSection("ticks").roles[id]);
  /** @type {(use: "marker" | "lower marker" | "risk" | "model", label: string) => preact.JSX.Element} */
  const useAs = (use, label) => (
    <Action onClick={() => kernel.send({ type: "UseColumn", id, use })}>{label}</Action>
  );
  /** @type {(transform: "log" | "spline", label: string) => preact.JSX.Element} */
  const add = (transform, label) => (
    <Action onClick={() => kernel.send({ type: "AddTerm", id, transform })}>{label}</Action>
  );
  return (
    <>
      {column.uses.includes("marker") && useAs("marker", "Use as a marker: higher is a case")}
      {column.uses.includes("marker") && useAs("lower marker", "Use as a marker: lower is a case")}
      {column.uses.includes("risk") && useAs("risk", "Use as a risk")}
      {isInUse && useAs("model", "Return to the model")}
      {column.uses.includes("outcome") && (
        <Action onClick={() => kernel.send({ type: "SetOutcome", id })}>Use as the outcome</Action>
      )}
      {column.is_numeric && add("log", "Fit its logarithm")}
      {column.is_numeric && add("spline", "Fit a spline")}
      <hr />
      {column.uses.includes("outcome") && (
        <Field label="Interaction">
          <ColumnPicker
            name="Interaction with"
            none="With…"
            value={null}
            onChange={(other) =>
              other !== null && kernel.send({ type: "AddTerm", id, transform: "interaction", other })
            }
          />
        </Field>
      )}
      {column.can_be_categorical && (
        <Field label="Values">
          <Toggle
            label="Are categories"
            checked={column.is_categorical}
            onChange={(is_on) => kernel.send({ type: "SetCategorical", id, is_on })}
          />
        </Field>
      )}
      {column.reference && (
        <Field label="Reference">
          <Picker
            name="Reference level"
            options={textOptions(column.levels)}
            value={column.reference}
            onChange={(level) => kernel.send({ type: "SetReference", id, level })}
          />
        </Field>
      )}
    </>
  );
}

/** @param {{ id: number, value: PeculiarValue }} props */
function Reading({ id, value }) {
  const kernel = useKernel();
  // Where there is no number to suggest, the choice waits until one has been typed.
  const [isAsking, setAsking] = useState(false);
  const read = (/** @type {any} */ reading, number = value.number) => {
    setAsking(reading === "number" && !number);
    if (reading !== "number" || number)
      return kernel.send({ type: "ReadCell", id, cell: value.cell, reading, number });
  };
  const reading = isAsking ? "number" : value.reading;
  return (
    <Field label={value.label}>
      <Picker name={`Read ${value.label} as`} options={READINGS} value={reading} onChange={read} />
      {reading === "number" && (
        <TextBox
          name={`Number for ${value.label}`}
          value={value.number}
          onCommit={(number) => read("number", number)}
        />
      )}
    </Field>
  );
}
