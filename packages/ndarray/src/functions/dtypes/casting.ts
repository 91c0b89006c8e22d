import { bitcast, copyView } from "@ndkit/engine";
import { checkArity, checkDType, checkFlag, checkOptions, type DType } from "@ndkit/primitives";
import type { Chosen } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like, Result, ShapeOf } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { checkCastable } from "../../values/exact.ts";
import { type Operand, toView } from "../../values/operands.ts";

/** The options of {@link astype}. */
export interface AstypeOptions {
  /** `false` returns `x` itself if it already has the dtype. The default is true. */
  readonly copy?: boolean;
}

/**
 * A copy in another dtype. This is the only function that changes values silently: integers wrap, and
 * floats are truncated and then saturate, with NaN as 0.
 *
 * @throws {@link DTypeError} between text and any other dtype, or if imaginary parts would be dropped.
 * @example
 * import { astype } from "@ndkit/ndarray";
 * astype([1.9, -7, 300, NaN], "uint8").toArray(); // => [1, 0, 255, 0]
 */
export function astype<const X extends Operand, D extends DType>(
  x: X,
  dtype: D,
  options?: AstypeOptions,
): Result<Chosen<D>, ShapeOf<X>> {
  const op = "astype";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["copy"]);
  const view = toView(op, x);
  checkCastable(op, view.dtype, checkDType(op, dtype));
  const copies = checkFlag(op, "copy", options?.copy, true);
  if (!copies && x instanceof NDArray && x.dtype === dtype) return x;
  return new NDArray(copyView(view, dtype));
}

/** A new row-major array with the same items. */
export function copy<const X extends Operand>(x: X): Like<X> {
  checkArity("copy", arguments, 1);
  return new NDArray(copyView(toView("copy", x)));
}

/**
 * A view of the same bytes as another dtype. If the item size changes, so does the length of the last axis.
 *
 * @throws {@link LayoutError} unless the bytes divide into whole, aligned items of the new dtype.
 * @example
 * import { view } from "@ndkit/ndarray";
 * view(new Uint16Array([0x3e00]), "float16").item(); // => 1.5
 */
export function view<D extends DType>(x: Operand, dtype: D): Result<Chosen<D>> {
  const op = "view";
  checkArity(op, arguments, 2);
  const source = toView(op, x);
  const to = numericDType(op, checkDType(op, dtype));
  numericDType(op, source.dtype);
  return new NDArray(bitcast(source, to));
}
