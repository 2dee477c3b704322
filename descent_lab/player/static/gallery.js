// The plots of a comparison. A click on one says which run to open.

import { h, setText } from "./base/dom.js";
import { drawFigure } from "./base/plotly.js";

/** @typedef {Figure & {title: string, wide?: boolean, key?: {colour: string, label: string}[]}} Panel */

export class Gallery {
  root = h("div", { class: "dl dl-gallery", "data-testid": "gallery" });
  /** @type {Panel[]} */ #panels = [];
  /** @type {Theme | null} */ #theme = null;
  /** @type {WeakSet<Element>} */ #listening = new WeakSet();
  #width = 0;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    new ResizeObserver(() => this.root.clientWidth !== this.#width && this.#draw()).observe(
      this.root,
    );
  }

  /**
   * @param {Panel[]} panels
   * @param {Theme} theme
   */
  async update(panels, theme) {
    if (panels === this.#panels && theme === this.#theme) return;
    [this.#panels, this.#theme] = [panels, theme];
    for (const card of [...this.root.children].slice(panels.length)) {
      Plotly.purge(card.children[1]);
      card.remove();
    }
    while (this.root.children.length < panels.length)
      this.root.append(
        h(
          "figure",
          { class: "dl-card" },
          h("figcaption"),
          h("div", { class: "dl-figure", role: "img" }),
          h("div", { class: "dl-legend", role: "list" }),
        ),
      );
    this.root.style.setProperty("--dl-paper", theme.paper);
    panels.forEach(({ title, wide, key = [] }, i) => {
      const card = this.root.children[i];
      card.classList.toggle("dl-wide", Boolean(wide));
      setText(card.children[0], title);
      card.children[2].replaceChildren(
        ...key.map(({ colour, label }) =>
          h("span", { role: "listitem" }, h("i", { style: `background: ${colour}` }), label),
        ),
      );
      card.children[1].setAttribute(
        "aria-label",
        `${title}. The table below has the same results.`,
      );
    });
    await this.#draw();
  }

  async #draw() {
    const theme = this.#theme;
    this.#width = this.root.clientWidth;
    if (!theme || !this.#width) return;
    await Promise.all(
      this.#panels.map(async (panel, figure) => {
        const plot = /** @type {any} */ (this.root.children[figure].children[1]);
        await drawFigure(plot, panel, theme, { doubleClick: "reset" });
        if (this.#listening.has(plot)) return;
        this.#listening.add(plot);
        plot.on("plotly_click", (/** @type {any} */ { points: [point] }) =>
          this.send({
            action: "open",
            figure,
            trace: point.curveNumber,
            point: point.pointIndex ?? point.pointNumber,
          }),
        );
      }),
    );
  }
}
