// Where the 3D view is seen from. Lengths are in Plotly's box, whose middle is the origin.

import { walkInside } from "./trail.js";

/** Half of Plotly's field of view, which is fixed in height. */
const SLOPE = Math.tan(Math.PI / 8);
const TURNS = [34, -34, 56, -56, 124, -124, 146, -146];
const TILTS = [32, 42, 52, 62];
const CELLS = 24;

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
 * The corner that carries the axis of heights, as shares of the width and depth, and its side of
 * the screen: the one that the floor's steeper axis leaves free.
 * @param {Camera} camera
 */
export function postOf(camera) {
  const side = ((camera[0] % 90) + 90) % 90 > 45 ? 1 : -1;
  const [u, v] = directions(camera)[0].map((part) => Number(side * part > 0));
  return { u, v, side };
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
  const post = postOf(camera);
  for (let u = 0; u <= 1; u += 0.125)
    for (let v = 0; v <= 1; v += 0.125) {
      const top = ground.at(u * (ground.columns - 1), v * (ground.rows - 1)) || 0;
      for (const z of [0, u === post.u && v === post.v ? 1.1 : top])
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
 * A point of a path in each cell of the view that the paths cross.
 * @param {Run[]} runs
 * @param {Box} view
 */
function placesVisited(runs, view) {
  const [left, right, bottom, top] = view;
  const [perX, perY] = [CELLS / (right - left), CELLS / (top - bottom)];
  /** @type {(Point | undefined)[]} */
  const places = Array((CELLS + 1) ** 2).fill(undefined);
  let [lastX, lastY] = [0, 0];
  for (const { path } of runs)
    walkInside(
      path.x.length,
      (i) => path.x[i],
      (i) => path.y[i],
      view,
      (x, y, _index, _share, kind) => {
        const [dx, dy] = kind === "enter" ? [0, 0] : [lastX - x, lastY - y];
        const stride = 1 / (Math.abs(dx) * perX + Math.abs(dy) * perY);
        for (let share = 0; share < 1; share += stride) {
          const [px, py] = [x + share * dx, y + share * dy];
          const cell =
            Math.round((py - bottom) * perY) * (CELLS + 1) + Math.round((px - left) * perX);
          places[cell] ??= [px, py];
        }
        lastX = x;
        lastY = y;
      },
    );
  return places.filter((place) => place !== undefined);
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
  const spots = placesVisited(runs, ground.view);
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
      const cost = (2 * hidden) / (spots.length || 1) + Math.abs(turn) / 500 + tilt / 250;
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
