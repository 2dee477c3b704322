// The player: all views on one clock. The app, exported pages and notebooks use this same class.

import { h, icon, math, setText } from "./base/dom.js";
import { Inspector } from "./inspect/inspector.js";
import { PointsPanel } from "./inspect/points.js";
import { ProbePanel } from "./inspect/probe.js";
import { lessonBar } from "./lesson.js";
import { Clock } from "./playback/clock.js";
import { Standings } from "./playback/standings.js";
import { Transport } from "./playback/transport.js";
import { Recorder } from "./recording/recorder.js";
import { ContourPane } from "./views/contour.js";
import { CurvesPane } from "./views/curves.js";
import { FIRST_FRAMING, framingText } from "./views/framing.js";
import { Iterates } from "./views/iterates.js";
import { LandscapePane } from "./views/landscape.js";
import { Layers } from "./views/layers.js";
import { SamplesPane } from "./views/samples.js";

/**
 * What the player needs from the page around it.
 * @typedef {object} Host
 * @property {(key: string) => any} part
 * @property {Send | null} send Null where no server can recompute anything.
 * @property {(stage: number) => void} turnTo
 * @property {string | null} encoder
 * @property {string | null} layers Where the server works out basins and swarms.
 * @property {Partial<Framing>} [framing] What to start with.
 * @property {(text: string) => void} [showFraming] Told of each new framing, as a query.
 */

/** @type {[Mode, name: string, meaning: string][]} */
const MODES = [
  ["race", "Race", "Watch all the runs go downhill"],
  ["inspect", "Why this step", "One run's rule, with the numbers of each step"],
  ["probe", "Probe", "Ask about the slope at any point"],
  ["points", "Stationary points", "Where the ground is level: minima, saddles and maxima"],
];

const MAP_PATIENCE_MS = 20_000;

export class Player {
  clock = new Clock();
  /** @type {import("./views/pane.js").Stage} */
  stage = {
    runs: [],
    theme: /** @type {any} */ (null),
    unit: 1,
    ratio: devicePixelRatio,
    focus: null,
    framing: FIRST_FRAMING,
    reframe: (changes) => this.reframe(changes),
  };
  /** @type {Manifest | null} */ manifest = null;
  /** @type {Mode} */ mode = "race";
  /** @type {Scene["caption"]} */ caption = { name: "", terms: [] };
  /** @type {Promise<unknown>} Updates and recordings take turns. */ #turn = Promise.resolve();
  #isBusy = false;
  #replaysNext = false;
  #framingTimer = 0;
  /** @type {((map: ContourMap, framing?: string) => void) | null} */ #onMap = null;
  #heading = h("div", { class: "dl-heading" });
  #lesson = h("section", { class: "dl-card dl-lesson", "aria-label": "Lesson", hidden: true });
  #error = h("pre", { class: "dl-error", role: "alert", hidden: true });
  #notice = h("p", { class: "dl-notice", role: "status", hidden: true });

