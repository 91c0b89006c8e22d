import { unary } from "./define.ts";

/** The square root. Like the functions below, it computes integers in the narrowest float that holds them. */
export const sqrt = unary("sqrt");
/** e to the power of each item. */
export const exp = unary("exp");
/** The natural logarithm. */
export const log = unary("log");
/** The hyperbolic tangent. */
export const tanh = unary("tanh");
