// The inputs of the settings form. Python says what they are, and judges what is typed.

import { h, setText } from "../base/dom.js";
import { typeset } from "./typeset.js";

/**
 * @typedef {object} Widget
 * @property {HTMLElement} element
 * @property {(field: Field) => void} show
 * @property {(text: string) => void} [enter] As if the user had typed it.
 */
/** @typedef {(field: Field, set: (value: unknown) => void) => Widget} Maker */

const NOTCHES = 400;
/** Between a value and its place on the slider. @type {Record<string, ((value: number) => number)[]>} */
const SCALES = {
  linear: [(value) => value, (place) => Number(place.toPrecision(3))],
  count: [(value) => value, Math.round],
  log: [Math.log10, (place) => Number((10 ** place).toPrecision(2))],
  near_one: [
    (value) => -Math.log10(1 - value),
    (place) => Number((1 - Number((10 ** -place).toPrecision(2))).toFixed(8)),
  ],
};

/**
 * Shows a value unless the user is in the middle of typing another.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {Field} field
 */
function showText(input, field) {
  if (input.dataset.typing) return;
  input.value = field.refusal?.text ?? String(field.value ?? "");
  input.placeholder = field.placeholder ?? "";
}

/**
 * @template {"input" | "textarea"} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes
 * @param {(value: unknown) => void} set
 */
function textBox(tag, attributes, set) {
  const input = h(tag, {
    autocomplete: "off",
    spellcheck: "false",
    autocapitalize: "off",
    ...attributes,
  });
  const commit = () => {
    if (!input.dataset.typing) return;
    delete input.dataset.typing;
    set(input.value);
  };
  input.oninput = () => (input.dataset.typing = "yes");
  input.onblur = commit;
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    commit();
  };
  return input;
}

/**
 * @param {string} title
 * @param {(value: unknown) => void} set
 */
function autoButton(title, set) {
  return h("button", { type: "button", class: "dl-auto", title, onclick: () => set(null) }, "auto");
}

/** @type {Maker} */
function slider(first, set) {
  const [toPlace, toValue] = SCALES[first.kind];
  let [low, high, isHeld] = [0, 1, false];
  const box = textBox("input", { "aria-label": `${first.label} value`, inputmode: "text" }, set);
  const notches =
    first.kind === "count" && first.range
      ? Math.min(first.range[1] - first.range[0], NOTCHES)
      : NOTCHES;
  const track = h("input", { type: "range", min: 0, max: notches, "aria-label": first.label });
  let keyed = 0;
  track.oninput = () => {
    keyed = track.valueAsNumber;
    box.value = String(toValue(low + (keyed / notches) * (high - low)));
    set(Number(box.value));
  };
  track.onpointerdown = () => (isHeld = true);
  track.onpointerup = track.onpointercancel = () => (isHeld = false);
  const auto = autoButton("Follow the rule for all rates, above", set);
  return {
    element: h(
      "div",
      { class: "dl-slider" },
      h("span", {}, first.label, first.auto !== undefined && auto),
      track,
      box,
    ),
    show(field) {
      showText(box, field);
      auto.setAttribute("aria-pressed", String(field.auto));
      track.setAttribute("aria-valuetext", box.value || box.placeholder);
      if (isHeld) return;
      [low, high] = (field.range ?? [0, 1]).map(toPlace);
      // Several notches round to one value: stay on the user's, or the arrow keys could never leave it.
      const isOnIt = toValue(low + (keyed / notches) * (high - low)) === field.value;
      track.valueAsNumber = isOnIt
        ? keyed
        : Math.max(
            0,
            Math.min(
              (notches * (toPlace(field.value ?? (field.kind === "count" ? high : 0)) - low)) /
                (high - low),
              notches,
            ),
          );
    },
  };
}

/** @param {Field} field */
function menu({ label, options = [], placeholder }) {
  const select = h("select", { "aria-label": label });
  if (placeholder) select.append(h("option", { value: "", hidden: true }, placeholder));
  for (const group of new Set(options.map(([name]) => name))) {
    const members = options.filter(([name]) => name === group);
    const items = members.map(([, value, title]) => h("option", { value }, title));
    select.append(...(group ? [h("optgroup", { label: group }, ...items)] : items));
  }
  return select;
}

