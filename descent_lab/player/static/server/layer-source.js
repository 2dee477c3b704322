// Fetches the basins and the swarm of one run in one view, and drops what is no longer wanted.

import { pause } from "../base/dom.js";
import { unpack } from "../base/unpack.js";
import { request } from "./request.js";

/** Slow answers are not asked for until the sliders and the map have been still for this long. */
const QUIET_MS = 130;
/** Coarse basins may take this long to arrive though outdated, or a quick drag would show none. */
const GRACE_MS = 300;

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
  /** @type {Promise<unknown>} */ #coarse = Promise.resolve();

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
    const [last, job] = [this.#job, new AbortController()];
    [this.#job, this.isWorking, this.problem] = [job, true, ""];
    this.onchange();
    await this.#coarse;
    last.abort();
    try {
      await this.#fetchAll(wish, job);
    } catch (error) {
      if (job === this.#job) this.problem = /** @type {Error} */ (error).message;
    }
    if (job !== this.#job) return;
    this.isWorking = false;
    this.onchange();
  }

  /** Lets the same wish be tried again, if it failed. */
  forgive() {
    if (this.problem) this.#wished = "";
  }

  /**
   * @param {Wish} wish
   * @param {AbortController} job
   */
  async #fetchAll({ subject, view, shape, basins, swarm }, job) {
    const { signal } = job;
    const place = `view=${encodeURIComponent(view.join())}&shape=${shape}`;
    const isHeld = (/** @type {Origin | null} */ layer) =>
      layer?.subject === subject && layer.place === place;
    /** @type {(kind: "basins" | "swarm", query?: string) => Promise<void>} */
    const get = async (kind, query = "") => {
      if (job !== this.#job) return;
      const address = `${this.address}/${subject}/${kind}?${place}${query}`;
      const bytes = await request(address, { signal }, (answer) => answer.arrayBuffer());
      const layer = unpack(new Uint8Array(bytes));
      signal.throwIfAborted();
      this[kind] = { ...layer, subject, place };
      this.onchange();
    };
    const quiet = pause(QUIET_MS);
    if (basins && !isHeld(this.basins) && job === this.#job) {
      const coarse = get("basins");
      this.#coarse = Promise.race([Promise.allSettled([coarse]), pause(GRACE_MS)]);
      await coarse;
    }
    if (swarm && !isHeld(this.swarm)) await quiet.then(() => get("swarm"));
    for (const kind of /** @type {const} */ (["basins", "swarm"])) {
      const starts = this[kind]?.finer;
      if (starts && { basins, swarm }[kind]) await quiet.then(() => get(kind, `&starts=${starts}`));
    }
  }
}
