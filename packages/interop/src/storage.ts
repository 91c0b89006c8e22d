// All that this package knows of an array's insides: how to put one over given bytes, and how to find one's bytes.
import { Storage, View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { numericDType, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, describe, type NumericDType, type TypedArray } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";

export { numericDType };

/** Where an array's items lie. Strides and the offset count items, from the start of `bytes`. */
export interface Strided {
  readonly bytes: TypedArray;
  readonly dtype: NumericDType;
  readonly shape: Dims;
  readonly strides: readonly number[];
  readonly offset: number;
  /** Whether ndkit's own functions refuse to write through this view. */
  readonly isReadOnly: boolean;
}

/** The pointer's memory that an array lies over. */
export interface Lender {
  readonly isFreed: boolean;
  /** Whether a write would be a fault, so that no typed array over it may reach a user. */
  readonly isReadOnly: boolean;
}

/** `onDispose` runs when the array itself is disposed, and not one of its views. */
export function arrayOver(items: Strided, lender: Lender, onDispose: (() => void) | undefined): NDArray {
  const { bytes, dtype, shape, strides, offset, isReadOnly } = items;
  // The storage tells from this that its bytes have gone. Their buffer cannot say so while C is using it, or ever
  // if it cannot be detached.
  Object.defineProperty(bytes, "byteLength", {
    get: () => (lender.isFreed ? 0 : bytes.length * bytes.BYTES_PER_ELEMENT),
  });
  const storage = Storage.wrap(bytes);
  storage.isSharedWithC = true;
  storage.isProtected = lender.isReadOnly;
  if (onDispose !== undefined) storage.onDispose = onDispose;
  return new NDArray(View.over(dtype, storage, { shape, strides, offset }, isReadOnly));
}

/** An array's items, at an address that they will keep. `bytes` is the whole of its storage. */
export function shareWithC(op: string, array: NDArray): Strided {
  if (!(array instanceof NDArray))
    throw new ArgumentError(`${op}: expected an NDArray, received ${describe(array)}`);
  const { dtype, storage, shape, strides, offset, isReadOnly } = viewOf(array);
  const numeric = numericDType(op, dtype);
  const bytes = storage.expose();
  storage.isSharedWithC = true;
  return { bytes, dtype: numeric, shape, strides, offset, isReadOnly };
}

export function hasReadOnlyMemory(array: unknown): array is NDArray {
  return array instanceof NDArray && viewOf(array).storage.isProtected;
}
