/** @typedef {{ color: string, shape: string, hollow: boolean, dash?: string }} Look */

/** @type {Record<string, string>} */
const SHAPES = {
  circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  square: "M-4.4-4.4h8.8v8.8h-8.8z",
  diamond: "M0-6.2L6.2 0 0 6.2-6.2 0z",
  "triangle-up": "M0-6.2L6 4.4H-6z",
  "triangle-down": "M0 6.2L6-4.4H-6z",
  cross: "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
};
/** @type {Record<string, string>} */
const DASHES = { dashed: "5 4", dotted: "2 3", dash_dotted: "6 3 2 3" };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * A legend's sample, or with the kind "marker" a cursor.
 * @param {Look} look
 * @param {string} kind "line", "marker", "both", "area" or "band".
 */
export function symbol({ color, shape, hollow, dash = "solid" }, kind) {
  const width = kind === "both" ? 30 : kind === "line" ? 18 : 14;
  const root = svg("svg", { width, height: 14, viewBox: `${-width / 2} -7 ${width} 14`, class: "rw-symbol" });
  root.setAttribute("aria-hidden", "true");
  if (kind === "area" || kind === "band") {
    root.append(svg("path", { d: "M-6-5h12v10h-12z", fill: color, opacity: kind === "band" ? 0.2 : 0.7 }));
  }
  if (kind === "line" || kind === "both") {
    const stroke = { stroke: color, "stroke-width": 2, "stroke-dasharray": DASHES[dash] ?? "none" };
    root.append(svg("path", { d: `M${-width / 2} 0h${width}`, ...stroke }));
  }
  if (kind === "marker" || kind === "both") {
    const [fill, stroke] = hollow ? ["var(--rw-paper)", color] : [color, "var(--rw-paper)"];
    root.append(svg("path", { d: SHAPES[shape], fill, stroke, "stroke-width": 1.5 }));
  }
  return root;
}
