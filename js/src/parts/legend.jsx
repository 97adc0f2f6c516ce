/** @import { LegendRow } from "../protocol" */
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Figure } from "../controls/figure.jsx";
import { Button, Picker, TextBox, Toggle, textOptions } from "../controls/inputs.jsx";
import { Action, Field, Menu } from "../controls/menu.jsx";
import { Sample } from "../controls/symbol.jsx";
import { Term } from "../controls/term.jsx";
import { Host, useKernel, useSection } from "../hooks.js";
import { ignoreSecondClick } from "../input-guards.js";

export function Legend() {
  const kernel = useKernel();
  const { rows, has_models, new_tables, new_table } = useSection("legend");
  const [lit, setLit] = useState(/** @type {number | null} */ (null));
  const table = useRef(/** @type {HTMLTableElement | null} */ (null));
  useLighting(rows.length > 1 ? rows.find((row) => row.id === lit && !row.is_hidden)?.look.color : undefined);
  const remove = (/** @type {number[]} */ ids) => {
    ignoreSecondClick();
    // The button is about to go, and must not take the keyboard's focus out of the widget.
    table.current?.focus({ preventScroll: true });
    kernel.send({ type: "RemoveCurves", ids });
  };
  const pins = rows.filter((row) => row.is_pin).map((row) => row.id);
  const pickTable = (/** @type {string} */ value) =>
    kernel.send({ type: "SetControl", name: "new_table", value });
  return (
    <div class="rw-legend">
      <table
        ref={table}
        aria-label="Curves"
        tabIndex={-1}
        hidden={!rows.length}
        onPointerLeave={() => setLit(null)}
      >
        <thead>
          <tr>
            <th scope="col">{has_models ? "Model" : "Test"}</th>
            <th scope="col">
              <Term>{has_models ? "Apparent AUC" : "AUC"}</Term> <span class="rw-unbroken">(95% CI)</span>
            </th>
            {has_models && (
              <th scope="col">
                <Term>Cross-validated</Term>
              </th>
            )}
            {new_table && (
              <th scope="col">
                <div>
                  <Sample look={{ color: "currentColor", dash: "dotted" }} kind="line" />
                  {new_tables.length > 1 ? (
                    <Picker
                      name="New data"
                      options={textOptions(new_tables)}
                      value={new_table}
                      onChange={pickTable}
                    />
                  ) : (
                    <span class="rw-capital">{new_table}</span>
                  )}
                </div>
              </th>
            )}
            <th scope="col">
              <Term>ITMD</Term>
            </th>
            <td />
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr
              key={row.id}
              aria-current={row.is_current || undefined}
              class={row.is_hidden ? "rw-is-hidden" : undefined}
              onPointerEnter={() => setLit(row.id)}
              onFocusIn={(event) =>
                /** @type {Element} */ (event.target).matches(":focus-visible") && setLit(row.id)
              }
              onFocusOut={() => setLit(null)}
            >
              <td>
                <Name row={row} />
              </td>
              <td class="rw-auc">
                <Figure text={row.auc} />
              </td>
              {has_models && <td class="rw-cv">{row.cross_validated}</td>}
              {new_table && (
                <td class="rw-new">
                  <Figure text={row.new_data} />
                </td>
              )}
              <td class="rw-itmd">{row.itmd}</td>
              <td>
                <div>
                  <Menu label="⋯" name={`More for the curve ${row.name}`} class="rw-icon">
                    <CurveMenu
                      row={row}
                      onRemove={() => remove([row.id])}
                      onClear={pins.length > 1 ? () => remove(pins) : null}
                    />
                  </Menu>
                  {row.is_pin && (
                    <Button
                      class="rw-icon"
                      aria-label={`Remove ${row.name}`}
                      title="Remove this overlay"
                      onClick={() => remove([row.id])}
                    >
                      ×
                    </Button>
                  )}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** @param {{ row: LegendRow }} props */
function Name({ row }) {
  const kernel = useKernel();
  return (
    <div>
      <Sample look={row.look} kind="both" />
      <Button
        class="rw-plain rw-name"
        title={row.name}
        aria-label={`Return to ${row.name}`}
        onClick={() => kernel.send({ type: "ShowCurve", id: row.id })}
      >
        {row.pieces.map(({ text, is_shared }, place) => (
          <span key={place} class={is_shared ? "rw-is-shared" : undefined}>
            {text}
          </span>
        ))}
      </Button>
      {row.tags.map((tag) => (
        <span key={tag} class="rw-tag">
          <Term>{tag}</Term>
        </span>
      ))}
    </div>
  );
}

/** @param {{ row: LegendRow, onRemove: () => void, onClear: (() => void) | null }} props */
function CurveMenu({ row, onRemove, onClear }) {
  const kernel = useKernel();
  const { id } = row;
  return (
    <>
      <Field label="Name">
        <TextBox
          name="Name"
          value={row.own_name}
          placeholder={row.name}
          isNumber={false}
          onCommit={(name) => kernel.send({ type: "RenameCurve", id, name })}
        />
      </Field>
      {row.is_pin && !row.is_aside && (
        <Field label="Cutoff">
          <Toggle
            label="Keeps its own"
            checked={row.has_own_cutoff}
            onChange={(is_kept) => kernel.send({ type: "KeepOwnCutoff", id, is_kept })}
          />
        </Field>
      )}
      {(row.is_pin || onClear) && <hr />}
      {row.is_pin && !row.is_current && !row.is_aside && (
        <Action onClick={() => kernel.send({ type: "HideCurve", id, is_hidden: !row.is_hidden })}>
          {row.is_hidden ? "Show" : "Hide"}
        </Action>
      )}
      {row.is_pin && <Action onClick={onRemove}>Remove</Action>}
      {onClear && <Action onClick={onClear}>Remove all pins</Action>}
    </>
  );
}

/**
 * Fades every curve but the one in this colour, which is how overlaid VAROC curves are told apart.
 * @param {string | undefined} color
 */
function useLighting(color) {
  const { root } = useContext(Host);
  const frames = useSection("frames");
  useLayoutEffect(() => {
    if (!color) return;
    const faded = ["roc", "varoc"].flatMap((name) => {
      const marks = [...(root()?.querySelectorAll(`.rw-figure.rw-${name} g:has(> g.curve)`) ?? [])];
      const cursors =
        root()?.querySelectorAll(`.rw-frame.rw-${name} [data-color]:not([data-color="${color}"])`) ?? [];
      return [...marks.filter((_, place) => frames[name].colors[place] !== color), ...cursors];
    });
    for (const element of faded) element.classList.add("rw-is-faded");
    return () => {
      for (const element of faded) element.classList.remove("rw-is-faded");
    };
  }, [color, frames]);
}
