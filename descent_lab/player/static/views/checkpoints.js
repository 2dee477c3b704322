// Copies of a view's trails at earlier times, so that going back redraws only a little.

import { h } from "../base/dom.js";

const MOST = 40;
const MOST_PIXELS = 10_000_000;
/** Fewer pixels of trail than this are quicker to stroke than a canvas is to copy. */
const LEAST_LENGTH = 1500;

export class Checkpoints {
  /** @type {{time: number, copy: HTMLCanvasElement | null}[]} */ #points = [];

  /**
   * They lie at even amounts of drawing, which are far from even amounts of time.
   * @param {import("./trail.js").Trail[]} trails
   * @param {HTMLCanvasElement} canvas
   */
  constructor(trails, canvas) {
    this.canvas = canvas;
    const piece = LEAST_LENGTH / 10;
    const times = Float64Array.from(trails.flatMap((trail) => trail.timesEvery(piece))).sort();
    const room = MOST_PIXELS / (canvas.width * canvas.height);
    const count = Math.floor(Math.min(times.length / 10, room, MOST));
    for (let i = 1; i < count; i++)
      this.#points.push({ time: times[Math.floor((i * times.length) / count)], copy: null });
  }

  /**
   * Brings the canvas to the last checkpoint that is not after `time`, making those that it lacks.
   * @param {number} time
   * @param {(from: number | null) => void} restart Clears the canvas; null starts from nothing.
   * @param {(time: number) => void} extend
   */
  rewind(time, restart, extend) {
    const passed = this.#points.filter((point) => point.time <= time);
    const last = passed.findLast((point) => point.copy);
    restart(last?.time ?? null);
    const { canvas } = this;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    if (last?.copy) {
      pen.save();
      pen.resetTransform();
      pen.drawImage(last.copy, 0, 0);
      pen.restore();
    }
    for (const point of passed.filter(({ copy }) => !copy)) {
      extend(point.time);
      point.copy = h("canvas", { width: canvas.width, height: canvas.height });
      point.copy.getContext("2d")?.drawImage(canvas, 0, 0);
    }
  }

  /** Safari counts a canvas against its limit until it is collected. */
  release() {
    for (const { copy } of this.#points) if (copy) copy.width = 0;
  }
}
