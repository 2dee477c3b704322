// Draws a slider's or the start's new value at once, by a route that spares Streamlit's rerun of the
// page. The edit itself is sent when the value rests, and its answer has the last word.

import { unpack } from "../base/unpack.js";
import { currentGesture } from "./gesture.js";

const REST_MS = 120;

/**
 * @typedef {object} Easel
 * @property {() => {route: string, known: string[]} | null} ask Null where no player is on show.
 * @property {(sketch: any) => void} draw
 */

export class Sketches {
  /** @type {{edit: Edit, send: Send} | null} */ #held = null;
  /** @type {Edit | null} The latest that has not been asked for. */ #wanted = null;
  /** @type {unknown} The gesture that proved too slow for sketches. */ #declined = null;
  #isAsking = false;
  #answers = 0;
  #timer = 0;

  /** @param {Easel} easel */
  constructor(easel) {
    this.easel = easel;
    // Whatever the user does next comes after this edit.
    addEventListener("pointerdown", () => this.#commit(), { capture: true });
    addEventListener("keydown", (event) => event.repeat || this.#commit(), { capture: true });
  }

  /** While it holds an edit back, what Streamlit sends is out of date. */
  get isAhead() {
    return Boolean(this.#held);
  }

  noteAnswer() {
    this.#answers++;
  }

  /**
   * @param {Send} send
   * @returns {Send}
   */
  before(send) {
    return (given) => {
      const gesture = currentGesture();
      const edit = given.action === "set" ? { ...given, gesture } : given;
      const last = this.#held?.edit;
      if (!gesture || last?.gesture !== edit.gesture || last?.path !== edit.path) this.#commit();
      const slides =
        edit.action === "set" && (edit.path === "start" || typeof edit.value === "number");
      if (!slides || (gesture && gesture === this.#declined) || !this.easel.ask())
        return send(edit);
      [this.#held, this.#wanted] = [{ edit, send }, edit];
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.#commit(), REST_MS);
      this.#ask();
    };
  }

  #commit() {
    const held = this.#held;
    this.#held = this.#wanted = null;
    held?.send(held.edit);
  }

  async #ask() {
    const [edit, place, answers] = [this.#wanted, this.easel.ask(), this.#answers];
    if (this.#isAsking || !edit || !place) return;
    [this.#isAsking, this.#wanted] = [true, null];
    const query = new URLSearchParams({
      edit: JSON.stringify([edit.path, edit.value]),
      known: place.known.join("."),
    });
    const bytes = await fetch(`${place.route}?${query}`)
      .then((response) => (response.status === 200 ? response.arrayBuffer() : null))
      .catch(() => null);
    this.#isAsking = false;
    if (!bytes) {
      this.#declined = edit.gesture;
      return this.#commit();
    }
    if (this.#held || answers === this.#answers) this.easel.draw(unpack(new Uint8Array(bytes)));
    // The next is worked out while this one is drawn.
    this.#ask();
  }
}
