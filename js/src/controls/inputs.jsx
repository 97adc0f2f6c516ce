/** @import { ComponentChildren } from "preact" */
/** @import { Option } from "../protocol" */
import { useRef, useState } from "preact/hooks";
import { useOptimistic } from "../hooks.js";

/**
 * A button that looks `inactive` still sends its click: the state that says so may be out of date.
 * @param {{ onClick: (event: MouseEvent) => unknown, inactive?: boolean, children: ComponentChildren } & Record<string, any>} props
 */
export function Button({ inactive, ...rest }) {
  return <button type="button" aria-disabled={inactive || undefined} {...rest} />;
}

/** @param {Record<string, string>} labels By value. */
export const optionsOf = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

/** @param {string[]} texts */
export const textOptions = (texts) => texts.map((text) => ({ value: text, label: text }));

/**
 * @param {{ name: string, options: Option[], value: string | number, onChange: (value: string) => unknown }} props
 */
export function Picker({ name, options, value, onChange }) {
  const [shown, choose] = useOptimistic(String(value), onChange);
  return (
    <select aria-label={name} value={shown} onChange={(event) => choose(event.currentTarget.value)}>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

/**
 * @param {{ checked: boolean, onChange: (isOn: boolean) => unknown } & Record<string, any>} props
 */
export function Checkbox({ checked, onChange, ...rest }) {
  const [shown, choose] = useOptimistic(checked, onChange);
  return (
    <input
      type="checkbox"
      checked={shown}
      onChange={(event) => choose(event.currentTarget.checked)}
      {...rest}
    />
  );
}

/**
 * @param {{ label: string, checked: boolean, onChange: (isOn: boolean) => unknown }} props
 */
export function Toggle({ label, ...box }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the checkbox is the control
    <label class="rw-toggle">
      <Checkbox {...box} />
      {label}
    </label>
  );
}

/**
 * Some of several values.
 * @param {{ name: string, values: string[], chosen: string[], onChange: (chosen: string[]) => unknown }} props
 */
export function Choices({ name, values, chosen, onChange }) {
  const [shown, choose] = useOptimistic(chosen, onChange);
  const toggled = (/** @type {string} */ value, /** @type {boolean} */ isOn) =>
    values.filter((each) => (each === value ? isOn : shown.includes(each)));
  return (
    <fieldset class="rw-choices" aria-label={name}>
      {values.map((value) => (
        <Toggle
          key={value}
          label={value}
          checked={shown.includes(value)}
          onChange={(isOn) => choose(toggled(value, isOn))}
        />
      ))}
    </fieldset>
  );
}

/**
 * Enter or leaving the box commits what was typed, and Escape takes it back. No update overwrites typing.
 * @param {{ name: string, value: string, onCommit: (typed: string) => unknown, placeholder?: string, isNumber?: boolean }} props
 */
export function TextBox({ name, value, onCommit, placeholder, isNumber = true }) {
  const [shown, commit] = useOptimistic(value, onCommit);
  const typed = useRef(/** @type {string | null} */ (null));
  const [, redraw] = useState({});
  const finish = (/** @type {boolean} */ isKept) => {
    const text = typed.current;
    typed.current = null;
    if (text !== null && isKept) commit(text);
    redraw({});
  };
  return (
    <input
      type="text"
      class={isNumber ? "rw-number" : undefined}
      inputmode={isNumber ? "decimal" : undefined}
      autocomplete="off"
      aria-label={name}
      placeholder={placeholder}
      value={typed.current ?? shown}
      onInput={(event) => {
        typed.current = event.currentTarget.value;
      }}
      onBlur={() => finish(true)}
      onKeyDown={(event) => {
        // The first Escape ends the typing, and only the next closes a menu.
        if (event.key === "Escape" && typed.current !== null) event.preventDefault();
        if (event.key === "Enter" || event.key === "Escape") finish(event.key === "Enter");
      }}
    />
  );
}
