// Unbiased integers by Daniel Lemire's method: multiply random bits by the number of possible values, keep
// the high half of the product, and draw again in the rare case that the low half is under a threshold.
import { type DType, dtypeInfo, type TypedArray } from "@ndkit/primitives";
import type { Pcg64 } from "./pcg64.ts";
import { carryOf, splitWords, WORD } from "./words.ts";

/** Draws numbers below `count`, which is at most 2^32. */
function wordSampler(bits: Pcg64, count: number): () => number {
  const threshold = WORD % count;
  return () => {
    for (;;) {
      const word = bits.nextUint32();
      const low = Math.imul(word, count) >>> 0;
      if (low >= threshold) return carryOf(word * count, low);
    }
  };
}

/** Draws numbers below `count` from pieces of `width` bits, several to a word. */
function pieceSampler(bits: Pcg64, count: number, width: number): () => number {
  const mask = 2 ** width - 1;
  const threshold = 2 ** width % count;
  let word = 0;
  let bitsLeft = 0;
  return () => {
    for (;;) {
      if (bitsLeft === 0) {
        word = bits.nextUint32() | 0;
        bitsLeft = 32;
      }
      const product = Math.imul(word & mask, count);
      word >>= width;
      bitsLeft -= width;
      if ((product & mask) >= threshold) return product >>> width;
    }
  };
}

/** Fills pairs of words, the low one first, with numbers below `count`, which is between 2^32 and 2^64. */
function fillWide(bits: Pcg64, words: Uint32Array, count: bigint): void {
  const { low: c0, high: c1 } = splitWords(count);
  const threshold = splitWords(2n ** 64n % count);
  for (let i = 0; i < words.length; ) {
    const drawn = bits.nextWords();
    const d0 = drawn[0];
    const d1 = drawn[1];
    const p0 = Math.imul(d0, c0) >>> 0;
    const into1 = carryOf(d0 * c0, p0);
    const p1 = (Math.imul(d0, c1) + Math.imul(d1, c0) + into1) >>> 0;
    if (p1 < threshold.high || (p1 === threshold.high && p0 < threshold.low)) continue;
    const into2 = carryOf(d0 * c1 + d1 * c0 + into1, p1);
    const p2 = (Math.imul(d1, c1) + into2) >>> 0;
    words[i++] = p2;
    words[i++] = carryOf(d1 * c1 + into2, p2);
  }
}

function fill64(bits: Pcg64, items: BigInt64Array | BigUint64Array, least: bigint, count: bigint): void {
  const words = new Uint32Array(items.buffer, items.byteOffset, items.length * 2).fill(0);
  if (count === 2n ** 64n) {
    for (let i = 0; i < words.length; i += 2) words.set(bits.nextWords(), i);
  } else if (count > WORD) {
    fillWide(bits, words, count);
  } else if (count > 1n) {
    const draw = wordSampler(bits, Number(count));
    for (let i = 0; i < words.length; i += 2) words[i] = draw();
  }
  const { low, high } = splitWords(least);
  for (let i = 0; i < words.length; i += 2) {
    const sum = words[i] + low;
    words[i] = sum;
    words[i + 1] += high + Math.floor(sum / WORD);
  }
}

/** Fills `items`, of `dtype`, with draws from the `count` integers that start at `least`. */
export function fillIntegers(
  bits: Pcg64,
  items: TypedArray,
  dtype: DType,
  least: bigint,
  count: bigint,
): void {
  if (items instanceof BigInt64Array || items instanceof BigUint64Array) {
    fill64(bits, items, least, count);
    return;
  }
  const offset = Number(least);
  // Like NumPy, use no bits where there is no choice.
  if (count === 1n) {
    items.fill(offset);
    return;
  }
  const width = dtype === "bool" ? 1 : dtypeInfo[dtype].itemSize * 8;
  const draw = width === 32 ? wordSampler(bits, Number(count)) : pieceSampler(bits, Number(count), width);
  for (let i = 0; i < items.length; i++) items[i] = offset + draw();
}
