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
/** @type {Record<string, number>} */
const WIDTHS = { both: 26, line: 18 };

/**
 * A legend's sample, or with the kind "marker" a cursor.
 * @param {{ look: Partial<import("../protocol").Look>, kind: string }} props
 *   `kind` is "line", "marker", "both", "area" or "band".
 */
export function Sample({ look: { color, shape = "circle", hollow, dash = "solid" }, kind }) {
  const width = WIDTHS[kind] ?? 14;
  const [fill, stroke] = hollow ? ["var(--rw-paper)", color] : [color, "var(--rw-paper)"];
  return (
    <svg
      class="rw-symbol"
      width={width}
      height="14"
      viewBox={`${-width / 2} -7 ${width} 14`}
      aria-hidden="true"
    >
      {(kind === "area" || kind === "band") && (
        <path d="M-6-5h12v10h-12z" fill={color} opacity={kind === "band" ? 0.2 : 0.7} />
      )}
      {(kind === "line" || kind === "both") && (
        <path
          d={`M${-width / 2} 0h${width}`}
          stroke={color}
          stroke-width="2"
          stroke-dasharray={DASHES[dash]}
        />
      )}
      {(kind === "marker" || kind === "both") && (
        <path d={SHAPES[shape]} fill={fill} stroke={stroke} stroke-width="1.5" />
      )}
    </svg>
  );
}
