// Reading the arguments that this package's functions have in common.

import type { View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { ArgumentError, DTypeError, describe, dtypeInfo, isInexact, isNumeric } from "@ndkit/primitives";
import { normalizeAxes } from "@ndkit/shape";

export interface AlongOptions {
  /** The axis or axes to work along. The default is the last, and `null` means all. */
  readonly axis?: number | readonly number[] | null;
}

/** The dtypes that arithmetic is done in. */
export type Working = "float32" | "float64";

/** @throws {@link DTypeError} for complex items and text. */
export function readReals(op: string, x: unknown): View {
  const view = toView(op, x);
  if (isNumeric(view.dtype) && dtypeInfo[view.dtype].kind !== "complex") return view;
  throw new DTypeError(`${op}: expected real numbers, received ${view.dtype}`);
}

/** An operand, the dtype of a float result, and the dtype to work in, so that 16-bit floats are rounded only once. */
export function readFloats(op: string, x: unknown) {
  const view = readReals(op, x);
  const dtype = isInexact(view.dtype) ? view.dtype : "float64";
  const working: Working = dtype === "float64" ? dtype : "float32";
  return { view, items: new NDArray(view), dtype, working };
}

/** Options that reduce the chosen axes, in ascending order, to length 1. */
export function readAlong(op: string, options: AlongOptions | undefined, ndim: number) {
  const { axis = ndim === 0 ? null : -1 } = options ?? {};
  return { axis: normalizeAxes(op, axis, ndim).sort((a, b) => a - b), keepdims: true };
}

export type Along = ReturnType<typeof readAlong>;

export function checkEps(op: string, eps: number): void {
  if (Number.isFinite(eps) && eps >= 0) return;
  throw new ArgumentError(`${op}: eps must be a finite number of at least 0, received ${describe(eps)}`);
}
