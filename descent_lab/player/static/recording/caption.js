// Sets the terms of `figures/caption.py` on a canvas.

import { FONT } from "../base/marks.js";

/** @typedef {{text: string, font: string, x: number, y: number}} Piece */

const SCRIPT_SIZE = 0.72;
/** @type {Record<string, number>} */
const SHIFTS = { sup: -0.38, sub: 0.24 };

/**
 * @param {Node} node
 * @param {{size: number, y: number, slant: string}} style
 * @returns {Omit<Piece, "x">[]}
 */
function piecesOf(node, { size, y, slant }) {
  if (node.nodeType === Node.TEXT_NODE)
    return [{ text: node.textContent ?? "", font: `${slant} ${size}px ${FONT}`, y }];
  const shift = SHIFTS[node.nodeName] ?? 0;
  const style = {
    size: shift ? size * SCRIPT_SIZE : size,
    y: y + shift * size,
    slant: node.nodeName === "i" ? "italic" : slant,
  };
  return [...node.childNodes].flatMap((child) => piecesOf(child, style));
}

/**
 * The name and the formula, in lines that wrap.
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene["caption"]} caption
 * @param {number} size
 * @param {number} width
 */
export function laidOutCaption(pen, { name, terms }, size, width) {
  const words = (name ? `${name}\u2003` : "")
    .split(" ")
    .map((word) => [{ text: word && `${word} `, font: `600 ${size}px ${FONT}`, y: 0 }]);
  const formula = terms.map((term) =>
    piecesOf(new DOMParser().parseFromString(`<t>${term}</t>`, "text/xml").documentElement, {
      size,
      y: 0,
      slant: "",
    }),
  );
  const line = 1.5 * size;
  /** @type {Piece[]} */
  const pieces = [];
  let [x, y] = [0, line / 2];
  for (const group of [...words, ...formula]) {
    const lengths = group.map(({ text, font }) => {
      pen.font = font;
      return pen.measureText(text).width;
    });
    if (x && x + lengths.reduce((sum, length) => sum + length, 0) > width) [x, y] = [0, y + line];
    for (const [i, piece] of group.entries()) {
      pieces.push({ ...piece, x, y: y + piece.y });
      x += lengths[i];
    }
  }
  return { pieces, line, height: y + line / 2 };
}
