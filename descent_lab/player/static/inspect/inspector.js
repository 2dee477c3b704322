// The inspected run's rule, beside the numbers of the step that it is about to take.

import { Chart } from "../base/chart.js";
import { formatCount, formatNumber, h, math, setChoices, setText } from "../base/dom.js";
import { row } from "../base/unpack.js";
import { drawAnatomy } from "./anatomy.js";
import { chartsFor } from "./stepcharts.js";

export class Inspector {
  /** @type {Inspection | null} */ inspection = null;
  /** @type {HTMLElement[][]} */ #cells = [];
  /** @type {((step: number) => void)[]} */ #drawCharts = [];
  #step = NaN;
  #heading = h("span", { class: "dl-muted" });
  #body = h("div", {
    class: "dl-rule",
    tabindex: 0,
    role: "region",
    "aria-label": "The rule and its numbers",
  });

  /**
   * @param {import("../views/pane.js").Stage} stage
   * @param {(run: number) => void} choose
   * @param {Send | null} send
   */
  constructor(stage, choose, send) {
    this.stage = stage;
    this.choice = h("select", {
      "aria-label": "Run to inspect",
      onchange: () => choose(this.index),
    });
    const setBias = () =>
      send?.({
        action: "set",
        path: `optimizers/${this.index}/params/bias_correction`,
        value: this.bias.checked,
      });
    this.bias = h("input", { type: "checkbox", disabled: !send, onchange: setBias });
    this.biasLabel = h("label", {}, this.bias, "bias correction");
    const bar = h("div", { class: "dl-bar" }, this.choice, this.#heading, this.biasLabel);
    this.panel = h(
      "div",
      { class: "dl-card dl-for-inspect", "data-testid": "inspector" },
      bar,
      this.#body,
    );
    this.charts = [0, 1].map(() => new Chart(stage, () => (this.#step = NaN)));
    this.chartPanel = h(
      "div",
      { class: "dl-card dl-charts dl-for-inspect" },
      ...this.charts.map((chart) => chart.element),
    );
  }

  get index() {
    return Math.max(this.choice.selectedIndex, 0);
  }

  listRuns() {
    setChoices(
      this.choice,
      this.stage.runs.map((run, i) => [String(i), run.label]),
    );
  }

  /**
   * @param {Inspection | null} inspection
   * @param {string} whyNot
   */
  show(inspection, whyNot) {
    this.inspection = inspection?.steps ? inspection : null;
    this.#step = NaN;
    this.biasLabel.hidden = typeof inspection?.biasCorrection !== "boolean";
    this.bias.checked = Boolean(inspection?.biasCorrection);
    const makers = this.inspection ? chartsFor(this.inspection, this.stage.theme) : [];
    for (const [i, chart] of this.charts.entries()) chart.element.hidden = i >= makers.length;
    this.#drawCharts = makers.map((make, i) => make(this.charts[i]));
    this.#heading.textContent = "";
    if (!this.inspection)
      return this.#body.replaceChildren(
        h("p", { class: "dl-muted" }, inspection ? "This run took no steps." : whyNot),
      );

    const { rows, equations, summary } = this.inspection;
    this.#cells = rows.map(({ values }) =>
      values.shape.length > 1 ? [h("td"), h("td")] : [h("td", { colspan: 2 })],
    );
    const lines = rows.map(({ symbol, meaning, part }, i) =>
      h(
        "tr",
        { class: part === null ? undefined : `dl-part${(part % 3) + 1}` },
        h("th", { scope: "row" }, meaning),
        h("td", {}, math(symbol)),
        ...this.#cells[i],
      ),
    );
    this.#body.replaceChildren(
      h("div", { class: "dl-equations", title: summary }, ...equations.map(math)),
      h("table", {}, h("tbody", {}, ...lines)),
    );
  }

  /**
   * At the run's end there is no next step, so its last one stays.
   * @param {number} time
   */
  #stepAt(time) {
    return Math.min(Math.floor(time), (this.inspection?.steps ?? 0) - 1);
  }

  /** @param {number} time */
  draw(time) {
    const step = this.#stepAt(time);
    if (!this.inspection || step === this.#step) return;
    this.#step = step;
    setText(this.#heading, `from step ${formatCount(step)} to ${formatCount(step + 1)}`);
    for (const [i, { values }] of this.inspection.rows.entries()) {
      for (const [axis, value] of row(values, step).entries())
        setText(this.#cells[i][axis], formatNumber(value, 5));
    }
    for (const draw of this.#drawCharts) draw(step);
  }

  /** @type {import("../views/contour.js").Overlay} */
  overlay = (pen, plane, time) => {
    if (this.inspection)
      drawAnatomy(
        pen,
        plane,
        this.stage,
        this.stage.runs[this.index],
        this.inspection,
        this.#stepAt(time),
      );
  };
}
