import { type DType, dtypeInfo, type NumericDType, type TypedArray } from "@ndkit/primitives";
import { checkLimits, type Dims } from "@ndkit/shape";
import { denseLayout, View } from "../engine/view.ts";
import { DisposedError } from "../errors.ts";
import { Storage, typedOver } from "../memory/storage.ts";

export type AnyTypedArray = TypedArray | Uint8ClampedArray;

// By name, since `instanceof` fails for arrays from another realm, as in some test runners.
const dtypesByName: Record<string, NumericDType | undefined> = {
  Int8Array: "int8",
  Uint8Array: "uint8",
  Uint8ClampedArray: "uint8",
  Int16Array: "int16",
  Uint16Array: "uint16",
  Int32Array: "int32",
  Uint32Array: "uint32",
  BigInt64Array: "int64",
  BigUint64Array: "uint64",
  Float16Array: "float16",
  Float32Array: "float32",
  Float64Array: "float64",
};

/** The dtype of a typed array's elements, or undefined for any other value. */
export function dtypeOfTypedArray(value: unknown): DType | undefined {
  return ArrayBuffer.isView(value) ? dtypesByName[(value as TypedArray)[Symbol.toStringTag]] : undefined;
}

/** Node 20 has no `buffer.detached`. */
function isDetached(buffer: ArrayBufferLike): boolean {
  try {
    new DataView(buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

/** A view that shares a typed array's memory. `shape` must have as many items as it does. */
export function wrapTypedArray(op: string, array: AnyTypedArray, shape: Dims = [array.length]): View {
  const dtype = dtypeOfTypedArray(array) as NumericDType;
  if (array.length === 0 && isDetached(array.buffer)) {
    throw new DisposedError(`${op}: the typed array's buffer has been transferred`);
  }
  // Our own typed array has a fixed length, whatever becomes of a resizable buffer.
  const bytes = array.length * dtypeInfo[dtype].itemSize;
  const memory = bytes === 0 ? new Uint8Array() : typedOver(dtype, array.buffer, array.byteOffset, bytes);
  return new View(dtype, Storage.wrap(memory), denseLayout(checkLimits(op, shape)));
}
