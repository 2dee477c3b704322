// One step taken apart on the contour map: its parts as arrows, and what the method looked at.

import { formatNumber } from "../base/dom.js";
import { arrow, label, marker, polyline } from "../base/marks.js";
import { row } from "../base/unpack.js";

const READABLE_PIXELS = 70;

/**
 * The branches of one level set of a quadratic, as offsets from its centre.
 * @param {Conics} conics
 * @param {number} step
 * @param {number} size
 * @returns {Point[][]}
 */
export function levelSet({ a, b, open }, step, size) {
  const [[ax, ay], [bx, by]] = [row(a, step), row(b, step)];
  /** @type {(u: number, v: number) => Point} */
  const point = (u, v) => [size * (u * ax + v * bx), size * (u * ay + v * by)];
  const shares = Array.from({ length: 97 }, (_, i) => i / 48 - 1);
  if (!open[step]) return [shares.map((s) => point(Math.cos(Math.PI * s), Math.sin(Math.PI * s)))];
  return [-1, 1].flatMap((side) => [
    shares.map((s) => point(side * Math.cosh(3.5 * s), Math.sinh(3.5 * s))),
    shares.map((s) => point(Math.sinh(3.5 * s), side * Math.cosh(3.5 * s))),
  ]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../base/plotly.js").Plane} plane
 * @param {import("../views/pane.js").Stage} stage
 * @param {Run} run
 * @param {Inspection} inspection
 * @param {number} step
 */
export function drawAnatomy(pen, plane, { theme, unit }, { path, colour }, inspection, step) {
  const { parts, alternative, model, truth, search, measuredAt, simplex, radius } = inspection;
  const [x, y] = [path.x[step], path.y[step]];
  const [perX, perY] = [
    (plane.frame[1] - plane.frame[0]) / (plane.range[1] - plane.range[0]),
    (plane.frame[3] - plane.frame[2]) / (plane.range[3] - plane.range[2]),
  ];
  const moves = parts.map((part) => row(part, step));
  const corners = simplex
    ? [0, 2, 4].map((i) => [row(simplex, step)[i] - x, row(simplex, step)[i + 1] - y])
    : [];
  const beside = alternative ? [row(alternative.moves, step).map((value) => value / 2.5)] : [];
  const longest = Math.max(
    ...[...moves, ...corners, ...beside].map(([dx, dy]) => Math.hypot(dx * perX, dy * perY)),
  );
  // Powers of two, so that the arrows do not throb from step to step.
  const zoom =
    longest > 0 ? Math.max(1, 2 ** Math.round(Math.log2((READABLE_PIXELS * unit) / longest))) : 1;
  const [px, py] = [plane.x(x), plane.y(y)];
  /** @type {(offset: ArrayLike<number>) => Point} */
  const at = (offset) => [px + zoom * offset[0] * perX, py + zoom * offset[1] * perY];
  const [halo, size] = [theme.paper, 13 * unit];

  for (const [conics, sizes, stroke] of /** @type {const} */ ([
    [truth, [1], { colour: theme.ink, dash: [5, 5] }],
    [model, [1 / 3, 2 / 3, 1], { colour: theme.parts[0] }],
  ])) {
    if (!conics) continue;
    const [cx, cy] = row(conics.centre, step);
    for (const branch of sizes.flatMap((share) =>
      levelSet(conics, step, share * conics.through[step]),
    )) {
      polyline(
        pen,
        branch.map(([u, v]) => at([cx + u, cy + v])),
        { width: 1.3 * unit, ...stroke, dash: "dash" in stroke ? [...stroke.dash] : [] },
      );
    }
    if (conics === model)
      marker(pen, at([cx, cy]), {
        shape: "cross",
        radius: 5 * unit,
        fill: stroke.colour,
        rim: halo,
      });
  }
  if (radius) {
    const circle = Array.from({ length: 65 }, (_, i) =>
      at([radius[step] * Math.cos(i / 10.18), radius[step] * Math.sin(i / 10.18)]),
    );
    polyline(pen, circle, { colour: theme.ink, dash: [3, 4] });
  }
  if (simplex) polyline(pen, [...corners, corners[0]].map(at), { colour, width: 2 * unit, halo });
  if (search) {
    const [dx, dy] = row(search.direction, step);
    polyline(pen, [at([0, 0]), at([dx * search.reach[step], dy * search.reach[step]])], {
      colour: theme.muted,
      dash: [2, 4],
    });
    for (let i = search.firstTrial[step]; i < search.firstTrial[step + 1]; i++) {
      marker(pen, at([dx * search.trials[2 * i], dy * search.trials[2 * i]]), {
        shape: "circle",
        radius: 2.5 * unit,
        fill: theme.parts[2],
        rim: halo,
      });
    }
  }
  if (alternative)
    arrow(pen, at([0, 0]), at(row(alternative.moves, step)), {
      colour: theme.muted,
      width: 1.8 * unit,
      dash: [4, 5],
    });

  let tail = [0, 0];
  const total = moves.reduce((sum, move) => [sum[0] + move[0], sum[1] + move[1]], tail);
  if (moves.length > 1) arrow(pen, at(tail), at(total), { colour, width: 1.5 * unit, halo });
  moves.forEach((move, i) => {
    const tip = [tail[0] + move[0], tail[1] + move[1]];
    arrow(pen, at(tail), at(tip), {
      colour: theme.parts[i % theme.parts.length],
      width: 3 * unit,
      halo,
    });
    tail = tip;
  });
  if (measuredAt) {
    const [mx, my] = row(measuredAt, step);
    marker(pen, at([mx - x, my - y]), {
      shape: "circle",
      radius: 2.5 * unit,
      fill: halo,
      rim: theme.ink,
    });
  }
  const notes = [
    zoom > 1 && `step drawn ×${formatNumber(zoom, 5)}`,
    alternative && `dashed: ${alternative.name}`,
    truth && "dashed: true curvature",
    measuredAt && "○ gradient measured here",
  ];
  for (const [i, note] of notes.filter(Boolean).entries()) {
    label(pen, String(note), [plane.frame[0] + 8, plane.frame[2] - size * (1 + 1.2 * i)], {
      colour: theme.ink,
      size,
      halo,
    });
  }
}
