// Views over memory that the caller owns: typed arrays, buffers and DataViews.

import {
  apply,
  constant,
  copyInto,
  DisposedError,
  describeDense,
  host,
  LayoutError,
  newBuffer,
  routine,
  Storage,
  typedOver,
  View,
} from "@ndkit/engine";
import {
  ArgumentError,
  checkDType,
  type DType,
  describe,
  dtypeInfo,
  type NumericDType,
  realDType,
  type TypedArray,
} from "@ndkit/primitives";
import { checkLimits, formatShape, resolveShape, ShapeError, type ShapeLike } from "@ndkit/shape";
import { numericDType } from "./checks.ts";

/** Any typed array that can stand for an array. A `Uint8ClampedArray` is read as uint8. */
export type AnyTypedArray = TypedArray | Uint8ClampedArray;

// By name, since `instanceof` fails for arrays from another realm, as in some test runners.
const dtypesByName = {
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
} as const;
export type DTypesByName = typeof dtypesByName;

/** The dtype of a typed array's elements, or undefined for any other value. */
export function dtypeOfTypedArray(value: unknown): DType | undefined {
  return ArrayBuffer.isView(value) ? dtypesByName[(value as TypedArray)[Symbol.toStringTag]] : undefined;
}

/** Memory that has no dtype of its own. */
export type Bytes = ArrayBufferLike | DataView;

/** It goes by the name of the class, as `dtypesByName` does. An object that only claims that name fails when it is read. */
export function isBytes(value: unknown): value is Bytes {
  const name = (value as Bytes | undefined)?.[Symbol.toStringTag];
  return name === "ArrayBuffer" || name === "SharedArrayBuffer" || name === "DataView";
}

/** Where the bytes lie. Node 20 has no `buffer.detached`, but no DataView can be made of such a buffer. */
function dataViewOf(op: string, data: Bytes | AnyTypedArray): DataView {
  try {
    return ArrayBuffer.isView(data)
      ? new DataView(data.buffer, data.byteOffset, data.byteLength)
      : new DataView(data);
  } catch (cause) {
    throw new DisposedError(`${op}: the buffer has been transferred or shrunk`, { cause });
  }
}

/** A view that shares a typed array's memory, as a vector unless a shape is given. */
export function wrapTypedArray(op: string, array: AnyTypedArray, shape: ShapeLike = -1): View {
  if (array.length === 0) dataViewOf(op, array);
  return wrap(op, dtypeOfTypedArray(array) as NumericDType, array, shape);
}

/** A view of the bytes as items of `dtype`. It shares them, unless they begin where such an item cannot. */
export function wrapBytes(op: string, data: Bytes, wanted: unknown, shape: ShapeLike = -1): View {
  if (wanted === undefined) throw new ArgumentError(`${op}: expected a dtype to read ${describe(data)} as`);
  const dtype = numericDType(op, checkDType(op, wanted));
  const bytes = dataViewOf(op, data);
  const { buffer, byteOffset, byteLength } = bytes;
  const { itemSize } = dtypeInfo[dtype];
  if (byteLength % itemSize !== 0) {
    throw new ShapeError(
      `${op}: expected a multiple of ${itemSize} bytes for ${dtype}, received ${byteLength}`,
    );
  }
  if (byteOffset % dtypeInfo[realDType(dtype)].itemSize === 0) return wrap(op, dtype, bytes, shape);
  return constant(dtype, resolveShape(op, [byteLength / itemSize], shape), (copy) =>
    host.write(copy, "uint8").set(typedOver("uint8", buffer, byteOffset, byteLength)),
  );
}

const wrapOp = routine(
  "wrap",
  (_, { descriptor, memory }: { descriptor: View["descriptor"]; memory: TypedArray }) =>
    new View(descriptor, Storage.wrap(memory), 0),
);

/** A view that shares bytes which are known to be whole, aligned items. */
export function wrap(op: string, dtype: NumericDType, bytes: ArrayBufferView, shape: ShapeLike): View {
  const { buffer, byteOffset, byteLength } = bytes;
  const size = byteLength / dtypeInfo[dtype].itemSize;
  // Our own typed array has a fixed length, whatever becomes of a resizable buffer.
  const memory = size === 0 ? new Uint8Array() : typedOver(dtype, buffer, byteOffset, byteLength);
  const dims = shape === -1 ? checkLimits(op, [size]) : resolveShape(op, [size], shape);
  return apply(wrapOp, [], { descriptor: describeDense(dtype, dims), memory });
}

const shareOp = routine(
  "data",
  ([view]): TypedArray => {
    const op = "data";
    const { descriptor, storage, shape, strides, offset, size } = view;
    const dtype = numericDType(op, view.dtype);
    if (!view.isContiguous) {
      throw new LayoutError(
        `${op}: the items of shape ${formatShape(shape)} with strides ${formatShape(strides)} are not contiguous; ` +
          "use toTypedArray() for a copy",
      );
    }
    if (storage.isProtected) {
      throw new LayoutError(
        `${op}: the array's memory is read-only, but a typed array can be written; use toTypedArray() for a copy`,
      );
    }
    const { buffer, byteOffset } = storage.expose();
    return typedOver(
      dtype,
      buffer,
      byteOffset + (size === 0 ? 0 : offset * descriptor.unit),
      size * descriptor.unit,
    );
  },
  { gradient: "constant" },
);

/** A typed array that shares the view's memory. */
export function share(view: View): TypedArray {
  return apply(shareOp, [view], undefined);
}

/** A larger copy is worth a job, which threads can share. */
const MAX_SLICED_BYTES = 2 ** 16;

const sliceItemsOp = routine(
  "toTypedArray",
  (inputs, dtype: NumericDType): TypedArray => {
    const { descriptor, offset, size } = inputs[0];
    const elements = host.peek(inputs[0], dtype);
    const perItem = descriptor.unit / elements.BYTES_PER_ELEMENT;
    return size === 0 ? elements.slice(0, 0) : elements.slice(offset * perItem, (offset + size) * perItem);
  },
  { gradient: "constant" },
);

export function copyToTypedArray(view: View): TypedArray {
  const dtype = numericDType("toTypedArray", view.dtype);
  const bytes = view.size * view.descriptor.unit;
  if (view.isContiguous && bytes <= MAX_SLICED_BYTES) return apply(sliceItemsOp, [view], dtype);
  const typed = typedOver(dtype, newBuffer(bytes), 0, bytes);
  copyInto(apply(wrapOp, [], { descriptor: describeDense(dtype, view.shape), memory: typed }), view);
  return typed;
}
