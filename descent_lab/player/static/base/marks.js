// Small things drawn on a canvas: markers, arrows, lines and labels.

import { svg } from "./dom.js";

/** Outlines of radius about 1, under Plotly's names. @type {Record<string, string>} */
const SHAPES = {
  circle: "M1 0A1 1 0 11-1 0A1 1 0 111 0z",
  square: "M-.88-.88h1.76v1.76h-1.76z",
  diamond: "M0-1.25L1.25 0 0 1.25-1.25 0z",
  "triangle-up": "M0-1.25L1.2.85H-1.2z",
  "triangle-down": "M0 1.25L1.2-.85H-1.2z",
  cross: "M-.4-1.15h.8v.75h.75v.8H.4v.75h-.8V.4h-.75v-.8h.75z",
  star: "M0-1.35L.4-.5l.9.1-.67.65.17.9L0 .72l-.8.43.17-.9L-1.3-.4l.9-.1z",
};
const OUTLINES = Object.fromEntries(
  Object.entries(SHAPES).map(([name, path]) => [name, new Path2D(path)]),
);

/** The outlines of stationary points, under the names of their traces. @type {Record<string, Path2D>} */
const MARKS = {
  minimum: OUTLINES.star,
  saddle: new Path2D("M-.85-.85l1.7 1.7M.85-.85l-1.7 1.7"),
  maximum: OUTLINES["triangle-up"],
  undecided: OUTLINES.circle,
};

/**
 * A stationary point's mark, large enough to show around a run's head and drawn behind it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} at
 * @param {{kind: string, radius: number, ink: string, paper: string}} style
 */
export function markBehind(pen, at, { kind, radius, ink, paper }) {
  pen.save();
  pen.transform(radius, 0, 0, radius, at[0], at[1]);
  Object.assign(pen, { globalCompositeOperation: "destination-over", lineJoin: "round" });
  Object.assign(pen, { strokeStyle: ink, lineWidth: 0.13 }).stroke(MARKS[kind]);
  Object.assign(pen, { strokeStyle: paper, lineWidth: 0.3 }).stroke(MARKS[kind]);
  Object.assign(pen, { fillStyle: paper }).fill(MARKS[kind]);
  pen.restore();
}

export const FONT = '"Source Sans", system-ui, sans-serif';

/** @param {{shape: string, colour: string}} run */
export function swatch({ shape, colour }) {
  const image = svg(SHAPES[shape], "-1.4 -1.4 2.8 2.8", "dl-swatch");
  image.setAttribute("fill", colour);
  return image;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {ArrayLike<number>} at
 * @param {{shape: string, radius: number, fill: string, rim?: string}} style
 */
export function marker(pen, at, { shape, radius, fill, rim }) {
  pen.save();
  pen.transform(radius, 0, 0, radius, at[0], at[1]);
  if (rim) {
    Object.assign(pen, { strokeStyle: rim, lineWidth: 3.5 / radius, lineJoin: "round" });
    pen.stroke(OUTLINES[shape]);
  }
  pen.fillStyle = fill;
  pen.fill(OUTLINES[shape]);
  pen.restore();
}

/** @typedef {{colour: string, width?: number, dash?: number[], halo?: string}} Stroke */

/**
 * Breaks where a point is missing.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point[]} points
 * @param {Stroke} stroke
 */
export function polyline(pen, points, { colour, width = 1.5, dash = [], halo }) {
  pen.beginPath();
  let isDown = false;
  for (const [x, y] of points) {
    const isDrawable = Math.abs(x) + Math.abs(y) < 1e6;
    if (isDrawable) pen[isDown ? "lineTo" : "moveTo"](x, y);
    isDown = isDrawable;
  }
  Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  if (halo) Object.assign(pen, { strokeStyle: halo, lineWidth: width + 3 }).stroke();
  pen.setLineDash(dash);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
  pen.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} from
 * @param {Point} to
 * @param {Stroke} stroke
 */
export function arrow(pen, from, to, stroke) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (!(length > 0.5)) return;
  const [ux, uy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  const size = Math.min(2 + 2.4 * (stroke.width ?? 1.5), 0.6 * length + 1);
  /** @type {(side: number) => Point} */
  const barb = (side) => [to[0] - size * (ux + side * uy), to[1] - size * (uy - side * ux)];
  const head = [barb(0.5), to, barb(-0.5)];
  if (stroke.halo) polyline(pen, head, { ...stroke, dash: [] });
  polyline(pen, [from, to], stroke);
  polyline(pen, head, { ...stroke, dash: [], halo: undefined });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Point} at
 * @param {{colour: string, size: number, halo?: string, align?: CanvasTextAlign, weight?: number}} style
 */
export function label(pen, text, [x, y], { colour, size, halo, align = "left", weight = 600 }) {
  Object.assign(pen, {
    font: `${weight} ${size}px ${FONT}`,
    textAlign: align,
    textBaseline: "middle",
  });
  if (halo)
    Object.assign(pen, { strokeStyle: halo, lineWidth: 3.5, lineJoin: "round" }).strokeText(
      text,
      x,
      y,
    );
  Object.assign(pen, { fillStyle: colour }).fillText(text, x, y);
}

/**
 * The pixels that a centred label takes, with a little room around it.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Point} at
 * @param {{size: number, weight?: number}} style
 * @returns {Box}
 */
export function textBox(pen, text, [x, y], { size, weight = 600 }) {
  pen.font = `${weight} ${size}px ${FONT}`;
  const half = pen.measureText(text).width / 2 + 2;
  return [x - half, x + half, y + 0.56 * size, y - 0.56 * size];
}

/**
 * @param {Box} a In pixels, so its bottom is the larger number.
 * @param {Box} b
 */
export function overlaps(a, b) {
  return a[0] < b[1] && b[0] < a[1] && a[3] < b[2] && b[3] < a[2];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} frame
 */
export function clipTo(pen, [left, right, bottom, top]) {
  pen.beginPath();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
}

/**
 * Sizes a canvas, clears it, and returns a pen that works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Point} size
 * @param {number} ratio
 */
export function freshPen(canvas, [width, height], ratio) {
  const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== columns || canvas.height !== rows)
    Object.assign(canvas, { width: columns, height: rows });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // Back to the state saved here last time, without its clip. Safari 16 has no `reset`.
  pen.restore();
  pen.save();
  pen.clearRect(0, 0, columns, rows);
  pen.scale(ratio, ratio);
  return pen;
}
