/** @import { ColumnRow, Screening, Ticks } from "../protocol" */
import { useMemo, useState } from "preact/hooks";
import { Button, Checkbox, optionsOf, Picker, Toggle } from "../controls/inputs.jsx";
import { Action, Field, Menu } from "../controls/menu.jsx";
import { useKernel, useSection } from "../hooks.js";
import { ColumnMenu } from "../menus/column.jsx";

const ORDERS = optionsOf({ table: "As in the table", name: "Name", auc: "AUC", itmd: "ITMD" });
/** A longer list has rows of one height, and only those in view exist. */
const MOST_DRAWN = 120;
const [ROW_HEIGHT, ROWS_IN_VIEW] = [24, 40];
/** In a shorter list, few columns would be called out by chance. */
const FEWEST_TO_DIM = 30;

/** @typedef {Map<number, { figure: string, rank: number, isWeak: boolean }>} Figures */

/** @param {Screening | null} screening */
function figuresOf(screening) {
  if (!screening) return /** @type {Figures} */ (new Map());
  const { ids, figures, ranks, weak } = screening;
  const dims = ids.length >= FEWEST_TO_DIM;
  return new Map(
    ids.map((id, at) => [id, { figure: figures[at], rank: ranks[at], isWeak: dims && weak[at] }]),
  );
}

/**
 * @param {ColumnRow[]} columns
 * @param {string} order
 * @param {Figures} figures
 */
function sorted(columns, order, figures) {
  if (order === "table") return columns;
  const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;
  const rank = (/** @type {ColumnRow} */ column) => figures.get(column.id)?.rank ?? columns.length;
  return columns.toSorted((a, b) => (order === "name" ? byName(a.name, b.name) : rank(a) - rank(b)));
}

