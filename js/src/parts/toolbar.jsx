/** @import { Horizon } from "../protocol" */
import { useRef, useState } from "preact/hooks";
import { useFloating } from "../controls/floating.js";
import { Button, Picker, TextBox, textOptions } from "../controls/inputs.jsx";
import { Menu } from "../controls/menu.jsx";
import { Range } from "../controls/range.jsx";
import { useKernel, useSection } from "../hooks.js";
import { copy, insertCell } from "../host-actions.js";
import { ignoreSecondClick } from "../input-guards.js";
import { ColumnMenu } from "../menus/column.jsx";
import { CodeBox, ExportMenu } from "../menus/export.jsx";
import { SelectMenu } from "../menus/select.jsx";
import { StudyMenu } from "../menus/study.jsx";

export function Toolbar() {
  const kernel = useKernel();
  const header = useSection("header");
  const positive = header.values[header.positive];
  return (
    <div class="rw-toolbar">
      <div class="rw-outcome">
        <strong>Outcome</strong>
        <Picker
          name="Outcome"
          options={header.outcomes}
          value={header.outcome}
          onChange={(id) => kernel.send({ type: "SetOutcome", id: Number(id) })}
        />
        <span aria-hidden="true">=</span>
        {header.is_cut ? (
          <Menu label={<span class="rw-name">{positive}</span>} name="Cases" edge="left">
            <ColumnMenu id={header.outcome} />
          </Menu>
        ) : (
          <Picker
            name="Positive"
            options={textOptions(header.values)}
            value={positive}
            onChange={(value) => kernel.send({ type: "SetPositive", value })}
          />
        )}
        {header.horizon && <HorizonSlider horizon={header.horizon} />}
        <Menu label="Study" name="Study" edge="left">
          <StudyMenu />
        </Menu>
      </div>
      <div class="rw-buttons">
        <Steps />
        <Button
          title="Keep this curve as an overlay"
          inactive={!header.can_pin}
          onClick={() => kernel.send({ type: "Pin" })}
        >
          Pin
        </Button>
        <Menu label="Select" name="Select">
          <SelectMenu />
        </Menu>
        <Keep />
        <ExportMenu />
      </div>
    </div>
  );
}

/** @param {{ horizon: Horizon }} props */
function HorizonSlider({ horizon }) {
  const kernel = useKernel();
  return (
    <span class="rw-horizon">
      by
      <Range
        name="Horizon"
        low={horizon.low}
        high={horizon.high}
        place={horizon.value}
        spoken={horizon.text}
        move={(place, gesture) => ({ type: "DragHorizon", place, gesture })}
      />
      <TextBox
        name="Horizon's time"
        value={horizon.text}
        onCommit={(text) => kernel.send({ type: "TypeHorizon", text })}
      />
    </span>
  );
}

function Steps() {
  const kernel = useKernel();
  const steps = useSection("steps");
  const arrow = (
    <path
      d="M6 3 2.5 6.5 6 10M2.5 6.5H10a3.5 3.5 0 0 1 0 7H7"
      fill="none"
      stroke="currentColor"
      stroke-width="1.4"
    />
  );
  return /** @type {const} */ ([
    ["Undo", steps.can_undo],
    ["Redo", steps.can_redo],
  ]).map(([type, isPossible]) => (
    <Button
      key={type}
      class={`rw-icon rw-${type.toLowerCase()}`}
      aria-label={type}
      title={type}
      inactive={!isPossible}
      onClick={() => kernel.send({ type })}
    >
      <svg width="16" height="16" aria-hidden="true">
        {arrow}
      </svg>
    </Button>
  ));
}

function Keep() {
  const kernel = useKernel();
  const [shown, setShown] = useState(/** @type {{ code: string, isCopied: boolean } | null} */ (null));
  const anchor = useRef(/** @type {HTMLSpanElement | null} */ (null));
  const popover = useRef(/** @type {HTMLDivElement | null} */ (null));
  useFloating(popover, anchor, Boolean(shown), "right");
  const keep = async () => {
    ignoreSecondClick();
    const { code } = await kernel.send({ type: "AskCode", kind: "widget" });
    if (!code || !anchor.current || insertCell(anchor.current, code)) return;
    const isCopied = await copy(code);
    popover.current?.showPopover();
    setShown({ code, isCopied });
  };
  return (
    <span ref={anchor}>
      <Button title="Put code that rebuilds this widget in a new cell" onClick={keep}>
        Keep
      </Button>
      <div
        ref={popover}
        popover="auto"
        class="rw-menu"
        onToggle={(event) => event.newState === "closed" && setShown(null)}
      >
        <output>
          {shown && (shown.isCopied ? "Copied. Paste it into a cell." : "Copy this into a cell.")}
        </output>
        {shown && <CodeBox code={shown.code} />}
      </div>
    </span>
  );
}
