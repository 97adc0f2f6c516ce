/** @import { Connection } from "./connection.js" */

const DOUBLE_CLICK_TIME = 600;

/** After a click that closes a menu or removes a row, the rest of a double click would hit what lies beneath. */
export function ignoreSecondClick() {
  const swallow = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const signal = AbortSignal.timeout(DOUBLE_CLICK_TIME);
  for (const type of /** @type {const} */ (["mousedown", "mouseup", "click", "dblclick"])) {
    window.addEventListener(type, swallow, { capture: true, signal });
  }
}

/**
 * Plain keys belong to the control in focus: in a notebook they would move, convert or delete the cell.
 * Shortcuts such as Ctrl+S pass, except for undo and redo.
 * @param {HTMLElement} element
 * @param {Connection} kernel
 * @returns {() => void} Undoes this.
 */
export function guardKeys(element, kernel) {
  const isMine = (/** @type {KeyboardEvent} */ event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    return hasModifier ? Boolean(historyMove(event)) : !(event.shiftKey && event.key === "Enter");
  };
  // JupyterLab looks for this attribute before the key reaches us.
  const mark = (/** @type {KeyboardEvent} */ event) => {
    element.toggleAttribute("data-lm-suppress-shortcuts", isMine(event));
  };
  window.addEventListener("keydown", mark, true);
  element.addEventListener("keydown", (event) => {
    if (!isMine(event)) return;
    event.stopPropagation();
    const type = historyMove(event);
    const isTyping = event.target instanceof Element && event.target.matches("[type=text], [type=search]");
    if (!type || isTyping) return;
    event.preventDefault();
    kernel.send({ type });
  });
  return () => window.removeEventListener("keydown", mark, true);
}

/** @param {KeyboardEvent} event */
function historyMove({ key, ctrlKey, metaKey, shiftKey }) {
  if (!(ctrlKey || metaKey)) return null;
  if (key.toLowerCase() === "z") return shiftKey ? "Redo" : "Undo";
  return key === "y" ? "Redo" : null;
}
