// The settings form. Elements are kept from one update to the next, and with them focus and drags.

import { h, iconButton, setText, toggleButton } from "../base/dom.js";
import { swatch } from "../base/marks.js";
import { MAKERS } from "./fields.js";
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

export class SettingsForm {
  root = h("div", { class: "dl dl-form", "data-testid": "settings" });
  #problem = h("span");
  /** The text at fault and a pointer under it, which wrapping would pull apart. */
  #place = h("span", { class: "dl-place" });
  #error = h("pre", { class: "dl-error" }, this.#problem, this.#place);
  /** @type {Map<string, any>} */ #made = new Map();
  /** @type {Map<string, any>} */ #used = new Map();
  /** @type {Form["error"]} Its field keeps the refused text until that is mended. */
  #refusal = null;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {Form} form */
  update({ sections, error }) {
    this.#refusal = error;
    const [problem, ...place] = (error?.message ?? "").split("\n");
    setText(this.#problem, problem);
    setText(this.#place, place.join("\n"));
    arrange(
      this.root,
      sections.map((section) => this.#section(section)),
    );
    [this.#made, this.#used] = [this.#used, new Map()];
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
  #section({ id, title, fields, more, run }) {
    const parts = this.#keep([id, run, Boolean(more)], () => {
      const [name, main, folded] = [
        h("h2"),
        h("div", { class: "dl-fields" }),
        h("div", { class: "dl-fields", hidden: true }),
      ];
      const unfold = more && toggleButton("more", "More settings", (on) => (folded.hidden = !on));
      const remove =
        run?.removable &&
        iconButton("close", "Remove this run", () =>
          this.send({ action: "remove", run: run.index }),
        );
      const header = h("div", { class: "dl-bar" }, run && swatch(run), name, unfold, remove);
      return {
        name,
        main,
        folded,
        header,
        element: h(
          "div",
          { role: "group", class: run ? "dl-run" : "dl-section" },
          header,
          main,
          folded,
        ),
      };
    });
    setText(parts.name, title);
    parts.header.hidden = !title;
    parts.element.setAttribute("aria-label", title || id);
    arrange(
      parts.main,
      fields.flatMap((field) => this.#field(id, field)),
    );
    arrange(
      parts.folded,
      (more ?? []).flatMap((field) => this.#field(id, field)),
    );
    return parts.element;
  }

  /**
   * @param {string} section
   * @param {Field} field
   */
  #field(section, field) {
    const { path, kind, label, options, help, half } = field;
    const refusal = path === this.#refusal?.path ? this.#refusal : null;
    const isRefused = Boolean(refusal);
    const widget = this.#keep(
      [section, path, kind, label, options, kind === "count" && field.range],
      () => {
        const made = MAKERS[kind](field, (value) => this.send({ action: "set", path, value }));
        made.element.dataset.path = path;
        made.element.classList.toggle("dl-half", Boolean(half));
        if (help) made.element.title = help;
        made.show(field);
        return made;
      },
    );
    if (!isRefused || kind === "choice" || kind === "switch") widget.show(field);
    widget.element.classList.toggle("dl-refused", isRefused);
    const remark = refusal ? { message: "Did you mean:", offers: refusal.offers } : field.aside;
    const elements = isRefused ? [widget.element, this.#error] : [widget.element];
    const { enter } = widget;
    if (!enter || !remark?.offers.length) return elements;
    return [...elements, this.#keep([path, remark], () => offerButtons(remark, enter))];
  }
}
