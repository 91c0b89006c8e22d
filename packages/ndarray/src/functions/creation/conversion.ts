// Arrays from lists, typed arrays, buffers and other arrays.

import { castView, copyView, isShared, reshapeView, sharedCopy, View } from "@ndkit/engine";
import { ArgumentError, checkArity, checkFlag, checkOptions, type DType } from "@ndkit/primitives";
import { resolveShape, type ShapeLike } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Converted, Typed, WithShape } from "../../typing.ts";
import { commonDType, type Operand, readyFor, type Source, toSource } from "../../values/operands.ts";
import {
  type AnyTypedArray,
  type Bytes,
  dtypeOfTypedArray,
  isBytes,
  wrapBytes,
  wrapTypedArray,
} from "../../values/typed-arrays.ts";
import { guardWideIntegers } from "../../values/wide-integers.ts";
import { type CreationOptions, dtypeOption, sharedOption } from "./options.ts";

/** The options of {@link array}. */
export interface ArrayOptions extends CreationOptions {
  /** Arranges the items in this shape. One length may be -1. */
  readonly shape?: ShapeLike;
}

/** The options of {@link asarray}. */
export interface AsarrayOptions extends ArrayOptions {
  /** `true` always copies, and `false` throws where a copy would be needed. By default, it copies only then. */
  readonly copy?: boolean | null;
}

/** Memory takes its shape at once, since it may hold more items than one axis can. */
function readData(op: string, data: Operand | Bytes, options?: ArrayOptions): Source {
  if (data instanceof NDArray) return toSource(op, data);
  const { dtype, shape } = options ?? {};
  if (isBytes(data)) return wrapBytes(op, data, dtype, shape);
  const isMemory = dtype !== "bytes" && dtypeOfTypedArray(data) !== undefined;
  return isMemory ? wrapTypedArray(op, data as AnyTypedArray, shape) : toSource(op, data, dtype);
}

function convert(
  op: string,
  data: Operand | Bytes,
  options: ArrayOptions | undefined,
  copy: boolean | undefined,
): NDArray {
  const source = readData(op, data, options);
  const dtype = dtypeOption(op, options, commonDType(op, [source]));
  if (options?.dtype === undefined && !(source instanceof View) && source.kind === "number")
    guardWideIntegers(op, [source]);
  const shape = options?.shape === undefined ? undefined : resolveShape(op, source.shape, options.shape);
  let view = castView(readyFor(op, source, dtype), dtype);
  if (shape !== undefined) view = reshapeView(view, shape);

  const isSame =
    source instanceof View &&
    view.storage === source.storage &&
    (data instanceof NDArray || view.storage.isExposed);
  const moves = sharedOption(op, options) && (copy === true || !isShared(view));
  if (copy === false && (!isSame || moves)) {
    throw new ArgumentError(`${op}: copy is false, but making this ${dtype} array takes a copy`);
  }
  if (moves) return new NDArray(sharedCopy(op, view));
  if (copy && isSame) return new NDArray(copyView(view));
  return view === source && data instanceof NDArray ? data : new NDArray(view);
}

/**
 * A new array with a copy of `data`. Numbers give float64, bigints int64 and booleans bool.
 *
 * @throws if lists are ragged, or if `dtype` is an integer dtype that cannot hold a value exactly.
 * @example
 * import { array } from "@ndkit/ndarray";
 * array([[1, 2], [3, 4]], { dtype: "float32" }).shape; // => [2, 2]
 */
export function array<
  const X extends Operand | Bytes,
  D extends DType = never,
  const S extends ShapeLike = never,
>(data: X, options?: Typed<ArrayOptions, D> & WithShape<X, S>): Converted<X, D, S> {
  checkArity("array", arguments, 2);
  checkOptions("array", options, ["dtype", "shape", "shared"]);
  return convert("array", data, options, true);
}

/**
 * As {@link array}, but an array or a typed array of the right dtype shares its memory with the result.
 * The bytes of an ArrayBuffer, a SharedArrayBuffer or a DataView are read as items of `dtype`, and shared too
 * unless they begin where such an item cannot.
 *
 * @example
 * import { asarray } from "@ndkit/ndarray";
 * const floats = new Float32Array(6);
 * asarray(floats, { shape: [2, 3] }).set([1, 0], 5);
 * floats[3]; // => 5
 * asarray(floats.buffer, { dtype: "float32" }).get(3); // => 5
 */
export function asarray<
  const X extends Operand | Bytes,
  D extends DType = never,
  const S extends ShapeLike = never,
>(data: X, options?: Typed<AsarrayOptions, D> & WithShape<X, S>): Converted<X, D, S> {
  checkArity("asarray", arguments, 2);
  checkOptions("asarray", options, ["dtype", "shape", "copy", "shared"]);
  const copy = options?.copy ?? undefined;
  return convert("asarray", data, options, copy === undefined ? copy : checkFlag("asarray", "copy", copy));
}
