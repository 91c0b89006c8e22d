// Finds the true items of a mask. How many there are decides the result's shape, so this is a routine.
import { checkLimits } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { host } from "../host.ts";
import { routine } from "../op.ts";
import type { View } from "../view.ts";
import { positionDType } from "./gather.ts";
import { copyView } from "./map.ts";

/** Items are handled in blocks of as many as a word has bits, so that there is no branch for each one. */
const BLOCK = 32;
const WORDS_PER_BLOCK = BLOCK / 4;

/** 1 in each byte that is not 0. A view of other bytes as bools may hold any value. */
const truths = (word: number) => ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101;

function countBlocks(words: Int32Array, first: number, end: number): number {
  let count = 0;
  for (let block = first; block < end; block += WORDS_PER_BLOCK) {
    let sums = 0;
    for (let i = 0; i < WORDS_PER_BLOCK; i++) sums += truths(words[block + i]);
    // The product has the sum of the four bytes in its top byte.
    count += Math.imul(sums, 0x01010101) >>> 24;
  }
  return count;
}

function listBlocks(
  words: Int32Array,
  first: number,
  end: number,
  positions: Int32Array | Float64Array,
): number {
  let found = 0;
  for (let block = first; block < end; block += WORDS_PER_BLOCK) {
    let bits = 0;
    // The product has the low bit of each byte in its top four bits.
    for (let i = 0; i < WORDS_PER_BLOCK; i++)
      bits |= (Math.imul(truths(words[block + i]), 0x10204080) >>> 28) << (4 * i);
    for (; bits !== 0; bits &= bits - 1)
      positions[found++] = 4 * (block - first) + 31 - Math.clz32(bits & -bits);
  }
  return found;
}

export const nonzeroOp = routine("nonzero", ([given], op: string) => {
  const liesAsWords = given.isContiguous && given.offset % 4 === 0 && given.storage.byteOffset % 4 === 0;
  const mask = given.dtype === "bool" && liesAsWords ? given : copyView(given, "bool");
  const { offset, size } = mask;
  const inBlocks = size - (size % BLOCK);
  const words = host.read(mask, "int32");
  const bytes = host.read(mask, "bool");
  let count = countBlocks(words, offset / 4, (offset + inBlocks) / 4);
  for (let i = inBlocks; i < size; i++) count += +(bytes[offset + i] !== 0);

  const dtype = positionDType(size);
  const result = host.allocate(dtype, checkLimits(op, [count]));
  const positions = host.write(result, dtype);
  let found = listBlocks(words, offset / 4, (offset + inBlocks) / 4, positions);
  for (let i = inBlocks; found < count && i < size; i++) {
    positions[found] = i;
    found += +(bytes[offset + i] !== 0);
  }
  // Another thread may have changed a shared mask since it was counted.
  if (found < count) positions.fill(0, found);
  if (mask !== given) host.free(mask);
  return result;
});

/** A new vector of the row-major positions of the numbers that are not zero. */
export function nonzeroPositions(op: string, view: View): View {
  return apply(nonzeroOp, [view], op);
}
