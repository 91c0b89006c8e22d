import { binary, unary } from "./define.ts";

/**
 * `a & b`, on integers and bools. The bitwise functions take a whole `number` as an integer.
 *
 * @throws {@link PrecisionError} for a value that the array's dtype cannot hold.
 * @example
 * import { bitwiseAnd } from "@ndkit/ndarray";
 * bitwiseAnd(new Uint8Array([0x5a]), 0x0f).toArray(); // => [0x0a]
 */
export const bitwiseAnd = binary("bitwiseAnd");
/** `a | b`. */
export const bitwiseOr = binary("bitwiseOr");
/** `a ^ b`. */
export const bitwiseXor = binary("bitwiseXor");
/** `~x`, or `!x` for bools. */
export const bitwiseInvert = unary("bitwiseInvert");
/**
 * `a << b`. Unlike JavaScript's, the count does not wrap: if it is negative or too large, every bit is shifted out.
 *
 * @example
 * import { bitwiseLeftShift } from "@ndkit/ndarray";
 * bitwiseLeftShift(new Int32Array([1]), [4, 32]).toArray(); // => [16, 0]
 */
export const bitwiseLeftShift = binary("bitwiseLeftShift");
/** `a >> b`, which keeps the sign. A count that is negative or too large leaves 0 or −1. */
export const bitwiseRightShift = binary("bitwiseRightShift");
