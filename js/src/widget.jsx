import { render as renderInto } from "preact";
import { Connection } from "./connection.js";
import { Host } from "./hooks.js";
import { guardKeys } from "./input-guards.js";
import { Cutoff } from "./parts/cutoff.jsx";
import { MainPanels } from "./parts/frame.jsx";
import { Legend } from "./parts/legend.jsx";
import { Predictors } from "./parts/predictors.jsx";
import { Readouts } from "./parts/readouts.jsx";
import { Status } from "./parts/status.jsx";
import { Notes, TabBar, TabBody } from "./parts/tabs.jsx";
import { Toolbar } from "./parts/toolbar.jsx";
import "./css/base.css";
import "./css/layout.css";
import "./css/menus.css";
import "./css/header.css";
import "./css/predictors.css";
import "./css/panels.css";
import "./css/legend.css";
import "./css/cutoff.css";
import "./css/tabs.css";

/** Most answers come sooner. The class restyles the whole widget, which costs more than a slider's move. */
const PATIENCE = 300;

/** @param {HTMLElement} element */
function busyMarker(element) {
  let timer = 0;
  return (/** @type {boolean} */ isWaiting) => {
    if (isWaiting === element.hasAttribute("data-waiting")) return;
    element.toggleAttribute("data-waiting", isWaiting);
    clearTimeout(timer);
    if (isWaiting) timer = setTimeout(() => element.classList.add("rw-is-busy"), PATIENCE);
    else element.classList.remove("rw-is-busy");
  };
}

/** @param {{ model: import("@anywidget/types").AnyModel<any>, el: HTMLElement }} view */
function render({ model, el }) {
  const kernel = new Connection(model, busyMarker(el));
  const root = () => /** @type {HTMLElement | null} */ (el.closest(".rw"));
  renderInto(
    <Host.Provider value={{ kernel, root }}>
      <Toolbar />
      <Status />
      <Predictors />
      <MainPanels />
      <Legend />
      <Cutoff />
      <Readouts />
      <TabBar />
      <Notes />
      <TabBody />
    </Host.Provider>,
    el,
  );
  const unguard = guardKeys(el, kernel);

  // The kernel does slow work only while somebody is looking.
  const watch = (/** @type {boolean} */ is_watching) =>
    kernel.ask({ type: "Watch", viewer: kernel.viewer, is_watching });
  const leave = () => watch(false);
  watch(true);
  window.addEventListener("pagehide", leave);
  return () => {
    window.removeEventListener("pagehide", leave);
    unguard();
    renderInto(null, el);
    leave();
  };
}

export default { render };
