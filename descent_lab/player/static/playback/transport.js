// Play, pause, step, scrub, speed and loop, by pointer and by key.

import { formatCount, h, icon, iconButton, setText, toggleButton } from "../base/dom.js";

export class Transport {
  #wasPlaying = /** @type {boolean | null} */ (null);

  /**
   * @param {import("./clock.js").Clock} clock
   * @param {(() => void) | null} toggleFullScreen Null where the browser has none, as on an iPhone.
   */
  constructor(clock, toggleFullScreen) {
    this.clock = clock;
    this.play = h("button", { type: "button", class: "dl-play", onclick: () => clock.toggle() });
    this.scrubber = h("input", {
      type: "range",
      min: 0,
      step: 1,
      "aria-label": "Step",
      oninput: () => clock.seek(this.scrubber.valueAsNumber),
    });
    this.counter = h("span", { class: "dl-counter" });
    const speeds = [0.25, 0.5, 1, 2, 4].map((value) =>
      h("option", { value, selected: value === 1 }, `${value}×`),
    );
    const speed = h(
      "select",
      { "aria-label": "Speed", onchange: () => (clock.speed = Number(speed.value)) },
      ...speeds,
    );
    const paces = [h("option", {}, "Slow start"), h("option", {}, "Even pace")];
    const pace = h(
      "select",
      { "aria-label": "Pace", onchange: () => (clock.isEven = pace.selectedIndex === 1) },
      ...paces,
    );
    const loop = toggleButton("loop", "Loop (L)", (on) => (clock.loops = on));
    this.element = h(
      "div",
      { class: "dl-transport", role: "group", "aria-label": "Transport" },
      this.play,
      iconButton("rewind", "Rewind (Home)", () => clock.seek(0)),
      iconButton("back", "Step back (←)", () => clock.stepBy(-1)),
      iconButton("forward", "Step forward (→)", () => clock.stepBy(1)),
      this.scrubber,
      this.counter,
      speed,
      pace,
      loop,
      toggleFullScreen && iconButton("full", "Full screen (F)", toggleFullScreen),
    );
    /** @param {number} by */
    const changeSpeed = (by) => {
      speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, speeds.length - 1));
      clock.speed = Number(speed.value);
    };
    /** @type {Record<string, (count: number) => void>} */
    this.keys = {
      " ": () => clock.toggle(),
      arrowleft: (count) => clock.stepBy(-count),
      arrowright: (count) => clock.stepBy(count),
      home: () => clock.seek(0),
      end: () => clock.seek(Infinity),
      "-": () => changeSpeed(-1),
      "+": () => changeSpeed(1),
      l: () => loop.click(),
      f: () => toggleFullScreen?.(),
    };
  }

  /**
   * Leaves alone any key that the focused control has its own use for.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const action = this.keys[event.key.toLowerCase()];
    const target = /** @type {Element} */ (event.target);
    const isScrubber = target === this.scrubber && !/^(Arrow|Home|End)/.test(event.key);
    const owners = `input, textarea, select, dialog, [role=dialog], [role=menu]${event.key === " " ? ", button, summary, a" : ""}`;
    if (
      !action ||
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      (target.closest(owners) && !isScrubber)
    )
      return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
  }

  draw() {
    const { playing, time, steps } = this.clock;
    if (playing !== this.#wasPlaying)
      this.play.replaceChildren(icon(playing ? "pause" : "play"), playing ? "Pause" : "Play");
    this.#wasPlaying = playing;
    const step = Math.floor(time);
    if (this.scrubber.max !== String(steps)) this.scrubber.max = String(steps);
    if (this.scrubber.valueAsNumber !== step) this.scrubber.valueAsNumber = step;
    setText(this.counter, `step ${formatCount(step)} / ${formatCount(steps)}`);
  }
}
