// Starts the player in an exported page, from what the page itself holds.

import { h } from "./base/dom.js";
import { inflate } from "./base/inflate.js";
import { unpack } from "./base/unpack.js";
import { Player } from "./player.js";
import { framingIn } from "./views/framing.js";

/** @param {string} id */
function held(id) {
  const element = /** @type {HTMLElement} */ (document.getElementById(id));
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return inflate(bytes, Number(element.dataset.size));
}

document.head.append(h("script", {}, new TextDecoder().decode(held("plotly"))));
/** @type {{stages: Manifest[], parts: Record<string, Uint8Array>}} */
const { stages, parts } = unpack(held("race"));
const opened = new Map(Object.entries(parts).map(([key, bytes]) => [key, unpack(bytes)]));
const darkness = matchMedia("(prefers-color-scheme: dark)");
let current = 0;

/** @param {number} stage */
function turnTo(stage) {
  current = stage;
  player.update(stages[stage], darkness.matches ? "dark" : "light");
}

const player = new Player({
  part: (key) => opened.get(key),
  send: null,
  turnTo,
  encoder: null,
  layers: null,
  framing: framingIn(stages[0].framing ?? ""),
});
document.getElementById("stage")?.replaceChildren(player.root);
darkness.addEventListener("change", () => turnTo(current));
turnTo(0);