/** @type {Maker} */
function choice(first, set) {
  const select = menu(first);
  select.onchange = () => set(select.value);
  const isGrouped = first.options?.some(([group]) => group);
  return {
    element: h("div", { class: "dl-pair" }, !isGrouped && h("span", {}, first.label), select),
    show: (field) => (select.value = field.value),
  };
}

/** On a closed menu, keys change the value at once. Here they only browse. @type {Maker} */
function adder(first, set) {
  const select = menu(first);
  const add = () => {
    set(select.value);
    if (document.activeElement === confirm) select.focus();
    [select.value, confirm.hidden] = ["", true];
  };
  const confirm = h(
    "button",
    { type: "button", class: "dl-button", hidden: true, onclick: add },
    "Add",
  );
  let isBrowsing = false;
  select.onkeydown = select.onkeypress = (event) => {
    if (event.key === "Enter" && select.value) {
      event.preventDefault();
      add();
    } else if (event.key === "Escape") [select.value, confirm.hidden] = ["", true];
    else if (event.key !== "Enter") {
      isBrowsing = true;
      setTimeout(() => (isBrowsing = false));
    }
  };
  select.onchange = () => {
    if (isBrowsing) confirm.hidden = false;
    else add();
  };
  return { element: h("div", { class: "dl-pair dl-adder" }, select, confirm), show() {} };
}

/** @type {Maker} */
function segments({ label, options = [], placeholder = "" }, set) {
  const buttons = options.map(([title, value, name]) =>
    h("button", { type: "button", title, onclick: () => set(value) }, name),
  );
  const note = h("p", { class: "dl-caption" });
  const group = h("div", { class: "dl-tabs", role: "group", "aria-label": label }, ...buttons);
  return {
    element: h("div", { class: "dl-segments" }, group, note),
    show(field) {
      const chosen = options.findIndex(([, value]) => value === field.value);
      for (const [i, button] of buttons.entries())
        button.setAttribute("aria-pressed", String(i === chosen));
      setText(note, options[chosen]?.[0] ?? placeholder);
    },
  };
}

/** @type {Maker} */
function toggle({ label }, set) {
  const box = h("input", { type: "checkbox", onchange: () => set(box.checked) });
  return {
    element: h("label", { class: "dl-switch" }, box, label),
    show: (field) => (box.checked = field.value),
  };
}

/** @type {Maker} */
function text({ label }, set) {
  const box = textBox("input", {}, set);
  return {
    element: h("label", { class: "dl-pair" }, h("span", {}, label), box),
    show: (field) => showText(box, field),
  };
}

/** @type {Maker} */
function colour({ label }, set) {
  const well = h("input", { type: "color", "aria-label": label, onchange: () => set(well.value) });
  const auto = autoButton("Use the run's own colour", set);
  return {
    element: h("div", { class: "dl-pair" }, h("span", {}, label, auto), well),
    show(field) {
      well.value = field.value;
      auto.setAttribute("aria-pressed", String(field.auto));
    },
  };
}

/** @type {Maker} */
function formula({ label }, set) {
  const box = textBox("textarea", { rows: 2 }, set);
  return {
    element: h("label", { class: "dl-formula" }, h("span", {}, label), box),
    show: (field) => showText(box, field),
    enter(text) {
      box.value = text;
      delete box.dataset.typing;
      set(text);
    },
  };
}

/** @type {Maker} */
function button({ label }, set) {
  return {
    element: h("button", { type: "button", class: "dl-link", onclick: () => set(true) }, label),
    show() {},
  };
}

/** @type {Record<Field["kind"], Maker>} */
export const MAKERS = {
  log: slider,
  linear: slider,
  near_one: slider,
  count: slider,
  choice,
  adder,
  segments,
  switch: toggle,
  text,
  colour,
  formula,
  math: typeset,
  button,
};
