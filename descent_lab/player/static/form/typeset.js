// Mathematics in the form. What is wider than the form is set line by line instead of being cut.

import { h, math } from "../base/dom.js";

const SUBSCRIPTS = "₁₂";

/**
 * MathML never wraps, so each term becomes a formula of its own, and those wrap like words.
 * @param {Element} parent
 */
function terms(parent) {
  while (parent.children.length === 1 && parent.children[0].localName === "mrow")
    parent = parent.children[0];
  /** @type {Element[]} */
  const pieces = [];
  for (const child of parent.children) {
    const isSign = child.localName === "mo" && /^[-+−=]$/.test(child.textContent ?? "");
    if (isSign || !pieces.length)
      pieces.push(document.createElementNS(parent.namespaceURI, "math"));
    if (isSign) child.setAttribute("form", "infix");
    pieces[pieces.length - 1].append(child.cloneNode(true));
  }
  return pieces;
}

/**
 * A line for each entry of a vector or a symmetric matrix, or else the one formula.
 * @param {Element} formula
 */
function lines(formula) {
  const rows = [...formula.querySelectorAll("mtr")];
  const name = formula.textContent?.split("=")[0];
  if (!rows.length || formula.querySelector("mtd mtr") || !/^(∇f|H)$/.test(name ?? ""))
    return [h("p", {}, ...terms(formula.children[0]))];
  return rows.flatMap((row, i) =>
    [...row.children].flatMap((cell, j) => {
      const isMatrix = row.children.length > 1;
      const place = SUBSCRIPTS[i] + (isMatrix ? SUBSCRIPTS[j] : "");
      return isMatrix && j < i ? [] : h("p", {}, h("i", {}, name), `${place} = `, ...terms(cell));
    }),
  );
}

/** @type {import("./fields.js").Maker} */
export function typeset({ label, captioned }) {
  const element = h("div", {
    class: "dl-typeset",
    tabindex: 0,
    role: "group",
    "aria-label": label,
  });
  let [shown, width] = ["", 0];
  const fit = () => {
    const whole = math(shown);
    element.replaceChildren(whole);
    width = element.clientWidth;
    if (element.scrollWidth > width) element.replaceChildren(...lines(whole));
  };
  // Not within the observer's own turn, since fitting changes the height that it watches.
  new ResizeObserver(() => element.clientWidth !== width && requestAnimationFrame(fit)).observe(
    element,
  );
  return {
    element: captioned ? h("div", {}, h("p", { class: "dl-caption" }, label), element) : element,
    show({ value }) {
      if (value === shown) return;
      shown = value;
      fit();
    },
  };
}
