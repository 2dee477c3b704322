// Where the paths are, so that text can keep off them.

const CELL = 5;

/**
 * @param {import("./trail.js").Trail[]} trails
 * @param {Box} frame
 * @returns {(box: Box) => number} Counts the cells of a box that a path crosses.
 */
export function inkCounter(trails, [, right, bottom]) {
  const columns = Math.ceil(right / CELL) + 1;
  const cells = new Uint8Array(columns * (Math.ceil(bottom / CELL) + 1));
  for (const trail of trails)
    trail.sample(CELL, (x, y) => {
      cells[Math.floor(y / CELL) * columns + Math.floor(x / CELL)] = 1;
    });
  return (box) => {
    let count = 0;
    for (let row = Math.floor(box[3] / CELL); row <= box[2] / CELL; row++)
      for (let column = Math.floor(box[0] / CELL); column <= box[1] / CELL; column++)
        count += cells[row * columns + column] ?? 0;
    return count;
  };
}
