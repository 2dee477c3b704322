// A run's path in screen pixels, reduced to what can be seen, and drawn a piece at a time.

import { marker } from "../base/marks.js";
import { lastAtMost } from "../base/unpack.js";

const [STROKE, DIM, DOT, EXIT] = [1, 2, 4, 8];
const MOST_DOTS = 160;
const LONG_TRAIL = 600;

/**
 * The shares of a segment at which it enters and leaves a box, or null if it misses.
 * @param {number} x0
 * @param {number} y0
 * @param {number} x1
 * @param {number} y1
 * @param {Box} box With each pair rising.
 * @returns {Point | null}
 */
export function clipSegment(x0, y0, x1, y1, [left, right, low, high]) {
  const [dx, dy] = [x1 - x0 || 1e-300, y1 - y0 || 1e-300];
  const [a, b, c, d] = [(left - x0) / dx, (right - x0) / dx, (low - y0) / dy, (high - y0) / dy];
  const enter = Math.max(0, Math.min(a, b), Math.min(c, d));
  const leave = Math.min(1, Math.max(a, b), Math.max(c, d));
  return enter <= leave && Number.isFinite(x0 + y0 + x1 + y1) ? [enter, leave] : null;
}

/**
 * Calls `visit` along the pieces of a path that lie in a box. `share` runs from the point before
 * `index` to that point.
 * @param {number} count
 * @param {(index: number) => number} xAt
 * @param {(index: number) => number} yAt
 * @param {Box} box
 * @param {(x: number, y: number, index: number, share: number, kind: "enter" | "step" | "exit") => void} visit
 */
export function walkInside(count, xAt, yAt, box, visit) {
  let [x0, y0, wasInside] = [NaN, NaN, false];
  for (let i = 0; i < count; i++) {
    const x = xAt(i);
    const y = yAt(i);
    const isInside = x >= box[0] && x <= box[1] && y >= box[2] && y <= box[3];
    const shares = isInside && wasInside ? null : clipSegment(x0, y0, x, y, box);
    if (shares && !wasInside)
      visit(x0 + shares[0] * (x - x0), y0 + shares[0] * (y - y0), i, shares[0], "enter");
    if (isInside) visit(x, y, i, 1, wasInside || shares ? "step" : "enter");
    else if (shares)
      visit(x0 + shares[1] * (x - x0), y0 + shares[1] * (y - y0), i, shares[1], "exit");
    x0 = x;
    y0 = y;
    wasInside = isInside;
  }
}

/**
 * @param {Path} path
 * @param {number} index
 * @param {number} share
 */
export function timeOf({ step }, index, share) {
  return share === 1 ? step[index] : step[index - 1] + share * (step[index] - step[index - 1]);
}

export class Trail {
  /** @type {number[]} */ xs = [];
  /** @type {number[]} */ ys = [];
  /** @type {number[]} */ times = [];
  /** @type {number[]} */ flags = [];
  #drawn = 0;
  #dots = 0;
  #sinceDot = 0;
  #restedUntil = -1;
  /** @type {Set<number>} */ #seen = new Set();

