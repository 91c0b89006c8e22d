import {
  canCastSafely,
  type DType,
  decodeHalf,
  dtypeInfo,
  encodeHalf,
  isComplexDType,
  isHalf,
  isInexact,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { castView } from "../../engine/compute.ts";
import type { View } from "../../engine/view.ts";
import { type Loop, type Visitor, walk } from "../../engine/walk.ts";
import { wordFormat } from "../../engine/words.ts";
import type { NDArray } from "../../ndarray.ts";
import { numericDType } from "../../values/checks.ts";
import { checkCastable } from "../../values/exact.ts";
import { weakKindOf } from "../../values/items.ts";
import { type Operand, readValues, toView } from "../../values/operands.ts";
import { checkWritable, readArray } from "../../values/output.ts";
import { type IndexItem, selectItems, spreadOver } from "./advanced.ts";

/** Any typed array. Those of bigints add just as those of numbers do. */
type Sums = Record<number, number>;

// Alike on purpose, as the loops in engine/gather.ts are.
const adding: Record<"float32" | "float64" | "int64" | "words", Loop<Sums>> = {
  float32(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
  float64(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
  int64(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
  words(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
};

/** For the dtypes whose elements JavaScript cannot add: bools, and the bit patterns of 16-bit floats. */
function addingEncoded(dtype: "bool" | "float16" | "bfloat16"): Loop<Sums> {
  return (whole, at, stride, picks, first, end, part, partAt, step) => {
    for (let i = first; i < end; i++, partAt += step) {
      const to = at + picks[i] * stride;
      if (dtype === "bool") whole[to] |= part[partAt];
      else whole[to] = encodeHalf(dtype, decodeHalf(dtype, whole[to]) + part[partAt]);
    }
  };
}

/** Integers wrap, so signed and unsigned ones can share their typed arrays. */
function elementDType(dtype: DType): NumericDType {
  if (isInexact(dtype)) return realDType(dtype) as NumericDType;
  return dtypeInfo[dtype].itemSize === 8 ? "int64" : wordFormat(dtype).word;
}

function adder(dtype: NumericDType): Visitor<Sums> {
  const isEncoded = dtype === "bool" || isHalf(dtype);
  return {
    elementsOf: (view) => view.storage.elements(elementDType(view.dtype)) as Sums,
    perItem: isComplexDType(dtype) ? 2 : 1,
    loop: isEncoded ? addingEncoded(dtype) : (adding[elementDType(dtype) as "int64"] ?? adding.words),
  };
}

/** What to add to an array of `dtype`. Floats keep their own precision, so that only the sum is rounded. */
function readAddends(op: string, values: Operand, dtype: NumericDType): View {
  if (!isInexact(dtype)) return castView(readValues(op, values, dtype), dtype);
  const view = toView(op, values);
  checkCastable(op, view.dtype, dtype);
  const { itemSize } = dtypeInfo[dtype];
  const widest = isComplexDType(dtype) ? "complex128" : "float64";
  return castView(view, itemSize > 2 && canCastSafely(view.dtype, dtype) ? dtype : widest);
}

/**
 * Adds `values` to `x` in place, as NumPy's `add.at` does: an item that is picked twice is added to twice.
 *
 * `indices` is an index array, a mask or a flat list for the first axis. Any other list has an item for each
 * axis, as in `put`.
 *
 * @throws for a bad index, or a value that an integer dtype cannot hold exactly. `x` is unchanged then.
 * @example
 * import { addAt, zeros } from "@ndkit/ndarray";
 * const counts = zeros(3);
 * addAt(counts, [0, 2, 2], 1);
 * counts.toArray(); // => [1, 0, 2]
 * const table = zeros([2, 2]);
 * addAt(table, [[0, 0, 1], [1, 1, 0]], [1, 2, 5]);
 * table.toArray(); // => [[0, 3], [5, 0]]
 */
export function addAt(x: NDArray, indices: IndexItem | readonly IndexItem[], values: Operand): void {
  const op = "addAt";
  const target = checkWritable(op, readArray(op, "the array to add to", x));
  const dtype = numericDType(op, target.dtype);
  // Unlike `some`, this stops at the first hole of a sparse list.
  const isPerAxis = Array.isArray(indices) && indices.findIndex((item) => !weakKindOf(item)) >= 0;
  const selection = selectItems(op, target, isPerAxis ? indices : [indices]);
  walk(selection, spreadOver(op, selection, readAddends(op, values, dtype)), adder(dtype));
}
