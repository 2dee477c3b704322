// Fetches the basins and the swarm of one run in one view, and drops what is no longer wanted.

import { unpack } from "../base/unpack.js";
import { request } from "./request.js";

/** Slow answers are not asked for until the sliders and the map have been still for this long. */
const QUIET_MS = 130;

/**
 * @typedef {object} Wish
 * @property {string} subject Names all that the layers depend on, but for the view.
 * @property {Box} view
 * @property {number} shape The view's width over its height, on screen.
 * @property {boolean} basins
 * @property {boolean} swarm
 */

/** @typedef {{subject: string, place: string}} Origin */

export class LayerSource {
  /** @type {(Basins & Origin) | null} */ basins = null;
  /** @type {(Swarm & Origin) | null} */ swarm = null;
  isWorking = false;
  problem = "";
  #wished = "";
  #job = new AbortController();

  /**
   * @param {string} address
   * @param {() => void} onchange
   */
  constructor(address, onchange) {
    this.address = address;
    this.onchange = onchange;
  }

  /** @param {Wish} wish */
  async want(wish) {
    if (JSON.stringify(wish) === this.#wished) return;
    this.#wished = JSON.stringify(wish);
    this.#job.abort();
    this.#job = new AbortController();
    const { signal } = this.#job;
    [this.isWorking, this.problem] = [true, ""];
    this.onchange();
    try {
      await this.#fetchAll(wish, signal);
    } catch (error) {
      if (!signal.aborted) this.problem = /** @type {Error} */ (error).message;
    }
    if (signal.aborted) return;
    this.isWorking = false;
    this.onchange();
  }

  /** Lets the same wish be tried again, if it failed. */
  forgive() {
    if (this.problem) this.#wished = "";
  }

  /**
   * @param {Wish} wish
   * @param {AbortSignal} signal
   */
  async #fetchAll({ subject, view, shape, basins, swarm }, signal) {
    const place = `view=${encodeURIComponent(view.join())}&shape=${shape}`;
    const isHeld = (/** @type {Origin | null} */ layer) =>
      layer?.subject === subject && layer.place === place;
    /** @type {(kind: "basins" | "swarm", query?: string) => Promise<void>} */
    const get = async (kind, query = "") => {
      const answer = await request(`${this.address}/${subject}/${kind}?${place}${query}`, {
        signal,
      });
      const layer = unpack(new Uint8Array(await answer.arrayBuffer()));
      signal.throwIfAborted();
      this[kind] = { ...layer, subject, place };
      this.onchange();
    };
    const quiet = new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    if (basins && !isHeld(this.basins)) await get("basins");
    if (swarm && !isHeld(this.swarm)) await quiet.then(() => get("swarm"));
    for (const kind of /** @type {const} */ (["basins", "swarm"])) {
      const starts = this[kind]?.finer;
      if (starts && { basins, swarm }[kind]) await quiet.then(() => get(kind, `&starts=${starts}`));
    }
  }
}
