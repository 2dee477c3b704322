// Reads a raw DEFLATE stream (RFC 1951). Safari has a decoder of its own only from 16.4.

const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const FIXED_LITERALS = new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280);
const FIXED_DISTANCES = new Uint8Array(30).fill(5);
const END_OF_BLOCK = 256;

/**
 * A Huffman code as a table from the stream's next bits to 16 × symbol + length.
 * @param {Uint8Array} lengths
 */
function codeOf(lengths) {
  const longest = Math.max(...lengths);
  const table = new Uint16Array(1 << longest);
  for (let length = 1, code = 0; length <= longest; length++, code <<= 1)
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] !== length) continue;
      let slot = 0;
      for (let bit = 0; bit < length; bit++) slot = (slot << 1) | ((code >> bit) & 1);
      for (; slot < table.length; slot += 1 << length) table[slot] = 16 * symbol + length;
      code++;
    }
  return table;
}

class Bits {
  byte = 0;
  bit = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** At least the next 16 bits. */
  peek() {
    const { bytes, byte } = this;
    if (byte > bytes.length) throw new Error("The page's data is cut short.");
    return (bytes[byte] | (bytes[byte + 1] << 8) | (bytes[byte + 2] << 16)) >> this.bit;
  }

  /** @param {number} count */
  skip(count) {
    this.byte += (this.bit + count) >> 3;
    this.bit = (this.bit + count) & 7;
  }

  /** @param {number} count */
  take(count) {
    const value = this.peek() & ((1 << count) - 1);
    this.skip(count);
    return value;
  }

  /** @param {Uint16Array} code */
  symbol(code) {
    const entry = code[this.peek() & (code.length - 1)];
    if (!entry) throw new Error("The page's data is damaged.");
    this.skip(entry & 15);
    return entry >> 4;
  }
}

/**
 * The code lengths of a block's literals and distances, from its header.
 * @param {Bits} bits
 */
function ownLengths(bits) {
  const [literals, distances, count] = [bits.take(5) + 257, bits.take(5) + 1, bits.take(4) + 4];
  const header = new Uint8Array(LENGTH_ORDER.length);
  for (const symbol of LENGTH_ORDER.slice(0, count)) header[symbol] = bits.take(3);
  const [code, lengths] = [codeOf(header), new Uint8Array(literals + distances)];
  for (let at = 0; at < lengths.length; ) {
    const symbol = bits.symbol(code);
    if (symbol < 16) lengths[at++] = symbol;
    else if (symbol === 16) {
      const end = at + 3 + bits.take(2);
      lengths.fill(lengths[at - 1], at, end);
      at = end;
    } else at += symbol === 17 ? 3 + bits.take(3) : 11 + bits.take(7);
  }
  return [lengths.subarray(0, literals), lengths.subarray(literals)];
}

/**
 * Lengths and distances both come in groups of symbols that double their reach.
 * @param {Bits} bits
 * @param {number} symbol
 * @param {number} group
 */
function reach(bits, symbol, group) {
  const extra = ((symbol / group) | 0) - 1;
  return extra < 1 ? symbol : ((group + (symbol % group)) << extra) + bits.take(extra);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} size That of the result.
 */
export function inflate(bytes, size) {
  const [bits, result] = [new Bits(bytes), new Uint8Array(size)];
  for (let at = 0, isLast = 0; !isLast; ) {
    isLast = bits.take(1);
    const kind = bits.take(2);
    if (kind === 0) {
      bits.skip(-bits.bit & 7);
      const length = bits.take(16);
      bits.skip(16);
      result.set(bytes.subarray(bits.byte, bits.byte + length), at);
      bits.skip(8 * length);
      at += length;
      continue;
    }
    const lengths = kind === 1 ? [FIXED_LITERALS, FIXED_DISTANCES] : ownLengths(bits);
    const [literals, distances] = lengths.map(codeOf);
    for (let next = bits.symbol(literals); next !== END_OF_BLOCK; next = bits.symbol(literals)) {
      if (next < END_OF_BLOCK) result[at++] = next;
      else {
        const end = at + (next === 285 ? 258 : 3 + reach(bits, next - 257, 4));
        const distance = 1 + reach(bits, bits.symbol(distances), 2);
        for (; at < end; at++) result[at] = result[at - distance];
      }
    }
  }
  return result;
}
