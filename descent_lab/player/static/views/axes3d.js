// The 3D view's axes: upright labels, of which none is cut off or lies on another.

import { label, overlaps, polyline, textBox } from "../base/marks.js";
import { eyeOf } from "./camera.js";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./pane.js").Stage} stage
 * @param {Point} size
 * @param {number[][]} camera
 * @param {import("./ground.js").Ground} ground
 * @param {{tickvals: number[], ticktext: string[], title: {text: string}}[]} axes
 * @param {ReturnType<typeof import("./camera.js").postOf>} post
 */
export function drawAxes(
  pen,
  { theme, unit },
  [width, height],
  camera,
  ground,
  axes,
  { u, v, side },
) {
  /** @type {(point: number[]) => Point} */
  const pixel = ([x, y, z]) => {
    const [px, py, w] = camera.map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]);
    return w > 0 ? [px / w, py / w] : [NaN, NaN];
  };
  const [left, right, bottom, top] = ground.view;
  const eye = eyeOf(camera);
  const middle = [(left + right) / 2, (bottom + top) / 2, 0];
  const [nearX, nearY] = [eye[0] < middle[0] ? left : right, eye[1] < middle[1] ? bottom : top];
  const post = [u ? right : left, v ? top : bottom];
  /** @type {{ends: Point, at: (value: number) => number[], inner: (value: number) => number[]}[]} */
  const edges = [
    { ends: [left, right], at: (x) => [x, nearY, 0], inner: (x) => [x, middle[1], 0] },
    { ends: [bottom, top], at: (y) => [nearX, y, 0], inner: (y) => [middle[0], y, 0] },
    { ends: [0, 1], at: (z) => [...post, z], inner: (z) => [middle[0], middle[1], z] },
  ];
  /** @type {Box[]} */
  const taken = [];
  /**
   * Writes beside a point, and says how far out the text reaches.
   * @type {(text: string, from: Point, outward: Point, gap: number, isTitle: boolean) => number}
   */
  const write = (text, [x, y], [dx, dy], gap, isTitle) => {
    const style = { size: (isTitle ? 14.5 : 13) * unit, weight: isTitle ? 600 : 400 };
    const [, halfWidth, halfHeight] = textBox(pen, text, [0, 0], style);
    const reach = Math.abs(dx) * halfWidth + Math.abs(dy) * halfHeight;
    /** @type {Point} */
    const at = [x + dx * (gap + reach), y + dy * (gap + reach)];
    if (isTitle && x > 0 && x < width && y > 0 && y < height) {
      at[0] = Math.max(halfWidth + 1, Math.min(at[0], width - halfWidth - 1));
      at[1] = Math.max(halfHeight + 1, Math.min(at[1], height - halfHeight - 1));
    }
    const box = textBox(pen, text, at, style);
    const isInside = box[0] > 0 && box[1] < width && box[2] < height && box[3] > 0;
    if (!isInside || taken.some((other) => overlaps(box, other))) return 0;
    taken.push(box);
    label(pen, text, at, { ...style, colour: theme.ink, halo: theme.paper, align: "center" });
    return gap + 2 * reach;
  };
  for (const axis of [2, 0, 1]) {
    const [{ ends, at, inner }, { tickvals, ticktext, title }] = [edges[axis], axes[axis]];
    const [from, to] = ends.map((value) => pixel(at(value)));
    const half = (ends[0] + ends[1]) / 2;
    const [centre, inside] = [pixel(at(half)), pixel(inner(half))];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const normal = [(to[1] - from[1]) / length, (from[0] - to[0]) / length];
    const away = Math.sign(
      normal[0] * (centre[0] - inside[0]) + normal[1] * (centre[1] - inside[1]),
    );
    /** @type {Point} */
    const outward = axis === 2 ? [side, 0] : [away * normal[0], away * normal[1]];
    const stroke = { colour: theme.muted, width: unit };
    polyline(pen, [from, to], stroke);
    let reach = 0;
    tickvals.forEach((value, i) => {
      const [x, y] = pixel(at(value));
      const out = write(ticktext[i], [x, y], outward, 5 * unit, false);
      /** @type {Point} */
      const tip = [x + 4 * unit * outward[0], y + 4 * unit * outward[1]];
      if (out) polyline(pen, [[x, y], tip], stroke);
      reach = Math.max(reach, out);
    });
    if (axis === 2) write(title.text, to, [0, -1], 11 * unit, true);
    else write(title.text, centre, outward, reach + unit, true);
  }
}
