// The contour map: paths, the start's handle, zoom and pan.

import { h, iconButton } from "../base/dom.js";
import { listenForPinch, scrollsPage } from "../base/gestures.js";
import { arrow, clipTo, label } from "../base/marks.js";
import { planeOf } from "../base/plotly.js";
import { lastAtMost } from "../base/unpack.js";
import { Pane } from "./pane.js";
import { flatTrail } from "./trail.js";

/**
 * @typedef {object} ContourEvents
 * @property {(point: Point) => void} click
 * @property {((point: Point) => void) | null} drag Null where nothing can recompute the paths.
 * @property {() => void} outgrow The map on show no longer suits the view.
 */

/** @typedef {(pen: CanvasRenderingContext2D, plane: import("../base/plotly.js").Plane, time: number) => void} Overlay */

const MOST_LABELS = 8;
const CLEAR = "rgba(0,0,0,0)";
/** @type {Record<string, Point>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class ContourPane extends Pane {
  /** @type {object} */ config = { scrollZoom: true, showAxisDragHandles: false };
  /** @type {ContourMap | null} */ map = null;
  /** @type {Box | null} What to sample, unless the home view's map will do. */ wanted = null;
  /** @type {Point} */ start = [0, 0];
  /** @type {Overlay | null} */ overlay = null;
  /** @type {import("./layers.js").Layers | null} */ layers = null;
  /** Whether a click only asks a question, and so does no harm by accident. */
  takesTaps = false;
  #isDragging = false;
  #isPanning = false;
  #isListening = false;
  #renderFrame = 0;
  #askedToCover = "";
  #key = h("div", { class: "dl-key" });

  /**
   * @param {import("./pane.js").Stage} stage
   * @param {ContourEvents} events
   */
  constructor(stage, events) {
    super(stage, "contour", "Contour map");
    this.events = events;
    const hint = "Start point. Drag it, or use the arrow keys.";
    this.handle = h("button", {
      type: "button",
      class: "dl-start",
      "aria-label": hint,
      title: hint,
      disabled: !events.drag,
    });
    const field = this.toggle("field", "field", "Downhill arrows (gradient field)");
    const follow = this.toggle("follow", "follow", "Follow the run");
    const zooms = [
      iconButton("plus", "Zoom in", () => this.#zoomBy(0.5)),
      iconButton("minus", "Zoom out", () => this.#zoomBy(2)),
    ];
    const home = iconButton("home", "Reset the view", () => this.#moveTo(null));
    this.element.append(
      this.handle,
      h("div", { class: "dl-tools" }, ...zooms, home, field, follow),
      this.#key,
    );
    this.#listenForClicks();
    this.#listenToHandle();
    this.#listenForGestures();
  }

  /** @param {Partial<Framing>} changes */
  async reframed(changes) {
    await super.reframed(changes);
    if ("field" in changes) this.invalidate();
    if (changes.zoom === undefined) return;
    this.wanted = changes.zoom;
    if (String(changes.zoom) !== String(planeOf(this.plot)?.range)) await this.render();
  }

  /** @param {ContourMap} map */
  async show(map) {
    if (map === this.map) return;
    [this.map, this.figure] = [map, map.figure];
    this.#key.textContent = map.key;
    // Redrawing under a drag would tear it from the pointer; its end asks for a new map anyway.
    if (!this.#isPanning) await this.render();
  }

  async render() {
    await super.render();
    const plot = /** @type {any} */ (this.plot);
    if (!plot.on || this.#isListening) return;
    this.#isListening = true;
    const report = () => this.stage.reframe({ zoom: this.plane.range });
    plot.on("plotly_relayouting", report);
    plot.on("plotly_relayout", report);
  }

  /** @param {Figure} figure */
  framed({ data, layout }) {
    if (this.layers?.showsBasins) {
      // The basins take the place of the terrain's shading, below its lines and marks.
      const [terrain, ...marks] = data;
      const line = { ...terrain.line, color: `${this.stage.theme.ink}50` };
      data = [
        { ...terrain, line, showscale: false, contours: { ...terrain.contours, coloring: "none" } },
        ...marks,
      ];
      layout = { ...layout, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR };
    }
    const { zoom } = this.stage.framing;
    if (!zoom) return { data, layout };
    const [xaxis, yaxis] = [
      { ...layout.xaxis, range: zoom.slice(0, 2) },
      { ...layout.yaxis, range: zoom.slice(2) },
    ];
    return { data, layout: { ...layout, xaxis, yaxis } };
  }

  mapping() {
    const plane = planeOf(this.plot);
    return plane ? `${plane.range} ${plane.frame}` : "";
  }

  get plane() {
    return /** @type {import("../base/plotly.js").Plane} */ (planeOf(this.plot));
  }

  /** @param {number} time */
  draw(time) {
    super.draw(time);
    const mapping = this.isVisible && this.mapping();
    if (mapping) this.layers?.draw(mapping, time);
  }

  /** @param {CanvasImageSource} backdrop */
  sheets(backdrop) {
    const [, ...paths] = super.sheets(backdrop);
    return [...(this.layers?.around(backdrop) ?? [backdrop]), ...paths];
  }

  get legend() {
    return this.layers?.key.length ? this.layers : null;
  }

  project() {
    const { plane } = this;
    this.layers?.repaint();
    const [x, y] = [plane.x(this.start[0]), plane.y(this.start[1])];
    const [left, right, bottom, top] = plane.frame;
    if (!this.#isDragging) {
      this.handle.hidden = !(x >= left && x <= right && y >= top && y <= bottom);
      this.handle.style.translate = `${x}px ${y}px`;
    }
    return this.stage.runs.map((run) =>
      flatTrail(
        run,
        (i) => plane.x(run.path.x[i]),
        (i) => plane.y(run.path.y[i]),
        plane.frame,
        true,
      ),
    );
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintUnder(pen) {
    if (!this.stage.framing.field || !this.map) return;
    const { plane } = this;
    const { x, y, dx, dy, strength } = this.map.field;
    pen.save();
    clipTo(pen, plane.frame);
    for (let i = 0; i < x.length; i++) {
      const [px, py] = [plane.x(x[i]), plane.y(y[i])];
      const [ux, uy] = [plane.x(x[i] + dx[i]) - px, plane.y(y[i] + dy[i]) - py];
      const half = ((3 + 5 * strength[i]) * this.stage.unit) / Math.hypot(ux, uy);
      arrow(pen, [px - half * ux, py - half * uy], [px + half * ux, py + half * uy], {
        colour: this.stage.theme.muted,
        width: 1,
      });
    }
    pen.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} time
   */
  paintOver(pen, time) {
    const { plane } = this;
    clipTo(pen, plane.frame);
    if (this.overlay) this.overlay(pen, plane, time);
    else if (time >= 1 && this.trails.length <= MOST_LABELS) this.#nameHeads(pen, time);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} time
   */
  #nameHeads(pen, time) {
    const { theme, unit } = this.stage;
    const [left, right, bottom, top] = this.plane.frame;
    const [size, gap] = [13 * unit, 10 * unit];
    /** @type {[x: number, y: number, width: number][]} */
    const placed = [];
    const heads = this.trails.map((trail) => trail.head(time));
    for (const head of heads) if (head) placed.push([head.at[0] - gap / 2, head.at[1], gap]);
    for (const [i, trail] of this.trails.entries()) {
      const head = heads[i];
      if (!head) continue;
      const text =
        trail.run.label.length > 26 ? `${trail.run.label.slice(0, 25)}…` : trail.run.label;
      const width = 0.57 * size * text.length;
      const x = Math.max(
        left + 2,
        head.at[0] + gap + width > right ? head.at[0] - gap - width : head.at[0] + gap,
      );
      const rows = [-1, 0, 1, -2, 2, -3, 3, 4, -4, 5, -5, 6, -6].map(
        (n) => head.at[1] + n * size * 1.05,
      );
      const isFree = (/** @type {number} */ y) =>
        placed.every(([px, py, w]) => Math.abs(y - py) >= size || x > px + w || px > x + width);
      const y = rows.find((y) => y > top + size / 2 && y < bottom - size / 2 && isFree(y));
      if (y === undefined) continue;
      placed.push([x, y, width]);
      label(pen, text, [x, y], { colour: trail.run.colour, size, halo: theme.paper });
    }
  }

  /**
   * Recentres once the followed run nears the edge. Panning on every frame would redraw the map.
   * Where it does, it returns the promise of the new drawing.
   * @param {number} time
   */
  keepInFrame(time) {
    if (!this.stage.framing.follow || this.#isPanning || !this.mapping()) return;
    const { path } = this.stage.runs[Math.max(this.stage.focus ?? 0, 0)];
    const i = lastAtMost(path.step, time);
    const [left, right, bottom, top] = this.plane.range;
    const [x, y, w, v] = [path.x[i], path.y[i], (right - left) / 2, (top - bottom) / 2];
    const offCentre = Math.max(Math.abs(x - left - w) / w, Math.abs(y - bottom - v) / v);
    if (offCentre > 0.7 && Math.abs(x) < 1e6 * w && Math.abs(y) < 1e6 * v)
      return this.#moveTo([x - w, x + w, y - v, y + v]);
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    const [left, right, bottom, top] = this.plane.range;
    const head = this.stage.focus === null ? null : this.trails[this.stage.focus]?.head(this.time);
    const [x, y] = head ? this.plane.invert(...head.at) : [(left + right) / 2, (bottom + top) / 2];
    const [w, v] = [(factor * (right - left)) / 2, (factor * (top - bottom)) / 2];
    this.#moveTo([x - w, x + w, y - v, y + v]);
  }

  /** @param {Box | null} zoom */
  #moveTo(zoom) {
    return this.stage.reframe({ zoom });
  }

  /** Asks for a wider map if the pane's shape shows more than was sampled. */
  coverPane() {
    if (!this.map || !this.mapping() || this.#isPanning) return;
    const [shown, { sampled }] = [this.plane.range, this.map];
    if (this.#askedToCover === `${shown} ${sampled}`) return;
    this.#askedToCover = `${shown} ${sampled}`;
    const slack = 0.002 * (shown[1] - shown[0]);
    if (shown.some((edge, i) => (i % 2 ? edge > sampled[i] + slack : edge < sampled[i] - slack))) {
      this.wanted = shown;
      this.events.outgrow();
    }
  }

  resize() {
    super.resize();
    this.coverPane();
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  #pixelOf(event) {
    const { left, top } = this.plot.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #listenForClicks() {
    this.plot.addEventListener("pointerdown", (down) => {
      const [x, y] = this.#pixelOf(down);
      const [left, right, bottom, top] = this.plane.frame;
      // A finger may only have meant to scroll: it moves the start by its ring alone.
      if (down.pointerType === "touch" && !this.takesTaps) return;
      if (down.button !== 0 || x < left || x > right || y < top || y > bottom) return;
      const point = this.plane.invert(x, y);
      const gesture = new AbortController();
      const finish = (/** @type {PointerEvent} */ up) => {
        gesture.abort();
        this.#isPanning = false;
        if (
          up.type === "pointerup" &&
          Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 5
        )
          this.events.click(point);
      };
      this.#isPanning = true;
      for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
        window.addEventListener(type, finish, { signal: gesture.signal });
    });
  }

  #listenForGestures() {
    const { plot } = this;
    plot.addEventListener("wheel", (event) => scrollsPage(event, plot) && event.stopPropagation(), {
      capture: true,
    });
    /** @type {Box | null} Fingers report faster than the map can be drawn. */
    let pinched = null;
    listenForPinch(plot, ({ at, moved, spread }) => {
      if (!this.mapping()) return;
      const { range, frame } = this.plane;
      const before = pinched ?? range;
      pinched = /** @type {Box} */ (
        frame.map((edge, i) => {
          const [axis, first] = [i >> 1, i & 2];
          const source = at[axis] - moved[axis] + (edge - at[axis]) / spread;
          const share = (source - frame[first]) / (frame[first + 1] - frame[first]);
          return before[first] + share * (before[first + 1] - before[first]);
        })
      );
      cancelAnimationFrame(this.#renderFrame);
      this.#renderFrame = requestAnimationFrame(() => {
        this.#moveTo(pinched);
        pinched = null;
      });
    });
  }

  #listenToHandle() {
    const { handle, events } = this;
    /** @param {Point} pixel */
    const moveTo = ([x, y]) => {
      const [left, right, bottom, top] = this.plane.frame;
      [x, y] = [Math.min(Math.max(x, left), right), Math.min(Math.max(y, top), bottom)];
      handle.style.translate = `${x}px ${y}px`;
      events.drag?.(this.plane.invert(x, y));
    };
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      this.#isDragging = true;
    };
    handle.onpointermove = (event) => this.#isDragging && moveTo(this.#pixelOf(event));
    handle.onlostpointercapture = () => {
      this.#isDragging = false;
      this.invalidate();
    };
    handle.onkeydown = (event) => {
      const nudge = NUDGES[event.key];
      if (!nudge) return;
      event.preventDefault();
      const [x, y = 0] = handle.style.translate.split(" ").map(parseFloat);
      const pixels = event.shiftKey ? 24 : 4;
      moveTo([x + pixels * nudge[0], y + pixels * nudge[1]]);
    };
  }
}
