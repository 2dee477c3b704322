// Lays the player's own views out as one picture, at any moment of the race.

import { formatCount } from "../base/dom.js";
import { FONT, freshPen, label, marker } from "../base/marks.js";
import { snapshot } from "../base/plotly.js";

const GAP = 10;
const TITLE = 34;
const KEY_SIZE = 14;

export class Film {
  canvas = document.createElement("canvas");
  /** @type {HTMLImageElement[]} */ #backdrops = [];
  #ratio = 1;

  /**
   * @param {import("../views/pane.js").Pane[]} panes
   * @param {import("../views/pane.js").Stage} stage
   * @param {string} title
   */
  constructor(panes, stage, title) {
    this.panes = panes;
    this.stage = stage;
    this.title = title;
    // Panes that share a row on screen share one here.
    const tops = panes.map((pane) => Math.round(pane.element.getBoundingClientRect().top / 50));
    let [x, y, rowHeight, width] = [GAP, TITLE, 0, 0];
    this.places = panes.map(({ size }, i) => {
      if (i && tops[i] !== tops[i - 1]) [x, y, rowHeight] = [GAP, y + rowHeight + GAP, 0];
      const place = [x, y];
      [x, rowHeight] = [x + size[0] + GAP, Math.max(rowHeight, size[1])];
      width = Math.max(width, x);
      return place;
    });
    this.line = 22 * stage.unit;
    const count = stage.runs.length;
    const column = Math.min(
      width - 2 * GAP,
      50 + 8 * stage.unit * Math.max(...stage.runs.map((run) => Math.min(run.label.length, 40))),
    );
    const fitsBeside =
      Math.floor((width - x - 2 * GAP) / column) * Math.floor(rowHeight / this.line) >= count;
    const perColumn = fitsBeside
      ? Math.floor(rowHeight / this.line)
      : Math.ceil(count / Math.floor((width - 2 * GAP) / column));
    const [left, top] = fitsBeside ? [x + 2 * GAP, y] : [GAP, y + rowHeight + GAP];
    this.legend = stage.runs.map((_, i) => [
      left + column * Math.floor(i / perColumn),
      top + this.line * ((i % perColumn) + 0.5),
    ]);
    const height = Math.max(y + rowHeight, top + perColumn * this.line);
    this.key = this.#laidOutKey(height + this.line / 2, width);
    /** @type {Point} */
    this.size = [width, (this.key.at(-1)?.y ?? height - this.line / 2) + this.line / 2 + GAP];
  }

  /**
   * The views' own keys, in lines that wrap.
   * @param {number} y
   * @param {number} width
   */
  #laidOutKey(y, width) {
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const size = KEY_SIZE * this.stage.unit;
    pen.font = `${size}px ${FONT}`;
    const entries = this.panes.flatMap(({ legend }) =>
      legend ? [{ label: legend.title, colours: [] }, ...legend.key] : [],
    );
    let next = GAP;
    return entries.map(({ label: text, colours }) => {
      const length = size * (colours.length + 1.3) + pen.measureText(text).width;
      if (next > GAP && next + length > width) [next, y] = [GAP, y + this.line];
      next += length;
      return { text, colours, size, x: next - length, y };
    });
  }

  /** @param {number} ratio Pixels of the picture to a CSS pixel. */
  async prepare(ratio) {
    this.#ratio = this.stage.ratio = ratio;
    for (const pane of this.panes) {
      this.#backdrops.push(await snapshot(pane.plot, ratio));
      pane.invalidate();
    }
  }

  /** @param {import("../views/pane.js").Pane} pane One whose scene has been redrawn. */
  async retake(pane) {
    const i = this.panes.indexOf(pane);
    if (i >= 0) this.#backdrops[i] = await snapshot(pane.plot, this.#ratio);
  }

  /**
   * @param {number} time
   * @param {string} type
   * @returns {Promise<Blob>}
   */
  frame(time, type) {
    const { theme, runs, unit } = this.stage;
    const pen = freshPen(this.canvas, this.size, this.#ratio);
    Object.assign(pen, { fillStyle: theme.paper }).fillRect(
      0,
      0,
      this.size[0] + 1,
      this.size[1] + 1,
    );
    this.panes.forEach((pane, i) => {
      pane.draw(time);
      for (const layer of pane.sheets(this.#backdrops[i]))
        pen.drawImage(layer, this.places[i][0], this.places[i][1], ...pane.size);
    });
    label(pen, this.title, [GAP + 4, TITLE / 2], { colour: theme.ink, size: 18 });
    label(pen, `step ${formatCount(Math.floor(time))}`, [this.size[0] - GAP - 6, TITLE / 2], {
      colour: theme.muted,
      size: 16,
      align: "right",
    });
    runs.forEach(({ shape, colour, label: name }, i) => {
      const [x, y] = this.legend[i];
      marker(pen, [x + 10, y], { shape, radius: 6 * unit, fill: colour });
      label(pen, name.slice(0, 40), [x + 12 + 12 * unit, y], {
        colour: theme.ink,
        size: 15 * unit,
        weight: 400,
      });
    });
    for (const { text, colours, size, x, y } of this.key) {
      for (const [i, fill] of colours.entries())
        marker(pen, [x + size * (i + 0.5), y], { shape: "square", radius: size / 2, fill });
      label(pen, text, [x + size * (colours.length + 0.3), y], {
        colour: theme.ink,
        size,
        weight: 400,
      });
    }
    return new Promise((resolve, reject) => {
      this.canvas.toBlob(
        (blob) =>
          blob ? resolve(blob) : reject(new Error("The picture is too large for this browser.")),
        type,
        0.95,
      );
    });
  }
}
