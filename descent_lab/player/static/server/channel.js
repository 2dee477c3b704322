// Carries edits to the server, one message at a time. While one is under way, later edits of one
// gesture replace each other, so a drag never builds a backlog and the last value wins.

import { doubtServer } from "./connection.js";

const PATIENCE_MS = 5000;
/** `ui/bridge.py` reads no more than these of one message. */
const MOST_EDITS = 100;

export class Channel {
  /** @type {Edit[]} */ #waiting = [];
  /** @type {{id: string, edits: Edit[], attempt: number} | null} */ #sent = null;
  #timer = 0;
  /** @type {(name: string, value: unknown) => void} */ post = () => {};

  get isIdle() {
    return !this.#sent && !this.#waiting.length;
  }

  /** @type {Send} */
  send = (edit) => {
    const replaces = edit.gesture || ["zoom", "probe", "watch", "resend"].includes(edit.action);
    const isOutdated = (/** @type {Edit} */ other) =>
      replaces && ["action", "path", "gesture"].every((key) => other[key] === edit[key]);
    this.#waiting = [...this.#waiting.filter((other) => !isOutdated(other)), edit];
    this.#flush();
  };

  /**
   * Puts an edit ahead of all that the server has not answered.
   * @param {Edit} edit
   * @param {Edit[]} [after] Further edits, which go last.
   */
  restartWith(edit, after = []) {
    this.#waiting = [edit, ...this.withdraw(), ...after];
    this.#flush();
  }

  /** Takes back all that the server has not answered. */
  withdraw() {
    const edits = [...(this.#sent?.edits ?? []), ...this.#waiting];
    [this.#waiting, this.#sent] = [[], null];
    clearTimeout(this.#timer);
    return edits;
  }

  /** @param {string | null} id The last message that the server has dealt with. */
  acknowledge(id) {
    if (this.#sent?.id === id) this.#sent = null;
    this.#flush();
  }

  #flush() {
    if (!this.#sent) clearTimeout(this.#timer);
    if (!this.#sent && this.#waiting.length) {
      this.#sent = {
        id: Math.random().toString(36).slice(2),
        edits: this.#waiting.splice(0, MOST_EDITS),
        attempt: 0,
      };
      this.#transmit();
    }
  }

  /** Streamlit drops what is sent while the connection is down. The server ignores a repeat. */
  #transmit() {
    if (!this.#sent) return;
    if (this.#sent.attempt++) doubtServer();
    this.post("sent", { ...this.#sent });
    this.#timer = window.setTimeout(() => this.#transmit(), PATIENCE_MS);
  }
}
