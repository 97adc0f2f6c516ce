import { button, h } from "./dom.js";

const IMAGES = { pdf: "PDF", svg: "SVG", png: "PNG", tiff: "TIFF" };
const SHEETS = { csv: "CSV", xlsx: "Excel" };
/** @type {[what: string, label: string, formats: Record<string, string>][]} */
const EXPORTS = [
  ["figure", "Figure", IMAGES],
  ["roc", "ROC alone", IMAGES],
  ["tab", "Open tab", IMAGES],
  ["report", "Report", { html: "HTML", docx: "Word", pptx: "PowerPoint" }],
  ["thresholds", "Thresholds", SHEETS],
  ["rates", "Rates", SHEETS],
  ["coefficients", "Coefficients", SHEETS],
  ["comparisons", "Comparisons", SHEETS],
];

/** @type {import("./part.js").OnReply} */
function save({ filename }, [content]) {
  if (!filename) return;
  const url = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)]));
  h("a", { href: url, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {(action: string, value?: unknown, onReply?: import("./part.js").OnReply) => void} send */
export function exportMenu(send) {
  const toggle = button("Export", () => setOpen(menu.hidden === true), { "aria-expanded": "false" });
  const rows = EXPORTS.map(([what, label, formats]) => {
    const buttons = Object.entries(formats).map(([ending, format]) => {
      const download = () => {
        send("download", [what, ending], save);
        close();
      };
      return button(format, download, { "aria-label": `${label} as ${format}` });
    });
    return h("div", { "data-what": what }, h("span", {}, label), ...buttons);
  });

  const copied = h("span", { role: "status", class: "rw-quiet" });
  const code = h("textarea", { readonly: "", rows: "7", wrap: "off", "aria-label": "Code", hidden: "" });
  const copy = button("Copy code", () =>
    send("code", null, async (reply) => {
      // The code is also shown, selected: a page that is not served securely has no clipboard.
      code.hidden = false;
      code.value = reply.code;
      code.select();
      copied.textContent = "Selected";
      await navigator.clipboard?.writeText(reply.code);
      if (navigator.clipboard) copied.textContent = "Copied";
    }),
  );
  const codeRow = h("div", {}, h("span", {}, "Python"), copy, copied);
  const menu = h("div", { class: "rw-menu", role: "group", "aria-label": "Export options", hidden: "" });
  menu.append(...rows, codeRow, code);
  const root = h("div", { class: "rw-export" }, toggle, menu);

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    menu.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
    code.hidden = true;
    copied.textContent = "";
  }
  function close() {
    setOpen(false);
    toggle.focus();
  }
  menu.tabIndex = -1;
  root.addEventListener("keydown", (event) => event.key === "Escape" && close());
  root.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && root.contains(relatedTarget))) setOpen(false);
  });

  /** @param {Record<string, boolean>} available */
  const offer = (available) => {
    for (const row of rows) row.hidden = available[row.dataset.what ?? ""] === false;
  };
  return { root, offer };
}
