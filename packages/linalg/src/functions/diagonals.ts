import { apply, composite, type View } from "@ndkit/engine";
import { NDArray, type Operand, sum } from "@ndkit/ndarray";
import { diagonalView, paramsOf, toView, viewOf } from "@ndkit/ndarray/internal";
import { checkArity, checkInteger, type DType, type Integer } from "@ndkit/primitives";
import { checkMatrices } from "./operands.ts";

/** The options of {@link diagonal}. */
export interface DiagonalOptions {
  /** How far the diagonal lies above the main one, or below it if negative. The default is 0. */
  readonly offset?: Integer;
}

function diagonalOf(op: string, view: View, options: DiagonalOptions | undefined): View {
  const offset = checkInteger(op, "offset", options?.offset ?? 0);
  return diagonalView(checkMatrices(op, view), offset);
}

const diagonalOp = composite("diagonal", ([view], options?: DiagonalOptions) =>
  diagonalOf("diagonal", view, options),
);

/**
 * A view of a diagonal of each matrix. Writing to it changes `x`.
 *
 * @example
 * import { diagonal } from "@ndkit/linalg";
 * diagonal([[1, 2, 3], [4, 5, 6]], { offset: 1 }).toArray(); // => [2, 6]
 */
export function diagonal(x: Operand, options?: DiagonalOptions): NDArray {
  checkArity("diagonal", arguments, 2);
  const params = paramsOf("diagonal", options, ["offset"]);
  return new NDArray(apply(diagonalOp, [toView("diagonal", x)], params));
}

/** The options of {@link trace}. */
export interface TraceOptions extends DiagonalOptions {
  /** The dtype to sum in, as for `sum`. By default integers are summed in 64 bits. Only a dtype that is named wraps sooner. */
  readonly dtype?: DType;
}

const traceOp = composite("trace", ([view], options?: TraceOptions) =>
  viewOf(sum(new NDArray(diagonalOf("trace", view, options)), { axis: -1, dtype: options?.dtype })),
);

/**
 * The sum of a diagonal of each matrix.
 *
 * @example
 * import { trace } from "@ndkit/linalg";
 * trace([[1, 2], [3, 4]]).item(); // => 5
 */
export function trace(x: Operand, options?: TraceOptions): NDArray {
  checkArity("trace", arguments, 2);
  const params = paramsOf("trace", options, ["offset", "dtype"]);
  return new NDArray(apply(traceOp, [toView("trace", x)], params));
}
