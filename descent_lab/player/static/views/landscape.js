// The 3D view. An overlay has no depth test, so it dims what a hill hides and drapes long steps.

import { h, iconButton, setText } from "../base/dom.js";
import { listenForPinch, scrollsPage } from "../base/gestures.js";
import { cameraOf, hasWebGL } from "../base/plotly.js";
import { drawAxes } from "./axes3d.js";
import { eyeOf, firstCamera, plotlyCamera, postOf } from "./camera.js";
import { tidyCamera } from "./framing.js";
import { Ground } from "./ground.js";
import { Pane } from "./pane.js";
import { Trail, timeOf, walkInside } from "./trail.js";

const DEGREES_PER_PIXEL = 0.4;
/** @type {Record<string, Camera>} */
const KEYS = {
  ArrowLeft: [15, 0, 1],
  ArrowRight: [-15, 0, 1],
  ArrowUp: [0, -6, 1],
  ArrowDown: [0, 6, 1],
  "+": [0, 0, 1.2],
  "-": [0, 0, 1 / 1.2],
};

export class LandscapePane extends Pane {
  /** @type {object} */ config = {
    scrollZoom: false,
    plotGlPixelRatio: Math.min(Math.max(devicePixelRatio, 1.5), 2),
  };
  /** @type {Scene | null} */ scene = null;
  /** The runs are already those of the next scene. */
  isStale = false;
  hasTerrain = true;
  #canDraw = hasWebGL();
  /** @type {Camera} In force while the framing has none. */ #firstCamera = [0, 45, 1];
  #heights = this.checkbox("trueHeights", "True heights");
  #warning = h("span", { class: "dl-muted" });

