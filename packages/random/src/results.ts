// The arrays that distributions fill.
import { NDArray } from "@ndkit/ndarray";
import { allocate } from "@ndkit/ndarray/internal";
import type { NumericDType, TypedArrayOf } from "@ndkit/primitives";
import { checkShape, type Dims } from "@ndkit/shape";

/** A new array, 0-d if there is no shape. `fill` must write every item, in row-major order. */
export function filledArray<D extends NumericDType>(
  op: string,
  shape: number | Dims | undefined,
  dtype: D,
  fill: (items: TypedArrayOf<D>) => void,
): NDArray {
  const view = allocate(dtype, shape === undefined ? [] : checkShape(op, shape));
  fill(view.storage.elements(dtype));
  return new NDArray(view);
}
