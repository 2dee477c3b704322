// Fingers and wheels on a plot. Scrolling the page always comes first.

/**
 * @typedef {object} Pinch
 * @property {Point} at Between the fingers, in the element's pixels.
 * @property {Point} moved
 * @property {number} spread How many times farther apart they now are.
 */

/**
 * Two fingers pinch and pan. One is left to the browser, and kept from Plotly, which would trap it.
 * @param {HTMLElement} element
 * @param {(pinch: Pinch) => void} pinched
 */
export function listenForPinch(element, pinched) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  const hand = () => {
    const [a, b] = fingers.values();
    /** @type {Point} */
    const at = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    return { at, apart: Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1) };
  };
  /** @param {PointerEvent} event */
  const place = ({ pointerId, clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    fingers.set(pointerId, [clientX - left, clientY - top]);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) fingers.clear();
    if (event.pointerType === "touch") place(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = fingers.size > 1 && hand();
    place(event);
    if (!before) return;
    const { at, apart } = hand();
    /** @type {Point} */
    const moved = [at[0] - before.at[0], at[1] - before.at[1]];
    pinched({ at, moved, spread: apart / before.apart });
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
    element.addEventListener(type, (event) => fingers.delete(event.pointerId));
  /** @param {Event} event */
  const keep = (event) => {
    event.stopPropagation();
    if (fingers.size > 1 && event.cancelable) event.preventDefault();
  };
  for (const type of ["touchstart", "touchmove"])
    element.addEventListener(type, keep, { capture: true, passive: false });
}

/**
 * Where the views are stacked and the page is long, a wheel zooms only with Ctrl or ⌘.
 * @param {WheelEvent} event
 * @param {HTMLElement} element
 */
export function scrollsPage(event, element) {
  const isStacked = getComputedStyle(element).getPropertyValue("--dl-stacked") !== "";
  return isStacked && !event.ctrlKey && !event.metaKey;
}
