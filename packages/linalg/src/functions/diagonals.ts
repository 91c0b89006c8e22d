import { NDArray, type Operand, sum } from "@ndkit/ndarray";
import { checkInteger, checkOptions, type DType } from "@ndkit/primitives";
import { readMatrices } from "./operands.ts";

/** The options of {@link diagonal}. */
export interface DiagonalOptions {
  /** How far the diagonal lies above the main one, or below it if negative. */
  readonly offset?: number;
}

function diagonalOf(op: string, x: Operand, givenOffset: number | undefined): NDArray {
  const offset = checkInteger(op, "offset", givenOffset ?? 0);
  const view = readMatrices(op, x);
  const [rows, columns] = view.shape.slice(-2);
  const [rowStride, columnStride] = view.strides.slice(-2);
  const [top, left] = [Math.max(-offset, 0), Math.max(offset, 0)];
  const length = Math.max(Math.min(rows - top, columns - left), 0);
  return new NDArray(
    view.withLayout({
      shape: [...view.shape.slice(0, -2), length],
      strides: [...view.strides.slice(0, -2), rowStride + columnStride],
      offset: view.offset + (length === 0 ? 0 : top * rowStride + left * columnStride),
    }),
  );
}

/**
 * A view of a diagonal of each matrix. Writing to it changes `x`.
 *
 * @example
 * import { diagonal } from "@ndkit/linalg";
 * diagonal([[1, 2, 3], [4, 5, 6]], { offset: 1 }).toArray(); // => [2, 6]
 */
export function diagonal(x: Operand, options?: DiagonalOptions): NDArray {
  checkOptions("diagonal", options, ["offset"]);
  return diagonalOf("diagonal", x, options?.offset);
}

/** The options of {@link trace}. */
export interface TraceOptions extends DiagonalOptions {
  /** The dtype to sum in, as for `sum`. */
  readonly dtype?: DType;
}

/**
 * The sum of a diagonal of each matrix.
 *
 * @example
 * import { trace } from "@ndkit/linalg";
 * trace([[1, 2], [3, 4]]).item(); // => 5
 */
export function trace(x: Operand, options?: TraceOptions): NDArray {
  checkOptions("trace", options, ["offset", "dtype"]);
  return sum(diagonalOf("trace", x, options?.offset), { axis: -1, dtype: options?.dtype });
}
