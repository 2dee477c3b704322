// Reads what `packing.py` writes.

const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint8: Uint8Array,
};

/**
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function unpack(bytes) {
  // The copy starts at offset 0, so that every array in it is aligned.
  const { buffer } = new Uint8Array(bytes);
  const headerEnd = 8 + new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 8, headerEnd - 8));
  return JSON.parse(header, (_, value) => {
    if (!value?.$) return value;
    /** @type {[keyof typeof ARRAYS, number, number[]]} */
    const [type, offset, shape] = value.$;
    const length = shape.reduce((a, b) => a * b, 1);
    return Object.assign(new ARRAYS[type](buffer, headerEnd + offset, length), { shape });
  });
}

/**
 * @param {Numbers} array
 * @param {number} index
 */
export function row(array, index) {
  const width = array.length / array.shape[0];
  return array.subarray(index * width, (index + 1) * width);
}

/**
 * The last index whose value is at most `value`, or 0.
 * @param {ArrayLike<number>} rising
 * @param {number} value
 */
export function lastAtMost(rising, value) {
  let [low, high] = [0, rising.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
