// A view: Plotly draws the scene once, trails pile up on one canvas, and heads move on another.

import { h, iconButton } from "../base/dom.js";
import { freshPen, marker, polyline } from "../base/marks.js";
import { drawFigure } from "../base/plotly.js";
import { Checkpoints } from "./checkpoints.js";

/**
 * What every view draws from.
 * @typedef {object} Stage
 * @property {Run[]} runs
 * @property {Theme} theme
 * @property {number} unit Grows with the screen, so that a projector reads from the back.
 * @property {number} ratio Canvas pixels to a CSS pixel.
 * @property {number | null} focus The run that stands out.
 * @property {Framing} framing
 * @property {(changes: Partial<Framing>) => Promise<unknown>} reframe
 */

export class Pane {
  plot = h("div", { class: "dl-plot", "aria-hidden": "true" });
  trailCanvas = h("canvas", { class: "dl-layer" });
  headCanvas = h("canvas", { class: "dl-layer" });
  /** @type {Point} */ size = [0, 0];
  /** @type {import("./trail.js").Trail[]} */ trails = [];
  /** @type {Figure | null} */ figure = null;
  /** @type {object} */ config = { staticPlot: true };
  #mapping = "";
  #headTime = NaN;
  /** @type {Checkpoints | null} Made when time first goes back. */ #checkpoints = null;
  /** @type {(() => void)[]} Each sets one control from the framing. */ #controls = [];
  hasTerrain = false;
  time = 0;

  /**
   * @param {Stage} stage
   * @param {string} name
   * @param {string} title
   */
  constructor(stage, name, title) {
    this.stage = stage;
    this.title = title;
    const attributes = {
      class: `dl-pane dl-${name}`,
      "data-testid": name,
      role: "group",
      "aria-label": title,
    };
    this.element = h("div", attributes, this.plot, this.trailCanvas, this.headCanvas);
    new ResizeObserver(() => this.resize()).observe(this.plot);
  }

  /**
   * @param {Switch} key
   * @param {string} title
   */
  checkbox(key, title) {
    const onchange = () => this.stage.reframe({ [key]: box.checked });
    const box = h("input", { type: "checkbox", checked: this.stage.framing[key], onchange });
    this.#controls.push(() => (box.checked = this.stage.framing[key]));
    return h("label", {}, box, title);
  }

  /**
   * @param {Switch} key
   * @param {Parameters<typeof iconButton>[0]} icon
   * @param {string} title
   */
  toggle(key, icon, title) {
    const { stage } = this;
    const button = iconButton(icon, title, () => stage.reframe({ [key]: !stage.framing[key] }));
    const show = () => button.setAttribute("aria-pressed", String(stage.framing[key]));
    this.#controls.push(show);
    show();
    return button;
  }

  /** @param {Partial<Framing>} _changes What has just changed in the stage's framing. */
  async reframed(_changes) {
    for (const show of this.#controls) show();
  }

  get isVisible() {
    return this.size[0] > 0 && this.figure !== null;
  }

  resize() {
    if (this.plot.clientWidth !== this.size[0] || this.plot.clientHeight !== this.size[1])
      this.render();
  }

  /** Has Plotly draw the figure, at the pane's present size. */
  async render() {
    this.size = [this.plot.clientWidth, this.plot.clientHeight];
    if (this.figure && this.isVisible) {
      const [{ data, layout }, { theme, unit }] = [this.framed(this.figure), this.stage];
      const margin = Object.fromEntries(
        Object.entries(layout.margin).map(([side, pixels]) => [side, pixels * unit]),
      );
      // The pane's margins are its own: a key must not push them about.
      Object.assign(margin, { autoexpand: false });
      const font = { size: 13 * unit };
      await drawFigure(
        this.plot,
        { data, layout: { ...layout, margin, font } },
        theme,
        this.config,
      );
    }
    this.invalidate();
  }

  /**
   * The figure with the user's own zoom or camera.
   * @param {Figure} figure
   */
  framed(figure) {
    return figure;
  }

  /** Changes whenever data would land on other pixels. Empty before the first drawing. */
  mapping() {
    return "";
  }

  /** @returns {import("./trail.js").Trail[]} */
  project() {
    return [];
  }

  /** @param {CanvasRenderingContext2D} _pen */
  paintUnder(_pen) {}

  /**
   * @param {CanvasRenderingContext2D} _pen
   * @param {number} _time
   */
  paintOver(_pen, _time) {}

  /**
   * What a picture of this view is made of, from the bottom up.
   * @param {CanvasImageSource} backdrop Plotly's part.
   */
  sheets(backdrop) {
    return [backdrop, this.trailCanvas, this.headCanvas];
  }

  /** @returns {{title: string, key: KeyEntry[]} | null} What its colours mean, besides the runs'. */
  get legend() {
    return null;
  }

  invalidate() {
    this.#mapping = "";
  }

  repaintHeads() {
    this.#headTime = NaN;
  }

  /** @param {number} time */
  draw(time) {
    const mapping = this.isVisible && this.mapping();
    if (!mapping) return;
    const isNew = mapping !== this.#mapping;
    if (!isNew && time === this.#headTime) return;
    const { ratio, unit, runs, focus, theme } = this.stage;
    const under = /** @type {CanvasRenderingContext2D} */ (this.trailCanvas.getContext("2d"));
    const width = unit * (runs.length > 8 ? 1.6 : 2.4);
    const casing = this.hasTerrain && runs.length <= 8 ? theme.paper : undefined;
    const alphaOf = (/** @type {number} */ run) => (focus === null || focus === run ? 1 : 0.22);
    /** @param {number | null} from */
    const restart = (from) => {
      freshPen(this.trailCanvas, this.size, ratio);
      if (from === null) this.paintUnder(under);
      for (const trail of this.trails) trail.resumeFrom(from);
    };
    /** @param {number} to */
    const extend = (to) => {
      for (const [i, trail] of this.trails.entries())
        trail.extend(under, to, width, alphaOf(i), casing);
    };
    if (isNew) {
      this.#checkpoints?.release();
      [this.#mapping, this.#checkpoints, this.trails] = [mapping, null, this.project()];
      restart(null);
    } else if (time < this.time) {
      this.#checkpoints ??= new Checkpoints(this.trails, this.trailCanvas);
      this.#checkpoints.rewind(time, restart, extend);
    }
    extend(time);
    const over = freshPen(this.headCanvas, this.size, ratio);
    this.trails.forEach((trail, i) => {
      const alpha = alphaOf(i);
      const head = trail.head(time);
      if (!head) return;
      const { colour, shape } = trail.run;
      over.globalAlpha = head.isHidden ? 0.35 * alpha : alpha;
      polyline(over, [head.from, head.at], { colour, width });
      const [fill, rim] = head.isOut ? [theme.paper, colour] : [colour, theme.paper];
      marker(over, head.at, { shape, radius: (head.isOut ? 4 : 5.5) * unit, fill, rim });
    });
    over.globalAlpha = 1;
    this.paintOver(over, time);
    this.#headTime = this.time = time;
  }
}
