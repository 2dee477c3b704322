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
        path: `optimizers/${this.choice.value}/params/bias_correction`,
        value: this.bias.checked,
      });
    this.bias = h("input", { type: "checkbox", disabled: !send, onchange: setBias });
    this.biasLabel = h("label", {}, this.bias, "bias correction");
    this.bar = h("div", { class: "dl-bar" }, this.choice, this.#heading, this.biasLabel);
    this.panel = h(
      "div",
      { class: "dl-card dl-for-inspect", "data-testid": "inspector" },
      this.bar,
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
      this.stage.runs.map((run) => [String(run.id), run.label]),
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

    const { rows, equations, summary, constants, variables } = this.inspection;
    this.#cells = rows.map(({ values, isList }) =>
      values.shape.length > 1 && !isList
        ? Array.from(row(values, 0), () => h("td"))
        : [h("td", { colspan: 2, class: "dl-whole" })],
    );
    const lines = rows.flatMap(({ symbol, meaning, part }, i) => {
      const cells = this.#cells[i];
      const rowspan = Math.ceil(cells.length / 2);
      const first = h(
        "tr",
        { class: part === null ? undefined : `dl-part${(part % 3) + 1}` },
        h("th", { scope: "row", rowspan }, meaning),
        h("td", { rowspan }, math(symbol)),
        ...cells.slice(0, 2),
      );
      return rowspan > 1 ? [first, h("tr", {}, ...cells.slice(2))] : [first];
    });
    const settings = constants.map(({ symbol, value }) =>
      h("span", {}, math(symbol), ` = ${formatNumber(value, 6)}`),
    );
    const axes = variables.map((name) => h("th", { scope: "col" }, name));
    this.#body.replaceChildren(
      h("div", { class: "dl-equations", title: summary }, ...equations.map(math)),
      h(
        "table",
        {},
        h("colgroup", {}, h("col"), h("col")),
        h("thead", {}, h("tr", {}, h("td", { colspan: 2 }, ...settings), ...axes)),
        h("tbody", {}, ...lines),
      ),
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
    for (const [i, { values, isList }] of this.inspection.rows.entries()) {
      const texts = Array.from(row(values, step), (value) => formatNumber(value, 5));
      for (const [k, text] of (isList ? [texts.join(" and ")] : texts).entries())
        setText(this.#cells[i][k], text);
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
