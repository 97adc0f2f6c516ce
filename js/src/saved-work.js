/**
 * Keeps the settings in this browser, where a restart, a re-run or a reload cannot take them.
 * Each visitor has their own browser, and so sees only their own work.
 * @import { Place } from "./protocol"
 * @typedef {Place & { page: string, time: number, settings: Record<string, unknown>, isDismissed?: boolean }} Work
 */

const PREFIX = "rocwidget:";
const MOST_KEPT = 60;

/** @param {Work} work A widget that still runs on this page needs no restoring. */
const isRunning = (work) =>
  document.querySelector(`.rw-of-${CSS.escape(work.widget)}:not(.jupyter-widgets-disconnected)`);

/** Voilà serves many notebooks from one folder, and only the address tells them apart. */
const page = () => (document.body.dataset.voila === undefined ? "" : location.pathname);

/** @returns {Work[]} The newest first. */
function stored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.time - a.time);
  } catch {
    // Some hosts allow a page no storage. The picture in the notebook then holds the only copy.
    return [];
  }
}

/** @param {Work} work */
function write(work) {
  try {
    for (const old of stored().slice(MOST_KEPT)) forget(old);
    localStorage.setItem(PREFIX + work.widget, JSON.stringify(work));
  } catch {}
}

/**
 * @param {Place} place
 * @param {Record<string, unknown>} settings
 */
export const remember = (place, settings) => write({ ...place, page: page(), time: Date.now(), settings });

/** @param {Work} work */
export const dismiss = (work) => write({ ...work, isDismissed: true });

/** @param {Work} work */
export const forget = (work) => localStorage.removeItem(PREFIX + work.widget);

/** @param {Record<string, unknown>} settings */
function choices({ table: _table, tried: _tried, ran_selection: _ran, view: _view, ...rest }) {
  return JSON.stringify(rest);
}

/**
 * Earlier work on this table that differs from the present settings: from this cell, or else from this notebook.
 * @param {Place} place
 * @param {Record<string, unknown>} settings
 */
export function earlierWork(place, settings) {
  const earlier = stored().filter(
    (work) =>
      work.table === place.table && work.page === page() && work.widget !== place.widget && !isRunning(work),
  );
  const inNotebook = earlier.filter((work) => work.notebook === place.notebook);
  // A cell's id is unique, and so also finds the work of a notebook that has been renamed.
  const inCell = (place.cell.startsWith("run ") ? inNotebook : earlier).filter(
    ({ cell }) => cell === place.cell,
  );
  const [newest] = inCell.length ? inCell : inNotebook;
  return newest && !newest.isDismissed && choices(newest.settings) !== choices(settings) ? newest : null;
}
