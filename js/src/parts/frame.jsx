/** @import { ComponentChildren } from "preact" */
/** @import { ColorBar, Hovered, PlotText } from "../protocol" */
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Picker } from "../controls/inputs.jsx";
import { Sample } from "../controls/symbol.jsx";
import { Term } from "../controls/term.jsx";
import { Host, useKernel, useSection } from "../hooks.js";

const MAIN = { roc: "ROC", varoc: "VAROC" };

/** @param {{ x: number, y?: number }} place In fractions of the axes. */
const at = ({ x, y }) => ({ left: `${100 * x}%`, bottom: y === undefined ? undefined : `${100 * y}%` });

/**
 * The HTML that lies over one of bqplot's figures.
 * @param {{ name: string, heading?: ComponentChildren, children?: ComponentChildren }} props
 */
export function Frame({ name, heading, children }) {
  const frame = useSection("frames")[name];
  if (!frame) return null;
  const { top, right, bottom, left } = frame.margin;
  return (
    <div class={`rw-frame rw-${name}`} style={name in MAIN ? undefined : { minHeight: `${frame.height}px` }}>
      <div class="rw-frame-header" style={{ height: `${top}px` }}>
        {heading}
        {frame.keys.map((key) => (
          <span key={key.text} class="rw-key">
            <Sample look={key.look} kind={key.kind} />
            <span class="rw-name">{key.text}</span>
          </span>
        ))}
      </div>
      <div class="rw-plot" style={{ inset: `${top}px ${right}px ${bottom}px ${left}px` }}>
        <div role="img" aria-label={frame.description}>
          <Texts texts={frame.texts} />
          <Cursors name={name} />
        </div>
        {children}
      </div>
    </div>
  );
}

/**
 * Where two would collide, the later one goes a line lower, or is left out if that does not help.
 * @param {{ texts: PlotText[] }} props
 */
function Texts({ texts }) {
  const holder = useRef(/** @type {HTMLSpanElement | null} */ (null));
  useLayoutEffect(() => {
    const taken = /** @type {DOMRect[]} */ ([]);
    const collides = (/** @type {DOMRect} */ a) =>
      taken.some(
        (b) => a.left < b.right + 2 && b.left < a.right + 2 && a.top < b.bottom - 3 && b.top < a.bottom - 3,
      );
    for (const label of /** @type {Iterable<HTMLElement>} */ (holder.current?.children ?? [])) {
      const isNumber = !/\p{L}/u.test(label.textContent ?? "");
      const fits = (isNumber ? ["0"] : ["0", "-12px", "12px"]).some((lift) => {
        label.style.marginBottom = lift;
        return !collides(label.getBoundingClientRect());
      });
      label.style.visibility = fits ? "" : "hidden";
      if (fits) taken.push(label.getBoundingClientRect());
    }
  }, [texts]);
  return (
    <span ref={holder}>
      {texts.map((text, place) => (
        <span key={place} class={`rw-text rw-to-${text.align}`} style={at(text)}>
          {text.text}
        </span>
      ))}
    </span>
  );
}

/**
 * The cursors are HTML too, so that moving the cutoff redraws nothing in bqplot.
 * @param {{ name: string }} props
 */
function Cursors({ name }) {
  return (useSection("cursors")[name] ?? []).map((cursor, place) => (
    <div
      key={place}
      class={cursor.y === undefined ? "rw-rule" : "rw-cursor"}
      style={at(cursor)}
      data-color={cursor.color}
    >
      {cursor.y !== undefined && <Sample look={cursor} kind="marker" />}
    </div>
  ));
}

export function MainPanels() {
  const kernel = useKernel();
  const { is_empty, scales, scale } = useSection("legend");
  const bar = useSection("frames").varoc.color_bar;
  const options = scales.map(({ value, label }) => ({ value, label: `TMD, ${label}` }));
  const varocHeading = (
    <>
      <Title>{MAIN.varoc}</Title>
      {bar && (
        <Picker
          name="VAROC scale"
          options={options}
          value={scale}
          onChange={(scale) => kernel.send({ type: "SetScale", scale })}
        />
      )}
      {bar && <Gradient bar={bar} />}
    </>
  );
  return (
    <>
      <Frame name="roc" heading={<Title>{MAIN.roc}</Title>}>
        {is_empty ? <p class="rw-invitation">Tick a predictor to fit a model.</p> : <Pointer />}
      </Frame>
      <Frame name="varoc" heading={varocHeading}>
        {is_empty ? (
          <p class="rw-invitation">Or choose ⋯ beside a column, to judge it as it is.</p>
        ) : (
          <Pointer />
        )}
      </Frame>
    </>
  );
}

/** @param {{ children: string }} props */
function Title({ children }) {
  return (
    <strong>
      <Term>{children}</Term>
    </strong>
  );
}

/** @param {{ bar: ColorBar }} props */
function Gradient({ bar }) {
  return (
    <div
      class="rw-color-bar"
      role="img"
      aria-label={`Colour bar: ${bar.label} from ${bar.ends.join(" to ")}`}
    >
      <div style={{ background: `linear-gradient(to right, ${bar.stops.join()})` }} />
      <span>{bar.ends[0]}</span>
      <span>{bar.ends[1]}</span>
    </div>
  );
}

/** Takes the clicks and moves that bqplot reports no position for. The slider does the same by keyboard. */
function Pointer() {
  const { kernel, root } = useContext(Host);
  const [hovered, setHovered] = useState(/** @type {Hovered | null} */ (null));
  const isInside = useRef(false);
  const placeOf = (/** @type {MouseEvent} */ event) => {
    const box = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
    return { x: (event.clientX - box.left) / box.width, y: (box.bottom - event.clientY) / box.height };
  };
  const hover = async (/** @type {PointerEvent} */ event) => {
    isInside.current = true;
    const answer = await kernel.stream({ type: "Hover", ...placeOf(event) });
    if (answer && isInside.current) setHovered(answer.hovered ?? null);
  };
  const leave = () => {
    isInside.current = false;
    setHovered(null);
  };
  const choose = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) kernel.send({ type: "ClickCurve", ...placeOf(event) });
    // The arrow keys then go on from here, and no key reaches the notebook.
    /** @type {HTMLElement | null | undefined} */ (root()?.querySelector(".rw-track input"))?.focus({
      preventScroll: true,
    });
  };
  return (
    <div class="rw-pointer" aria-hidden="true" onPointerMove={hover} onPointerLeave={leave} onClick={choose}>
      {hovered && (
        <>
          <div class="rw-cursor" style={at(hovered)}>
            <Sample look={{ color: hovered.color, hollow: true }} kind="marker" />
          </div>
          <div class={hovered.x > 0.4 && hovered.y < 0.4 ? "rw-reading rw-at-top" : "rw-reading"}>
            {hovered.lines.map((line) => (
              <div key={line}>{line}</div>
            ))}
          </div>
        </>
      )}
    </div>
  );
}
