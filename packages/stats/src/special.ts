// The special functions that densities, p-values and likelihoods are written in.
import type { ElementwiseOptions, NDArray, Operand } from "@ndkit/ndarray";
import {
  applyRow,
  type DTypeOf,
  inexactDType,
  type Or,
  type Result,
  type ShapeOf,
  type Typed,
  toView,
} from "@ndkit/ndarray/internal";
import { checkArity, checkOptions, type DType } from "@ndkit/primitives";
import type { Inexact, Unknown } from "@ndkit/shape";
import { checkReals } from "./arguments.ts";

const OPTIONS = ["out", "dtype"];

type SpecialFunction = <const X extends Operand, D extends DType = never, Out extends NDArray = never>(
  x: X,
  options?: Typed<ElementwiseOptions, D, Out>,
) => Result<Or<D, Inexact<DTypeOf<X>>>, ShapeOf<X>, Out>;

function defineSpecial(op: "lgamma" | "erfc" | "erfinv"): SpecialFunction {
  return function (x: Operand, options?: Unknown): NDArray {
    checkArity(op, arguments, 2);
    checkOptions(op, options, OPTIONS);
    const view = checkReals(op, "x", toView(op, x));
    const { out, dtype = inexactDType(view.dtype) }: ElementwiseOptions = options ?? {};
    return applyRow(op, op, [view], { out, dtype });
  };
}

/**
 * The logarithm of the absolute value of the gamma function, which SciPy calls `gammaln`. It is infinite at 0 and at
 * the negative integers. Integers give float64.
 *
 * @example
 * import { lgamma } from "@ndkit/stats";
 * lgamma([1, 2, 0]).toArray(); // => [0, 0, Infinity]
 * lgamma(6).exp().round().item(); // => 120
 */
export const lgamma: SpecialFunction = defineSpecial("lgamma");

/**
 * `1 − erf(x)`, which keeps its digits where that difference would be 0. Integers give float64.
 *
 * @example
 * import { erfc } from "@ndkit/stats";
 * erfc(10).item().toPrecision(4); // => "2.088e-45"
 */
export const erfc: SpecialFunction = defineSpecial("erfc");

/**
 * The inverse of the error function. It is infinite at −1 and 1, and NaN beyond them. Integers give float64.
 *
 * @example
 * import { erfinv } from "@ndkit/stats";
 * erfinv(0.95).multiply(Math.SQRT2).item().toFixed(2); // => "1.96"
 */
export const erfinv: SpecialFunction = defineSpecial("erfinv");
