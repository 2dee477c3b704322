// Everything that touches Plotly, its undocumented insides included. The browser tests check
// these projections against Plotly's own drawing.

import { row } from "./unpack.js";

/**
 * Where the data lies on screen. `x` and `y` take what the axis shows: a logarithm, on a log axis.
 * @typedef {object} Plane
 * @property {(x: number) => number} x
 * @property {(y: number) => number} y
 * @property {(px: number, py: number) => Point} invert
 * @property {Box} range
 * @property {Box} frame In pixels, so its bottom is the larger number.
 */

/**
 * @param {any} plot
 * @param {Figure} figure
 * @param {Theme} theme
 * @param {object} [config]
 * @returns {Promise<void>}
 */
export function drawFigure(plot, figure, theme, config = {}) {
  const data = figure.data.map((trace) =>
    trace.z?.shape?.length === 2
      ? { ...trace, z: Array.from({ length: trace.z.shape[0] }, (_, i) => row(trace.z, i)) }
      : { ...trace },
  );
  // Plotly writes into the layout that it is given.
  const layout = {
    ...structuredClone(figure.layout),
    template: theme.template,
    width: plot.clientWidth,
    height: plot.clientHeight,
  };
  return Plotly.react(plot, data, layout, {
    displayModeBar: false,
    showTips: false,
    doubleClick: false,
    showAxisRangeEntryBoxes: false,
    ...config,
  });
}

/**
 * Reads the ranges and not `l2p`, because only they are kept current in the middle of a drag.
 * @param {any} plot
 * @returns {Plane | null}
 */
export function planeOf(plot) {
  const { xaxis, yaxis } = plot._fullLayout ?? {};
  if (!xaxis?._length || !yaxis?._length) return null;
  const [[left, right], [bottom, top]] = [xaxis.range, yaxis.range];
  const [x0, y0] = [xaxis._offset, yaxis._offset + yaxis._length];
  const [perX, perY] = [xaxis._length / (right - left), yaxis._length / (top - bottom)];
  return {
    x: (x) => x0 + (x - left) * perX,
    y: (y) => y0 - (y - bottom) * perY,
    invert: (px, py) => [left + (px - x0) / perX, bottom + (y0 - py) / perY],
    range: [left, right, bottom, top],
    frame: [x0, x0 + xaxis._length, y0, yaxis._offset],
  };
}

/**
 * Three rows of four that take (x, y, z, 1) to (w·px, w·py, w).
 * @param {any} plot
 * @returns {number[][] | null}
 */
export function cameraOf(plot) {
  const scene = plot._fullLayout?.scene?._scene;
  if (!scene?.glplot?.cameraParams || !scene.dataScale) return null;
  const { model, view, projection } = scene.glplot.cameraParams;
  const columns = [0, 1, 2, 3].map((axis) => {
    let vector = [0, 1, 2, 3].map((i) => (i === axis ? (scene.dataScale[axis] ?? 1) : 0));
    for (const matrix of [model, view, projection]) {
      const before = vector;
      vector = before.map((_, i) =>
        before.reduce((sum, value, j) => sum + matrix[4 * j + i] * value, 0),
      );
    }
    return vector;
  });
  const { width, height } = plot._fullLayout;
  return [
    columns.map(([x, , , w]) => ((w + x) * width) / 2),
    columns.map(([, y, , w]) => ((w - y) * height) / 2),
    columns.map(([, , , w]) => w),
  ];
}

/**
 * @param {any} plot
 * @param {number} scale
 */
export async function snapshot(plot, scale) {
  const image = new Image();
  const { width, height } = plot._fullLayout;
  image.src = await Plotly.toImage(plot, { format: "png", width, height, scale });
  await image.decode();
  return image;
}

export function hasWebGL() {
  const context = document.createElement("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}
