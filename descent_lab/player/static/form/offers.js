// A button for each way to read a formula.

import { h } from "../base/dom.js";

const CONTEXT = 12;

/**
 * How many characters all the texts begin with.
 * @param {string[][]} texts
 */
function sharedLength([first, ...others]) {
  const differing = first.findIndex((letter, i) => others.some((other) => other[i] !== letter));
  return differing < 0 ? first.length : differing;
}

/**
 * Long texts are cut down to where they differ.
 * @param {string[]} offers
 */
function excerpts(offers) {
  if (offers.length < 2) return offers;
  const texts = offers.map((offer) => [...offer]);
  const [head, tail] = [texts, texts.map((text) => [...text].reverse())]
    .map(sharedLength)
    .map((shared) => (shared > 2 * CONTEXT ? shared - CONTEXT : 0));
  return texts.map((text) => {
    const kept = text.slice(head, Math.max(text.length - tail, head + 2 * CONTEXT));
    return `${head ? "…" : ""}${kept.join("")}${head + kept.length < text.length ? "…" : ""}`;
  });
}

/**
 * @param {Remark} remark
 * @param {(text: string) => void} choose
 */
export function offerButtons({ message, offers }, choose) {
  const buttons = excerpts(offers).map((excerpt, i) =>
    h("button", { type: "button", title: offers[i], onclick: () => choose(offers[i]) }, excerpt),
  );
  return h(
    "div",
    { class: "dl-offers", role: "group", "aria-label": "Ways to read the formula" },
    h("p", { class: "dl-caption" }, message),
    ...buttons,
  );
}
