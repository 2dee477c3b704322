// The contour map: paths, the start's handle, zoom and pan.

import { h, iconButton } from "../base/dom.js";
import { listenForPinch, scrollsPage } from "../base/gestures.js";
import { arrow, clipTo, label, markBehind, overlaps, textBox } from "../base/marks.js";
import { planeOf } from "../base/plotly.js";
import { lastAtMost } from "../base/unpack.js";
import { inkCounter } from "./ink.js";
import { Names } from "./names.js";
import { Pane } from "./pane.js";
import { Readout } from "./readout.js";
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

/**
 * @param {Box} outer
 * @param {Box} inner
 */
function holds(outer, inner) {
  return inner.every((edge, i) => {
    const slack = 0.002 * (inner[i | 1] - inner[i & 2]);
    return i % 2 ? edge <= outer[i] + slack : edge >= outer[i] - slack;
  });
}

export class ContourPane extends Pane {
  /** @type {object} */ config = { scrollZoom: true, showAxisDragHandles: false };
  /** @type {ContourMap | null} */ map = null;
  /** @type {Box | null} What to sample, unless the home view's map will do. */ wanted = null;
  /** @type {Point} */ start = [0, 0];
  /** @type {Overlay | null} */ overlay = null;
  /** @type {import("./layers.js").Layers | null} */ layers = null;
  /** Whether a click only asks a question, and so does no harm by accident. */
  takesTaps = false;
  hasTerrain = true;
  readout = new Readout();
  /** @type {Names | null} */ #names = null;
  /** @type {(box: Box) => number} */ #ink = () => 0;
  /** @type {{kind: string, at: Point}[]} */ #marks = [];
  #hint = h("span", { class: "dl-hint", "aria-hidden": "true" }, "Drag the start");
  /** @type {Box[]} */ #hintBoxes = [];
  /** @type {{map: ContourMap, closeUp: ContourMap | null} | null} */ #maps = null;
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
      this.#hint,
      this.readout.dot,
      this.readout.text,
      h("div", { class: "dl-tools" }, ...zooms, home, field, follow),
      this.#key,
    );
    this.#hint.hidden = !events.drag;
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
    const isDrawn = String(changes.zoom) === String(planeOf(this.plot)?.range);
    await this.#drawBestMap(!isDrawn);
  }

  /**
   * @param {ContourMap} map
   * @param {ContourMap | null} [closeUp] Takes its place while the zoom lies within it.
   */
  show(map, closeUp = null) {
    this.#maps = { map, closeUp };
    return this.#drawBestMap(false);
  }

  /** @param {boolean} hasMoved */
  async #drawBestMap(hasMoved) {
    // Redrawing under a drag would tear it from the pointer, so that waits for its end.
    if (!this.#maps || this.#isPanning) return;
    const [{ map, closeUp }, { zoom }] = [this.#maps, this.stage.framing];
    const best = closeUp && zoom && holds(closeUp.sampled, zoom) ? closeUp : map;
    if (best === this.map && !hasMoved) return;
    [this.map, this.figure] = [best, best.figure];
    this.#key.textContent = best.key;
    await this.render();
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
    data = data.filter((trace) => trace.mode !== "text");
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
    this.readout.hide();
    const { style } = this.element;
    for (const [edge, pixels] of Object.entries({ right: this.size[0] - right, top, left }))
      style.setProperty(`--dl-${edge}`, `${pixels}px`);
    style.setProperty("--dl-bottom", `${this.size[1] - bottom}px`);
    this.#names = null;
    this.#marks = this.#pointsOf("markers").map(({ trace, at }) => ({ kind: trace.name, at }));
    const trails = this.stage.runs.map((run) =>
      flatTrail(
        run,
        (i) => plane.x(run.path.x[i]),
        (i) => plane.y(run.path.y[i]),
        plane.frame,
        true,
      ),
    );
    this.#placeHint(x, y, trails);
    this.#ink = inkCounter(trails, plane.frame);
    return trails;
  }

  /**
   * Above or below the start: the side that the paths leave free, if it has room.
   * @param {number} x
   * @param {number} y
   * @param {import("./trail.js").Trail[]} trails
   */
  #placeHint(x, y, trails) {
    const [left, right, bottom, top] = this.plane.frame;
    const [half, rise] = [48 * this.stage.unit, 15 + 12 * this.stage.unit];
    const drift = trails.reduce(
      (sum, { ys }) => sum + (ys[Math.min(8, ys.length - 1)] - y || 0),
      0,
    );
    const isAbove = y + 1.5 * rise > bottom || (drift > 0 && y - 1.5 * rise > top);
    [x, y] = [Math.max(left + half, Math.min(x, right - half)), isAbove ? y - rise : y + rise];
    this.#hint.style.translate = `calc(${x}px - 50%) calc(${y}px - 50%)`;
    this.#hintBoxes = this.#hint.hidden ? [] : [[x - half, x + half, y + rise - 15, y - rise + 15]];
  }

  /**
   * Where the map's own marks or labels are.
   * @param {"markers" | "text"} mode
   * @returns {{trace: any, i: number, at: Point}[]}
   */
  #pointsOf(mode) {
    const { plane } = this;
    return (this.figure?.data ?? [])
      .filter((trace) => trace.mode === mode)
      .flatMap((trace) =>
        Array.from(trace.x, (x, i) => ({ trace, i, at: [plane.x(x), plane.y(trace.y[i])] })),
      );
  }

  /**
   * The contours' labels that lie in the frame, clear of the paths and of each other.
   * @param {CanvasRenderingContext2D} pen
   */
  #levels(pen) {
    const style = { size: 12.5 * this.stage.unit, weight: 400 };
    const [left, right, bottom, top] = this.plane.frame;
    /** @type {{text: string, at: Point, box: Box, style: typeof style}[]} */
    const shown = [];
    for (const { trace, i, at } of this.#pointsOf("text")) {
      const box = textBox(pen, trace.text[i], at, style);
      const isInside = box[0] > left && box[1] < right && box[2] < bottom && box[3] > top;
      const taken = [...shown.map((other) => other.box), ...this.#hintBoxes];
      if (isInside && !this.#ink(box) && !taken.some((other) => overlaps(box, other)))
        shown.push({ text: trace.text[i], at, box, style });
    }
    return shown;
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintUnder(pen) {
    const { ink, paper } = this.stage.theme;
    for (const { text, at, style } of this.#levels(pen))
      label(pen, text, at, { ...style, colour: ink, halo: `${paper}b0`, align: "center" });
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
        colour: `${ink}b0`,
        width: this.stage.unit,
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
    const { theme, unit, focus } = this.stage;
    const heads = focus === null ? this.trails.flatMap((trail) => trail.head(time) ?? []) : [];
    for (const { kind, at } of this.#marks)
      if (heads.some((head) => Math.hypot(head.at[0] - at[0], head.at[1] - at[1]) < 7 * unit))
        markBehind(pen, at, { kind, radius: 12 * unit, ink: theme.ink, paper: theme.paper });
    if (this.overlay) return this.overlay(pen, plane, time);
    if (time < 1 || this.trails.length > MOST_LABELS) return;
    this.#names ??= new Names(
      this.trails,
      plane.frame,
      this.#obstacles(pen),
      this.#ink,
      this.stage,
    );
    this.#names.draw(pen, time);
  }

  /**
   * What a name must not cover.
   * @param {CanvasRenderingContext2D} pen
   */
  #obstacles(pen) {
    const [{ plane }, { unit }] = [this, this.stage];
    const [, right, bottom] = plane.frame;
    const size = 13 * unit;
    /** @type {Point[]} */
    const spots = [[plane.x(this.start[0]), plane.y(this.start[1])]];
    if (this.#marks.length < 20) spots.push(...this.#marks.map(({ at }) => at));
    const keyWidth = 0.5 * size * (this.map?.key.length ?? 0);
    return /** @type {Box[]} */ ([
      ...spots.map(([x, y]) => [x - size, x + size, y + size, y - size]),
      ...this.#levels(pen).map(({ box }) => box),
      ...this.#hintBoxes,
      [right - keyWidth, right, bottom, bottom - 1.7 * size],
    ]);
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
    if (!holds(sampled, shown)) {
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
      const isFinger = down.pointerType === "touch";
      if (isFinger && !this.takesTaps) return;
      if (down.button !== 0 || x < left || x > right || y < top || y > bottom) return;
      const point = this.plane.invert(x, y);
      const gesture = new AbortController();
      const finish = (/** @type {PointerEvent} */ up) => {
        gesture.abort();
        this.#isPanning = false;
        // After Plotly has ended its own drag.
        setTimeout(() => this.#drawBestMap(false));
        if (
          up.type === "pointerup" &&
          Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 5
        )
          this.events.click(point);
      };
      this.#isPanning = !isFinger;
      for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
        window.addEventListener(type, finish, { signal: gesture.signal });
    });
  }

  #listenForGestures() {
    const { plot } = this;
    plot.addEventListener("wheel", (event) => scrollsPage(event, plot) && event.stopPropagation(), {
      capture: true,
    });
    plot.addEventListener("pointermove", (event) => {
      if (event.buttons || !this.map || !this.mapping()) return this.readout.hide();
      this.readout.show(this.#pixelOf(event), this.plane, this.map.readings);
    });
    plot.addEventListener("pointerleave", () => this.readout.hide());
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
      this.#hint.hidden = true;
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
