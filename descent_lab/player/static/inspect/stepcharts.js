// The inspector's charts. Each sets up its chart once and returns what draws a given step.

import { extentOf } from "../base/chart.js";
import { formatNumber } from "../base/dom.js";
import { label, marker, polyline } from "../base/marks.js";
import { row } from "../base/unpack.js";
import { levelSet } from "./anatomy.js";

/** @typedef {(chart: import("../base/chart.js").Chart) => (step: number) => void} StepChart */

/**
 * Positive quantities over the whole run, on log axes.
 * @param {string} title
 * @param {number} steps
 * @param {{name: string, colour: string, at: (step: number) => number}[]} series
 * @returns {StepChart}
 */
function overTime(title, steps, series) {
  const sampled = [
    ...new Set(Array.from({ length: 400 }, (_, i) => Math.round(steps ** (i / 399)) - 1)),
  ];
  const curves = series.map(({ at }) => sampled.map((step) => Math.log10(at(step))));
  const [least, most] = extentOf(curves.flat());
  const top = Math.ceil(most + 0.01);
  const bottom = top - 2 * Math.ceil(Math.min(top - least, 12) / 2);
  return (chart) => {
    chart.describe(
      title,
      series.map(({ name, colour }) => [name, colour]),
    );
    return (step) => {
      const { theme, unit } = chart.stage;
      const { pen, at } = chart.axes([0, Math.log10(Math.max(steps, 2)), bottom, top], {
        x: (x) => Math.round(10 ** x),
        y: (y) => 10 ** y,
      });
      const now = Math.log10(step + 1);
      polyline(pen, [at(now, bottom), at(now, top)], { colour: theme.muted, width: 1 });
      series.forEach(({ colour, at: valueAt }, i) => {
        polyline(
          pen,
          curves[i].map((y, k) => at(Math.log10(sampled[k] + 1), y)),
          { colour, width: 1.8 * unit },
        );
        marker(pen, at(now, Math.log10(valueAt(step))), {
          shape: i ? "square" : "circle",
          radius: 3.5 * unit,
          fill: colour,
          rim: theme.paper,
        });
      });
    };
  };
}

/**
 * @param {NonNullable<Inspection["search"]>} search
 * @returns {StepChart}
 */
function slice({ reach, change, holds, tangentEnd, armijoEnd, trials, firstTrial, alpha, gain }) {
  return (chart) => {
    const { theme } = chart.stage;
    chart.describe("Change in loss against α", [
      ["trials", theme.parts[2], "●"],
      ["Armijo holds", `${theme.parts[1]}66`, "■"],
      ["Wolfe too", theme.parts[1], "■"],
    ]);
    return (step) => {
      const { unit } = chart.stage;
      const [values, end] = [row(change, step), reach[step]];
      const [low, high] = extentOf(values);
      const top = Math.min(Math.max(high, -0.2 * low), -1.5 * low || high);
      const { pen, at, frame } = chart.axes([0, end, 1.15 * low, top]);
      const cell = (frame[1] - frame[0]) / (values.length - 1);
      row(holds, step).forEach((level, i) => {
        Object.assign(pen, { fillStyle: theme.parts[1], globalAlpha: [0, 0.09, 0.3][level] });
        const [from, to] = [
          Math.round(frame[0] + Math.max(i - 0.5, 0) * cell),
          Math.round(Math.min(frame[0] + (i + 0.5) * cell, frame[1])),
        ];
        pen.fillRect(from, frame[3], to - from, frame[2] - frame[3]);
      });
      pen.globalAlpha = 1;
      polyline(pen, [at(0, 0), at(end, armijoEnd[step])], { colour: theme.parts[1], dash: [5, 4] });
      polyline(pen, [at(0, 0), at(end, tangentEnd[step])], {
        colour: theme.muted,
        width: 1,
        dash: [2, 4],
      });
      polyline(
        pen,
        Array.from(values, (value, i) => at((end * i) / (values.length - 1), value)),
        { colour: theme.ink, width: 2 * unit },
      );
      let beyond = 0;
      for (let i = firstTrial[step]; i < firstTrial[step + 1]; i++) {
        const [rate, value] = row(trials, i);
        if (rate <= end && value <= top)
          marker(pen, at(rate, value), {
            shape: "circle",
            radius: 3.5 * unit,
            fill: theme.parts[2],
            rim: theme.paper,
          });
        else beyond++;
      }
      marker(pen, at(alpha[step], gain[step]), {
        shape: "diamond",
        radius: 5 * unit,
        fill: theme.parts[0],
        rim: theme.paper,
      });
      const style = { colour: theme.muted, size: 12 * unit, halo: theme.paper };
      if (beyond)
        label(pen, `+${beyond} off the chart`, [frame[1], frame[2] - 9], {
          ...style,
          align: "right",
        });
    };
  };
}

