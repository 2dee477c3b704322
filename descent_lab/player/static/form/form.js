// The settings form. Elements are kept from one update to the next, and with them focus and drags.

import { h, iconButton, setText, toggleButton } from "../base/dom.js";
import { swatch } from "../base/marks.js";
import { MAKERS } from "./fields.js";
import { HistoryButtons } from "./history.js";
import { offerButtons } from "./offers.js";

/**
 * Changes a parent's children without moving those that stay.
 * @param {Element} parent
 * @param {Element[]} children
 */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [i, child] of children.entries()) {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  }
}

/** @param {string} message Its later lines are the text at fault and a pointer, never wrapped. */
function errorBox(message) {
  const [problem, ...place] = message.split("\n");
  return h(
    "pre",
    { class: "dl-error" },
    problem,
    h("span", { class: "dl-place" }, place.join("\n")),
  );
}

export class SettingsForm {
  root = h("div", { class: "dl dl-form", "data-testid": "settings" });
  /** @type {Map<string, any>} */ #made = new Map();
  /** @type {Map<string, any>} */ #used = new Map();
  #hasJustRemoved = false;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.history = new HistoryButtons(send);
    // The second half of a double click on × would land on whatever has moved into its place.
    for (const type of /** @type {const} */ (["mousedown", "click"]))
      this.root.addEventListener(type, (event) => this.#guardClick(event), { capture: true });
    // Plotly cancels a press, which would leave the focus in a field and its text uncommitted.
    addEventListener("pointerdown", ({ target }) => this.#letGo(target), { capture: true });
  }

  /** @param {MouseEvent} event */
  #guardClick(event) {
    this.#hasJustRemoved &&= event.detail > 1;
    if (!this.#hasJustRemoved) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {EventTarget | null} pressed */
  #letGo(pressed) {
    const focused = this.root.querySelector(":focus");
    if (focused instanceof HTMLElement && pressed instanceof Node && !this.root.contains(pressed))
      focused.blur();
  }

  /** @param {Form} form */
  update({ sections }) {
    const before = [...this.root.children];
    const focused = before.findIndex((section) => section.contains(document.activeElement));
    const elements = sections.map((section) => this.#section(section));
    arrange(this.root, elements);
    [this.#made, this.#used] = [this.#used, new Map()];
    // The keyboard carries on from where a control has gone, but not on one that a key would press.
    if (focused >= 0 && !this.root.contains(document.activeElement))
      elements[Math.min(focused, elements.length - 1)].focus({ preventScroll: true });
  }

  /**
   * @template T
   * @param {unknown[]} identity
   * @param {() => T} make
   * @returns {T}
   */
  #keep(identity, make) {
    const key = JSON.stringify(identity);
    this.#used.set(key, this.#made.get(key) ?? make());
    return this.#used.get(key);
  }

  /** @param {Section} section */
  #section(section) {
    const { id, title, tag, fields, more = [], run, history } = section;
    const parts = this.#keep([id], () => this.#frame(section));
    setText(parts.name, title);
    setText(parts.tag, tag ?? "");
    parts.element.setAttribute("aria-label", title);
    const mark = run && this.#keep([id, run.shape, run.colour], () => swatch(run));
    const tools = history ? this.history.show(history) : [];
    const header = [
      mark,
      parts.name,
      parts.tag,
      ...tools,
      parts.unfold,
      run?.removable && parts.remove,
    ];
    arrange(
      parts.header,
      header.filter((part) => part instanceof Element),
    );
    arrange(
      parts.main,
      fields.flatMap((field) => this.#field(field)),
    );
    arrange(
      parts.folded,
      more.flatMap((field) => this.#field(field)),
    );
    return parts.element;
  }

  /** @param {Section} section */
  #frame({ more, run }) {
    const [header, main] = [h("div", { class: "dl-bar" }), h("div", { class: "dl-fields" })];
    const folded = h("div", { class: "dl-fields", hidden: true });
    const remove = () => {
      this.#hasJustRemoved = true;
      this.send({ action: "remove", run: run?.id });
    };
    const role = { role: "group", tabindex: -1, class: run ? "dl-run" : "dl-section" };
    return {
      header,
      main,
      folded,
      name: h("h2"),
      tag: h("span", { class: "dl-tag" }),
      unfold: more && toggleButton("more", "More settings", (on) => (folded.hidden = !on)),
      remove: run && iconButton("close", "Remove this run", remove),
      element: h("div", role, header, main, folded),
    };
  }

  /** @param {Field} field */
  #field(field) {
    const { path, kind, label, options, help, half, refusal } = field;
    const widget = this.#keep([path, kind, label, options, kind === "count" && field.range], () => {
      const made = MAKERS[kind](field, (value) => this.send({ action: "set", path, value }));
      made.element.dataset.path = path;
      made.element.classList.toggle("dl-half", Boolean(half));
      if (help) made.element.title = help;
      return made;
    });
    widget.show(field);
    widget.element.classList.toggle("dl-refused", Boolean(refusal));
    const elements = [widget.element];
    if (refusal)
      elements.push(this.#keep([path, refusal.message], () => errorBox(refusal.message)));
    const remark = refusal ? { message: "Did you mean:", offers: refusal.offers } : field.aside;
    const { enter } = widget;
    if (enter && remark?.offers.length)
      elements.push(this.#keep([path, remark], () => offerButtons(remark, enter)));
    return elements;
  }
}
