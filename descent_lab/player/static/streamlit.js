// Mounts the player and the page's other widgets in Streamlit. Each is made once and outlives reruns
// and page changes, and so do the camera and the one WebGL context.

import { h } from "./base/dom.js";
import { unpack } from "./base/unpack.js";
import { SettingsForm } from "./form/form.js";
import { FilePreview } from "./form/preview.js";
import { Gallery } from "./gallery.js";
import { Player } from "./player.js";
import { showAddress, showFraming, takeReturn } from "./server/address.js";
import { Channel } from "./server/channel.js";
import { connection } from "./server/connection.js";
import { Sketches } from "./server/sketches.js";
import { framingIn } from "./views/framing.js";

/**
 * What `ui/bridge.py` sends.
 * @typedef {object} Message
 * @property {"player" | "form" | "preview" | "gallery" | "address"} widget
 * @property {string} session
 * @property {string | null} answers
 * @property {any} content
 * @property {string[]} needs
 * @property {Record<string, Uint8Array>} parts Those of `needs` that the page should not have yet.
 * @property {{query: string, scenario?: object, data?: string} | null} place
 */

const firstQuery = location.search;
const here = (/** @type {string} */ name) => new URL(name, import.meta.url).href;

/**
 * @param {"link" | "script"} tag
 * @param {object} attributes
 */
function load(tag, attributes) {
  return new Promise((onload, onerror) =>
    document.head.append(h(tag, { ...attributes, onload, onerror })),
  );
}

const styled = Promise.all(
  ["player.css", "playback/standings.css", "form/form.css", "form/preview.css"].map((name) =>
    load("link", { rel: "stylesheet", href: here(name) }),
  ),
);
const plotlyReady = load("script", { src: here("plotly.min.js") });

class Mount {
  channel = new Channel();
  /** @type {Map<string, any>} */ parts = new Map();
  /** @type {Map<string, any>} Those of the last sketch. */ sketched = new Map();
  /** @type {any} */ widget = null;
  /** @type {Message | null} */ last = null;

  /**
   * @param {Message} message
   * @param {HTMLElement} parent
   */
  async show(message, parent) {
    const { channel } = this;
    for (const [key, bytes] of Object.entries(message.parts))
      if (!this.parts.has(key)) this.parts.set(key, this.sketched.get(key) ?? unpack(bytes));
    if (this.last && message.session !== this.last.session) {
      if (owner?.mount === this && owner.page === location.pathname) return this.#restore(message);
      if (!message.place && this.widget?.root.isConnected) {
        // This shows the wrong race, and its answer would lose the edits that it acknowledges.
        this.last = message;
        return;
      }
    }
    const query = message.place && takeReturn();
    if (query !== null) return channel.restartWith({ action: "restore", query });
    if (message.needs.some((key) => !this.parts.has(key))) {
      channel.acknowledge(message.answers);
      return channel.send({ action: "resend" });
    }
    this.last = message;
    this.parts = new Map(message.needs.map((key) => [key, this.parts.get(key)]));
    // The next message can travel while this one is drawn.
    channel.acknowledge(message.answers);
    if (message.place) {
      owner = { mount: this, page: location.pathname };
      showAddress(message.place.query, message.widget === "player");
    }
    if (message.widget === "address") return;
    this.widget ??= this.#make(message.widget);
    if (this.widget.root.parentElement !== parent) parent.replaceChildren(this.widget.root);
    const theme = isDark(parent) ? "dark" : "light";
    if (message.widget === "player") sketches.noteAnswer();
    if (sketches.isAhead && message.widget !== "gallery") return;
    if (message.widget === "player") await this.widget.update(message.content, theme);
    else if (message.widget === "gallery")
      await this.widget.update(
        this.parts.get(message.content.panels),
        this.parts.get(message.content.theme)[theme],
      );
    else if (channel.isIdle) this.widget.update(message.content);
  }

  /** @param {Pick<Message, "content" | "needs" | "parts">} sketch */
  showSketch({ content, needs, parts }) {
    const part = (/** @type {string} */ key) =>
      key in parts ? unpack(parts[key]) : this.#part(key);
    const needed = new Map(needs.map((key) => [key, part(key)]));
    if (!this.widget.root.isConnected || ![...needed.values()].every((one) => one !== undefined))
      return;
    this.sketched = needed;
    this.widget.update({ ...this.last?.content, ...content }, this.widget.root.dataset.theme);
  }

  /** @param {string} key */
  #part(key) {
    return this.parts.has(key) ? this.parts.get(key) : this.sketched.get(key);
  }

  /**
   * The server has restarted, and knows only the address that this page was first opened at.
   * @param {Message} message Its first.
   */
  #restore(message) {
    const place = /** @type {NonNullable<Message["place"]>} */ (this.last?.place);
    const columns =
      place.data &&
      Object.fromEntries(
        Object.entries(this.parts.get(place.data)).map(([name, values]) => [
          name,
          values.length ? [...values] : values,
        ]),
      );
    // The other widgets' edits travel with this one, so that they are made after it.
    const others = Object.values(mounts).filter((other) => other !== this);
    this.channel.restartWith(
      { action: "restore", query: place.query, scenario: place.scenario, columns, is_first: true },
      others.flatMap((other) => other.channel.withdraw()),
    );
    this.last = { ...message, place };
  }

  /** @param {Message["widget"]} kind */
  #make(kind) {
    const send = sketches.before(this.channel.send);
    if (kind === "form") return new SettingsForm(send);
    if (kind === "preview") return new FilePreview(send);
    if (kind === "gallery") return new Gallery(send);
    return new Player({
      part: (key) => this.#part(key),
      send,
      turnTo: (stage) => send({ action: "stage", stage }),
      encoder: here("../clip"),
      layers: here("../layer"),
      framing: framingIn(firstQuery),
      showFraming,
    });
  }
}

/** @param {HTMLElement} parent */
function isDark(parent) {
  const [red, green, blue] = getComputedStyle(parent)
    .color.match(/[\d.]+/g)
    ?.map(Number) ?? [0, 0, 0];
  return red + green + blue > 384;
}

/** @type {Record<string, Mount>} */
const mounts = {};
/** @type {{mount: Mount, page: string} | null} The last to write the address, and on which page. */
let owner = null;

const sketches = new Sketches({
  ask() {
    const { widget, last, parts, sketched } = mounts.player ?? {};
    if (!last || !widget?.root.isConnected || !widget.manifest) return null;
    const known = [...new Set([...parts.keys(), ...sketched.keys()])];
    return { route: here(`../sketch/${last.session}`), known };
  },
  draw: (sketch) => mounts.player.showSketch(sketch),
});

// An idle Streamlit page does not rerun when it reconnects, so it would not learn of a restart.
connection.addEventListener("reconnect", () => {
  if (owner?.page === location.pathname) owner.mount.channel.restartWith({ action: "resend" });
});

/** @param {{data: Uint8Array, parentElement: HTMLElement, setStateValue: Channel["post"]}} component */
export async function mount({ data, parentElement, setStateValue }) {
  /** @type {Message} */
  const message = unpack(data);
  mounts[message.widget] ??= new Mount();
  const target = mounts[message.widget];
  target.channel.post = setStateValue;
  await Promise.all([styled, ["form", "preview"].includes(message.widget) || plotlyReady]);
  await target.show(message, parentElement);
  return () => void target.channel.withdraw();
}
