// The elementwise functions. Each is a row in @ndkit/kernels; operands broadcast, and dtypes promote as in NumPy.
import type { ElementwiseName } from "@ndkit/kernels";
import type { NDArray } from "../ndarray.ts";
import type { Operand } from "../values/operands.ts";
import { applyElementwise, type ElementwiseOptions } from "./apply.ts";

function unary(op: ElementwiseName) {
  return (x: Operand, options?: ElementwiseOptions): NDArray => applyElementwise(op, [x], options);
}

function binary(op: ElementwiseName) {
  return (a: Operand, b: Operand, options?: ElementwiseOptions): NDArray =>
    applyElementwise(op, [a, b], options);
}

/**
 * `a + b`. Integers wrap, and bools are or-ed.
 *
 * @example
 * import { add } from "@ndkit/ndarray";
 * add([[1], [2]], [10, 20]).toArray(); // => [[11, 21], [12, 22]]
 */
export const add = binary("add");
/** `a − b`. */
export const subtract = binary("subtract");
/** `a × b`, item by item. For the matrix product see `matmul`. */
export const multiply = binary("multiply");
/** `a / b`. Integers give float64. */
export const divide = binary("divide");
/** `−x`. */
export const negative = unary("negative");
/** The magnitude of each item. */
export const abs = unary("abs");

/** The square root. Like the functions below, it computes integers in the narrowest float that holds them. */
export const sqrt = unary("sqrt");
/** e to the power of each item. */
export const exp = unary("exp");
/** The natural logarithm. */
export const log = unary("log");
/** The hyperbolic tangent. */
export const tanh = unary("tanh");

/** `a == b`. Like every comparison, it is exact for integers of any size. */
export const equal = binary("equal");
/** `a != b`, which is true wherever there is a NaN. */
export const notEqual = binary("notEqual");
/** `a < b`. */
export const less = binary("less");
/** `a <= b`. */
export const lessEqual = binary("lessEqual");
/** `a > b`. */
export const greater = binary("greater");
/** `a >= b`. */
export const greaterEqual = binary("greaterEqual");
/** The greater of each pair, or NaN if either is. */
export const maximum = binary("maximum");
/** The lesser of each pair, or NaN if either is. */
export const minimum = binary("minimum");

/**
 * The item of `a` where `condition` is true, or not zero, and of `b` elsewhere.
 *
 * @example
 * import { where } from "@ndkit/ndarray";
 * where([true, false], [1, 2], 0).toArray(); // => [1, 0]
 */
export function where(condition: Operand, a: Operand, b: Operand, options?: ElementwiseOptions): NDArray {
  return applyElementwise("where", [condition, a, b], options);
}
