// How a race is being looked at. The player owns the one copy; views only read it and ask for changes.

/** @type {Readonly<Framing>} */
export const FIRST_FRAMING = Object.freeze({
  zoom: null,
  follow: false,
  field: false,
  camera: null,
  trueHeights: false,
  inspectIn3D: false,
  measure: "loss",
  progress: "step",
  logMeasure: true,
  logProgress: false,
});

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The nearest camera that is above the ground, in few enough digits for an address.
 * @param {number[]} camera
 * @returns {Camera}
 */
export function tidyCamera([turn, tilt, closeness]) {
  const tidy = [turn % 360, within(tilt, 0, 89), within(closeness, 0.5, 8)];
  return /** @type {Camera} */ (tidy.map((value) => Number(value.toFixed(2))));
}

/**
 * What differs from the first framing, as the query of an address.
 * @param {Framing} framing
 */
export function framingText(framing) {
  return Object.entries(framing)
    .filter(([key, value]) => value !== FIRST_FRAMING[/** @type {keyof Framing} */ (key)])
    .map(([key, value]) => `${key}=${String(value).replaceAll("+", "")}`)
    .join("&");
}

/**
 * The framing that a query holds. What makes no sense is left out.
 * @param {string} query
 * @returns {Partial<Framing>}
 */
export function framingIn(query) {
  /** @type {Record<string, unknown>} */
  const framing = {};
  for (const [key, text] of new URLSearchParams(query)) {
    const kind = typeof FIRST_FRAMING[/** @type {keyof Framing} */ (key)];
    const numbers = text.split(",").map(Number);
    const count = numbers.every((value) => Math.abs(value) < 1e100) ? numbers.length : 0;
    if (kind === "boolean") framing[key] = text === "true";
    else if (kind === "string" && /^[a-z]{1,20}$/.test(text)) framing[key] = text;
    else if (key === "camera" && count === 3) framing[key] = tidyCamera(numbers);
    else if (key === "zoom" && count === 4 && numbers[0] < numbers[1] && numbers[2] < numbers[3])
      framing[key] = numbers;
  }
  return framing;
}
