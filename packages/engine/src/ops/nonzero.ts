// Finds the true items of a mask, and keeps the items beside them. How many there are decides the result's shape, so
// these are routines.
import type { Addon } from "@ndkit/native";
import { checkLimits, MAX_AXIS_LENGTH } from "@ndkit/shape";
import { addonFor, byteOffsetOf } from "../addon-calls.ts";
import { apply } from "../apply.ts";
import { currentAddon } from "../devices/select.ts";
import { host } from "../host.ts";
import { routine } from "../op.ts";
import type { View } from "../view.ts";
import { gatherAlong, positionDType } from "./gather.ts";
import { copyView } from "./map.ts";
import { reshapeView } from "./movement.ts";

/** Items are handled in blocks of as many as a word has bits, so that there is no branch for each one. */
const BLOCK = 32;
const WORDS_PER_BLOCK = BLOCK / 4;

/** Enough for a small mask, which then needs no memory for its bits. */
const fewBits = new Int32Array(128);

/** Stores a bit for each item of so many whole blocks, and counts the true ones. */
function packBlocks(words: Int32Array, first: number, blocks: number, packed: Int32Array): number {
  let count = 0;
  for (let block = 0; block < blocks; block++) {
    let bits = 0;
    let sums = 0;
    for (let i = 0; i < WORDS_PER_BLOCK; i++) {
      const word = words[first + block * WORDS_PER_BLOCK + i];
      // 1 in each byte that is not 0. A view of other bytes as bools may hold any value.
      const truths = ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101;
      // The product has the low bit of each byte in its top four bits.
      bits |= (Math.imul(truths, 0x10204080) >>> 28) << (4 * i);
      sums = (sums + truths) | 0;
    }
    packed[block] = bits;
    // The product has the sum of the four bytes in its top byte.
    count += Math.imul(sums, 0x01010101) >>> 24;
  }
  return count;
}

/** The `| 0`s keep the top bit from making doubles of these, and the loop from being left in a slower tier. */
function listBits(packed: Int32Array, blocks: number, positions: Int32Array | Float64Array): void {
  for (let block = 0, found = 0; block < blocks; block++) {
    // A mask that drops only a few items has mostly full blocks, whose positions need no search.
    if (packed[block] === -1) {
      for (let i = 0; i < BLOCK; i++) positions[found++] = BLOCK * block + i;
      continue;
    }
    for (let bits = packed[block]; bits !== 0; bits &= (bits - 1) | 0) {
      positions[found++] = BLOCK * block + 31 - Math.clz32(bits & (-bits | 0));
    }
  }
}

function listInScript(op: string, mask: View): View {
  const { offset, size } = mask;
  const whole = Math.floor(size / BLOCK);
  const scratch = whole < fewBits.length ? undefined : host.allocate("int32", [whole + 1]);
  const packed = scratch === undefined ? fewBits : host.write(scratch, "int32");
  let count = packBlocks(host.read(mask, "int32"), offset / 4, whole, packed);
  const bytes = host.read(mask, "bool");
  packed[whole] = 0;
  for (let i = 0; i < size % BLOCK; i++) {
    const truth = +(bytes[offset + whole * BLOCK + i] !== 0);
    packed[whole] |= truth << i;
    count += truth;
  }

  const dtype = positionDType(size);
  const result = host.allocate(dtype, checkLimits(op, [count]));
  listBits(packed, whole + 1, host.write(result, dtype));
  if (scratch !== undefined) host.free(scratch);
  return result;
}

/** In the formats of native/c/sift.c. */
const jobBytes = new ArrayBuffer(48);
const job = new Float64Array(jobBytes);

function writeJob(numbers: readonly number[]): void {
  for (let i = 0; i < numbers.length; i++) job[i] = numbers[i];
}

function countInAddon(addon: Addon, mask: View): number {
  writeJob([mask.size, 0, byteOffsetOf(mask)]);
  return addon.runNonzero(jobBytes, mask.storage.handle) ?? 0;
}

function listInAddon(op: string, addon: Addon, mask: View): View {
  const count = countInAddon(addon, mask);
  const result = host.allocate("int32", checkLimits(op, [count]));
  if (count === 0) return result;
  writeJob([mask.size, count, byteOffsetOf(mask), byteOffsetOf(result)]);
  addon.runNonzero(jobBytes, mask.storage.handle, result.storage.handle);
  return result;
}

const suitsAddon = ({ size }: View) => size > 0 && size <= MAX_AXIS_LENGTH;

export const nonzeroOp = routine("nonzero", (inputs, op: string) => {
  const given = inputs[0];
  const addon = suitsAddon(given) && currentAddon();
  const isAligned = addon || (given.offset % 4 === 0 && given.storage.byteOffset % 4 === 0);
  const mask = given.dtype === "bool" && given.isContiguous && isAligned ? given : copyView(given, "bool");
  const result = addon ? listInAddon(op, addon, mask) : listInScript(op, mask);
  if (mask !== given) host.free(mask);
  return result;
});

/** A new vector of the row-major positions of the numbers that are not zero. */
export function nonzeroPositions(op: string, view: View): View {
  return apply(nonzeroOp, [view], op);
}

function gatherByMask([view, mask]: readonly View[], op: string): View {
  const slabs = reshapeView(view, view.shape.toSpliced(0, mask.ndim, mask.size));
  return gatherAlong(op, slabs, 0, nonzeroPositions(op, mask));
}

const compressOp = routine(
  "compress",
  (inputs, _: string) => {
    const view = inputs[0];
    const mask = inputs[1];
    const addon = currentAddon() as Addon;
    // The queue must not run between the count and the copy.
    view.storage.prepareToRead();
    const shape = view.shape.slice(mask.ndim - 1);
    shape[0] = countInAddon(addon, mask);
    const result = host.allocate(view.dtype, shape);
    if (result.size === 0) return result;
    const slabBytes = (view.size / mask.size) * view.descriptor.unit;
    writeJob([mask.size, shape[0], slabBytes, byteOffsetOf(mask), byteOffsetOf(result), byteOffsetOf(view)]);
    addon.runCompress(jobBytes, mask.storage.handle, result.storage.handle, view.storage.handle);
    return result;
  },
  { gradient: { compose: gatherByMask } },
);

const isDense = ({ descriptor }: View) => descriptor.isContiguous && !descriptor.isText;

/** Whether {@link compress} is one pass, which needs neither positions nor a plan for each number of them. */
export function compressesInOnePass(view: View, mask: View): boolean {
  const suits = isDense(view) && isDense(mask) && mask.ndim > 0 && suitsAddon(mask);
  return suits && addonFor(view) !== undefined && addonFor(mask) !== undefined;
}

/** A new array of the slabs at which a bool mask, which has the lengths of the first axes, is true. */
export function compress(op: string, view: View, mask: View): View {
  return compressesInOnePass(view, mask)
    ? apply(compressOp, [view, mask], op)
    : gatherByMask([view, mask], op);
}
