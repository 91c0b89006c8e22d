import { binary, unary } from "./define.ts";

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
