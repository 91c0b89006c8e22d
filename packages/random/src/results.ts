// The arrays that distributions fill.
import { asarray, type NDArray } from "@ndkit/ndarray";
import { dtypeInfo, LimitError, type NumericDType, type TypedArrayOf } from "@ndkit/primitives";
import { checkShape, type Dims, formatShape, sizeOf } from "@ndkit/shape";

function zeroedItems<D extends NumericDType>(op: string, dims: Dims, dtype: D): TypedArrayOf<D> {
  const { storage, itemSize } = dtypeInfo[dtype];
  try {
    return (storage && new storage(new ArrayBuffer(sizeOf(dims) * itemSize))) as TypedArrayOf<D>;
  } catch (cause) {
    throw new LimitError(`${op}: memory cannot hold ${formatShape(dims)} items of ${dtype}`, { cause });
  }
}

/** A new array, 0-d if there is no shape, whose items `fill` writes in row-major order over zeros. */
export function filledArray<D extends NumericDType>(
  op: string,
  shape: number | Dims | undefined,
  dtype: D,
  fill: (items: TypedArrayOf<D>) => void,
): NDArray {
  const dims = shape === undefined ? [] : checkShape(op, shape);
  const items = zeroedItems(op, dims, dtype);
  fill(items);
  return asarray(items, { shape: dims }).astype(dtype, { copy: false });
}
