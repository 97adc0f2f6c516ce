/** @import { ComponentChildren } from "preact" */
import { createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { randomId } from "../connection.js";
import { ignoreSecondClick } from "../input-guards.js";
import { useFloating } from "./floating.js";
import { Button } from "./inputs.jsx";

const Close = createContext(() => {});

/**
 * A button, and the popover that it opens. Its contents exist only while it is open.
 * @param {object} props
 * @param {ComponentChildren} props.label
 * @param {string} props.name The accessible name.
 * @param {"left" | "right"} [props.edge]
 * @param {string} [props.class]
 * @param {number} [props.tabIndex]
 * @param {ComponentChildren} props.children
 */
export function Menu({ label, name, edge = "right", class: kind = "rw-opener", tabIndex, children }) {
  const [id] = useState(() => `rw-${randomId()}`);
  const [isOpen, setOpen] = useState(false);
  const opener = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const popover = useRef(/** @type {HTMLFieldSetElement | null} */ (null));
  useFloating(popover, opener, isOpen, edge);
  const close = () => {
    ignoreSecondClick();
    popover.current?.hidePopover();
    opener.current?.focus({ preventScroll: true });
  };
  return (
    <>
      <button
        ref={opener}
        type="button"
        class={kind}
        popovertarget={id}
        aria-label={name}
        tabIndex={tabIndex}
      >
        {label}
      </button>
      <fieldset
        ref={popover}
        id={id}
        popover="auto"
        class="rw-menu"
        tabIndex={-1}
        aria-label={`${name} options`}
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
      >
        {isOpen && <Close.Provider value={close}>{children}</Close.Provider>}
      </fieldset>
    </>
  );
}

/**
 * A button that does its work and closes the menu.
 * @param {{ onClick: () => unknown, children: ComponentChildren } & Record<string, any>} props
 */
export function Action({ onClick, ...rest }) {
  const close = useContext(Close);
  const act = () => {
    close();
    onClick();
  };
  return <Button class="rw-action" onClick={act} {...rest} />;
}

/**
 * One line of a menu: what it is about, and its controls.
 * @param {{ label: string, children: ComponentChildren }} props
 */
export function Field({ label, children }) {
  return (
    <div class="rw-field">
      <span>{label}</span>
      <div>{children}</div>
    </div>
  );
}
