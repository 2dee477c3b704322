// The runs' names beside their heads, kept off the paths, the marks and each other.

import { label, overlaps, polyline, textBox } from "../base/marks.js";

const LONGEST = 26;
/** Where a name may start or end, from its head, in text sizes. The nearest come first. */
const SPOTS = [1.3, 2.4, 3.8, 5.5, 7.5]
  .flatMap((across) =>
    Array.from({ length: 17 }, (_, k) => (k - 8) * 1.15).flatMap((down) => [
      [across, down],
      [-across, down],
    ]),
  )
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

export class Names {
  /** @type {number[][][]} For each run, the spots from best to worst at the finish. */ #spots = [];

  /**
   * @param {import("./trail.js").Trail[]} trails
   * @param {Box} frame
   * @param {Box[]} obstacles
   * @param {(box: Box) => number} ink
   * @param {import("./pane.js").Stage} stage
   */
  constructor(trails, frame, obstacles, ink, stage) {
    this.ink = ink;
    this.trails = trails;
    this.frame = frame;
    this.obstacles = obstacles;
    this.stage = stage;
    this.size = 13.5 * stage.unit;
  }

  /**
   * @param {Point} head
   * @param {number[]} spot
   * @param {Box} text Centred on the origin.
   * @returns {Box}
   */
  #boxAt([x, y], [across, down], [, half, below]) {
    const wanted = x + across * this.size + Math.sign(across) * half;
    const centre = Math.max(this.frame[0] + half, Math.min(wanted, this.frame[1] - half));
    const middle = y + down * this.size;
    return [centre - half, centre + half, middle + below, middle - below];
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} time
   */
  draw(pen, time) {
    const [{ size, trails }, { theme, unit }] = [this, this.stage];
    const [, , bottom, top] = this.frame;
    const texts = trails.map(({ run: { label } }) =>
      label.length > LONGEST ? `${label.slice(0, LONGEST - 1)}…` : label,
    );
    const shapes = texts.map((text) => textBox(pen, text, [0, 0], { size }));
    if (!this.#spots.length) {
      this.#spots = trails.map((trail, i) => {
        const at = trail.head(Infinity)?.at ?? [0, 0];
        const cost = (/** @type {number[]} */ spot) =>
          this.ink(this.#boxAt(at, spot, shapes[i])) + Math.hypot(...spot);
        return SPOTS.map((spot) => [...spot, cost(spot)]).sort((a, b) => a[2] - b[2]);
      });
    }
    const heads = trails.map((trail) => trail.head(time)?.at);
    const reach = 8 * unit;
    const taken = [...this.obstacles];
    for (const at of heads)
      if (at) taken.push([at[0] - reach, at[0] + reach, at[1] + reach, at[1] - reach]);
    const placed = heads.flatMap((head, i) => {
      if (!head) return [];
      for (const spot of this.#spots[i]) {
        const box = this.#boxAt(head, spot, shapes[i]);
        const isInside = box[2] < bottom && box[3] > top;
        if (!isInside || taken.some((other) => overlaps(box, other))) continue;
        taken.push(box);
        return [{ i, head, box }];
      }
      return [];
    });
    for (const { i, head, box } of placed) {
      const [x, y] = [Math.max(box[0], Math.min(head[0], box[1])), (box[2] + box[3]) / 2];
      const share = (1.4 * reach) / Math.hypot(x - head[0], y - head[1]);
      /** @type {Point} */
      const from = [head[0] + share * (x - head[0]), head[1] + share * (y - head[1])];
      const stroke = { colour: trails[i].run.colour, width: unit, dash: [1.5 * unit, 2.5 * unit] };
      if (share < 0.45) polyline(pen, [from, [x, y]], stroke);
    }
    for (const { i, box } of placed)
      label(pen, texts[i], [box[0] + 2, (box[2] + box[3]) / 2], {
        colour: trails[i].run.colour,
        size,
        halo: theme.paper,
      });
  }
}
