// Building elements. Strings always become text; only `math` takes markup, and only from Python.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] Those named `on...` are listeners.
 * @param {...(Node | string | null | undefined | false)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} mathml */
export function math(mathml) {
  return Object.assign(h("span", { class: "dl-math" }), { innerHTML: mathml });
}

/**
 * Writing the same text again would still cost a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

const ICONS = {
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  rewind: "M6 5v14M19 6l-9 6 9 6z",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  loop: "M17 3l3 3-3 3M4 12v-2a4 4 0 014-4h12M7 21l-3-3 3-3M20 12v2a4 4 0 01-4 4H4",
  full: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  record: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  home: "M4 12l8-7 8 7M7 10v9h10v-9",
  field: "M4 10l6-6M6 4h4v4M14 20l6-6M16 14h4v4M5 19l4-4M15 9l4-4",
  follow: "M12 3v4M12 17v4M3 12h4M17 12h4M12 7a5 5 0 100 10 5 5 0 000-10",
  close: "M7 7l10 10M17 7L7 17",
  more: "M5 8h14M5 16h14M10 5v6M15 13v6",
};

/**
 * @param {string} path
 * @param {string} viewBox
 * @param {string} className
 */
export function svg(path, viewBox, className) {
  const [image, shape] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  for (const [name, value] of Object.entries({ viewBox, class: className, "aria-hidden": "true" }))
    image.setAttribute(name, value);
  shape.setAttribute("d", path);
  image.append(shape);
  return image;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg(ICONS[name], "0 0 24 24", "dl-icon");
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(name, label, onclick) {
  return h(
    "button",
    { type: "button", class: "dl-tool", "aria-label": label, title: label, onclick },
    icon(name),
  );
}

/**
 * A button that stays pressed.
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {(on: boolean) => void} onchange
 */
export function toggleButton(name, label, onchange) {
  const button = iconButton(name, label, () => {
    const on = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", String(on));
    onchange(on);
  });
  button.setAttribute("aria-pressed", "false");
  return button;
}

/**
 * Offers the choices, keeping the chosen one if it is still among them.
 * @param {HTMLSelectElement} select
 * @param {[value: string, title: string][]} choices
 */
export function setChoices(select, choices) {
  const signature = JSON.stringify(choices);
  if (select.dataset.choices === signature) return;
  const chosen = select.value;
  select.dataset.choices = signature;
  select.replaceChildren(...choices.map(([value, title]) => h("option", { value }, title)));
  if (choices.some(([value]) => value === chosen)) select.value = chosen;
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e5);
  const text = isPlain
    ? String(Number(value.toPrecision(digits)))
    : value.toExponential(digits - 2).replace(/\.?0*e\+?/, "e");
  return text.replaceAll("-", "−");
}

const COUNTS = new Intl.NumberFormat("en-US");

/** @param {number} count */
export function formatCount(count) {
  return COUNTS.format(count);
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
