import { binary, unary } from "./define.ts";

/**
 * `a + b`. Bools are or-ed, and integers wrap, except for int32.
 *
 * @throws {@link PrecisionError} if an int32 result overflows, unless `dtype` is given. So do `subtract`, `multiply`,
 * `square` and `pow`.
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
/** `+x`: a copy. */
export const positive = unary("positive");
/** `x × x`. */
export const square = unary("square");
/** `1 / x`. As in NumPy, integers stay integers, so all but ±1 give 0; `divide(1, x)` gives floats. */
export const reciprocal = unary("reciprocal");
/** −1, 0, 1 or NaN for a real item, and `x / abs(x)` for a complex one. */
export const sign = unary("sign");

/**
 * `a / b`, rounded down. An integer over 0 gives 0.
 *
 * @example
 * import { floorDivide } from "@ndkit/ndarray";
 * floorDivide([7n, -7n], 2n).toArray(); // => [3n, -4n]
 */
export const floorDivide = binary("floorDivide");

/**
 * What {@link floorDivide} leaves over. It has the sign of `b`, whereas JavaScript's `%` has that of `a`.
 *
 * @example
 * import { remainder } from "@ndkit/ndarray";
 * remainder([7, -7], 3).toArray(); // => [1, 2]
 */
export const remainder = binary("remainder");
