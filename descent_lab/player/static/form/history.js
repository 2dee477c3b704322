// Undo and Redo, as buttons and as keys.

import { h, svg } from "../base/dom.js";

const ARROWS = {
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
};

export class HistoryButtons {
  /** @param {Send} send */
  constructor(send) {
    /** @type {(action: keyof typeof ARROWS, label: string, keys: string) => HTMLElement} */
    const button = (action, label, keys) =>
      h(
        "button",
        {
          type: "button",
          class: "dl-tool",
          "aria-label": label,
          title: `${label} (${keys})`,
          onclick: () => send({ action }),
        },
        svg(ARROWS[action], "0 0 24 24", "dl-icon"),
      );
    this.undo = button("undo", "Undo", "Ctrl+Z");
    this.redo = button("redo", "Redo", "Ctrl+Shift+Z");
    document.addEventListener("keydown", (event) => this.undo.isConnected && this.#press(event));
  }

  /**
   * They are never `disabled`, which would drop the keyboard's focus at the history's end.
   * @param {{undo: boolean, redo: boolean}} possible
   */
  show({ undo, redo }) {
    this.undo.setAttribute("aria-disabled", String(!undo));
    this.redo.setAttribute("aria-disabled", String(!redo));
    return [this.undo, this.redo];
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    // Text that is being typed has the browser's own undo.
    if (/** @type {Element} */ (event.target).closest("[data-typing], dialog, [role=dialog]"))
      return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? this.redo : this.undo).click();
  }
}
