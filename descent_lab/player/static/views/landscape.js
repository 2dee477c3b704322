// The 3D view. An overlay has no depth test, so it dims what a hill hides and drapes long steps.

import { h, iconButton } from "../base/dom.js";
import { cameraOf, cameraSetting, hasWebGL } from "../base/plotly.js";
import { Pane } from "./pane.js";
import { Trail, timeOf, walkInside } from "./trail.js";

/** Heights that Python sampled, looked up by position in cells. */
class Ground {
  /**
   * @param {Numbers} heights
   * @param {Box} view
   */
  constructor(heights, [left, right, bottom, top]) {
    this.heights = heights;
    this.rows = heights.shape[0];
    this.columns = heights.shape[1];
    this.column = (/** @type {number} */ x) => ((x - left) / (right - left)) * (this.columns - 1);
    this.row = (/** @type {number} */ y) => ((y - bottom) / (top - bottom)) * (this.rows - 1);
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  at(column, row) {
    const { heights, columns } = this;
    const i = Math.max(0, Math.min(Math.floor(column), columns - 2));
    const j = Math.max(0, Math.min(Math.floor(row), this.rows - 2));
    const [u, v, k] = [column - i, row - j, j * columns + i];
    return (
      (1 - v) * ((1 - u) * heights[k] + u * heights[k + 1]) +
      v * ((1 - u) * heights[k + columns] + u * heights[k + columns + 1])
    );
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number[]} eye
   */
  hides(x, y, eye) {
    let [column, row] = [this.column(x), this.row(y)];
    let z = this.at(column, row) + 0.03;
    const [across, along] = [this.column(eye[0]) - column, this.row(eye[1]) - row];
    const stride = 1.5 / Math.hypot(across, along);
    const climb = (eye[2] - z) * stride;
    for (let share = 0; share < 1 && z < 1; share += stride) {
      column += across * stride;
      row += along * stride;
      z += climb;
      if (!(column >= 0 && row >= 0 && column <= this.columns - 1 && row <= this.rows - 1))
        return false;
      if (this.at(column, row) > z) return true;
    }
    return false;
  }
}

/**
 * The one point that a camera sends to (0, 0, 0), by Cramer's rule.
 * @param {number[][]} camera
 */
function eyeOf(camera) {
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

export class LandscapePane extends Pane {
  /** @type {object} */ config = {
    scrollZoom: true,
    plotGlPixelRatio: Math.min(Math.max(devicePixelRatio, 1.5), 2),
  };
  /** @type {Scene | null} */ scene = null;
  /** The runs are already those of the next scene. */
  isStale = false;
  #canDraw = hasWebGL();
  #keepsCamera = false;

  /** @param {import("./pane.js").Stage} stage */
  constructor(stage) {
    super(stage, "surface3d", "3D view");
    const why =
      "The 3D view needs WebGL, which this browser has switched off. The contour map and the curves show the same race.";
    const tools = [
      iconButton("back", "Turn left", () => this.#turn(-0.3)),
      iconButton("forward", "Turn right", () => this.#turn(0.3)),
      iconButton("home", "Reset the camera", () => this.#render(false)),
    ];
    this.element.append(
      this.#canDraw
        ? h("div", { class: "dl-tools" }, ...tools)
        : h("p", { class: "dl-empty" }, why),
    );
  }

  /** @param {Scene} scene */
  async show(scene) {
    this.isStale = false;
    if (scene === this.scene || !this.#canDraw) return;
    const keepsCamera = String(scene.view) === String(this.scene?.view);
    [this.scene, this.figure] = [scene, scene.landscape];
    await this.#render(keepsCamera);
  }

  /** @param {boolean} keepsCamera */
  async #render(keepsCamera) {
    this.#keepsCamera = keepsCamera;
    await this.render();
  }

  /** @param {number} angle */
  #turn(angle) {
    const camera = cameraSetting(this.plot);
    const { x, y, z } = camera.eye;
    const eye = {
      x: x * Math.cos(angle) - y * Math.sin(angle),
      y: x * Math.sin(angle) + y * Math.cos(angle),
      z,
    };
    Plotly.relayout(this.plot, { "scene.camera": { ...camera, eye } });
  }

  /** @param {Figure} figure */
  framed({ data, layout }) {
    // Step back from a narrow pane, as the field of view is fixed in height.
    const distance = Math.max(1, (1.3 * this.size[1]) / this.size[0]);
    const eye = Object.fromEntries(
      Object.entries(layout.scene.camera.eye).map(([axis, value]) => [axis, value * distance]),
    );
    const current = cameraSetting(this.plot);
    const isUsers =
      this.#keepsCamera &&
      current &&
      ["x", "y", "z"].some((axis) => Math.abs(current.eye[axis] - this.#givenEye[axis]) > 1e-6);
    if (!isUsers) this.#givenEye = eye;
    this.#keepsCamera = true;
    return {
      data,
      layout: {
        ...layout,
        scene: { ...layout.scene, camera: isUsers ? current : { ...layout.scene.camera, eye } },
      },
    };
  }

  /** @type {Record<string, number>} */ #givenEye = {};

  mapping() {
    return (!this.isStale && cameraOf(this.plot)?.join()) || "";
  }

  project() {
    const camera = /** @type {number[][]} */ (cameraOf(this.plot));
    const { view, landscape } = /** @type {Scene} */ (this.scene);
    const [ground, eye, [a, b, c]] = [new Ground(landscape.data[0].z, view), eyeOf(camera), camera];
    return this.stage.runs.map((run) => {
      const { path } = run;
      const trail = new Trail(run, true);
      let [lastX, lastY, lastTime] = [0, 0, 0];
      /** @type {(x: number, y: number, height: number, time: number, kind: Parameters<Trail["add"]>[3]) => void} */
      const add = (x, y, height, time, kind) => {
        const z = Math.min(Math.max(height, 0), 1);
        const w = c[0] * x + c[1] * y + c[2] * z + c[3];
        if (!(w > 0)) return;
        const px = (a[0] * x + a[1] * y + a[2] * z + a[3]) / w;
        trail.add(
          px,
          (b[0] * x + b[1] * y + b[2] * z + b[3]) / w,
          time,
          trail.xs.length ? kind : "enter",
          () => ground.hides(x, y, eye),
        );
      };
      walkInside(
        path.x.length,
        (i) => path.x[i],
        (i) => path.y[i],
        view,
        (x, y, index, share, kind) => {
          const time = timeOf(path, index, share);
          const cells =
            Math.abs(ground.column(x) - ground.column(lastX)) +
            Math.abs(ground.row(y) - ground.row(lastY));
          const pieces =
            kind === "enter"
              ? 0
              : Math.min(Math.ceil(cells / 1.5), trail.xs.length > 4000 ? 3 : 64);
          for (let piece = 1; piece < pieces; piece++) {
            const s = piece / pieces;
            const [px, py] = [lastX + s * (x - lastX), lastY + s * (y - lastY)];
            add(
              px,
              py,
              ground.at(ground.column(px), ground.row(py)),
              lastTime + s * (time - lastTime),
              "between",
            );
          }
          add(
            x,
            y,
            share === 1 ? path.height[index] : ground.at(ground.column(x), ground.row(y)),
            time,
            kind,
          );
          lastX = x;
          lastY = y;
          lastTime = time;
        },
      );
      return trail;
    });
  }
}
