// The 3D view's surface, for laying paths on it and finding what it hides.

/** Heights that Python sampled, looked up by position in cells. */
export class Ground {
  /**
   * @param {Numbers} heights
   * @param {Box} view
   */
  constructor(heights, [left, right, bottom, top]) {
    this.heights = heights;
    /** @type {Box} */
    this.view = [left, right, bottom, top];
    this.rows = heights.shape[0];
    this.columns = heights.shape[1];
    this.column = (/** @type {number} */ x) => ((x - left) / (right - left)) * (this.columns - 1);
    this.row = (/** @type {number} */ y) => ((y - bottom) / (top - bottom)) * (this.rows - 1);
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  at(column, row) {
    const { heights, columns } = this;
    const i = Math.max(0, Math.min(Math.floor(column), columns - 2));
    const j = Math.max(0, Math.min(Math.floor(row), this.rows - 2));
    const [u, v, k] = [column - i, row - j, j * columns + i];
    return (
      (1 - v) * ((1 - u) * heights[k] + u * heights[k + 1]) +
      v * ((1 - u) * heights[k + columns] + u * heights[k + columns + 1])
    );
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number[]} eye
   */
  hides(x, y, eye) {
    let [column, row] = [this.column(x), this.row(y)];
    let z = this.at(column, row) + 0.03;
    const [across, along] = [this.column(eye[0]) - column, this.row(eye[1]) - row];
    const stride = 1.5 / Math.hypot(across, along);
    const climb = (eye[2] - z) * stride;
    for (let share = 0; share < 1 && z < 1; share += stride) {
      column += across * stride;
      row += along * stride;
      z += climb;
      if (!(column >= 0 && row >= 0 && column <= this.columns - 1 && row <= this.rows - 1))
        return false;
      if (this.at(column, row) > z) return true;
    }
    return false;
  }
}
