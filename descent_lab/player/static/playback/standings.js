// The table of results, winner first. It is the legend too.

import { formatCount, formatNumber, h } from "../base/dom.js";
import { swatch } from "../base/marks.js";

/** @param {{title: string, equation: string, loss: number}} best */
function bestFit({ title, equation, loss }) {
  const cells = [
    h("th", { scope: "row", class: "dl-words", colspan: 2 }, h("i", { class: "dl-band" }), title),
    h("td", { class: "dl-words dl-fit" }, equation),
    h("td", { class: "dl-number", title: String(loss) }, formatNumber(loss)),
    h("td", { colspan: 2 }),
  ];
  return h("tfoot", {}, h("tr", {}, ...cells));
}

/**
 * @param {string} text
 * @param {string} className
 * @param {string} [title]
 */
function heading(text, className, title) {
  return h("th", { scope: "col", class: className, title }, text);
}

export class Standings {
  element = h("div", {
    class: "dl-card dl-standings",
    tabindex: 0,
    role: "region",
    "aria-label": "Standings",
    "data-testid": "standings",
  });

  /** @param {{inspect: (run: number) => void, hover: (run: number | null) => void}} events */
  constructor(events) {
    this.events = events;
  }

  /**
   * @param {Run[]} runs
   * @param {Manifest} race
   * @param {Scene["samples"]} samples
   */
  show(runs, { target, rates }, samples) {
    const fit = samples && `x is ${samples.columns[0]}, and y is ${samples.columns[1]}`;
    const head = h(
      "tr",
      {},
      heading("Method", "dl-words"),
      heading("How it ended", "dl-words"),
      fit && heading("Fit", "dl-words", fit),
      heading("Final loss", "", "The loss is the height of the surface: lower is better"),
      heading(
        "Steps\u00a0to target",
        "",
        "Steps until the loss first falls to the target, for a run that also ends there",
      ),
      heading(
        "Work (evals)",
        "",
        "Evaluations of the loss, gradient and Hessian that the method needed",
      ),
    );
    const rule = h(
      "p",
      {},
      rates && h("strong", {}, `${rates}. `),
      h(
        "span",
        { class: "dl-muted" },
        `Ranked by steps to the target loss, ${formatNumber(target, 6)}, then by final loss.`,
      ),
    );
    const rows = runs
      .map((run, index) => ({ run, index }))
      .sort((a, b) => a.run.place - b.run.place);
    this.element.replaceChildren(
      rule,
      h(
        "table",
        {},
        h("thead", {}, head),
        h("tbody", {}, ...rows.map(({ run, index }) => this.#row(run, index))),
        ...(samples?.best ? [bestFit(samples.best)] : []),
      ),
    );
  }

  /**
   * @param {Run} run
   * @param {number} index
   */
  #row(run, index) {
    const counts = [run.f_evaluations, run.gradient_evaluations, run.hessian_evaluations];
    const name = h(
      "button",
      { type: "button", title: `Inspect ${run.label}`, onclick: () => this.events.inspect(index) },
      swatch(run),
      h("span", {}, run.label),
    );
    return h(
      "tr",
      { onmouseenter: () => this.events.hover(index), onmouseleave: () => this.events.hover(null) },
      h("th", { scope: "row", class: "dl-words" }, name),
      h(
        "td",
        {
          class: "dl-words",
          "data-status": run.status,
          title: `After ${formatCount(run.steps)} steps`,
        },
        run.verdict,
      ),
      ...(run.equation ? [h("td", { class: "dl-words dl-fit" }, run.equation)] : []),
      h("td", { class: "dl-number", title: String(run.final_loss) }, formatNumber(run.final_loss)),
      h("td", {}, run.steps_to_target === null ? "–" : formatCount(run.steps_to_target)),
      h(
        "td",
        { title: `${counts[0]} losses, ${counts[1]} gradients, ${counts[2]} Hessians` },
        formatCount(counts[0] + counts[1] + counts[2]),
      ),
    );
  }
}
