// Draws thousands of dots where they are at one moment. No moment depends on the one before.

import { lastAtMost } from "../base/unpack.js";

const GONE = 0;
const RADIUS = 1.5;
/** Dots are mixed with this much ink, to stand out from their basins and from paths. */
const INK = 0.22;

export class SwarmPainter {
  /** @type {HTMLCanvasElement[]} */ #sprites = [];
  #spriteStyle = "";

  /** @param {Swarm} swarm */
  constructor(swarm) {
    this.swarm = swarm;
    const { moves, colour } = swarm;
    const width = 2 * colour.length;
    this.places = Int16Array.from(moves);
    for (let i = width; i < moves.length; i++) this.places[i] += this.places[i - width];
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("../base/plotly.js").Plane} plane
   * @param {import("./pane.js").Stage} stage
   * @param {number} time
   */
  paint(pen, plane, { unit, ratio, theme }, time) {
    const { places } = this;
    const { step, colour, origin, spacing } = this.swarm;
    const sprites = this.#spritesOf(RADIUS * unit * ratio, theme.ink);
    const half = sprites[0].width / 2;
    const frame = lastAtMost(step, time);
    const share =
      frame + 1 < step.length ? (time - step[frame]) / (step[frame + 1] - step[frame]) : 0;
    const count = colour.length;
    const [now, next] = [2 * count * frame, 2 * count * (share ? frame + 1 : frame)];
    // In the canvas's own pixels, where a sprite is copied without being resampled.
    const [x0, y0] = [ratio * plane.x(origin[0]), ratio * plane.y(origin[1])];
    const perX = ratio * plane.x(origin[0] + spacing[0]) - x0;
    const perY = ratio * plane.y(origin[1] + spacing[1]) - y0;
    const [left, right, bottom, top] = plane.frame.map((edge) => ratio * edge);
    /** @type {(x: number, y: number) => boolean} */
    const isInside = (x, y) => x >= left && x <= right && y >= top && y <= bottom;
    const taken = new Set();
    pen.save();
    pen.resetTransform();
    for (let i = 0; i < count; i++) {
      if (places[now + i] === GONE || places[next + i] === GONE) continue;
      const xa = x0 + perX * places[now + i];
      const ya = y0 + perY * places[now + count + i];
      const xb = x0 + perX * places[next + i];
      const yb = y0 + perY * places[next + count + i];
      // A dot that swings from one side to the other, far out, does not come back through the view.
      if (!isInside(xa, ya) && !isInside(xb, yb)) continue;
      const x = Math.round(xa + share * (xb - xa) - half);
      const y = Math.round(ya + share * (yb - ya) - half);
      if (taken.size < taken.add(x * 16384 + y).size) pen.drawImage(sprites[colour[i]], x, y);
    }
    pen.restore();
  }

  /**
   * @param {number} radius
   * @param {string} ink
   */
  #spritesOf(radius, ink) {
    if (this.#spriteStyle === radius + ink) return this.#sprites;
    this.#spriteStyle = radius + ink;
    const side = 2 * Math.ceil(radius);
    this.#sprites = this.swarm.colours.map((colour) => {
      const sprite = Object.assign(document.createElement("canvas"), { width: side, height: side });
      const pen = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
      pen.arc(side / 2, side / 2, radius, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: colour }).fill();
      Object.assign(pen, { fillStyle: ink, globalAlpha: INK }).fill();
      return sprite;
    });
    return this.#sprites;
  }
}
