/** @import { AnyModel } from "@anywidget/types" */
/** @typedef {{ model: AnyModel<any>, el: HTMLElement }} Context */
/** @typedef {(content: any, buffers: DataView[]) => void} OnReply */

/**
 * Ties a part's view to the kernel. `show(state, settled)` runs now and on every change; `settled`
 * is false while an action is under way, when the inputs are newer than the state and must be left.
 * @param {Context} context
 * @param {(state: any, settled: boolean) => void} show
 * @param {string[]} [traits] More traits whose change calls `show`.
 */
export function connect({ model, el }, show, traits = []) {
  // Keys that are meant for a control must not run the notebook's shortcuts.
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => event.stopPropagation());

  const viewer = Math.random().toString(36).slice(2, 10);
  /** @type {Map<string, OnReply | undefined>} */
  const waiting = new Map();
  let sent = 0;
  const update = () => {
    const state = model.get("state");
    el.classList.toggle("rw-waiting", waiting.size > 0);
    if (Object.keys(state).length) show(state, waiting.size === 0);
  };
  for (const trait of ["state", ...traits]) model.on(`change:${trait}`, update);
  model.on("msg:custom", (content, buffers) => {
    // Every view of the part hears the reply, and only the one that asked acts on it.
    const onReply = waiting.get(content.ticket);
    if (!waiting.delete(content.ticket)) return;
    onReply?.(content, buffers);
    update();
  });
  queueMicrotask(update);

  /**
   * @param {string} action
   * @param {unknown} [value]
   * @param {OnReply} [onReply]
   */
  const send = (action, value = null, onReply = undefined) => {
    const ticket = `${viewer}-${sent++}`;
    waiting.set(ticket, onReply);
    // The kernel may be running another cell, and so cannot say itself that it is busy.
    el.classList.add("rw-waiting");
    model.send({ action, value, ticket });
  };
  return { send, update, viewer };
}