/**
 * Both quadratics about one centre, with the true Hessian's axes.
 * @param {Conics} model
 * @param {Conics} [truth]
 * @returns {StepChart}
 */
function curvature(model, truth) {
  return (chart) => {
    const { theme } = chart.stage;
    chart.describe(
      "Curvature",
      truth
        ? [
            ["model", theme.parts[0]],
            ["true", theme.ink, "╍"],
          ]
        : [["Hessian and its axes", theme.parts[0]]],
    );
    return (step) => {
      const [pen, [width, height]] = [chart.blank(), chart.size];
      const hessian = truth ?? model;
      const [short, long] = [hessian.a, hessian.b].map((axis) => Math.hypot(...row(axis, step)));
      const [, reach] = extentOf([
        short,
        long,
        Math.min(Math.hypot(...row(model.b, step)), 3 * long),
      ]);
      const scale = Math.min(width, height) / ((hessian.open[step] ? 5 : 2.2) * reach);
      /** @type {(offset: ArrayLike<number>) => Point} */
      const at = (offset) => [width / 2 + scale * offset[0], height / 2 - scale * offset[1]];
      for (const [x, y] of [row(hessian.a, step), row(hessian.b, step)])
        polyline(pen, [at([-x, -y]), at([x, y])], { colour: theme.muted, width: 1 });
      for (const branch of levelSet(model, step, 1))
        polyline(pen, branch.map(at), { colour: theme.parts[0], width: 2.2 });
      for (const branch of truth ? levelSet(truth, step, 1) : [])
        polyline(pen, branch.map(at), { colour: theme.ink, dash: [5, 5] });
      const shape = hessian.open[step]
        ? "a saddle"
        : `axes 1 : ${formatNumber(Math.max(long / short, short / long), 3)}`;
      label(pen, shape, [width - 6, height - 9], {
        colour: theme.muted,
        size: 12 * chart.stage.unit,
        halo: theme.paper,
        align: "right",
      });
    };
  };
}

/**
 * @param {Inspection} inspection
 * @param {Theme} theme
 * @returns {StepChart[]}
 */
export function chartsFor(
  { steps, rates, variables, search, model, truth, parts, partNames },
  theme,
) {
  const lengths = parts.map((part, i) => ({
    name: partNames[i],
    colour: theme.parts[i % theme.parts.length],
    at: (/** @type {number} */ step) => Math.hypot(part[2 * step], part[2 * step + 1]),
  }));
  const charts = [];
  if (rates) {
    const axes = variables.map((name, i) => ({
      name,
      colour: [theme.ink, theme.parts[2]][i],
      at: (/** @type {number} */ step) => rates[2 * step + i],
    }));
    charts.push(overTime("Effective rate by step", steps, axes));
  }
  if (search) charts.push(slice(search));
  if (model) charts.push(curvature(model, truth));
  return [...charts, overTime("Length by step", steps, lengths)].slice(0, 2);
}
