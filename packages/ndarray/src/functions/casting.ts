import { checkDType, checkFlag, checkOptions, type DType } from "@ndkit/primitives";
import { copyView } from "../engine/compute.ts";
import { NDArray } from "../ndarray.ts";
import { checkKeepsImaginary } from "../values/exact.ts";
import { type Operand, toView } from "../values/operands.ts";

export interface AstypeOptions {
  /** `false` returns `x` itself if it already has the dtype. */
  readonly copy?: boolean;
}

/**
 * A copy in another dtype. This is the only function that changes values silently: integers wrap, and
 * floats are truncated and then saturate, with NaN as 0.
 *
 * @example
 * import { astype } from "@ndkit/ndarray";
 * astype([1.9, -7, 300, NaN], "uint8").toArray(); // => [1, 0, 255, 0]
 */
export function astype(x: Operand, dtype: DType, options?: AstypeOptions): NDArray {
  const op = "astype";
  checkOptions(op, options, ["copy"]);
  const view = toView(op, x);
  checkKeepsImaginary(op, view.dtype, checkDType(op, dtype));
  const copies = checkFlag(op, "copy", options?.copy, true);
  return !copies && x instanceof NDArray && x.dtype === dtype ? x : new NDArray(copyView(view, dtype));
}

/** A new row-major array with the same items. */
export function copy(x: Operand): NDArray {
  return new NDArray(copyView(toView("copy", x)));
}
