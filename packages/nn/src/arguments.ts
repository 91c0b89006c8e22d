// Reading the arguments that this package's functions have in common.
import type { View } from "@ndkit/engine";
import { toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  DTypeError,
  describe,
  isComplexDType,
  isInexact,
  isNumeric,
  type NumericDType,
} from "@ndkit/primitives";

/** @throws {@link DTypeError} for complex items and text. */
export function checkReals(op: string, view: View): View {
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

export function floatDTypes(view: View): FloatDTypes {
  return workingIn(isInexact(view.dtype) ? (view.dtype as NumericDType) : "float64");
}

export function workingIn(dtype: NumericDType): FloatDTypes {
  return { dtype, working: dtype === "float64" ? dtype : "float32" };
}

export function checkEps(op: string, eps: number): number {
  if (Number.isFinite(eps) && eps >= 0) return eps;
  throw new ArgumentError(`${op}: eps must be a finite number of at least 0, received ${describe(eps)}`);
}
