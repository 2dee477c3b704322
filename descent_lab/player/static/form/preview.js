// Shows which rows of an uploaded file are fitted and why the others are not: briefly in the
// sidebar, and in a sheet where the headings and each row can be corrected.

import { formatCount, h, iconButton } from "../base/dom.js";
import { briefTable, fullTable } from "./preview-tables.js";

/** @param {string} text */
const sentence = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {Preview} preview */
function tally({ used, leftOut }) {
  if (used === null) return "Not read yet";
  const count = leftOut.reduce((sum, [, more]) => sum + more, 0);
  const rest = count ? formatCount(count) : "none";
  return `${formatCount(used)} ${used === 1 ? "row" : "rows"} used, ${rest} left out`;
}

/** @param {Preview} preview */
function remarks({ leftOut, notes }) {
  const reasons = leftOut.map(([reason, count]) => `${reason} (${formatCount(count)})`).join("; ");
  const lines = [...(reasons ? [`Left out: ${reasons}`] : []), ...notes];
  return lines.map((line) => h("p", { class: "dl-muted" }, line));
}

/**
 * New content, with the focus and the scroll where they were.
 * @param {HTMLElement} parent
 * @param {(Node | false)[]} children
 */
function refill(parent, children) {
  const scroller = () => parent.querySelector(".dl-rows");
  const { scrollTop = 0, scrollLeft = 0 } = scroller() ?? {};
  const focused = parent.querySelector(":focus")?.getAttribute("aria-label");
  parent.replaceChildren(...children.filter((child) => child !== false));
  scroller()?.scrollTo(scrollLeft, scrollTop);
  for (const element of parent.querySelectorAll("[aria-label]"))
    if (element instanceof HTMLElement && element.getAttribute("aria-label") === focused)
      element.focus({ preventScroll: true });
}

export class FilePreview {
  #brief = h("div", { class: "dl-preview-brief" });
  #sheet = h("dialog", { class: "dl dl-preview dl-sheet", "aria-label": "The uploaded file" });
  root = h("div", { class: "dl dl-preview", "data-testid": "preview" }, this.#brief, this.#sheet);
  /** @type {Preview | null} */ #preview = null;

  /** @param {Send} send */
  constructor(send) {
    /** @type {(key: string, value: unknown) => void} */
    this.choose = (key, value) => send({ action: "set", path: `upload/${key}`, value });
    this.#sheet.addEventListener(
      "click",
      ({ target }) => target === this.#sheet && this.#sheet.close(),
    );
    this.#sheet.onclose = () => this.#sheet.replaceChildren();
    // The player listens for keys, and must not play behind the sheet.
    this.#sheet.onkeydown = (event) => event.stopPropagation();
  }

  /** @param {Preview} preview */
  update(preview) {
    const isNew = JSON.stringify(preview) !== JSON.stringify(this.#preview);
    this.#preview = preview;
    // A box that was ticked to no effect must be drawn again too.
    if (this.#sheet.open) this.#fillSheet(preview);
    if (!isNew) return;
    const open = h(
      "button",
      { type: "button", class: "dl-link", "aria-label": "Check the rows", onclick: this.#open },
      "Check the rows",
    );
    refill(this.#brief, [
      h("div", { class: "dl-bar" }, h("h2", { role: "status" }, tally(preview)), open),
      this.#question(preview),
      preview.rows.length > 0 && briefTable(preview),
      ...remarks(preview),
    ]);
  }

  #open = () => {
    if (this.#preview) this.#fillSheet(this.#preview);
    this.#sheet.showModal();
  };

  /** @param {Preview} preview */
  #question({ problem, answers }) {
    if (!problem) return false;
    const buttons = answers.map(([reading, keys]) =>
      h(
        "button",
        { type: "button", class: "dl-button", onclick: () => this.choose("answer", keys) },
        reading,
      ),
    );
    return h("div", { class: "dl-question" }, h("p", {}, sentence(problem)), ...buttons);
  }

  /** @param {FileSetting} setting */
  #setting({ key, label, value, options }) {
    const select = h(
      "select",
      { "aria-label": label, onchange: () => this.choose(key, select.value) },
      ...options.map(([name, title]) => h("option", { value: name }, title)),
    );
    select.value = value;
    return h("label", {}, h("span", { class: "dl-muted" }, label), select);
  }

  /** @param {Preview} preview */
  #fillSheet(preview) {
    const close = iconButton("close", "Close", () => this.#sheet.close());
    const content = this.#sheet.querySelector("section") ?? this.#sheet.appendChild(h("section"));
    refill(content, [
      h("div", { class: "dl-bar" }, h("h2", {}, `${preview.name}: ${tally(preview)}`), close),
      h("div", { class: "dl-file-settings" }, ...preview.settings.map((one) => this.#setting(one))),
      this.#question(preview),
      preview.rows.length > 0 && fullTable(preview, this.choose),
      ...remarks(preview),
    ]);
  }
}
