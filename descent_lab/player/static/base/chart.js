// A small chart on a canvas, for what changes on every frame and so is too quick for Plotly.

import { formatNumber, h } from "./dom.js";
import { clipTo, freshPen, label, polyline } from "./marks.js";

/** @typedef {{pen: CanvasRenderingContext2D, at: (x: number, y: number) => Point, frame: Box}} Sheet */

/**
 * @param {Iterable<number>} values
 * @returns {Point}
 */
export function extentOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values)
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low <= high ? [low, high] : [0, 1];
}

export class Chart {
  canvas = h("canvas", { role: "img" });
  caption = h("figcaption");
  element = h("figure", { class: "dl-chart" }, this.caption, h("div", {}, this.canvas));
  /** @type {Point} */ size = [0, 0];

  /**
   * @param {import("../views/pane.js").Stage} stage
   * @param {() => void} onresize
   */
  constructor(stage, onresize) {
    this.stage = stage;
    new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      onresize();
    }).observe(this.canvas);
  }

  /**
   * @param {string} title
   * @param {[name: string, colour: string, glyph?: string][]} legend
   */
  describe(title, legend) {
    this.canvas.setAttribute("aria-label", title);
    const entries = legend.map(([name, colour, glyph = "━"]) =>
      h("span", {}, h("i", { style: `color:${colour}`, "aria-hidden": "true" }, glyph), name),
    );
    this.caption.replaceChildren(h("b", {}, title), ...entries);
  }

  blank() {
    return freshPen(this.canvas, this.size, this.stage.ratio);
  }

  /**
   * Clears the chart and draws axes. `names` turn an axis's value into the number to show.
   * @param {Box} range
   * @param {{x?: (x: number) => number, y?: (y: number) => number}} [names]
   * @returns {Sheet}
   */
  axes([left, right, bottom, top], names = {}) {
    const { theme, unit } = this.stage;
    const pen = this.blank();
    /** @type {Box} */
    const frame = [50 * unit, this.size[0] - 10, this.size[1] - 18 * unit, 8];
    /** @type {Sheet["at"]} */
    const at = (x, y) => [
      frame[0] + ((x - left) / (right - left || 1)) * (frame[1] - frame[0]),
      frame[2] + ((y - bottom) / (top - bottom || 1)) * (frame[3] - frame[2]),
    ];
    const style = { colour: theme.muted, size: 12 * unit, weight: 400 };
    for (const share of [0, 0.5, 1]) {
      const [x, y] = [left + share * (right - left), bottom + share * (top - bottom)];
      polyline(pen, [at(left, y), at(right, y)], { colour: theme.grid, width: 1 });
      label(pen, formatNumber(names.y?.(y) ?? y, 2), [frame[0] - 5, at(x, y)[1]], {
        ...style,
        align: "right",
      });
      label(pen, formatNumber(names.x?.(x) ?? x, 3), [at(x, y)[0], frame[2] + 10 * unit], {
        ...style,
        align: share === 1 ? "right" : "center",
      });
    }
    clipTo(pen, [frame[0] - 5, frame[1] + 5, frame[2] + 4, frame[3] - 6]);
    return { pen, at, frame };
  }
}
