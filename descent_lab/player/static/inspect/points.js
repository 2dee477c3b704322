// The list of stationary points. A row rings its point on the map, and starts the race beside it.

import { formatNumber, h, math } from "../base/dom.js";

const DIGITS = 6;

export class PointsPanel {
  /** @type {Point | null} */ #ringed = null;
  /** @type {PointsList | null | undefined} */ #list;
  element = h("div", {
    class: "dl-card dl-points dl-for-points",
    tabindex: 0,
    role: "region",
    "aria-label": "Stationary points",
    "data-testid": "points",
  });

  /**
   * @param {import("../views/pane.js").Stage} stage
   * @param {{start: ((point: Point) => void) | null, repaint: () => void}} events
   */
  constructor(stage, events) {
    this.stage = stage;
    this.events = events;
  }

  /** @param {PointsList | null} list Null until the server has sent it. */
  show(list) {
    if (list === this.#list) return;
    [this.#list, this.#ringed] = [list, null];
    if (!list)
      return this.element.replaceChildren(h("p", { class: "dl-muted" }, "Working it out…"));
    const { axes, note, rows } = list;
    const headings = ["Kind", ...axes, "Loss", "Curvatures (eigenvalues)"];
    const head = h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)));
    const hint = rows.length && this.events.start ? " Click one to start the race beside it." : "";
    this.element.replaceChildren(
      h("p", {}, note, h("span", { class: "dl-muted" }, hint)),
      h(
        "table",
        { hidden: !rows.length },
        h("thead", {}, head),
        h("tbody", {}, ...rows.map((row) => this.#row(row))),
      ),
    );
  }

  /** @param {PointsList["rows"][number]} row */
  #row({ kind, values, forms, eigenvalues, start }) {
    const ring = (/** @type {boolean} */ on) => () => {
      this.#ringed = on ? [values[0], values[1]] : null;
      this.events.repaint();
    };
    const cells = values.map((value, i) => {
      const [form, digits] = [forms[i], formatNumber(value, DIGITS)];
      const parts = form ? [math(form), h("small", { class: "dl-muted" }, digits)] : [digits];
      return h("td", { title: String(value) }, ...parts);
    });
    const button = { type: "button", onfocus: ring(true), onblur: ring(false) };
    return h(
      "tr",
      {
        onmouseenter: ring(true),
        onmouseleave: ring(false),
        onclick: () => this.events.start?.(start),
      },
      h(
        "th",
        { scope: "row", "data-kind": kind },
        this.events.start ? h("button", button, kind) : kind,
        kind.startsWith("line") ? h("span", { class: "dl-muted" }, " through") : "",
      ),
      ...cells,
      h("td", {}, eigenvalues?.map((value) => formatNumber(value, 4)).join(", ") ?? "none: a kink"),
    );
  }

  /** @type {import("../views/contour.js").Overlay} */
  overlay = (pen, plane) => {
    if (!this.#ringed) return;
    const { theme, unit } = this.stage;
    pen.beginPath();
    pen.arc(plane.x(this.#ringed[0]), plane.y(this.#ringed[1]), 13 * unit, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: theme.parts[0], lineWidth: 3 * unit });
    pen.stroke();
  };
}
