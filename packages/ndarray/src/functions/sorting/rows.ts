// Sorting along the last axis, for every dtype. The engine sorts real numbers, and the others are brought down to those.

import {
  copyView,
  gather,
  gatherAlong,
  positionsUpTo,
  reshapeView,
  sortReals,
  swapAxes,
  type View,
  zerosView,
} from "@ndkit/engine";
import { isComplexDType, isNumeric } from "@ndkit/primitives";
import { normalizeAxis } from "@ndkit/shape";
import { asOneRow } from "../../values/axes.ts";
import { rankTexts } from "../../values/texts.ts";
import { evaluateRow } from "../elementwise/compose.ts";

interface RowOrder {
  readonly descending?: boolean;
  /** By default NaN comes last, whichever way the numbers run. */
  readonly nanFirst?: boolean;
  /** How many of the first items to give. The default is all. */
  readonly kept?: number;
}

/** The array with an axis moved to the end, or with `null` as one row, and a function that moves it back in a result. */
export function readRows(op: string, given: View, wanted: number | null = -1) {
  const view = wanted === null ? asOneRow(op, given) : given;
  const last = view.ndim - 1;
  const axis = normalizeAxis(op, wanted ?? 0, view.ndim);
  if (axis === last) return { rows: view, axis, restore: (result: View) => result };
  const restore = (result: View) => copyView(swapAxes(result, axis, last));
  return { rows: swapAxes(view, axis, last), axis, restore };
}

/** A new array of the items that `indices` pick from each row. They are int32, and in range. */
export function pickFromRows(rows: View, indices: View): View {
  const op = "sort";
  if (rows.ndim === 1) return gatherAlong(op, rows, 0, indices);
  if (indices.size === 0) return zerosView(rows.dtype, indices.shape);
  const count = rows.size / rows.shape[rows.ndim - 1];
  const [matrix, picks] = [rows, indices].map((view) => reshapeView(view, [count, view.size / count]));
  const rowOfEach = reshapeView(positionsUpTo(count), [count, 1]);
  return reshapeView(gather(matrix, [rowOfEach, picks], { op, axes: [0, 1], place: 0 }), indices.shape);
}

/** NumPy orders by which parts are NaN, then by the real part, then by the imaginary: so sort by each, backwards. */
function argsortComplex(op: string, rows: View, { descending, nanFirst, kept }: Required<RowOrder>): View {
  const [real, imag] = (["real", "imag"] as const).map((part) => evaluateRow(op, part, rows));
  const isNan = (part: View) => evaluateRow(op, "isnan", part);
  let indices = sortRows(op, imag, "indices", { descending });
  const sortBy = (keys: View, order: RowOrder) => {
    indices = pickFromRows(indices, sortRows(op, pickFromRows(keys, indices), "indices", order));
  };
  sortBy(real, { descending });
  sortBy(isNan(imag), { descending: nanFirst });
  sortBy(isNan(real), { descending: nanFirst, kept });
  return indices;
}

/**
 * A new array of the items of each row in order, or of their int32 indices. The sort is stable, counts -0 as
 * equal to 0, and for numbers takes linear time.
 */
export function sortRows(op: string, rows: View, gives: "items" | "indices", order: RowOrder = {}): View {
  const { dtype, shape } = rows;
  const { descending = false, nanFirst = false, kept = shape[rows.ndim - 1] } = order;
  const givesIndices = gives === "indices";
  if (rows.size * kept === 0) return zerosView(givesIndices ? "int32" : dtype, shape.with(-1, kept));
  if (isNumeric(dtype) && !isComplexDType(dtype))
    return sortReals(rows, { op, givesIndices, descending, nanFirst, kept });
  const indices = isNumeric(dtype)
    ? argsortComplex(op, rows, { descending, nanFirst, kept })
    : sortRows(op, rankTexts(op, [rows]).ranks[0], "indices", order);
  return givesIndices ? indices : pickFromRows(rows, indices);
}

/** The int32 indices that sort each row by the last key. Each stable sort leaves its ties as the earlier keys put them. */
export function orderByKeys(op: string, [first, ...others]: readonly View[]): View {
  return others.reduce(
    (indices, key) => pickFromRows(indices, sortRows(op, pickFromRows(key, indices), "indices")),
    sortRows(op, first, "indices"),
  );
}