  /**
   * @param {Run} run
   * @param {boolean} showsSteps Whether long steps get a marker each.
   */
  constructor(run, showsSteps) {
    this.run = run;
    this.showsSteps = showsSteps;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} time
   * @param {"enter" | "step" | "between" | "exit"} kind
   * @param {() => boolean} [isHidden]
   */
  add(x, y, time, kind, isHidden) {
    const last = this.xs.length - 1;
    const length = kind === "enter" ? 0 : Math.abs(x - this.xs[last]) + Math.abs(y - this.ys[last]);
    if (length < 0.7 && kind !== "enter" && kind !== "exit") {
      this.#restedUntil = time;
      return;
    }
    if (this.#restedUntil > this.times[last])
      this.#push(this.xs[last], this.ys[last], this.#restedUntil, this.flags[last] & DIM);
    let flag = kind === "exit" ? EXIT : 0;
    if (kind !== "enter" && !(last > LONG_TRAIL && this.#isRetraced(x, y))) {
      flag |= STROKE | (isHidden?.() ? DIM : 0);
      this.#sinceDot += length;
      const isDue = (this.showsSteps && length > 9) || this.#sinceDot > 90 + 4 * length;
      if (kind === "step" && isDue && this.#dots++ < MOST_DOTS)
        [flag, this.#sinceDot] = [flag | DOT, 0];
    }
    this.#push(x, y, time, flag);
  }

  /**
   * A run that hovers draws the same few pixels thousands of times.
   * @param {number} x
   * @param {number} y
   */
  #isRetraced(x, y) {
    const last = this.xs.length - 1;
    const key =
      (Math.imul(this.xs[last] >> 1, 0x9e3779b1) ^
        Math.imul(this.ys[last] >> 1, 0x85ebca6b) ^
        Math.imul(x >> 1, 0xc2b2ae35) ^
        Math.imul(y >> 1, 0x27d4eb2f)) >>
      2;
    const isLong = Math.abs(x - this.xs[last]) + Math.abs(y - this.ys[last]) > 1.5;
    return isLong && this.#seen.size === this.#seen.add(key).size;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} time
   * @param {number} flag
   */
  #push(x, y, time, flag) {
    this.xs.push(x);
    this.ys.push(y);
    this.times.push(time);
    this.flags.push(flag);
  }

  /**
   * Visits points along what is stroked, about `spacing` pixels apart.
   * @param {number} spacing
   * @param {(x: number, y: number) => void} visit
   */
  sample(spacing, visit) {
    const { xs, ys, flags } = this;
    for (let i = 1; i < xs.length; i++) {
      if (!(flags[i] & STROKE)) continue;
      const [dx, dy] = [xs[i] - xs[i - 1], ys[i] - ys[i - 1]];
      const stride = spacing / (Math.abs(dx) + Math.abs(dy));
      for (let share = 0; share < 1; share += stride) visit(xs[i] - share * dx, ys[i] - share * dy);
    }
  }

  /**
   * The times at which about `length` more pixels have been stroked.
   * @param {number} length
   */
  timesEvery(length) {
    const { xs, ys, flags } = this;
    let stroked = 0;
    return this.times.filter((_, i) => {
      if (flags[i] & STROKE)
        stroked += 3 + Math.abs(xs[i] - xs[i - 1]) + Math.abs(ys[i] - ys[i - 1]);
      if (stroked < length) return false;
      stroked -= length;
      return true;
    });
  }

  /** @param {number | null} time Up to which the canvas holds this trail, if at all. */
  resumeFrom(time) {
    this.#drawn = time === null ? 0 : lastAtMost(this.times, time);
  }

  /**
   * Adds to what is already on the canvas, up to `time`.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} time
   * @param {number} width
   * @param {number} alpha
   * @param {string} [casing] The colour of an edge that sets the path off from the terrain.
   */
  extend(pen, time, width, alpha, casing) {
    const { xs, ys, flags, run } = this;
    const end = lastAtMost(this.times, time);
    Object.assign(pen, {
      strokeStyle: run.colour,
      lineWidth: width,
      lineJoin: "bevel",
      lineCap: alpha < 1 ? "butt" : "round",
    });
    // Short strokes: the cost of one long, self-crossing stroke grows faster than its length.
    for (let i = this.#drawn + 1; i <= end; ) {
      const style = flags[i] & (STROKE | DIM);
      if (!(style & STROKE)) {
        i++;
        continue;
      }
      pen.globalAlpha = style & DIM ? 0.16 * alpha : alpha;
      pen.beginPath();
      pen.moveTo(xs[i - 1], ys[i - 1]);
      for (
        const stop = Math.min(end, i + 40);
        i <= stop && (flags[i] & (STROKE | DIM)) === style;
        i++
      )
        pen.lineTo(xs[i], ys[i]);
      pen.stroke();
      if (!casing || style & DIM || alpha < 1) continue;
      pen.save();
      Object.assign(pen, {
        globalCompositeOperation: "destination-over",
        strokeStyle: casing,
        lineWidth: 1.9 * width,
      }).stroke();
      pen.restore();
    }
    pen.globalAlpha = alpha;
    for (let i = this.#drawn + 1; i <= end; i++) {
      if (flags[i] & DOT && !(flags[i] & DIM))
        marker(pen, [xs[i], ys[i]], { shape: run.shape, radius: 1.45 * width, fill: run.colour });
    }
    pen.globalAlpha = 1;
    this.#drawn = Math.max(this.#drawn, end);
  }

  /**
   * Where the run is, and the last point drawn before it. Out of view, it waits where it left.
   * @param {number} time
   */
  head(time) {
    const { xs, ys, times, flags } = this;
    if (!(times[0] <= time)) return null;
    const i = lastAtMost(times, time);
    const isOut = Boolean(flags[i] & EXIT);
    const share = isOut || i + 1 === xs.length ? 0 : (time - times[i]) / (times[i + 1] - times[i]);
    /** @type {Point[]} */
    const [from, at] = [
      [xs[i], ys[i]],
      share
        ? [xs[i] + share * (xs[i + 1] - xs[i]), ys[i] + share * (ys[i + 1] - ys[i])]
        : [xs[i], ys[i]],
    ];
    return { from, at, isOut, isHidden: Boolean(flags[share ? i + 1 : i] & DIM) };
  }
}

/**
 * @param {Run} run
 * @param {(index: number) => number} xAt
 * @param {(index: number) => number} yAt
 * @param {Box} frame
 * @param {boolean} showsSteps
 */
export function flatTrail(run, xAt, yAt, [left, right, bottom, top], showsSteps) {
  const trail = new Trail(run, showsSteps);
  walkInside(
    run.path.step.length,
    xAt,
    yAt,
    [left, right, top, bottom],
    (x, y, index, share, kind) => trail.add(x, y, timeOf(run.path, index, share), kind),
  );
  return trail;
}
