import { useState } from "preact/hooks";
import { Action } from "../controls/menu.jsx";
import { useKernel, useSection } from "../hooks.js";

const METHODS = /** @type {const} */ ([
  ["plain", "Plain fit", "Keeps every ticked predictor"],
  ["stepwise", "Stepwise", "Pins this model, then drops predictors by AIC"],
  ["lasso", "Lasso", "Shrinks, and drops the weakest"],
  ["ridge", "Ridge", "Shrinks, and keeps them all"],
  ["firth", "Firth", "Reduces the bias of a small sample"],
]);

export function SelectMenu() {
  const kernel = useKernel();
  const header = useSection("header");
  const [count, setCount] = useState("5");
  return (
    <>
      {METHODS.map(([method, label, note]) => (
        <Action
          key={method}
          aria-label={label}
          aria-pressed={header.method === method}
          onClick={() => kernel.send({ type: "Select", method })}
        >
          {label} <small>{note}</small>
        </Action>
      ))}
      <div class="rw-line">
        <Action
          aria-label="Best few"
          aria-pressed={header.method === "best"}
          onClick={() => kernel.send({ type: "Select", method: "best", count })}
        >
          Best {count} <small>By their own AUCs</small>
        </Action>
        <input
          type="text"
          class="rw-number"
          inputmode="numeric"
          aria-label="How many to keep"
          value={count}
          onInput={(event) => setCount(event.currentTarget.value)}
        />
      </div>
      <hr />
      <Action
        aria-label="Overlay each"
        inactive={header.n_ticked < 2}
        onClick={() => kernel.send({ type: "OverlayEach" })}
      >
        Overlay each <small>Pins a curve for each ticked predictor</small>
      </Action>
    </>
  );
}
