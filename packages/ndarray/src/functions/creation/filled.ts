// Arrays with one value everywhere.

import {
  broadcastView,
  copyInto,
  copyView,
  sharedCopy,
  sharedZeros,
  type View,
  zerosView,
} from "@ndkit/engine";
import { checkArity, checkOptions, type DType } from "@ndkit/primitives";
import { checkShape, type Lengths, type ShapeLike } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { KindOf, Or, Result, ShapeOf, Typed } from "../../typing.ts";
import { commonDType, type Operand, readyFor, toSource, toView } from "../../values/operands.ts";
import { type CreationOptions, dtypeOption, sharedOption } from "./options.ts";

/** Stands for the zero of whichever dtype is chosen. */
const ZERO = Symbol("zero");

function filled(
  op: string,
  shape: ShapeLike,
  value: Operand | typeof ZERO,
  options?: CreationOptions,
  model?: View,
): NDArray {
  const [like, device] = [model?.dtype, model?.storage.device];
  checkOptions(op, options, ["dtype", "shared"]);
  const dims = checkShape(op, shape);
  const shared = sharedOption(op, options);
  if (value === ZERO) {
    const dtype = dtypeOption(op, options, like ?? "float64");
    return new NDArray(shared ? sharedZeros(op, dtype, dims) : zerosView(dtype, dims, device));
  }
  const source = toSource(op, value, options?.dtype ?? like);
  const dtype = dtypeOption(op, options, like ?? commonDType(op, [source]));
  const items = broadcastView(op, readyFor(op, source, dtype), dims);
  if (shared) return new NDArray(sharedCopy(op, items, dtype));
  return new NDArray(device ? copyInto(zerosView(dtype, dims, device), items) : copyView(items, dtype));
}

function filledLike(
  op: string,
  x: Operand,
  value: Operand | typeof ZERO,
  options?: CreationOptions,
): NDArray {
  const model = toView(op, x);
  return filled(op, model.shape, value, options, model);
}

/** A new array with `value` everywhere. The dtype follows the value, as in {@link array}. */
export function full<const S extends ShapeLike, const X extends Operand, D extends DType = never>(
  shape: S,
  value: X,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, KindOf<X>>, Lengths<S>> {
  checkArity("full", arguments, 3);
  return filled("full", shape, value, options);
}

/** A new array of zeros, float64 by default. Those of `string` and `bytes` are empty texts. */
export function zeros<const S extends ShapeLike, D extends DType = never>(
  shape: S,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, "float64">, Lengths<S>> {
  checkArity("zeros", arguments, 2);
  return filled("zeros", shape, ZERO, options);
}

/** A new array of ones, float64 by default. */
export function ones<const S extends ShapeLike, D extends DType = never>(
  shape: S,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, "float64">, Lengths<S>> {
  checkArity("ones", arguments, 2);
  return filled("ones", shape, 1, options);
}

/** A new array to be filled later. It holds zeros, so that no earlier array's items can show through. */
export function empty<const S extends ShapeLike, D extends DType = never>(
  shape: S,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, "float64">, Lengths<S>> {
  checkArity("empty", arguments, 2);
  return filled("empty", shape, ZERO, options);
}

/** {@link full}, with the shape and by default the dtype of `x`. */
export function fullLike<const X extends Operand, D extends DType = never>(
  x: X,
  value: Operand,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, KindOf<X>>, ShapeOf<X>> {
  checkArity("fullLike", arguments, 3);
  return filledLike("fullLike", x, value, options);
}

/** {@link zeros}, with the shape and by default the dtype of `x`. */
export function zerosLike<const X extends Operand, D extends DType = never>(
  x: X,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, KindOf<X>>, ShapeOf<X>> {
  checkArity("zerosLike", arguments, 2);
  return filledLike("zerosLike", x, ZERO, options);
}

/** {@link ones}, with the shape and by default the dtype of `x`. */
export function onesLike<const X extends Operand, D extends DType = never>(
  x: X,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, KindOf<X>>, ShapeOf<X>> {
  checkArity("onesLike", arguments, 2);
  return filledLike("onesLike", x, 1, options);
}

/** {@link empty}, with the shape and by default the dtype of `x`. */
export function emptyLike<const X extends Operand, D extends DType = never>(
  x: X,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, KindOf<X>>, ShapeOf<X>> {
  checkArity("emptyLike", arguments, 2);
  return filledLike("emptyLike", x, ZERO, options);
}
