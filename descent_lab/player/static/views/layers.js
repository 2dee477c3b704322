// One run's basins and swarm on the contour map, and the bar below it with their switches and key.

import { h, pause, setChoices, setText } from "../base/dom.js";
import { clipTo, freshPen } from "../base/marks.js";
import { LayerSource } from "../server/layer-source.js";
import { SwarmPainter } from "./swarm.js";

/** A view that is being dragged or resized is not asked about until it has held for this long. */
const STEADY_MS = 100;
const FADE = { duration: 300, easing: "ease-in" };

export class Layers {
  /** Under Plotly's contour lines. */ basinCanvas = h("canvas", { class: "dl-layer dl-basins" });
  /** Over them, and under the paths. */ swarmCanvas = h("canvas", { class: "dl-layer dl-swarm" });
  /** @type {string[]} One for each run. */ #subjects = [];
  #picture = h("canvas");
  /** @type {Basins | null} */ #pictured = null;
  /** @type {SwarmPainter | null} */ #painter = null;
  /** @type {KeyEntry[] | undefined} */ #listed;
  /** @type {WeakSet<Layer>} */ #faded = new WeakSet();
  #mapping = "";
  #isPainted = false;
  #wasReleased = false;
  #swarmTime = NaN;
  #viewTimer = 0;
  #key = h("span", { class: "dl-ends", role: "list", "aria-label": "Where the starts end" });
  #status = h("span", { class: "dl-working", role: "status" });

  /**
   * @param {import("./contour.js").ContourPane} pane
   * @param {string} address
   * @param {{choose: (run: number) => void, change: () => void, release: () => void}} events
   */
  constructor(pane, address, events) {
    this.pane = pane;
    this.events = events;
    this.source = new LayerSource(address, () => this.#refresh());
    /** @type {(name: string, title: string) => HTMLButtonElement} */
    const toggle = (name, title) => {
      const onclick = () => this.#switch(button);
      const button = h("button", { type: "button", "aria-pressed": "false", title, onclick }, name);
      return button;
    };
    this.basinButton = toggle("Basins", "Colour each start by where the run would end from it");
    this.swarmButton = toggle("Swarm", "Release the run from thousands of starts at once");
    this.choice = h("select", {
      "aria-label": "Run of the basins and the swarm",
      onchange: () => events.choose(this.choice.selectedIndex),
    });
    const bar = h(
      "div",
      { class: "dl-layer-bar", "data-testid": "layers" },
      h("span", { class: "dl-tabs" }, this.basinButton, this.swarmButton),
      this.choice,
      this.#key,
    );
    pane.plot.before(this.basinCanvas);
    pane.plot.after(this.swarmCanvas);
    pane.element.append(this.#status, bar);
    pane.element.dataset.layers = "off";
  }

  get showsBasins() {
    return this.basinButton.getAttribute("aria-pressed") === "true";
  }

  get showsSwarm() {
    return this.swarmButton.getAttribute("aria-pressed") === "true";
  }

  /** The clock has to run until the last dot has arrived. */
  get steps() {
    return (this.showsSwarm && this.source.swarm?.step.at(-1)) || 0;
  }

  /** What the colours on the map stand for. */
  get key() {
    return (this.#current("basins") ?? this.#current("swarm"))?.key ?? [];
  }

  get title() {
    return `${this.choice.selectedOptions[0]?.text} ends:`;
  }

  /**
   * @param {string[]} subjects
   * @param {number} run
   */
  show(subjects, run) {
    this.#subjects = subjects;
    setChoices(
      this.choice,
      this.pane.stage.runs.map(({ label }, i) => [String(i), label]),
    );
    this.choice.selectedIndex = run;
    this.source.forgive();
    this.#refresh();
  }

  /** @param {AbortSignal} signal */
  async finished(signal) {
    while (this.source.isWorking || this.#viewTimer) {
      await pause(50);
      signal.throwIfAborted();
    }
  }

  get #subject() {
    return this.#subjects[this.choice.selectedIndex];
  }

  /**
   * A layer that is switched on, and true of the run as it now is.
   * @template {"basins" | "swarm"} Kind
   * @param {Kind} kind
   */
  #current(kind) {
    const layer = this.source[kind];
    const isOn = kind === "basins" ? this.showsBasins : this.showsSwarm;
    return isOn && layer?.subject === this.#subject ? layer : null;
  }

  /** @param {HTMLButtonElement} button */
  async #switch(button) {
    button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") !== "true"));
    this.pane.element.dataset.layers = this.showsBasins || this.showsSwarm ? "on" : "off";
    await this.pane.render();
    this.ask();
  }