  /** @param {Host} host */
  constructor(host) {
    const { stage, clock } = this;
    const { send } = host;
    this.host = host;
    /** @param {Point} value */
    const drag = (value) => {
      clock.seek(Infinity);
      send?.({ action: "set", path: "start", value });
    };
    this.contour = new ContourPane(stage, {
      click: (point) => this.#click(point),
      drag: send && drag,
      outgrow: () => this.#publishFraming(),
    });
    this.layers = this.contour.layers = host.layers
      ? new Layers(this.contour, host.layers, {
          choose: (run) => this.setMode(this.mode, run),
          change: () => this.#isBusy || this.#setSteps(),
          release: () =>
            !recorder.dialog.open && (clock.playing || clock.isAtEnd) && clock.restart(),
        })
      : null;
    this.landscape = new LandscapePane(stage);
    this.samples = new SamplesPane(stage);
    this.iterates = new Iterates(stage, {
      choose: (run) => this.setMode(this.mode, run),
      seek: (step) => clock.seek(step),
    });
    this.curves = new CurvesPane(stage, this.iterates);
    this.panes = [this.contour, this.landscape, this.samples, this.curves];
    this.standings = new Standings({
      inspect: (run) => this.setMode("inspect", run),
      hover: (run) => this.mode === "race" && this.#focus(run),
    });
    this.inspector = new Inspector(stage, (run) => this.setMode("inspect", run), send);
    this.inspector.bar.append(this.landscape.checkbox("inspectIn3D", "3D view"));
    this.probe = new ProbePanel(stage, () => this.contour.repaintHeads());
    this.points = new PointsPanel(stage, {
      start: send && ((point) => this.#click(point)),
      repaint: () => this.contour.repaintHeads(),
    });
    const toggleFullScreen = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    this.transport = new Transport(clock, document.fullscreenEnabled ? toggleFullScreen : null);
    this.tabs = MODES.map(([mode, name, title]) =>
      h("button", { type: "button", title, onclick: () => this.setMode(mode) }, name),
    );
    const recorder = new Recorder(this, host.encoder);
    const record = h(
      "button",
      { type: "button", class: "dl-button", onclick: () => recorder.open() },
      icon("record"),
      "Record",
    );
    /** @type {HTMLElement} */
    this.root = h(
      "div",
      { class: "dl dl-player", "data-testid": "player" },
      this.#lesson,
      h(
        "div",
        { class: "dl-header" },
        this.#heading,
        h("div", { class: "dl-tabs", role: "group", "aria-label": "Mode" }, ...this.tabs),
        record,
      ),
      this.#notice,
      h(
        "div",
        { class: "dl-row dl-upper" },
        this.contour.element,
        this.landscape.element,
        this.inspector.panel,
        this.probe.panel,
        this.points.element,
        this.samples.element,
      ),
      this.transport.element,
      h(
        "div",
        { class: "dl-row dl-lower" },
        this.curves.card,
        this.standings.element,
        this.inspector.chartPanel,
        this.probe.chartPanel,
        this.#error,
      ),
      recorder.dialog,
    );
    document.addEventListener(
      "keydown",
      (event) => this.root.isConnected && this.transport.press(event),
    );
    new ResizeObserver(() => this.#rescale()).observe(this.root);
    this.#animate(performance.now());
  }

  /**
   * @param {Manifest} manifest
   * @param {"light" | "dark"} themeName
   */
  update(manifest, themeName) {
    // Parts are looked up now: by the time this update has its turn, a later one may have dropped them.
    const keys = [
      manifest.theme,
      manifest.scene,
      manifest.contour,
      manifest.closeUp ?? null,
      manifest.probe,
      manifest.points,
      ...manifest.inspectors,
      ...manifest.runs.map((run) => run.part),
    ];
    const parts = new Map(keys.map((key) => [key, key && this.host.part(key)]));
    this.#onMap?.(parts.get(manifest.contour), manifest.framing);
    return this.borrow(() => this.#apply(manifest, parts, themeName));
  }

  /** How the race is being looked at: a plain object, which `reframe` and a host both take. */
  get framing() {
    return this.stage.framing;
  }

  /**
   * The only way in which the framing changes. It resolves once the views are drawn.
   * @param {Partial<Framing>} wishes
   */
  reframe(wishes) {
    const before = this.framing;
    const changes = Object.fromEntries(
      Object.entries(wishes).filter(
        ([key, value]) => String(value) !== String(before[/** @type {keyof Framing} */ (key)]),
      ),
    );
    if (!Object.keys(changes).length) return Promise.resolve();
    this.stage.framing = Object.freeze({ ...before, ...changes });
    this.root.classList.toggle("dl-inspects-in-3d", this.framing.inspectIn3D);
    this.#publishFraming();
    return Promise.all(this.panes.map((pane) => pane.reframed(changes)));
  }

  /** Once it rests, the address gets it, and so does the server, for maps, links and exports. */
  #publishFraming(delay = 120) {
    clearTimeout(this.#framingTimer);
    this.#framingTimer = window.setTimeout(() => {
      this.#framingTimer = 0;
      const framing = framingText(this.framing);
      this.host.showFraming?.(framing);
      const camera = this.landscape.scene && `camera=${this.landscape.camera}`;
      this.host.send?.({ action: "zoom", view: this.contour.wanted, framing, camera });
    }, delay);
  }

  /**
   * For whoever has borrowed the views: moves the map as playing would at this time, and waits for
   * its new terrain.
   * @param {number} time
   * @returns {Promise<boolean>} Whether the map was redrawn.
   */
  async followAt(time) {
    const moving = this.contour.keepInFrame(time);
    if (!moving) return false;
    await moving;
    if (!this.host.send) return true;
    this.#publishFraming(0);
    /** @type {ContourMap} */
    const map = await new Promise((resolve, reject) => {
      this.#onMap = (map, framing) => framing === framingText(this.framing) && resolve(map);
      setTimeout(() => reject(new Error("The server did not send the map.")), MAP_PATIENCE_MS);
    });
    this.#onMap = null;
    await this.contour.show(map);
    return true;
  }

  /**
   * Runs `work` with the views to itself.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  borrow(work) {
    const result = this.#turn.then(() => {
      this.#isBusy = true;
      return work();
    });
    const release = () => {
      this.#isBusy = false;
      this.#setSteps();
      this.#rescale();
      this.#draw();
    };
    this.#turn = result.then(release, release);
    return result;
  }

  /** @type {Map<string | null, any>} */ #parts = new Map();

  /**
   * @param {Manifest} manifest
   * @param {Map<string | null, any>} parts
   * @param {"light" | "dark"} themeName
   */
  async #apply(manifest, parts, themeName) {
    const { stage, clock, manifest: before } = this;
    /** @type {[Scene, Scene | undefined]} */
    const [scene, lastScene] = [parts.get(manifest.scene), this.#parts.get(before?.scene ?? null)];
    const keepsFrame = String(scene.view) === String(lastScene?.view);
    const isNewStage = manifest.lesson?.id !== before?.lesson?.id;
    const isNewTheme = this.root.dataset.theme !== themeName;
    [this.manifest, this.#parts, this.caption] = [manifest, parts, scene.caption];
    stage.runs = manifest.runs.map((run) => ({ ...run, path: parts.get(run.part) }));
    if (isNewTheme) this.#setTheme(parts.get(manifest.theme)[themeName], themeName);
    if (scene !== lastScene) {
      this.#heading.replaceChildren(
        h("div", {}, h("h1", {}, scene.title), math(scene.formula)),
        h("p", {}, scene.teaches),
      );
    }
    for (const [element, text] of /** @type {const} */ ([
      [this.#error, manifest.error],
      [this.#notice, manifest.notice],
    ])) {
      element.hidden = !text;
      setText(element, text ?? "");
    }
    if (!keepsFrame || isNewStage) this.contour.wanted = this.probe.wanted = null;
    if (scene !== lastScene) this.landscape.isStale = true;
    this.contour.start = manifest.start;
    this.standings.show(stage.runs, manifest, scene.samples);
    this.inspector.listRuns();
    const wish = isNewStage ? this.#showLesson(manifest.lesson) : {};
    this.#showMode(isNewStage ? (wish.mode ?? "race") : this.mode, wish.run);
    const { field = false, measure = "loss", progress = "step" } = wish;
    await this.reframe({
      ...(keepsFrame ? {} : { zoom: null, camera: null }),
      ...(isNewStage ? { zoom: null, field, measure, progress } : {}),
      ...(before ? {} : this.host.framing),
    });
    if (!this.#framingTimer && (manifest.framing ?? "") !== framingText(this.framing))
      this.#publishFraming();

    // The server forgets what is being watched when it restarts, or opens another race.
    const watched = {
      race: true,
      points: manifest.points,
      inspect: manifest.inspectors[this.inspector.index],
      probe: manifest.probe,
    };
    if (!watched[this.mode] && this.host.send) this.setMode(manifest.error ? "race" : this.mode);

    // The flat views first: the race can be watched while WebGL starts.
    await Promise.all([
      this.samples.show(scene.samples),
      this.contour.show(parts.get(manifest.contour), parts.get(manifest.closeUp ?? null)),
      this.layers?.ask(),
      this.curves.show(manifest.axes),
    ]);
    if (scene !== lastScene) {
      const showLandscape = async () => {
        const last = String(this.landscape.camera);
        await this.borrow(() => this.landscape.show(scene));
        if (String(this.landscape.camera) !== last) this.#publishFraming();
      };
      requestAnimationFrame(() =>
        setTimeout(() => this.manifest?.scene === manifest.scene && showLandscape()),
      );
    }
    if (before && (isNewTheme || isNewStage))
      await Promise.all(this.panes.map((pane) => pane.render()));
    for (const pane of this.panes) pane.invalidate();
    this.contour.coverPane();
    this.landscape.holdCamera();

    this.#setSteps();
    const hasMoved = String(manifest.start) !== String(before?.start);
    if (scene.title !== lastScene?.title || isNewStage || (this.#replaysNext && hasMoved))
      clock.restart();
    if (hasMoved) this.#replaysNext = false;
  }

  #setSteps() {
    if (this.manifest) this.clock.setSteps(Math.max(this.manifest.steps, this.layers?.steps ?? 0));
  }

  /**
   * @param {Theme} theme
   * @param {string} name
   */
  #setTheme(theme, name) {
    this.stage.theme = theme;
    this.root.dataset.theme = name;
    const { paper, ink, muted, grid, parts } = theme;
    const colours = { paper, ink, muted, grid, part1: parts[0], part2: parts[1], part3: parts[2] };
    for (const [key, colour] of Object.entries(colours))
      this.root.style.setProperty(`--dl-${key}`, colour);
  }

  /**
   * @param {LessonStage} [lesson]
   * @returns {Show}
   */
  #showLesson(lesson) {
    const { send, turnTo } = this.host;
    const hadFocus = this.#lesson.contains(document.activeElement);
    this.#lesson.hidden = !lesson;
    this.#lesson.replaceChildren(
      ...(lesson ? lessonBar(lesson, turnTo, send && (() => send({ action: "race" }))) : []),
    );
    if (hadFocus)
      [...this.#lesson.querySelectorAll("button")]
        .findLast((button) => button.dataset.turn && !button.disabled)
        ?.focus();
    return lesson?.show ?? {};
  }

  /**
   * @param {Mode} mode
   * @param {number} [run]
   */
  setMode(mode, run) {
    this.#showMode(mode, run);
    this.layers?.ask();
    this.host.send?.({ action: "watch", mode, run: this.inspector.index });
  }

  /**
   * @param {Mode} mode
   * @param {number} [run]
   */
  #showMode(mode, run) {
    const { inspector, probe, manifest } = this;
    if (!manifest) return;
    this.root.dataset.mode = this.mode = mode;
    for (const [i, tab] of this.tabs.entries())
      tab.setAttribute("aria-pressed", String(MODES[i][0] === mode));
    if (run !== undefined) inspector.choice.selectedIndex = run;
    this.layers?.show(manifest.layers ?? [], inspector.index);
    const { variables } = /** @type {Scene} */ (this.#parts.get(manifest.scene));
    this.iterates.show(inspector.index, variables);
    this.contour.readout.variables = variables;
    this.contour.takesTaps = mode === "probe";
    this.contour.overlay = {
      race: null,
      inspect: inspector.overlay,
      probe: probe.overlay,
      points: this.points.overlay,
    }[mode];
    this.#focus({ race: null, inspect: inspector.index, probe: -1, points: null }[mode]);
    const whyNot = this.host.send
      ? "Working it out…"
      : "This run is too long for an offline page to inspect.";
    if (mode === "inspect")
      inspector.show(this.#parts.get(manifest.inspectors[inspector.index]), whyNot);
    if (mode === "points") this.points.show(this.#parts.get(manifest.points));
    probe.probes = this.#parts.get(manifest.probe) ?? [];
    if (mode === "probe") probe.draw();
  }

  /** @param {number | null} run */
  #focus(run) {
    this.stage.focus = run;
    for (const pane of this.panes) pane.invalidate();
  }

  /** @param {Point} point */
  #click(point) {
    if (this.mode === "probe") {
      this.probe.wanted = point;
      this.probe.draw();
      this.host.send?.({ action: "probe", point });
    } else {
      this.#replaysNext = this.clock.playing || this.clock.isAtEnd;
      this.host.send?.({ action: "set", path: "start", value: point });
    }
  }

  #rescale() {
    const { stage, root } = this;
    const unit = Math.max(1, Math.min(root.clientWidth / 1150, root.clientHeight / 690, 2));
    if (this.#isBusy || (Math.abs(unit - stage.unit) < 0.02 && stage.ratio === devicePixelRatio))
      return;
    Object.assign(stage, { unit, ratio: devicePixelRatio });
    root.style.setProperty("--dl-unit", String(unit));
    for (const pane of this.panes) pane.render();
  }

  /** @param {number} then */
  #animate(then) {
    requestAnimationFrame((now) => {
      this.#animate(now);
      if (!this.root.isConnected || this.#isBusy) return;
      // After a stall, carry on from where it was instead of skipping the opening steps.
      this.clock.tick(Math.max(0, Math.min((now - then) / 1000, 0.1)));
      this.#draw();
    });
  }

  #draw() {
    if (!this.manifest) return;
    const { time } = this.clock;
    this.contour.keepInFrame(time);
    for (const pane of this.panes) pane.draw(time);
    if (this.mode === "inspect") this.inspector.draw(time);
    this.iterates.draw(time);
    this.transport.draw();
    const shown = { step: String(Math.floor(time)), start: this.manifest.start.join() };
    for (const [key, value] of Object.entries(shown))
      if (this.root.dataset[key] !== value) this.root.dataset[key] = value;
  }
}
