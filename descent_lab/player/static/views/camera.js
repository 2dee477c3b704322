// Where the 3D view is seen from. Lengths are in Plotly's box, whose middle is the origin.

import { lastAtMost } from "../base/unpack.js";

/** Half of Plotly's field of view, which is fixed in height. */
const SLOPE = Math.tan(Math.PI / 8);
const TURNS = [20, -20, 50, -50, 70, -70, 110, -110, 160, -160];
const TILTS = [36, 48, 60];
const PATH_SAMPLES = 40;

/** @typedef {{x: number, y: number, z: number}} Sides */

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * The screen's right, its up, and the direction towards the viewer.
 * @param {number[]} camera
 */
function directions([turn, tilt]) {
  const [a, b] = [(turn * Math.PI) / 180, (tilt * Math.PI) / 180];
  return [
    [Math.cos(a), Math.sin(a), 0],
    [-Math.sin(a) * Math.sin(b), Math.cos(a) * Math.sin(b), Math.cos(b)],
    [Math.sin(a) * Math.cos(b), -Math.cos(a) * Math.cos(b), Math.sin(b)],
  ];
}

/**
 * Plotly's camera. At a closeness of 1, the surface and its floor just fill the pane.
 * @param {Camera} camera
 * @param {import("./ground.js").Ground} ground
 * @param {Sides} sides
 * @param {Point} size
 * @param {Point} margins Pixels kept free for labels, at each side and at the top and bottom.
 */
export function plotlyCamera(camera, ground, sides, [width, height], margins) {
  const [right, up, back] = directions(camera);
  /** @type {number[][]} */
  const outline = [];
  for (let u = 0; u <= 1; u += 0.125)
    for (let v = 0; v <= 1; v += 0.125) {
      const top = ground.at(u * (ground.columns - 1), v * (ground.rows - 1)) || 0;
      const isCorner = u % 1 === 0 && v % 1 === 0;
      const isLeft = isCorner && (u - 0.5) * right[0] <= 0 && (v - 0.5) * right[1] <= 0;
      for (const z of [0, isLeft ? 1 : top])
        outline.push([(u - 0.5) * sides.x, (v - 0.5) * sides.y, (z - 0.5) * sides.z]);
    }
  const [across, along] = [right, up].map((axis, i) => {
    const slope = (SLOPE * Math.max([width, height][i] - 2 * margins[i], 40)) / height;
    const [high, low] = [1, -1].map((sign) =>
      Math.max(...outline.map((point) => sign * dot(point, axis) + slope * dot(point, back))),
    );
    return { shift: (high - low) / 2, distance: (high + low) / (2 * slope) };
  });
  const distance = Math.max(across.distance, along.distance) / camera[2];
  const centre = right.map((_, i) => across.shift * right[i] + along.shift * up[i]);
  const named = (/** @type {number[]} */ [x, y, z]) => ({ x, y, z });
  return {
    center: named(centre),
    eye: named(centre.map((value, i) => value + distance * back[i])),
    up: named([0, 0, 1]),
  };
}

/**
 * The camera that hides least of the paths and looks most squarely at them. Of those that do about
 * as well, it is the lowest and the one turned most like the map.
 * @param {Run[]} runs
 * @param {import("./ground.js").Ground} ground
 * @param {Sides} sides
 * @returns {Camera}
 */
export function firstCamera(runs, ground, sides) {
  const [left, right, bottom, top] = ground.view;
  const [width, depth] = [right - left, top - bottom];
  const spots = runs.flatMap(({ path, steps }) =>
    Array.from({ length: PATH_SAMPLES }, (_, k) => {
      const i = lastAtMost(path.step, (steps + 1) ** (k / (PATH_SAMPLES - 1)) - 1);
      return [path.x[i], path.y[i]];
    }).filter(([x, y]) => x >= left && x <= right && y >= bottom && y <= top),
  );
  let [best, leastCost] = [[TURNS[0], TILTS[0]], Infinity];
  for (const tilt of TILTS)
    for (const turn of TURNS) {
      const [x, y, z] = directions([turn, tilt])[2].map((value) => 2.2 * value);
      const eye = [
        left + (0.5 + x / sides.x) * width,
        bottom + (0.5 + y / sides.y) * depth,
        0.5 + z / sides.z,
      ];
      // What is only just in sight is seen edge on, so a lower eye has its say too.
      const lower = [eye[0], eye[1], 0.6 * eye[2]];
      let hidden = 0;
      for (const [px, py] of spots)
        if (ground.hides(px, py, lower)) hidden += ground.hides(px, py, eye) ? 1 : 0.4;
      const cost = hidden / (spots.length || 1) + Math.abs(turn) / 2500 + tilt / 250;
      if (cost < leastCost) [best, leastCost] = [[turn, tilt], cost];
    }
  return [best[0], best[1], 1];
}

/**
 * The one point that a camera sends to (0, 0, 0), by Cramer's rule.
 * @param {number[][]} camera
 */
export function eyeOf(camera) {
  /** @param {number[]} columns */
  const minor = (columns) => {
    const [[a, b, c], [d, e, f], [g, i, j]] = camera.map((row) => columns.map((k) => row[k]));
    return a * (e * j - f * i) - b * (d * j - f * g) + c * (d * i - e * g);
  };
  return [
    [3, 1, 2],
    [0, 3, 2],
    [0, 1, 3],
  ].map((columns) => -minor(columns) / minor([0, 1, 2]));
}
