import type { ElementwiseOptions, NDArray, Operand } from "@ndkit/ndarray";
import {
  applyRow,
  type DTypeOf,
  type Or,
  type Result,
  type ShapeOf,
  type Typed,
  toSource,
} from "@ndkit/ndarray/internal";
import { checkChoice, checkOptions, type DType, isInexact } from "@ndkit/primitives";
import { readReals } from "./arguments.ts";
import type { FloatFunction } from "./typing.ts";

/** The options of {@link gelu}. */
export interface GeluOptions extends ElementwiseOptions {
  /** "tanh" gives the approximation that GPT-2 and its successors were trained with. The default is "none". */
  readonly approximate?: "none" | "tanh";
}

const OPTIONS = ["out", "dtype"];

function applyCurve(
  op: string,
  name: "sigmoid" | "erf" | "gelu" | "geluTanh",
  x: Operand,
  options: ElementwiseOptions = {},
): NDArray {
  const view = readReals(op, x);
  const { out, dtype = isInexact(view.dtype) ? view.dtype : "float64" } = options;
  return applyRow(op, name, [view], { out, dtype });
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
export const sigmoid: FloatFunction<ElementwiseOptions> = (x, options) => {
  checkOptions("sigmoid", options, OPTIONS);
  return applyCurve("sigmoid", "sigmoid", x, options);
};

/**
 * The error function. Integers give float64.
 *
 * @example
 * import { erf } from "@ndkit/nn";
 * erf(1).item().toFixed(6); // => "0.842701"
 */
export const erf: FloatFunction<ElementwiseOptions> = (x, options) => {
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
export const gelu: FloatFunction<GeluOptions> = (x, options) => {
  const op = "gelu";
  checkOptions(op, options, ["approximate", ...OPTIONS]);
  const { approximate = "none" } = options ?? {};
  checkChoice(op, "approximate", approximate, ["none", "tanh"]);
  return applyCurve(op, approximate === "tanh" ? "geluTanh" : "gelu", x, options);
};
