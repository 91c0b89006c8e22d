import { binary, unary } from "./define.ts";

/**
 * Whether both items are true. As in the other logical functions, any item but zero counts as true.
 *
 * @example
 * import { logicalAnd } from "@ndkit/ndarray";
 * logicalAnd([0, 2, NaN], true).toArray(); // => [false, true, true]
 */
export const logicalAnd = binary("logicalAnd");
/** Whether either item is true. */
export const logicalOr = binary("logicalOr");
/** Whether exactly one of the two items is true. */
export const logicalXor = binary("logicalXor");
/** Whether each item is false, or zero. */
export const logicalNot = unary("logicalNot");
