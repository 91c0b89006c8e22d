// The `out` option, and writing into existing arrays.
import { ArgumentError, type DType, DTypeError, describe, keepsKind } from "@ndkit/primitives";
import { type Dims, formatShape, ShapeError, sameShape } from "@ndkit/shape";
import { copyInto } from "../engine/compute.ts";
import type { View } from "../engine/view.ts";
import { LayoutError } from "../errors.ts";
import { NDArray, viewOf } from "../ndarray.ts";
import { convertExactly } from "./exact.ts";

/** @throws {@link LayoutError} for a broadcast view. */
export function checkWritable(op: string, view: View): View {
  if (!view.isReadOnly) return view;
  throw new LayoutError(
    `${op}: cannot write to a broadcast view of shape ${formatShape(view.shape)}; copy it first`,
  );
}

/** The view behind an argument for which no list or typed array can stand. */
export function readArray(op: string, name: string, value: unknown): View {
  if (value instanceof NDArray) return viewOf(value);
  throw new ArgumentError(`${op}: ${name} must be an NDArray, received ${describe(value)}`);
}

/** The view behind an `out` option, if one was given. */
export function readOut(op: string, out: unknown): View | undefined {
  return out === undefined ? undefined : checkWritable(op, readArray(op, "out", out));
}

/** @throws unless `out` has the result's shape, and a dtype of the result's kind or a higher one. */
export function checkOut(op: string, out: View, shape: Dims, dtype: DType): void {
  if (!sameShape(out.shape, shape)) {
    throw new ShapeError(
      `${op}: the result has shape ${formatShape(shape)}, but out has ${formatShape(out.shape)}`,
    );
  }
  if (!keepsKind(dtype, out.dtype)) {
    throw new DTypeError(`${op}: the result is ${dtype}, which an out of ${out.dtype} cannot hold`);
  }
}

/** Returns a finished result, or moves it into `out` if one was given. If it does not fit, `out` is untouched. */
export function deliver(op: string, result: View, out: NDArray | undefined): NDArray {
  const target = readOut(op, out);
  if (target === undefined) return new NDArray(result);
  checkOut(op, target, result.shape, result.dtype);
  copyInto(target, convertExactly(op, result, target.dtype));
  return out as NDArray;
}
