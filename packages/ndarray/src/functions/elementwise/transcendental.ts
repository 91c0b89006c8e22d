// Like NumPy, these compute bools and integers in the narrowest float that holds them. On a branch cut,
// the sign of a complex item's zero part picks the side.
import { binary, unary } from "./define.ts";

/**
 * The square root. A negative real item gives NaN, and a complex one a root whose real part is not negative.
 *
 * @example
 * import { sqrt } from "@ndkit/ndarray";
 * sqrt([4, 2.25]).toArray(); // => [2, 1.5]
 */
export const sqrt = unary("sqrt");
/**
 * `√(a² + b²)`, with no overflow or underflow on the way.
 *
 * @example
 * import { hypot } from "@ndkit/ndarray";
 * hypot([3, 5], [4, 12]).toArray(); // => [5, 13]
 */
export const hypot = binary("hypot");

/** e to the power of each item. */
export const exp = unary("exp");
/** `exp(x) − 1`, which keeps its digits for a small `x`. */
export const expm1 = unary("expm1");
/** The natural logarithm. A negative real item gives NaN, and a complex one an imaginary part in [−π, π]. */
export const log = unary("log");
/** `log(1 + x)`, which keeps its digits for a small `x`. */
export const log1p = unary("log1p");
/** The logarithm to base 2, which is exact for powers of 2. */
export const log2 = unary("log2");
/**
 * The logarithm to base 10.
 *
 * @example
 * import { log10 } from "@ndkit/ndarray";
 * log10([1000, 0.01]).toArray(); // => [3, -2]
 */
export const log10 = unary("log10");
/**
 * `log(exp(a) + exp(b))` without overflow: the sum of probabilities that are kept as logarithms.
 *
 * @example
 * import { logaddexp } from "@ndkit/ndarray";
 * logaddexp(1000, 0).item(); // => 1000
 */
export const logaddexp = binary("logaddexp");

/** The sine of an angle in radians, of any size. */
export const sin = unary("sin");
/** The cosine of an angle in radians, of any size. */
export const cos = unary("cos");
/** The tangent of an angle in radians, of any size. */
export const tan = unary("tan");
/** The inverse sine, in [−π/2, π/2]. A real item outside [−1, 1] gives NaN. */
export const asin = unary("asin");
/** The inverse cosine, in [0, π]. A real item outside [−1, 1] gives NaN. */
export const acos = unary("acos");
/** The inverse tangent, in [−π/2, π/2]. */
export const atan = unary("atan");
/**
 * The angle of the point whose y is `a` and whose x is `b`, in [−π, π].
 *
 * @example
 * import { atan2 } from "@ndkit/ndarray";
 * atan2(0, -1).item(); // => Math.PI
 */
export const atan2 = binary("atan2");

/** The hyperbolic sine. */
export const sinh = unary("sinh");
/** The hyperbolic cosine. */
export const cosh = unary("cosh");
/** The hyperbolic tangent. */
export const tanh = unary("tanh");
/** The inverse hyperbolic sine. */
export const asinh = unary("asinh");
/** The inverse hyperbolic cosine. A real item below 1 gives NaN. */
export const acosh = unary("acosh");
/** The inverse hyperbolic tangent. A real item outside [−1, 1] gives NaN. */
export const atanh = unary("atanh");
