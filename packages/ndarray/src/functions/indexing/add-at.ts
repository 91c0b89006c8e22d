import {
  apply,
  castView,
  composite,
  copyView,
  gather,
  immediate,
  mapRow,
  needsCare,
  type Picking,
  pickedShape,
  reduce,
  scatter,
  unlikely,
  type View,
} from "@ndkit/engine";
import {
  canCastSafely,
  checkArity,
  dtypeInfo,
  isComplexDType,
  isInexact,
  type NumericDType,
} from "@ndkit/primitives";
import { allAxes } from "@ndkit/shape";
import type { NDArray } from "../../ndarray.ts";
import { numericDType } from "../../values/checks.ts";
import { checkCastable } from "../../values/exact.ts";
import { readAllPositions } from "../../values/indices.ts";
import { weakKindOf } from "../../values/items.ts";
import { type Operand, readValues, toView } from "../../values/operands.ts";
import { checkWritable, readArray } from "../../values/output.ts";
import { overflowError } from "../../values/overflow.ts";
import { copyIfOverlapping } from "./advanced.ts";
import { stretchTo } from "./assign.ts";
import { type IndexItem, type Placing, pickingOf, select, withoutMasks } from "./selection.ts";

/** What to add to an array of `dtype`. Floats keep their own precision, so that only the sum is rounded. */
function readAddends(op: string, values: Operand, dtype: NumericDType): View {
  if (!isInexact(dtype)) return castView(readValues(op, values, dtype), dtype);
  const view = toView(op, values);
  checkCastable(op, view.dtype, dtype);
  const { itemSize } = dtypeInfo[dtype];
  const widest = isComplexDType(dtype) ? "complex128" : "float64";
  return castView(view, itemSize > 2 && canCastSafely(view.dtype, dtype) ? dtype : widest);
}

/** Whether an int32 total could overflow, even if every addend went to the greatest of the picked items. */
function mayOverflow(target: View, addends: View, positions: readonly View[], picking: Picking): boolean {
  if (addends.size === 0) return false;
  const fold = (name: "max" | "sum", view: View) =>
    reduce(name, "float64", [mapRow("abs", "float64", view)], allAxes(view.ndim), []);
  const picked = target.size < addends.size ? target : gather(target, positions, picking);
  const bound = mapRow("add", "float64", fold("max", picked), fold("sum", addends));
  return needsCare(mapRow("greaterEqual", "float64", bound, immediate("float64", 2 ** 31)));
}

const addAtOp = composite(
  "addAt",
  ([target, values, ...indices], placing: Placing | undefined) => {
    const op = "addAt";
    const picking = pickingOf(op, indices.length, placing);
    const positions = readAllPositions(target, indices, picking);
    const addends = stretchTo(op, values, pickedShape(target, positions, picking));
    const adding = { ...picking, action: "add" as const };
    if (target.dtype !== "int32" || !mayOverflow(target, addends, positions, picking)) {
      return scatter(target, addends, positions, adding);
    }
    const totals = scatter(copyView(target, "int64"), castView(addends, "int64"), positions, adding);
    const narrowed = castView(totals, "int32");
    if (unlikely(mapRow("notEqual", "int64", totals, narrowed))) throw overflowError(op, false);
    return scatter(target, gather(narrowed, positions, picking), positions, { ...picking, action: "write" });
  },
  { writes: true },
);

/**
 * Adds `values` to `x` in place, as NumPy's `add.at` does: an item that is picked twice is added to twice.
 *
 * `indices` is an index array, a mask or a flat list for the first axis. Any other list has an item for each
 * axis, as in `put`.
 *
 * @throws for a bad index, a value that an integer dtype cannot hold exactly, or an int32 total that overflows.
 * `x` is unchanged then.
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
  checkArity(op, arguments, 3);
  const target = checkWritable(op, readArray(op, "the array to add to", x));
  const dtype = numericDType(op, target.dtype);
  // Unlike `some`, this stops at the first hole of a sparse list.
  const isPerAxis = Array.isArray(indices) && indices.findIndex((item) => !weakKindOf(item)) >= 0;
  const { view, arrays, placing } = withoutMasks(op, select(op, target, isPerAxis ? indices : [indices]));
  apply(addAtOp, [view, copyIfOverlapping(view, readAddends(op, values, dtype)), ...arrays], placing);
}
