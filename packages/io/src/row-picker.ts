// `take`, prepared once for a source. A small batch is copied in less time than `take` spends on checking its
// indices and planning, and a cursor's rows need no check.
import { NDArray, take } from "@ndkit/ndarray";
import { allocate, currentBackend, type View, viewOf } from "@ndkit/ndarray/internal";
import { dtypeInfo, isNumeric } from "@ndkit/primitives";
import { checkLimits, sizeOf } from "@ndkit/shape";
import type { Source } from "./sources.ts";

/** A copy of some rows. `rows` is a new int32 array, whose items are all in range. */
export type RowPicker = (rows: View) => NDArray;

export function rowPicker({ array, axis }: Source): RowPicker {
  const takeRows: RowPicker = (rows) => take(array, new NDArray(rows), { axis });
  const { dtype, shape, size, offset, isContiguous } = viewOf(array);
  if (axis !== 0 || !isContiguous || size === 0 || !isNumeric(dtype)) return takeRows;

  const { itemSize } = dtypeInfo[dtype];
  const rowItems = sizeOf(shape.slice(1));
  const strides = [rowItems, 1];
  let batchShape = shape;
  return (rows) => {
    const backend = currentBackend();
    if (backend.runGather === undefined || rows.size === 0) return takeRows(rows);
    if (batchShape[0] !== rows.size) batchShape = checkLimits("next", shape.with(0, rows.size));
    // It throws if the source has been disposed since.
    const { storage } = viewOf(array);
    const batch = allocate(dtype, batchShape);
    backend.runGather({
      scatters: false,
      itemSize,
      shape: [rows.size, rowItems],
      place: 0,
      lowest: 0,
      span: shape[0],
      whole: { storage, offset, strides },
      part: { storage: batch.storage, offset: 0, strides },
      picks: rows.storage,
    });
    return new NDArray(batch);
  };
}
