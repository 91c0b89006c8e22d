// Finds the items of an array that are not zero.
import { isNumeric } from "@ndkit/primitives";
import { checkLimits, type Dims } from "@ndkit/shape";
import { copyInto } from "../engine/compute.ts";
import { positionDType, positionsOf } from "../engine/selection.ts";
import { allocate, denseLayout, View } from "../engine/view.ts";
import { storedTexts } from "./texts.ts";

/** Items are handled in blocks of as many as a word has bits, so that there is no branch for each one. */
const BLOCK = 32;
const WORDS_PER_BLOCK = BLOCK / 4;

/** A byte for each item, which is 1 or 0, followed by zeros to the end of a block. */
function truthBytes(view: View): Int32Array {
  const { dtype, storage, shape, size } = view;
  const bytes = allocate("bool", [Math.ceil(size / BLOCK) * BLOCK]);
  const words = bytes.storage.elements("int32").fill(0, Math.floor(size / 4));
  if (isNumeric(dtype)) {
    // A view of other bytes as bools may hold any value, which a cast turns into 1.
    copyInto(
      bytes.withLayout(denseLayout(shape)),
      dtype === "bool" ? new View("uint8", storage, view) : view,
    );
  } else {
    bytes.storage.elements("bool").set(storedTexts(view).map((text) => (text === "" ? 0 : 1)));
  }
  return words;
}

/** Packs each block's bytes into the bits of its first word, and returns how many are set in all. */
function packBits(words: Int32Array): number {
  let count = 0;
  for (let block = 0; block < words.length; block += WORDS_PER_BLOCK) {
    let bits = 0;
    let sums = 0;
    for (let i = 0; i < WORDS_PER_BLOCK; i++) {
      const word = words[block + i];
      // The product has the low bit of each byte in its top four bits.
      bits |= (Math.imul(word, 0x10204080) >>> 28) << (4 * i);
      sums += word;
    }
    words[block] = bits;
    // This one has the sum of the four bytes in its top byte.
    count += Math.imul(sums, 0x01010101) >>> 24;
  }
  return count;
}

/** A new array of the row-major positions of the items that are not zero, false or empty. */
export function truePositions(op: string, view: View): View {
  const words = truthBytes(view);
  const result = allocate(positionDType(view.size), checkLimits(op, [packBits(words)]));
  const positions = positionsOf(result);
  for (let block = 0, found = 0; block < words.length; block += WORDS_PER_BLOCK) {
    for (let bits = words[block]; bits !== 0; bits &= bits - 1) {
      positions[found++] = 4 * block + 31 - Math.clz32(bits & -bits);
    }
  }
  return result;
}

/** Turns row-major positions within `shape` into an int32 array for each axis. It overwrites `flat`. */
export function unravel(flat: View, shape: Dims): View[] {
  if (shape.length === 1) return [flat];
  const left = positionsOf(flat);
  const alongAxes = shape.toReversed().map((length) => {
    const result = allocate("int32", flat.shape);
    const positions = positionsOf(result);
    for (let i = 0; i < left.length; i++) {
      const above = Math.floor(left[i] / length);
      positions[i] = left[i] - above * length;
      left[i] = above;
    }
    return result;
  });
  return alongAxes.reverse();
}
