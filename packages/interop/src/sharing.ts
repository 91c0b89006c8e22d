// One piece of memory as both an array's storage and a pointer's.

import { LayoutError, type NDArray } from "@ndkit/ndarray";
import { maySelfOverlap } from "@ndkit/ndarray/internal";
import { arrays, type Memory, type Place, readOnlyViews } from "@ndkit/pointer/internal";
import { dtypeInfo, type NumericDType, type TypedArrayConstructor } from "@ndkit/primitives";
import { type Dims, extentOf, formatShape, rowMajorStrides, sizeOf } from "@ndkit/shape";
import { arrayOver, hasReadOnlyMemory, type Strided, shareWithC } from "./storage.ts";

interface Arrangement {
  readonly dtype: NumericDType;
  readonly shape: Dims;
  /** In items. Without them, the array is row-major. */
  readonly strides?: readonly number[];
}

/** The items of which the first is `skipped` bytes after a position. It takes no reference yet. */
export function itemsAt(op: string, place: Place, arrangement: Arrangement, skipped = 0): Strided {
  const { dtype, shape, strides = rowMajorStrides(shape) } = arrangement;
  if (sizeOf(shape) === 0) {
    const bytes = new Uint8Array();
    return { bytes, dtype, shape, strides: rowMajorStrides(shape), offset: 0, isReadOnly: false };
  }
  const { itemSize, storage } = dtypeInfo[dtype];
  const { first, last } = extentOf({ shape, strides, offset: 0 });
  const [from, length] = [skipped + first * itemSize, (last + 1 - first) * itemSize];
  const Typed = storage as TypedArrayConstructor;
  // A place gives a copy of what cannot be written. An array can share it, since it refuses writes itself.
  const bytes = place.memory.isReadOnly
    ? place.memory.lend(op, Typed, place.locate(op, from, length), length)
    : place.lend(op, Typed, from, length);
  return { bytes, dtype, shape, strides, offset: 0 - first, isReadOnly: maySelfOverlap({ shape, strides }) };
}

/** The bytes of a contiguous array, even a read-only one. */
export function contiguousBytes(op: string, array: NDArray): { view: DataView; dtype: NumericDType } {
  const { bytes, dtype, shape, strides, offset } = shareWithC(op, array);
  if (!array.isContiguous) {
    throw new LayoutError(
      `${op}: the items of shape ${formatShape(shape)} with strides ${formatShape(strides)} are not contiguous; ` +
        "pass a copy(), or use toDLPack, which carries strides",
    );
  }
  const start = array.size === 0 ? 0 : offset * dtypeInfo[dtype].itemSize;
  const view = new DataView(bytes.buffer, bytes.byteOffset + start, array.nbytes);
  if (readOnlyViews.has(bytes)) readOnlyViews.add(view);
  return { view, dtype };
}

const bytesForC: typeof arrays.bytesOf = (array) =>
  hasReadOnlyMemory(array) ? contiguousBytes("call", array).view : array.data;

/** An array over items of `memory`. If that has an owner, the caller has taken a reference for the array to give up. */
export function arrayHolding(items: Strided, memory: Memory): NDArray {
  if (memory.isReadOnly) {
    readOnlyViews.add(items.bytes);
    arrays.bytesOf = bytesForC;
  }
  const isReadOnly = items.isReadOnly || memory.isReadOnly;
  return arrayOver(
    { ...items, isReadOnly },
    memory,
    memory.references > 0 ? () => memory.release() : undefined,
  );
}
