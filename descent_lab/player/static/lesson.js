// A lesson's words for the current stage, above the race.

import { h } from "./base/dom.js";

/**
 * @param {LessonStage} lesson
 * @param {(stage: number) => void} goTo
 * @param {(() => void) | null} openInRace
 */
export function lessonBar(
  { title, stage, stages, question, watch, attempt, index },
  goTo,
  openInRace,
) {
  /** @type {(name: string, to: number) => HTMLElement} */
  const turn = (name, to) =>
    h(
      "button",
      {
        type: "button",
        class: "dl-button",
        "data-turn": name,
        disabled: to < 0 || to >= stages,
        onclick: () => goTo(to),
      },
      name,
    );
  const actions = [
    index && h("a", { href: index }, "All lessons"),
    openInRace &&
      h(
        "button",
        { type: "button", class: "dl-link", onclick: openInRace },
        "Open in the race page",
      ),
    turn("Back", stage - 1),
    turn("Next", stage + 1),
  ];
  return [
    h(
      "div",
      { class: "dl-bar" },
      h("h2", { class: "dl-grow" }, question),
      h("span", { class: "dl-muted" }, `${title} · ${stage + 1} of ${stages}`),
      ...actions,
    ),
    h("p", {}, h("b", {}, "Watch "), watch),
    h("p", {}, h("b", {}, "Try "), attempt),
  ];
}
