// `take`, prepared once for a source. A small batch is copied in less time than `take` spends on checking its
// indices and planning, and a cursor's rows need no check.
import { NDArray, take } from "@ndkit/ndarray";
import { allocate, currentBackend, type View, viewOf } from "@ndkit/ndarray/internal";
import { isNumeric } from "@ndkit/primitives";
import { checkLimits, sizeOf } from "@ndkit/shape";
import type { ArraySource } from "../base/sources.ts";

/** A copy of some rows. `rows` is a new int32 array, whose items are all in range. */
export type RowPicker = (rows: View) => NDArray;

export function rowPicker({ array, axis }: ArraySource): RowPicker {
  const takeRows: RowPicker = (rows) => take(array, new NDArray(rows), { axis });
  const { dtype, shape, size, isContiguous } = viewOf(array);
  if (axis !== 0 || !isContiguous || size === 0 || !isNumeric(dtype)) return takeRows;

  const rowItems = sizeOf(shape.slice(1));
  const withinRow = { length: rowItems, stride: 1, step: 1 };
  const bounds = { first: 0, last: shape[0] - 1 };
  let batchShape = shape;
  return (rows) => {
    const backend = currentBackend();
    if (backend.runGather === undefined || rows.size === 0) return takeRows(rows);
    if (batchShape[0] !== rows.size) batchShape = checkLimits("next", shape.with(0, rows.size));
    // It throws if the source has been disposed since.
    const whole = viewOf(array);
    const batch = allocate(dtype, batchShape);
    const axes = [{ length: rows.size, stride: rowItems, step: rowItems, picks: rows }, withinRow];
    backend.runGather({ scatters: false, whole, part: batch, axes, picks: rows.storage, bounds });
    return new NDArray(batch);
  };
}
