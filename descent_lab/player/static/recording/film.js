// Lays the player's own views out as one picture, at any moment of the race.

import { formatCount } from "../base/dom.js";
import { FONT, freshPen, label, marker } from "../base/marks.js";
import { snapshot } from "../base/plotly.js";
import { ContourPane } from "../views/contour.js";
import { laidOutCaption } from "./caption.js";

const GAP = 10;
const CAPTION_SIZE = 17;
const COUNTER_WIDTH = 110;
const KEY_SIZE = 14;
const NAME_SIZE = 15;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
function shortened(pen, text, width) {
  const letters = [...text];
  while (letters.length > 1 && pen.measureText(letters.join("")).width > width)
    letters.splice(-2, 2, "…");
  return letters.join("");
}

export class Film {
  canvas = document.createElement("canvas");
  /** @type {{image: HTMLCanvasElement, mapping: string, figure: unknown}[]} */ #backdrops = [];
  #ratio = 1;

  /**
   * @param {import("../views/pane.js").Pane[]} panes
   * @param {import("../views/pane.js").Stage} stage
   * @param {Scene["caption"]} caption
   */
  constructor(panes, stage, caption) {
    this.panes = panes;
    this.stage = stage;
    // Panes that share a row on screen share one here.
    const tops = panes.map((pane) => Math.round(pane.element.getBoundingClientRect().top / 50));
    let [x, y, rowHeight, width] = [GAP, 0, 0, 0];
    this.places = panes.map(({ size }, i) => {
      if (i && tops[i] !== tops[i - 1]) [x, y, rowHeight] = [GAP, y + rowHeight + GAP, 0];
      const place = [x, y];
      [x, rowHeight] = [x + size[0] + GAP, Math.max(rowHeight, size[1])];
      width = Math.max(width, x);
      return place;
    });
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const room = width - 2 * GAP - COUNTER_WIDTH * stage.unit;
    this.caption = laidOutCaption(pen, caption, CAPTION_SIZE * stage.unit, room);
    for (const place of this.places) place[1] += this.caption.height + GAP;
    y += this.caption.height + GAP;
    this.line = 22 * stage.unit;
    const count = stage.runs.length;
    pen.font = `${NAME_SIZE * stage.unit}px ${FONT}`;
    const widest = Math.max(...stage.runs.map((run) => pen.measureText(run.label).width));
    const column = Math.min(width - 2 * GAP, widest + 46 * stage.unit);
    this.names = stage.runs.map((run) => shortened(pen, run.label, column - 30 * stage.unit));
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
    this.key = this.#laidOutKey(pen, height + this.line / 2, width);
    /** @type {Point} */
    this.size = [width, (this.key.at(-1)?.y ?? height - this.line / 2) + this.line / 2 + GAP];
  }

  /**
   * The views' own keys, in lines that wrap.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} y
   * @param {number} width
   */
  #laidOutKey(pen, y, width) {
    const size = KEY_SIZE * this.stage.unit;
    pen.font = `${size}px ${FONT}`;
    const entries = this.panes.flatMap((pane) => [
      ...(pane instanceof ContourPane ? (pane.map?.key.split("  ") ?? []) : [])
        .filter(Boolean)
        .map((mark) => ({ label: mark, colours: [] })),
      ...(pane.legend ? [{ label: pane.legend.title, colours: [] }, ...pane.legend.key] : []),
    ]);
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
    for (const [i, pane] of this.panes.entries()) {
      const [known, mapping, { figure }] = [this.#backdrops[i], pane.mapping(), pane];
      if (known?.mapping !== mapping || known.figure !== figure) {
        // Plotly rounds its picture's size in another way than the sheets do.
        const [image, drawn] = [document.createElement("canvas"), await snapshot(pane.plot, ratio)];
        freshPen(image, pane.size, ratio).drawImage(drawn, 0, 0, ...pane.size);
        this.#backdrops[i] = { image, mapping, figure };
      }
      pane.invalidate();
    }
  }

  /**
   * On screen the ring is a control, and so on none of the map's sheets.
   * @param {CanvasRenderingContext2D} pen
   * @param {ContourPane} map
   * @param {number[]} corner
   */
  #ringStart(pen, { plane, start: [x, y] }, corner) {
    const [left, right, bottom, top] = plane.range;
    if (x < left || x > right || y < bottom || y > top) return;
    const { theme, unit } = this.stage;
    pen.beginPath();
    pen.arc(corner[0] + plane.x(x), corner[1] + plane.y(y), 9 * unit, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: theme.paper, lineWidth: 5 * unit }).stroke();
    Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 2.2 * unit }).stroke();
  }

  /**
   * @param {number} time
   * @param {string} type
   */
  frame(time, type) {
    const { theme, runs, unit } = this.stage;
    // A video needs even sides.
    const [columns, rows] = this.size.map((side) => 2 * Math.round((side * this.#ratio) / 2));
    const pen = freshPen(this.canvas, [columns / this.#ratio, rows / this.#ratio], this.#ratio);
    Object.assign(pen, { fillStyle: theme.paper }).fillRect(
      0,
      0,
      columns / this.#ratio,
      rows / this.#ratio,
    );
    this.panes.forEach((pane, i) => {
      pane.draw(time);
      // Pixel for pixel, a sheet is copied; anywhere else it would be resampled, slowly.
      const [x, y, width, height] = [...this.places[i], ...pane.size].map((length) =>
        Math.round(length * this.#ratio),
      );
      pen.save();
      pen.resetTransform();
      for (const sheet of pane.sheets(this.#backdrops[i].image))
        pen.drawImage(sheet, x, y, width, height);
      pen.restore();
      if (pane instanceof ContourPane) this.#ringStart(pen, pane, this.places[i]);
    });
    Object.assign(pen, { fillStyle: theme.ink, textAlign: "left", textBaseline: "middle" });
    for (const { text, font, x, y } of this.caption.pieces)
      Object.assign(pen, { font }).fillText(text, GAP + 4 + x, GAP / 2 + y);
    label(
      pen,
      `step ${formatCount(Math.floor(time))}`,
      [this.size[0] - GAP - 6, (GAP + this.caption.line) / 2],
      {
        colour: theme.muted,
        size: 16 * unit,
        align: "right",
      },
    );
    runs.forEach(({ shape, colour }, i) => {
      const [x, y] = this.legend[i];
      marker(pen, [x + 10, y], { shape, radius: 6 * unit, fill: colour });
      label(pen, this.names[i], [x + 12 + 12 * unit, y], {
        colour: theme.ink,
        size: NAME_SIZE * unit,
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
    // `toBlob` waits for idle moments, of which a recording has few.
    const encoded = atob(this.canvas.toDataURL(type, 0.92).split(",")[1]);
    if (!encoded) throw new Error("The picture is too large for this browser.");
    const bytes = new Uint8Array(encoded.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = encoded.charCodeAt(i);
    return new Blob([bytes], { type });
  }
}
