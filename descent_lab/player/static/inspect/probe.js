// The probe: the slope in any direction at one point, and how far the Taylor prediction holds.

import { Chart, extentOf } from "../base/chart.js";
import { formatNumber, h, setText } from "../base/dom.js";
import { arrow, label, marker, polyline } from "../base/marks.js";

export class ProbePanel {
  /** @type {Probe[]} */ probes = [];
  /** @type {Point | null} */ wanted = null;
  #where = h("span");
  #slope = h("output");
  #limits = h("p");

  /**
   * @param {import("../views/pane.js").Stage} stage
   * @param {() => void} onturn
   */
  constructor(stage, onturn) {
    this.stage = stage;
    this.onturn = onturn;
    this.dial = new Chart(stage, () => this.draw());
    this.taylor = new Chart(stage, () => this.draw());
    this.angle = h("input", {
      type: "range",
      min: 0,
      max: 359,
      value: 0,
      oninput: () => this.draw(),
    });
    const aim = () => {
      this.angle.valueAsNumber = Math.round(this.probe?.downhill ?? 0) % 360;
      this.draw();
    };
    const turn = h(
      "div",
      { class: "dl-bar" },
      h("label", { class: "dl-grow" }, "Direction", this.angle),
      h("button", { type: "button", class: "dl-button", onclick: aim }, "Steepest"),
    );
    const attributes = { class: "dl-card dl-probe dl-for-probe", "data-testid": "probe" };
    this.panel = h(
      "div",
      attributes,
      h("div", { class: "dl-bar" }, this.#where),
      turn,
      h("p", {}, this.#slope),
      this.dial.element,
    );
    this.chartPanel = h(
      "div",
      { class: "dl-card dl-probe dl-for-probe" },
      this.taylor.element,
      this.#limits,
    );
  }

  /** An offline page has only the points that were saved with it: the nearest stands in. */
  get probe() {
    const [x, y] = this.wanted ?? this.probes[0]?.point ?? [0, 0];
    const distance = (/** @type {Probe} */ { point }) => Math.hypot(point[0] - x, point[1] - y);
    return [...this.probes].sort((a, b) => distance(a) - distance(b)).at(0);
  }

  draw() {
    const { probe, dial, taylor } = this;
    if (!probe) return;
    this.onturn();
    const pair = (/** @type {ArrayLike<number>} */ values) =>
      `(${formatNumber(values[0])}, ${formatNumber(values[1])})`;
    setText(
      this.#where,
      `At ${pair(probe.point)}${probe.problem ? "" : `, g = ${pair(probe.gradient)}`}. Click the map to move.`,
    );
    if (probe.problem) {
      for (const chart of [dial, taylor]) chart.blank();
      setText(this.#limits, "");
      return setText(this.#slope, probe.problem);
    }
    const { theme, unit } = this.stage;
    const angle = this.angle.valueAsNumber;
    setText(
      this.#slope,
      `Slope at ${angle}°: ${formatNumber(probe.slopes[angle])}. Lowest: ${formatNumber(probe.steepest)} at ${Math.round(probe.downhill) % 360}°, against the gradient.`,
    );
    dial.describe("Slope in each direction (directional derivative)", [
      ["yours", theme.parts[0], "●"],
      ["against the gradient", theme.parts[1], "◆"],
    ]);
    const wave = dial.axes([0, 360, probe.steepest, -probe.steepest]);
    polyline(
      wave.pen,
      Array.from(probe.slopes, (slope, i) => wave.at(i, slope)),
      { colour: theme.ink, width: 2 * unit },
    );
    marker(wave.pen, wave.at(probe.downhill, probe.steepest), {
      shape: "diamond",
      radius: 5 * unit,
      fill: theme.parts[1],
      rim: theme.paper,
    });
    marker(wave.pen, wave.at(angle, probe.slopes[angle]), {
      shape: "circle",
      radius: 5 * unit,
      fill: theme.parts[0],
      rim: theme.paper,
    });
    this.#drawTaylor(probe);
  }

  /** @param {Probe} probe */
  #drawTaylor({ rates, truth, taylor, best, rises, f }) {
    const { theme, unit } = this.stage;
    this.taylor.describe("Loss at p − εg, against ε", [
      ["true", theme.ink],
      ["f − εgᵀg + ε²gᵀHg/2", theme.parts[2], "╍"],
    ]);
    const [low] = extentOf([...truth, ...(best ? taylor : [])]);
    const [bottom, top] = [low - 0.05 * (f - low), f + 0.6 * (f - low)];
    const { pen, at, frame } = this.taylor.axes([0, rates[rates.length - 1], bottom, top]);
    for (const [rate, name] of /** @type {const} */ ([
      [best, "best"],
      [rises, "rises"],
    ])) {
      if (rate === null) continue;
      polyline(pen, [at(rate, bottom), at(rate, top)], {
        colour: theme.muted,
        width: 1,
        dash: [2, 3],
      });
      label(pen, name, [at(rate, top)[0] - 4, frame[3] + 8], {
        colour: theme.muted,
        size: 12 * unit,
        align: "right",
      });
    }
    polyline(
      pen,
      Array.from(truth, (value, i) => at(rates[i], value)),
      { colour: theme.ink, width: 2 * unit },
    );
    polyline(
      pen,
      Array.from(taylor, (value, i) => at(rates[i], value)),
      { colour: theme.parts[2], width: 2 * unit, dash: [6, 5] },
    );
    const limits =
      best && rises
        ? `Predicted best ε = ${formatNumber(best)}; the loss rises past ε = ${formatNumber(rises)}.`
        : "";
    setText(
      this.#limits,
      limits || "The surface does not curve up this way, so the prediction falls for every ε.",
    );
  }

  /** @type {import("../views/contour.js").Overlay} */
  overlay = (pen, plane) => {
    const { probe } = this;
    if (!probe) return;
    const { theme, unit } = this.stage;
    const [x, y] = probe.point;
    /** @type {Point} */
    const centre = [plane.x(x), plane.y(y)];
    for (const [degrees, colour] of probe.problem
      ? []
      : /** @type {const} */ ([
          [probe.downhill, theme.parts[1]],
          [this.angle.valueAsNumber, theme.parts[0]],
        ])) {
      const radians = (degrees * Math.PI) / 180;
      const [dx, dy] = [
        plane.x(x + Math.cos(radians)) - centre[0],
        plane.y(y + Math.sin(radians)) - centre[1],
      ];
      const scale = (64 * unit) / Math.hypot(dx, dy);
      arrow(pen, centre, [centre[0] + scale * dx, centre[1] + scale * dy], {
        colour,
        width: 3 * unit,
        halo: theme.paper,
      });
    }
    marker(pen, centre, { shape: "circle", radius: 4 * unit, fill: theme.ink, rim: theme.paper });
  };
}
