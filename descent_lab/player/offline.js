// Starts the player in an exported page, from what the page itself holds.

import { h } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

/** @param {string} id */
function inflate(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

document.head.append(h("script", {}, await inflate("plotly").text()));
/** @type {{stages: Manifest[], parts: Record<string, Uint8Array>}} */
const { stages, parts } = unpack(new Uint8Array(await inflate("race").arrayBuffer()));
const opened = new Map(Object.entries(parts).map(([key, bytes]) => [key, unpack(bytes)]));
const darkness = matchMedia("(prefers-color-scheme: dark)");
let current = 0;

/** @param {number} stage */
function turnTo(stage) {
  current = stage;
  player.update(stages[stage], darkness.matches ? "dark" : "light");
}

const player = new Player({ part: (key) => opened.get(key), send: null, turnTo, encoder: null });
document.getElementById("stage")?.replaceChildren(player.root);
darkness.addEventListener("change", () => turnTo(current));
turnTo(0);