export function Predictors() {
  const kernel = useKernel();
  const [columns, ticks, screening] = [useSection("columns"), useSection("ticks"), useSection("screening")];
  const [search, setSearch] = useState("");
  const [onlyTicked, setOnlyTicked] = useState(false);
  const [firstInView, setFirstInView] = useState(0);
  const [focused, setFocused] = useState(-1);

  const figures = useMemo(() => figuresOf(screening), [screening]);
  const inOrder = useMemo(() => sorted(columns, ticks.sort, figures), [columns, ticks.sort, figures]);
  const found = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    return words.length
      ? inOrder.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
      : inOrder;
  }, [inOrder, search]);
  const [ticked, barred] = [new Set(ticks.ticked), new Set(ticks.barred)];
  const shown = onlyTicked ? found.filter(({ id }) => ticked.has(id)) : found;

  const isLong = shown.length > MOST_DRAWN;
  const start = isLong ? Math.max(Math.min(firstInView - 8, shown.length - ROWS_IN_VIEW), 0) : 0;
  const drawn = isLong ? shown.slice(start, start + ROWS_IN_VIEW + 16) : shown;
  const padding = isLong
    ? `${start * ROW_HEIGHT}px ${(shown.length - start - drawn.length) * ROW_HEIGHT}px`
    : undefined;
  // The list is one stop for the Tab key, and the arrow keys move within it.
  const tabStop = drawn.some(({ id }) => id === focused) ? focused : drawn[0]?.id;

  const tick = (/** @type {number[]} */ ids, /** @type {boolean} */ is_on) =>
    kernel.send({ type: "Tick", ids, is_on });
  const usable = () => shown.filter(({ id, reason }) => !reason && !barred.has(id)).map(({ id }) => id);
  const fixable = ticks.n_with_missing_codes;
  return (
    <div class="rw-predictors">
      <div class="rw-heading">
        <strong>Predictors</strong>
        <input
          type="search"
          placeholder="Filter"
          aria-label="Filter predictors"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <Menu label={ticks.sort === "itmd" ? "ITMD" : "AUC"} name="Sort and tick" class="rw-opener rw-plain">
          <p class="rw-quiet">
            Each column's own {ticks.sort === "itmd" ? "ITMD, in standard deviations" : "AUC"}.
            {figures.size >= FEWEST_TO_DIM &&
              " It is pale where it could be chance, at a false discovery rate of 5%."}
          </p>
          <Field label="Sort by">
            <Picker
              name="Sort by"
              options={ORDERS}
              value={ticks.sort}
              onChange={(value) => kernel.send({ type: "SetControl", name: "sort", value })}
            />
          </Field>
          <Field label="Show">
            <Toggle label="Only the ticked" checked={onlyTicked} onChange={setOnlyTicked} />
          </Field>
          <hr />
          <Action onClick={() => tick(usable(), true)}>Tick all that are shown</Action>
          <Action onClick={() => tick(ticks.ticked, false)}>Tick none</Action>
        </Menu>
      </div>
      {fixable > 0 && (
        <Button class="rw-link rw-cure" onClick={() => kernel.send({ type: "ReadCodesAsMissing" })}>
          Read cells such as “?” as missing, in {fixable === 1 ? "one column" : `${fixable} columns`}
        </Button>
      )}
      <div
        class="rw-scroller"
        onScroll={(event) => isLong && setFirstInView(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT))}
      >
        <ul
          aria-label="Predictors"
          class={isLong ? "rw-is-long" : undefined}
          style={{ paddingBlock: padding }}
          onKeyDown={moveFocus}
        >
          {drawn.map((column) => (
            <Row
              key={column.id}
              column={column}
              ticks={ticks}
              isTicked={ticked.has(column.id)}
              isBarred={barred.has(column.id)}
              figure={figures.get(column.id)}
              tabIndex={column.id === tabStop ? 0 : -1}
              onFocus={() => setFocused(column.id)}
              onTick={(isOn) => tick([column.id], isOn)}
            />
          ))}
        </ul>
      </div>
    </div>
  );
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const from = /** @type {HTMLElement} */ (event.target);
  const row = from.closest("li");
  if (from.closest(".rw-menu") || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const next = event.key === "ArrowUp" ? row?.previousElementSibling : row?.nextElementSibling;
  /** @type {HTMLElement | null | undefined} */ (next?.querySelector("input:enabled, button"))?.focus();
}

/**
 * @param {object} props
 * @param {ColumnRow} props.column
 * @param {Ticks} props.ticks
 * @param {boolean} props.isTicked
 * @param {boolean} props.isBarred
 * @param {{ figure: string, isWeak: boolean } | undefined} props.figure
 * @param {number} props.tabIndex
 * @param {() => void} props.onFocus
 * @param {(isOn: boolean) => unknown} props.onTick
 */
function Row({ column, ticks, isTicked, isBarred, figure, tabIndex, onFocus, onTick }) {
  const role = ticks.roles[column.id];
  const isDisabled = (isBarred || Boolean(column.reason)) && !isTicked;
  const levels = ticks.categorical.includes(column.id)
    ? "category"
    : column.levels && `${column.levels} levels`;
  return (
    <li onFocusIn={onFocus}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the checkbox is the control */}
      <label title={column.hint ?? column.name}>
        <Checkbox
          aria-label={column.name}
          checked={isTicked}
          disabled={isDisabled}
          tabIndex={tabIndex}
          onChange={onTick}
        />
        <span class="rw-column">
          <span>{column.name}</span>
          <span class="rw-aside">{role ?? column.reason ?? column.aside}</span>
        </span>
        {!isDisabled && (
          <span class={figure?.isWeak ? "rw-own-figure rw-is-weak" : "rw-own-figure"}>
            {levels || figure?.figure}
          </span>
        )}
      </label>
      {!column.is_typed && (
        <Menu label="⋯" name={`More for ${column.name}`} edge="left" class="rw-icon" tabIndex={tabIndex}>
          <ColumnMenu id={column.id} />
        </Menu>
      )}
    </li>
  );
}