  /** Has the server work out what is switched on, for the view as it now is. */
  ask() {
    clearTimeout(this.#viewTimer);
    this.#viewTimer = 0;
    if (!this.pane.mapping()) return;
    const { range, frame } = this.pane.plane;
    this.source.want({
      subject: this.#subject,
      view: range,
      shape: (frame[1] - frame[0]) / (frame[2] - frame[3]),
      basins: this.showsBasins,
      swarm: this.showsSwarm,
    });
  }

  #refresh() {
    const { isWorking, problem } = this.source;
    const [basins, swarm] = [this.#current("basins"), this.#current("swarm")];
    const isMissing = (this.showsBasins && !basins) || (this.showsSwarm && !swarm);
    setText(
      this.#status,
      problem || (isWorking ? (isMissing ? "Working it out…" : "Refining…") : ""),
    );
    this.#mark(this.basinCanvas, this.source.basins, basins ? basins.pixels.length / 4 : 0);
    this.#mark(this.swarmCanvas, this.source.swarm, swarm ? swarm.colour.length : 0);
    this.#key.dataset.starts = (basins ?? swarm) ? "some" : "0";
    const key = (basins ?? swarm)?.key;
    if (key && key !== this.#listed) this.#key.replaceChildren(...key.map(keyItem));
    this.#listed = key ?? this.#listed;
    this.repaint();
    this.events.change();
    if (swarm && !this.#wasReleased) this.events.release();
    this.#wasReleased = this.showsSwarm && (this.#wasReleased || Boolean(swarm));
  }

  /**
   * An outdated layer fades away. Clearing it would make a slider's drag flicker.
   * @param {HTMLCanvasElement} canvas
   * @param {Layer | null} layer
   * @param {number} starts 0 unless it is current.
   */
  #mark(canvas, layer, starts) {
    canvas.dataset.starts = String(starts);
    if (!layer || (!starts && this.#faded.has(layer))) return;
    for (const fading of canvas.getAnimations()) fading.cancel();
    if (starts) this.#faded.delete(layer);
    else {
      this.#faded.add(layer);
      canvas.animate({ opacity: [1, 0] }, FADE);
    }
  }

  repaint() {
    this.#isPainted = false;
  }

  /**
   * @param {string} mapping
   * @param {number} time
   */
  draw(mapping, time) {
    if (mapping !== this.#mapping) {
      [this.#mapping, this.#isPainted] = [mapping, false];
      clearTimeout(this.#viewTimer);
      this.#viewTimer = window.setTimeout(() => this.ask(), STEADY_MS);
    }
    if (!this.#isPainted) this.#paintBasins();
    if (!this.#isPainted || time !== this.#swarmTime) this.#paintSwarm(time);
    [this.#isPainted, this.#swarmTime] = [true, time];
  }

  /** @param {HTMLCanvasElement} canvas */
  #penFor(canvas) {
    const pen = freshPen(canvas, this.pane.size, this.pane.stage.ratio);
    clipTo(pen, this.pane.plane.frame);
    return pen;
  }

  #paintBasins() {
    const { basins } = this.source;
    this.basinCanvas.hidden = !this.showsBasins;
    if (!this.showsBasins || !basins) return;
    if (basins !== this.#pictured) {
      const [height, width] = basins.pixels.shape;
      const pixels = new ImageData(new Uint8ClampedArray(basins.pixels), width, height);
      Object.assign(this.#picture, { width, height }).getContext("2d")?.putImageData(pixels, 0, 0);
      this.#pictured = basins;
    }
    const { x, y } = this.pane.plane;
    const [left, right, bottom, top] = basins.view;
    const pen = this.#penFor(this.basinCanvas);
    pen.drawImage(this.#picture, x(left), y(top), x(right) - x(left), y(bottom) - y(top));
  }

  /** @param {number} time */
  #paintSwarm(time) {
    const { swarm } = this.source;
    if (this.swarmCanvas.hidden === this.showsSwarm) this.swarmCanvas.hidden = !this.showsSwarm;
    if (!this.showsSwarm || !swarm) return;
    if (this.#painter?.swarm !== swarm) this.#painter = new SwarmPainter(swarm);
    this.#painter.paint(this.#penFor(this.swarmCanvas), this.pane.plane, this.pane.stage, time);
  }

  /**
   * What a picture of the map holds. An outdated layer is left out.
   * @param {CanvasImageSource} backdrop
   */
  around(backdrop) {
    return [
      ...(this.#current("basins") ? [this.basinCanvas] : []),
      backdrop,
      ...(this.#current("swarm") ? [this.swarmCanvas] : []),
    ];
  }
}

/** @param {KeyEntry} entry */
function keyItem({ label, title, colours }) {
  const swatches = colours.map((colour) => h("i", { style: `background: ${colour}` }));
  return h("span", { role: "listitem", title }, ...swatches, label);
}
