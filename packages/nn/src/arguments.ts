// Reading the arguments that this package's functions have in common.

import type { View } from "@ndkit/engine";
import { commonDType, inexactDType, type toSource, toView } from "@ndkit/ndarray/internal";
import { DTypeError, isComplexDType, isNumeric, type NumericDType } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { type Dims, formatShape, ShapeError } from "@ndkit/shape";

/** @throws {@link DTypeError} for complex items and text. */
export function checkReals<Items extends Pick<View, "dtype">>(op: string, view: Items): Items {
  if (isNumeric(view.dtype) && !isComplexDType(view.dtype)) return view;
  throw new DTypeError(`${op}: expected real numbers, received ${view.dtype}`);
}

export function readReals(op: string, x: unknown): View {
  return checkReals(op, toView(op, x));
}

/** The dtype of a float result, and the one to work in, so that 16-bit floats are rounded only once. */
interface FloatDTypes {
  readonly dtype: NumericDType;
  readonly working: "float32" | "float64";
}

export function floatDTypes(view: Pick<View, "dtype">): FloatDTypes {
  return workingIn(inexactDType(view.dtype));
}

/** Those of a result of several operands, which must be real. Integers give float64. */
export function commonFloats(op: string, operands: readonly ReturnType<typeof toSource>[]): FloatDTypes {
  const dtype = commonDType(op, operands);
  checkReals(op, { dtype });
  return floatDTypes({ dtype });
}

export function workingIn(dtype: NumericDType): FloatDTypes {
  return { dtype, working: dtype === "float64" ? dtype : "float32" };
}

export function checkEps(op: string, eps: number): number {
  return checkNumber(op, "eps", eps, "nonnegative");
}

/** @throws {@link ShapeError} unless `view` has an item for each of `length` channels, classes or outputs. */
export function checkOnePer(op: string, name: string, view: View, length: number, what: string): View {
  if (checkReals(op, view).ndim === 1 && view.size === length) return view;
  throw new ShapeError(
    `${op}: expected a ${name} of shape [${length}], with an item for each ${what}, received ${formatShape(view.shape)}`,
  );
}

/** @throws {@link ShapeError} unless `view` stretches to `shape`, which is that of `what`. */
export function checkBroadcasts(op: string, name: string, view: View, shape: Dims, what: string): View {
  const added = shape.length - checkReals(op, view).ndim;
  if (added >= 0 && view.shape.every((length, axis) => length === 1 || length === shape[added + axis]))
    return view;
  throw new ShapeError(
    `${op}: expected ${name} to broadcast to ${formatShape(shape)}, ${what}, received ${formatShape(view.shape)}`,
  );
}
