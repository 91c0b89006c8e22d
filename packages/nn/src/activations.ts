import { immediate } from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import type { ElementwiseOptions, NDArray, Operand } from "@ndkit/ndarray";
import {
  applyRow,
  type DTypeOf,
  inexactDType,
  type Or,
  type Result,
  type ShapeOf,
  type Typed,
  toSource,
  viewOf,
} from "@ndkit/ndarray/internal";
import { checkArity, checkChoice, checkOptions, type DType, isHalf } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { readReals } from "./arguments.ts";
import type { FloatFunction } from "./typing.ts";

/** The options of {@link gelu}. */
export interface GeluOptions extends ElementwiseOptions {
  /** "tanh" gives the approximation that GPT-2 and its successors were trained with. The default is "none". */
  readonly approximate?: "none" | "tanh";
}

/** The options of {@link softplus}. */
export interface SoftplusOptions extends ElementwiseOptions {
  /** How sharp the bend is. The default is 1. */
  readonly beta?: number;
  /** Where `beta × x` is above this, the result is `x` itself. The default is 20. */
  readonly threshold?: number;
}

/** The options of {@link leakyRelu}. */
export interface LeakyReluOptions extends ElementwiseOptions {
  /** The default is 0.01. */
  readonly negativeSlope?: number;
}

const OPTIONS = ["out", "dtype"];

/** @param settings The row's other operands, which are not rounded to a 16-bit dtype. */
function applyCurve(
  op: string,
  name: ElementwiseName,
  x: Operand,
  options: ElementwiseOptions = {},
  ...settings: number[]
): NDArray {
  const view = readReals(op, x);
  const { out, dtype = inexactDType(view.dtype) } = options;
  const operands = [view];
  for (const setting of settings) operands.push(immediate(dtype === "float64" ? dtype : "float32", setting));
  if (settings.length === 0 || !isHalf(dtype)) return applyRow(op, name, operands, { out, dtype });
  return applyRow(op, "positive", [viewOf(applyRow(op, name, operands, { dtype: "float32" }))], {
    out,
    dtype,
  });
}

/**
 * `max(x, 0)`, in the dtype of `x`. NaN stays NaN.
 *
 * @example
 * import { relu } from "@ndkit/nn";
 * relu([-2, 3]).toArray(); // => [0, 3]
 */
export function relu<const X extends Operand, D extends DType = never, Out extends NDArray = never>(
  x: X,
  options?: Typed<ElementwiseOptions, D, Out>,
): Result<Or<D, DTypeOf<X>>, ShapeOf<X>, Out> {
  const op = "relu";
  checkArity(op, arguments, 2);
  checkOptions(op, options, OPTIONS);
  // `false` is the one zero that promotes no dtype.
  return applyRow(op, "maximum", [readReals(op, x), toSource(op, false)], options);
}

/**
 * `1 / (1 + exp(-x))`, accurate in both tails. Integers give float64.
 *
 * @example
 * import { sigmoid } from "@ndkit/nn";
 * sigmoid([-Infinity, 0, 1000]).toArray(); // => [0, 0.5, 1]
 */
export const sigmoid: FloatFunction<ElementwiseOptions> = function (x, options) {
  checkArity("sigmoid", arguments, 2);
  checkOptions("sigmoid", options, OPTIONS);
  return applyCurve("sigmoid", "sigmoid", x, options);
};

/**
 * `x` where it is positive, and `negativeSlope × x` elsewhere. Integers give float64.
 *
 * @example
 * import { leakyRelu } from "@ndkit/nn";
 * leakyRelu([-2, 3], { negativeSlope: 0.25 }).toArray(); // => [-0.5, 3]
 */
export const leakyRelu: FloatFunction<LeakyReluOptions> = function (x, options) {
  const op = "leakyRelu";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["negativeSlope", ...OPTIONS]);
  const { negativeSlope = 0.01 } = options ?? {};
  return applyCurve(op, op, x, options, checkNumber(op, "negativeSlope", negativeSlope, "finite"));
};

/**
 * `x × sigmoid(x)`, also known as swish. Integers give float64.
 *
 * @example
 * import { silu } from "@ndkit/nn";
 * silu(1).item().toFixed(5); // => "0.73106"
 */
export const silu: FloatFunction<ElementwiseOptions> = function (x, options) {
  checkArity("silu", arguments, 2);
  checkOptions("silu", options, OPTIONS);
  return applyCurve("silu", "silu", x, options);
};

/**
 * `log(1 + exp(beta × x)) / beta`, without overflow. Integers give float64.
 *
 * @example
 * import { softplus } from "@ndkit/nn";
 * softplus([-Infinity, 0, 1000]).toArray(); // => [0, Math.LN2, 1000]
 */
export const softplus: FloatFunction<SoftplusOptions> = function (x, options) {
  const op = "softplus";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["beta", "threshold", ...OPTIONS]);
  const { beta = 1, threshold = 20 } = options ?? {};
  checkNumber(op, "beta", beta, "nonzero");
  return applyCurve(op, op, x, options, beta, checkNumber(op, "threshold", threshold, "ordered"));
};

/**
 * The error function. Integers give float64.
 *
 * @example
 * import { erf } from "@ndkit/nn";
 * erf(1).item().toFixed(6); // => "0.842701"
 */
export const erf: FloatFunction<ElementwiseOptions> = function (x, options) {
  checkArity("erf", arguments, 2);
  checkOptions("erf", options, OPTIONS);
  return applyCurve("erf", "erf", x, options);
};

/**
 * `x` times the normal distribution function at `x`. Integers give float64.
 *
 * @example
 * import { gelu } from "@ndkit/nn";
 * gelu(1).item().toFixed(5); // => "0.84134"
 * gelu(1, { approximate: "tanh" }).item().toFixed(5); // => "0.84119"
 */
export const gelu: FloatFunction<GeluOptions> = function (x, options) {
  const op = "gelu";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["approximate", ...OPTIONS]);
  const { approximate = "none" } = options ?? {};
  checkChoice(op, "approximate", approximate, ["none", "tanh"]);
  return applyCurve(op, approximate === "tanh" ? "geluTanh" : "gelu", x, options);
};
