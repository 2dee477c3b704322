// Stills and clips. Frames are drawn at fixed times, so a slow machine only takes longer.

import { download, h, setText } from "../base/dom.js";
import { request } from "../server/request.js";
import { Film } from "./film.js";

const LONGEST_SECONDS = 30;
const FINAL_PAUSE_SECONDS = 1.5;
/** Level 4 of H.264, which every player decodes, holds 1920 × 1080. */
const MOST_PIXELS = 2_000_000;
/** Between them, the page paints and takes input. */
const FRAMES_AT_ONCE = 30;
const FORMATS = {
  mp4: { title: "Video (MP4)", rate: 30, longestSide: 1600, frameType: "image/jpeg" },
  gif: { title: "Looping GIF", rate: 20, longestSide: 1000, frameType: "image/png" },
};

export class Recorder {
  #views = h("fieldset");
  #progress = h("progress", { max: 1, value: 0, "aria-label": "Progress", hidden: true });
  #status = h("p", { role: "status" });
  #job = /** @type {AbortController | null} */ (null);

  /**
   * @param {import("../player.js").Player} player
   * @param {string | null} encoder Where the server turns frames into a clip, if there is one.
   */
  constructor(player, encoder) {
    this.player = player;
    this.encoder = encoder;
    /** @type {(title: string, make: (film: Film, signal: AbortSignal) => Promise<Blob>, ending: string) => HTMLElement} */
    const button = (title, make, ending) =>
      h(
        "button",
        { type: "button", class: "dl-button", onclick: () => this.#run(make, ending) },
        title,
      );
    const still = (/** @type {Film} */ film) =>
      player.borrow(async () => {
        await film.prepare(2 * devicePixelRatio);
        return film.frame(player.clock.time, "image/png");
      });
    const clips = /** @type {(keyof typeof FORMATS)[]} */ (encoder ? Object.keys(FORMATS) : []);
    this.dialog = h(
      "dialog",
      { class: "dl-dialog", "aria-label": "Record", onclose: () => this.#job?.abort() },
      h("h2", {}, "Record the views as you have framed them"),
      this.#views,
      h(
        "div",
        { class: "dl-bar" },
        ...clips.map((name) =>
          button(FORMATS[name].title, (film, signal) => this.#clip(film, name, signal), name),
        ),
        button("Picture (PNG)", still, "png"),
      ),
      this.#progress,
      this.#status,
      h(
        "button",
        { type: "button", class: "dl-link", onclick: () => this.dialog.close() },
        "Close",
      ),
    );
  }

  get #panes() {
    return this.player.panes.filter((pane) => pane.isVisible);
  }

  open() {
    this.player.clock.seek(Math.floor(this.player.clock.time));
    const boxes = this.#panes.map((pane) =>
      h("label", {}, h("input", { type: "checkbox", checked: true }), pane.title),
    );
    this.#views.replaceChildren(h("legend", {}, "Views"), ...boxes);
    this.#status.textContent =
      "A picture shows the current step. A clip plays the whole race at the current speed.";
    this.dialog.showModal();
  }

  /**
   * @param {(film: Film, signal: AbortSignal) => Promise<Blob>} make
   * @param {string} ending
   */
  async #run(make, ending) {
    const boxes = this.#views.querySelectorAll("input");
    const panes = this.#panes.filter((_, i) => boxes[i].checked);
    if (this.#job) return;
    if (!panes.length) return setText(this.#status, "Choose at least one view.");
    this.#job = new AbortController();
    const { signal } = this.#job;
    this.#report("Preparing…");
    try {
      await this.player.layers?.finished(signal);
      const { player } = this;
      const film = await player.borrow(async () => new Film(panes, player.stage, player.caption));
      download(await make(film, signal), `race.${ending}`);
      this.#status.textContent = `Saved as race.${ending}.`;
    } catch (error) {
      this.#status.textContent = `Nothing was saved. ${/** @type {Error} */ (error).message}`;
    } finally {
      [this.#job, this.#progress.hidden] = [null, true];
    }
  }

  /**
   * @param {string} text
   * @param {number} [share]
   */
  #report(text, share) {
    this.#progress.hidden = false;
    if (share === undefined) this.#progress.removeAttribute("value");
    else this.#progress.value = share;
    setText(this.#status, text);
  }

  /**
   * @param {Film} film
   * @param {keyof typeof FORMATS} format
   * @param {AbortSignal} signal
   */
  async #clip(film, format, signal) {
    const { rate, longestSide, frameType } = FORMATS[format];
    const { player } = this;
    const { clock } = player;
    const [width, height] = film.size;
    const ratio = Math.min(
      longestSide / Math.max(width, height),
      Math.sqrt(MOST_PIXELS / (width * height)),
      2,
    );
    const count = Math.max(Math.ceil(Math.min(clock.duration, LONGEST_SECONDS) * rate), 1);
    const body = await player.borrow(async () => {
      const { zoom } = player.framing;
      const frames = [];
      await film.prepare(ratio);
      try {
        for (let i = 0; i <= count; i++) {
          signal.throwIfAborted();
          const time = i === count ? clock.steps : clock.timeAfter((clock.duration * i) / count);
          if (await player.followAt(time)) await film.prepare(ratio);
          const frame = film.frame(time, frameType);
          frames.push(Uint32Array.of(frame.size), frame);
          if (i % FRAMES_AT_ONCE) continue;
          this.#report("Drawing frames…", i / count);
          await new Promise((resume) => setTimeout(resume));
        }
      } finally {
        await player.reframe({ zoom });
      }
      return frames;
    });
    this.#report("Encoding…", 1);
    const address = `${this.encoder}?format=${format}&rate=${rate}&pause=${Math.round(FINAL_PAUSE_SECONDS * rate)}`;
    const frames = new Blob(body, { type: "application/x-frames" });
    return request(address, { method: "POST", body: frames, signal }, (clip) => clip.blob());
  }
}
