/** @import { Counts, Tile } from "../protocol" */
import { TextBox } from "../controls/inputs.jsx";
import { Term } from "../controls/term.jsx";
import { useKernel, useSection } from "../hooks.js";

export function Readouts() {
  const kernel = useKernel();
  const readout = useSection("readout");
  const { new_table } = useSection("legend");
  if (!readout) return null;
  return (
    <div class="rw-readouts">
      {readout.tiles.map((tile) => (
        <Rate key={tile.label} tile={tile} newTable={new_table} />
      ))}
      <span class="rw-prevalence">
        at prevalence
        <TextBox
          name="Prevalence in percent"
          value={readout.prevalence}
          placeholder={readout.prevalence_in_use}
          onCommit={(text) => kernel.send({ type: "SetPrevalence", text })}
        />
        %
      </span>
      <CountsTable counts={readout.counts} />
    </div>
  );
}

/** @param {{ tile: Tile, newTable: string | null }} props */
function Rate({ tile, newTable }) {
  return (
    <fieldset class="rw-tile" aria-label={tile.label}>
      <span>
        <Term>{tile.label}</Term>
        {tile.zone && `, ${tile.zone}`}
      </span>
      <span>
        <strong>{tile.value}</strong> <span class="rw-interval">{tile.interval}</span>
      </span>
      <span>
        {tile.cross_validated && <Term>cross-validated</Term>}{" "}
        <span class="rw-corrected">{tile.cross_validated}</span>
      </span>
      {tile.new_data && (
        <span class="rw-on-new-data" title={tile.new_data_note}>
          {newTable} {tile.new_data}
        </span>
      )}
    </fieldset>
  );
}

/** @param {{ counts: Counts }} props */
function CountsTable({ counts }) {
  return (
    <table aria-label="2×2 table" class={counts.rows.length > 2 || counts.note ? "rw-is-tall" : undefined}>
      <tbody>
        <tr>
          <td />
          {counts.header.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
        {counts.rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {cells.map((cell, place) => (
              <td key={place}>{cell}</td>
            ))}
          </tr>
        ))}
        {counts.note && (
          <tr>
            <th scope="row" colSpan={3}>
              {counts.note}
            </th>
          </tr>
        )}
      </tbody>
    </table>
  );
}
