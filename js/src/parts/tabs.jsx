/** @import { Control, Table } from "../protocol" */

import { Figure } from "../controls/figure.jsx";
import { Button, Picker, TextBox } from "../controls/inputs.jsx";
import { useKernel, useOptimistic, useSection } from "../hooks.js";
import { Frame } from "./frame.jsx";

/** @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

export function TabBar() {
  const kernel = useKernel();
  const { tabs, open } = useSection("tab");
  const [shown, choose] = useOptimistic(open, (tab) => kernel.send({ type: "OpenTab", tab }));
  const moveFocus = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const buttons = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
    const from = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    buttons.at((from + MOVES[event.key]) % buttons.length)?.focus();
  };
  return (
    <div class="rw-tabs" role="tablist" aria-label="More views" onKeyDown={moveFocus}>
      {tabs.map(({ value, label }) => (
        <Button
          key={value}
          role="tab"
          aria-selected={value === shown}
          tabIndex={value === (shown ?? tabs[0].value) ? 0 : -1}
          // Choosing the open tab again closes it.
          onClick={(event) => event.detail < 2 && choose(value === shown ? null : String(value))}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

export function Notes() {
  return (
    <div class="rw-notes" aria-live="polite">
      {useSection("notes").map((note) => (
        <div key={note}>{note}</div>
      ))}
    </div>
  );
}

export function TabBody() {
  const tab = useSection("tab");
  if (!tab.open) return null;
  const label = tab.tabs.find(({ value }) => value === tab.open)?.label;
  return (
    <div class="rw-tab" data-layout={tab.layout} data-pending={tab.is_pending || undefined}>
      <div class="rw-controls">
        {tab.controls.map((control) => (
          <TabControl key={control.name} control={control} />
        ))}
      </div>
      <Frame name="first" />
      <Frame name="second" />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled by keyboard */}
      <div class="rw-details" role="tabpanel" aria-label={label} aria-busy={tab.is_pending} tabIndex={0}>
        {tab.note && <p class="rw-quiet">{tab.note}</p>}
        {tab.is_pending && !tab.tables.length && <p class="rw-quiet">…</p>}
        {tab.tables.map((table, place) => (
          <Summary key={place} table={table} />
        ))}
      </div>
    </div>
  );
}

/** @param {{ control: Control }} props */
function TabControl({ control: { name, label, options, value } }) {
  const kernel = useKernel();
  const send = (/** @type {string} */ value) => kernel.send({ type: "SetControl", name, value });
  return (
    <span>
      <span class="rw-quiet">{label}</span>
      {options.length ? (
        <Picker name={label} options={options} value={value} onChange={send} />
      ) : (
        <TextBox name={label} value={String(value)} placeholder="auto" onCommit={send} />
      )}
    </span>
  );
}

/** @param {{ table: Table }} props */
function Summary({ table }) {
  return (
    <div class="rw-summary">
      {table.rows.length > 0 && (
        <table>
          <caption>{table.title}</caption>
          <thead>
            <tr>
              {table.header.map((cell, place) =>
                cell ? (
                  <th key={place} scope="col">
                    {cell}
                  </th>
                ) : (
                  <td key={place} />
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {table.rows.map((row, line) => (
              <tr key={line}>
                {row.map((cell, place) => (
                  <td key={place}>{place ? <Figure text={cell} /> : cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {table.notes.map((note) => (
        <p key={note} class="rw-quiet">
          {note}
        </p>
      ))}
    </div>
  );
}
