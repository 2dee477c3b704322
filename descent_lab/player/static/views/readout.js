// The position, loss and gradient under the pointer. It snaps to places that Python has worked out.

import { formatNumber, h, setText } from "../base/dom.js";
import { lastAtMost } from "../base/unpack.js";

/**
 * @param {Numbers} rising Evenly spaced.
 * @param {number} value
 * @returns {number} The index of the nearest, or -1 beyond the ends.
 */
function nearest(rising, value) {
  const half = (rising[1] - rising[0]) / 2;
  const i = lastAtMost(rising, value + half);
  return Math.abs(rising[i] - value) <= 1.01 * half ? i : -1;
}

export class Readout {
  /** @type {[string, string]} */ variables = ["x", "y"];
  text = h("div", { class: "dl-readout", "data-testid": "readout", hidden: true });
  dot = h("i", { class: "dl-reading", hidden: true });

  hide() {
    this.text.hidden = this.dot.hidden = true;
  }

  /**
   * @param {Point} pixel
   * @param {import("../base/plotly.js").Plane} plane
   * @param {ContourMap["readings"]} readings
   */
  show(pixel, plane, { x, y, f, gx, gy }) {
    const [left, right, bottom, top] = plane.frame;
    const [column, row] = plane.invert(...pixel).map((value, i) => nearest(i ? y : x, value));
    const [px, py] = [plane.x(x[column]), plane.y(y[row])];
    if (!(px >= left && px <= right && py >= top && py <= bottom)) return this.hide();
    const i = row * x.length + column;
    const place = [x[column], y[row]].map(
      (at, k) => `${this.variables[k]} ${formatNumber(at, 12)}`,
    );
    const slope = `gradient (${formatNumber(gx[i])}, ${formatNumber(gy[i])})`;
    setText(this.text, `${place.join(", ")}\nloss ${formatNumber(f[i], 5)}\n${slope}`);
    this.text.hidden = this.dot.hidden = false;
    this.dot.style.translate = `${px}px ${py}px`;
    const [across, down] = [px > (left + right) / 2, py > (top + bottom) / 2].map((isPast) =>
      isPast ? "-100% - 12px" : "12px",
    );
    this.text.style.translate = `calc(${px}px + ${across}) calc(${py}px + ${down})`;
  }
}
