// One piece of memory as both an array's storage and a pointer's.

import { Storage, View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { numericDType, viewOf } from "@ndkit/ndarray/internal";
import type { Pointer } from "@ndkit/pointer";
import { type Memory, placeOf } from "@ndkit/pointer/internal";
import {
  ArgumentError,
  describe,
  dtypeInfo,
  type NumericDType,
  type TypedArray,
  type TypedArrayConstructor,
} from "@ndkit/primitives";
import { type Dims, extentOf, rowMajorStrides, sizeOf } from "@ndkit/shape";

interface Arrangement {
  readonly dtype: NumericDType;
  readonly shape: Dims;
  /** In items. Without them, the array is row-major. */
  readonly strides?: readonly number[];
  readonly isReadOnly?: boolean;
}

/** Whether two indices may lead to one item, so that what a write left there would depend on its order. */
function mayRepeatItems(shape: Dims, strides: readonly number[]): boolean {
  const axes = shape.map((length, axis) => ({ length, step: Math.abs(strides[axis]) }));
  let reach = 0;
  for (const { length, step } of axes.filter(({ length }) => length > 1).sort((a, b) => a.step - b.step)) {
    if (step <= reach) return true;
    reach += (length - 1) * step;
  }
  return false;
}

/** A view whose first item is `skipped` bytes after the pointer's position. It takes no reference yet. */
export function viewAt(op: string, pointer: Pointer, arrangement: Arrangement, skipped = 0): View {
  const { dtype, shape, strides = rowMajorStrides(shape), isReadOnly = false } = arrangement;
  if (sizeOf(shape) === 0) {
    return View.over(
      dtype,
      Storage.wrap(new Uint8Array()),
      { shape, strides: rowMajorStrides(shape), offset: 0 },
      isReadOnly,
    );
  }
  const { itemSize, storage } = dtypeInfo[dtype];
  const { first, last } = extentOf({ shape, strides, offset: 0 });
  const bytes = (last + 1 - first) * itemSize;
  const items = placeOf(pointer).lend(
    op,
    storage as TypedArrayConstructor,
    skipped + first * itemSize,
    bytes,
  );
  // The storage tells from this that its bytes have gone. Their buffer cannot say so while C is using it, or ever
  // if it cannot be detached.
  const { memory } = placeOf(pointer);
  Object.defineProperty(items, "byteLength", {
    get: () => (memory.isFreed ? 0 : items.length * items.BYTES_PER_ELEMENT),
  });
  const layout = { shape, strides: [...strides], offset: 0 - first };
  return View.over(dtype, Storage.wrap(items), layout, isReadOnly || mayRepeatItems(shape, strides));
}

/** The array for such a view. Disposing it gives up one reference to `owner`, which the caller has taken for it. */
export function arrayHolding(view: View, owner: Memory | undefined): NDArray {
  view.storage.isSharedWithC = true;
  if (owner !== undefined) view.storage.onDispose = () => owner.release();
  return new NDArray(view);
}

export function numericViewOf(op: string, array: NDArray): View & { dtype: NumericDType } {
  if (!(array instanceof NDArray))
    throw new ArgumentError(`${op}: expected an NDArray, received ${describe(array)}`);
  const view = viewOf(array);
  numericDType(op, view.dtype);
  return view as View & { dtype: NumericDType };
}

/** All of a storage's bytes, at an address that they will keep. */
export function shareWithC(storage: Storage): TypedArray {
  const bytes = storage.expose();
  storage.isSharedWithC = true;
  return bytes;
}
