// Loss, gradient norm or rate, against steps, evaluations or samples.

import { h, setChoices } from "../base/dom.js";
import { planeOf } from "../base/plotly.js";
import { Pane } from "./pane.js";
import { flatTrail } from "./trail.js";

/** @type {Record<string, string>} */
const TITLES = {
  loss: "Loss",
  gradient: "Gradient norm",
  rate: "Learning rate",
  step: "steps",
  evaluations: "evaluations",
  samples: "samples seen",
};

export class CurvesPane extends Pane {
  /** @type {Axes | null} */ axes = null;
  measure = h("select", { "aria-label": "What to plot", onchange: () => this.refresh() });
  progress = h("select", {
    "aria-label": "What to plot it against",
    onchange: () => this.refresh(),
  });
  isLog = h("input", { type: "checkbox", checked: true, onchange: () => this.refresh() });

  /** @param {import("./pane.js").Stage} stage */
  constructor(stage) {
    super(stage, "loss", "Curves");
    const bar = h(
      "div",
      { class: "dl-bar" },
      this.measure,
      "against",
      this.progress,
      h("label", {}, this.isLog, "log scale"),
    );
    this.card = h("div", { class: "dl-card dl-curves" }, bar, this.element);
  }

  /**
   * @param {Axes} axes
   * @param {Show} [wish]
   */
  show(axes, wish = {}) {
    this.axes = axes;
    setChoices(
      this.measure,
      Object.keys(axes.measures).map((name) => [name, TITLES[name]]),
    );
    setChoices(
      this.progress,
      Object.keys(axes.progress).map((name) => [name, TITLES[name]]),
    );
    if (wish.measure && wish.measure in axes.measures) this.measure.value = wish.measure;
    if (wish.progress && wish.progress in axes.progress) this.progress.value = wish.progress;
    return this.refresh();
  }

  async refresh() {
    const { measures, progress, margin } = /** @type {Axes} */ (this.axes);
    const xaxis = progress[this.progress.value][this.isLog.checked ? "log" : "even"];
    const layout = { xaxis, yaxis: measures[this.measure.value], margin };
    if (JSON.stringify(layout) === JSON.stringify(this.figure?.layout)) return this.invalidate();
    this.figure = { data: [], layout };
    await this.render();
  }

  mapping() {
    return planeOf(this.plot)?.range.join() ?? "";
  }

  project() {
    const plane = /** @type {import("../base/plotly.js").Plane} */ (planeOf(this.plot));
    const [isLogX, isLogY] = [this.isLog.checked, this.figure?.layout.yaxis.type === "log"];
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
