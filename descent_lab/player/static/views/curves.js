// Loss, gradient norm, distance or rate, against steps, evaluations or samples.

import { h, setChoices } from "../base/dom.js";
import { label, marker } from "../base/marks.js";
import { planeOf } from "../base/plotly.js";
import { Pane } from "./pane.js";
import { flatTrail } from "./trail.js";

/** @type {Record<string, string>} */
const TITLES = {
  loss: "Loss",
  gradient: "Slope (gradient norm)",
  distance: "Distance to the minimum",
  rate: "Learning rate",
  table: "Table of iterates",
  step: "steps",
  evaluations: "evaluations",
  samples: "samples seen",
};

const ORDER_WIDTH = 160;

export class CurvesPane extends Pane {
  /** @type {Axes | null} */ axes = null;
  measure = h("select", {
    "aria-label": "What to plot",
    onchange: () => this.stage.reframe({ measure: this.measure.value }),
  });
  progress = h("select", {
    "aria-label": "What to plot it against",
    onchange: () => this.stage.reframe({ progress: this.progress.value }),
  });
  #logMeasure = this.checkbox("logMeasure", "log");
  #logProgress = this.checkbox("logProgress", "log");

  /**
   * @param {import("./pane.js").Stage} stage
   * @param {import("./iterates.js").Iterates} table What it shows in place of curves, if asked.
   */
  constructor(stage, table) {
    super(stage, "loss", "Curves");
    this.#logMeasure.control?.setAttribute("aria-label", "Log scale up the side");
    this.#logProgress.control?.setAttribute("aria-label", "Log scale along the bottom");
    const against = h(
      "span",
      { class: "dl-against" },
      h("span", {}, "against"),
      this.progress,
      this.#logProgress,
    );
    const bar = h("div", { class: "dl-bar" }, this.measure, this.#logMeasure, against, table.bar);
    this.card = h("div", { class: "dl-card dl-curves" }, bar, this.element, table.element);
  }

  /** @param {Axes} axes */
  show(axes) {
    this.axes = axes;
    setChoices(
      this.measure,
      [...Object.keys(axes.measures), "table"].map((name) => [name, TITLES[name]]),
    );
    setChoices(
      this.progress,
      Object.keys(axes.progress).map((name) => [name, TITLES[name]]),
    );
    return this.#refresh();
  }

  /** @param {Partial<Framing>} changes */
  async reframed(changes) {
    await super.reframed(changes);
    if (["measure", "progress", "logMeasure", "logProgress"].some((key) => key in changes))
      await this.#refresh();
  }

  /** A choice that this race does not offer gives way to the first. */
  async #refresh() {
    if (!this.axes) return;
    const [{ measures, progress, margin }, { framing }] = [this.axes, this.stage];
    for (const name of /** @type {const} */ (["measure", "progress"])) {
      this[name].value = framing[name];
      if (this[name].selectedIndex < 0) this[name].selectedIndex = 0;
    }
    this.card.classList.toggle("dl-tabulates", this.measure.value === "table");
    if (this.measure.value === "table") {
      this.figure = null;
      return;
    }
    const { even, log } = measures[this.measure.value];
    const box = /** @type {HTMLInputElement} */ (this.#logMeasure.control);
    Object.assign(box, { disabled: !log, checked: Boolean(log) && framing.logMeasure });
    this.#logMeasure.title = log ? "" : "This loss has no lowest value to measure from.";
    const xaxis = progress[this.progress.value][framing.logProgress ? "log" : "even"];
    const layout = { xaxis, yaxis: box.checked ? log : even, margin };
    if (JSON.stringify(layout) === JSON.stringify(this.figure?.layout)) return this.invalidate();
    this.figure = { data: [], layout };
    await this.render();
  }

  /**
   * Each run's order of convergence, beside the distances.
   * @param {CanvasRenderingContext2D} pen
   */
  paintOver(pen) {
    const { runs, theme, unit } = this.stage;
    const plane = planeOf(this.plot);
    if (this.measure.value !== "distance" || !plane) return;
    const size = 12.5 * unit;
    const [, right, , top] = plane.frame;
    const room = Math.floor(this.size[1] / (1.2 * size)) - 1;
    for (const [i, { shape, colour, path }] of runs.slice(0, room).entries()) {
      const [x, y] = [right + 2.2 * size, top + (i + 0.6) * 1.2 * size];
      marker(pen, [x - 0.7 * size, y], { shape, radius: 4 * unit, fill: colour });
      label(pen, path.order ?? "", [x, y], { colour: theme.ink, size, weight: 400 });
    }
  }

  /** @param {Figure} figure */
  framed({ data, layout }) {
    const room = this.measure.value === "distance" ? { r: ORDER_WIDTH } : {};
    return { data, layout: { ...layout, margin: { ...layout.margin, ...room } } };
  }

  mapping() {
    return planeOf(this.plot)?.range.join() ?? "";
  }

  project() {
    const plane = /** @type {import("../base/plotly.js").Plane} */ (planeOf(this.plot));
    const [isLogX, isLogY] = [
      this.stage.framing.logProgress,
      this.figure?.layout.yaxis.type === "log",
    ];
    const floor = plane.frame[2];
    return this.stage.runs.map((run) => {
      const [xs, ys = []] = [run.path[this.progress.value], run.path[this.measure.value]];
      const xAt = (/** @type {number} */ i) => plane.x(isLogX ? Math.log10(1 + xs[i]) : xs[i]);
      // A loss of exactly zero is below any log axis: it runs along the bottom.
      const yAt = (/** @type {number} */ i) =>
        isLogY ? Math.min(plane.y(Math.log10(Math.max(ys[i], 0))), floor) : plane.y(ys[i]);
      return flatTrail(run, xAt, yAt, plane.frame, false);
    });
  }
}