  /** @param {import("./pane.js").Stage} stage */
  constructor(stage) {
    super(stage, "surface3d", "3D view");
    const why =
      "The 3D view needs WebGL, which this browser has switched off. The contour map and the curves show the same race.";
    const tools = [
      iconButton("back", "Turn left", () => this.#move(KEYS.ArrowLeft)),
      iconButton("forward", "Turn right", () => this.#move(KEYS.ArrowRight)),
      iconButton("home", "Reset the camera", () => this.#reset()),
    ];
    this.element.append(
      ...(this.#canDraw
        ? [
            h("div", { class: "dl-tools" }, ...tools),
            h("div", { class: "dl-foot" }, this.#heights, this.#warning),
          ]
        : [h("p", { class: "dl-empty" }, why)]),
    );
    if (this.#canDraw) this.#listen();
  }

  get ground() {
    const { landscape, trueHeights, view } = /** @type {Scene} */ (this.scene);
    return new Ground(this.stage.framing.trueHeights ? trueHeights.z : landscape.data[0].z, view);
  }

  /** The camera in force, whether the user's or the first. */
  get camera() {
    return this.stage.framing.camera ?? this.#firstCamera;
  }

  /** @param {Scene} scene */
  async show(scene) {
    this.isStale = false;
    if (scene === this.scene || !this.#canDraw) return;
    const isNewPlace = String(scene.view) !== String(this.scene?.view);
    [this.scene, this.figure] = [scene, scene.landscape];
    if (isNewPlace) this.#firstCamera = this.#bestCamera();
    else this.holdCamera();
    await this.render();
  }

  /** Edits do not move the camera. Once a fresh page would choose another, the framing names it. */
  holdCamera() {
    if (!this.scene || this.isStale || this.stage.framing.camera) return;
    if (String(this.#bestCamera()) !== String(this.#firstCamera))
      this.stage.reframe({ camera: this.#firstCamera });
  }

  #bestCamera() {
    const { landscape, view } = /** @type {Scene} */ (this.scene);
    const ground = new Ground(landscape.data[0].z, view);
    return firstCamera(this.stage.runs, ground, landscape.layout.scene.aspectratio);
  }

  #reset() {
    if (!this.scene) return;
    this.stage.reframe({ camera: this.camera });
    this.#firstCamera = this.#bestCamera();
    this.stage.reframe({ camera: null });
  }

  /** @param {Camera} by */
  #move([turn, tilt, factor]) {
    const { camera } = this;
    this.stage.reframe({
      camera: tidyCamera([camera[0] + turn, camera[1] + tilt, camera[2] * factor]),
    });
  }

  /** Plotly is given no input, so that it cannot have a camera of its own. */
  #listen() {
    const turntable = h("div", {
      class: "dl-turntable",
      tabindex: 0,
      role: "application",
      "aria-label": "Camera. The arrow keys turn it, and + and − move it closer and farther.",
    });
    this.headCanvas.after(turntable);
    /** @type {Point | null} */
    let last = null;
    turntable.onpointerdown = (event) => {
      last = event.isPrimary && event.button === 0 ? [event.clientX, event.clientY] : null;
      if (last) turntable.setPointerCapture(event.pointerId);
    };
    turntable.onpointermove = ({ clientX, clientY, pointerType }) => {
      if (!last) return;
      // One finger moving up or down is scrolling the page.
      const [across, down] = [clientX - last[0], pointerType === "touch" ? 0 : clientY - last[1]];
      last = [clientX, clientY];
      if (across || down) this.#move([-across * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL, 1]);
    };
    turntable.onlostpointercapture = () => (last = null);
    // A click must not take the arrow keys from the clock.
    turntable.onmousedown = (event) => {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    };
    turntable.onwheel = (event) => {
      if (scrollsPage(event, turntable)) return;
      event.preventDefault();
      this.#move([0, 0, Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 800)]);
    };
    turntable.onkeydown = (event) => {
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#move(KEYS[event.key]);
    };
    listenForPinch(turntable, ({ moved, spread }) =>
      this.#move([-moved[0] * DEGREES_PER_PIXEL, moved[1] * DEGREES_PER_PIXEL, spread]),
    );
  }

  /** @param {Partial<Framing>} changes */
  async reframed(changes) {
    await super.reframed(changes);
    if ("trueHeights" in changes) await this.render();
    else if ("camera" in changes && this.isVisible && cameraOf(this.plot))
      await Plotly.relayout(this.plot, { "scene.camera": this.#plotlyCamera() });
  }

  #plotlyCamera() {
    const [{ unit }, { aspectratio }] = [this.stage, this.figure?.layout.scene ?? {}];
    /** @type {Point} */
    const margins = [Math.min(44 * unit, 0.11 * this.size[0]), 34 * unit];
    return plotlyCamera(this.camera, this.ground, aspectratio, this.size, margins);
  }

  /**
   * Plotly's own labels tilt, clip and overlap, so the axes are painted over it instead.
   * @param {Figure} figure
   */
  framed({ data: [surface], layout }) {
    this.#heights.hidden = !this.scene?.isWarped;
    const isStretched = this.scene?.isWarped && !this.stage.framing.trueHeights;
    setText(
      this.#warning,
      isStretched ? "Low ground is stretched to show valleys" : "Heights are to scale",
    );
    const scene = { ...layout.scene, camera: this.#plotlyCamera() };
    for (const axis of ["xaxis", "yaxis", "zaxis"])
      scene[axis] = { ...scene[axis], visible: false };
    return { data: [{ ...surface, z: this.ground.heights }], layout: { ...layout, scene } };
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintUnder(pen) {
    const { landscape, trueHeights } = /** @type {Scene} */ (this.scene);
    const { xaxis, yaxis, zaxis } = landscape.layout.scene;
    const axes = [xaxis, yaxis, this.stage.framing.trueHeights ? trueHeights.axis : zaxis];
    const camera = /** @type {number[][]} */ (cameraOf(this.plot));
    drawAxes(pen, this.stage, this.size, camera, this.ground, axes, postOf(this.camera));
  }

  mapping() {
    return (!this.isStale && cameraOf(this.plot)?.join()) || "";
  }

  project() {
    const camera = /** @type {number[][]} */ (cameraOf(this.plot));
    const [{ ground }, eye, [a, b, c]] = [this, eyeOf(camera), camera];
    const { view } = ground;
    const heights = this.stage.framing.trueHeights ? "trueHeight" : "height";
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
            share === 1 ? path[heights][index] : ground.at(ground.column(x), ground.row(y)),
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
