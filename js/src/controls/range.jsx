import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { randomId } from "../connection.js";
import { useKernel } from "../hooks.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/**
 * A slider whose thumb belongs to the user until the kernel has answered the last move.
 * @param {object} props
 * @param {string} props.name
 * @param {number} props.low
 * @param {number} props.high
 * @param {number} props.place
 * @param {string} props.spoken What a screen reader says of the value.
 * @param {(place: number, gesture: string) => import("../protocol").Message} props.move
 * @param {(direction: number) => unknown} [props.onStep] For the arrow keys.
 */
export function Range({ name, low, high, place, spoken, move, onStep }) {
  const kernel = useKernel();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const drag = useRef({ gesture: "", unanswered: 0, hasMoved: false }).current;
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    if (input.current && !drag.gesture && !drag.unanswered) input.current.value = String(place);
  });

  const settle = () => {
    if (drag.gesture || drag.unanswered) return;
    // A move's own answer is kept small, so the settings are fetched once the drag is over.
    if (drag.hasMoved) kernel.ask({ type: "AskSettings" });
    drag.hasMoved = false;
    redraw({});
  };
  const release = () => {
    drag.gesture = "";
    settle();
  };
  return (
    <input
      ref={input}
      type="range"
      step="any"
      min={low}
      max={high}
      aria-label={name}
      aria-valuetext={spoken}
      onPointerDown={() => {
        drag.gesture = randomId();
      }}
      onPointerUp={release}
      onPointerCancel={release}
      onBlur={release}
      onInput={async (event) => {
        drag.unanswered += 1;
        drag.hasMoved = true;
        await kernel.stream(move(event.currentTarget.valueAsNumber, drag.gesture || randomId()));
        drag.unanswered -= 1;
        settle();
      }}
      onKeyDown={(event) => {
        if (!onStep || !(event.key in STEPS)) return;
        event.preventDefault();
        onStep(STEPS[event.key]);
      }}
    />
  );
}
