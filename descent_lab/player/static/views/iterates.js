// One run's iterates as a table, which keeps to the steps around the clock's.

import { formatCount, formatNumber, h, setChoices, setText } from "../base/dom.js";
import { lastAtMost } from "../base/unpack.js";

const ROW_EMS = 1.5;
const DIGITS = 8;

export class Iterates {
  /** @type {Path | null} */ #path = null;
  #shown = NaN;
  #head = h("tr");
  #body = h("tbody");
  #order = h("span", { class: "dl-muted" });

  /**
   * @param {import("./pane.js").Stage} stage
   * @param {{choose: (run: number) => void, seek: (step: number) => void}} events
   */
  constructor(stage, events) {
    this.stage = stage;
    this.events = events;
    this.choice = h("select", {
      "aria-label": "Run in the table",
      onchange: () => events.choose(this.choice.selectedIndex),
    });
    this.bar = h("span", { class: "dl-iterates-bar" }, this.choice, this.#order);
    this.element = h(
      "div",
      { class: "dl-iterates", "data-testid": "iterates" },
      h("table", {}, h("thead", {}, this.#head), this.#body),
    );
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  /**
   * @param {number} run
   * @param {[string, string]} variables
   */
  show(run, variables) {
    const { runs } = this.stage;
    setChoices(
      this.choice,
      runs.map(({ label }, i) => [String(i), label]),
    );
    this.choice.selectedIndex = run;
    [this.#path, this.#shown] = [runs[run].path, NaN];
    setText(this.#order, this.#path.order ?? "");
    const titles = ["Step", ...variables, "Loss", "Slope", "Distance"];
    if (this.#head.textContent !== titles.join(""))
      this.#head.replaceChildren(...titles.map((title) => h("th", { scope: "col" }, title)));
  }

  /** As many rows as there is room for. */
  #fit() {
    const height = ROW_EMS * parseFloat(getComputedStyle(this.element).fontSize);
    const count = Math.max(Math.floor(this.element.clientHeight / height) - 1, 0);
    const rows = Array.from({ length: count }, () => {
      const onclick = () => line.dataset.step && this.events.seek(Number(line.dataset.step));
      const line = h("tr", { onclick }, ...Array.from({ length: 6 }, () => h("td")));
      return line;
    });
    this.#body.replaceChildren(...rows);
    this.#shown = NaN;
  }

  /** @param {number} time */
  draw(time) {
    const [path, { rows }] = [this.#path, this.#body];
    if (!path || !rows.length) return;
    const now = lastAtMost(path.step, time);
    if (now === this.#shown) return;
    this.#shown = now;
    const first = Math.max(Math.min(now - (rows.length >> 1), path.step.length - rows.length), 0);
    for (const [k, line] of Array.from(rows).entries()) {
      const i = first + k;
      line.hidden = i >= path.step.length;
      if (line.hidden) continue;
      line.dataset.step = String(path.step[i]);
      line.setAttribute("aria-current", String(i === now));
      const texts = [
        formatCount(path.step[i]),
        ...[path.x, path.y].map((values) => formatNumber(values[i], DIGITS)),
        formatNumber((path.f ?? path.loss)[i], 5),
        ...[path.gradient, path.distance].map((values) => formatNumber(values?.[i] ?? NaN)),
      ];
      for (const [column, text] of texts.entries()) setText(line.cells[column], text);
    }
  }
}
