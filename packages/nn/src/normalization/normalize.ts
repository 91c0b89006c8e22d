import { apply, immediate, mapRow, type View } from "@ndkit/engine";
import { NDArray, pow } from "@ndkit/ndarray";
import { inSafeUnits, paramsOf, toView, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, describe } from "@ndkit/primitives";
import { type AlongOptions, compositeAlong, reduceEach, type Vectors } from "../along.ts";
import { checkEps } from "../arguments.ts";
import { arithmeticIn } from "../arithmetic.ts";
import type { FloatFunction } from "../typing.ts";

const op = "normalize";
const OPTIONS = ["p", "axis", "eps"];

/** The options of {@link normalize}. */
export interface NormalizeOptions extends AlongOptions {
  /** The order of the norm: any positive number, or Infinity. The default is 2. */
  readonly p?: number;
  /** The least divisor, which keeps a vector of zeros as it is. The default is 1e-12. */
  readonly eps?: number;
}

/** The norm of each vector of `items`, which are the array's own, divided by `units` if there are any. */
function measure(vectors: Vectors, p: number): { items: View; norms: View; units?: View } {
  const { view, axes, working } = vectors;
  const { row } = arithmeticIn(working);
  if (p === 1 || p === 2) {
    const { items, totals, units } = inSafeUnits(view, axes, working, (own) =>
      p === 1 ? reduceEach(vectors, "sum", row("abs", own)) : reduceEach(vectors, "squaredMagnitude", own),
    );
    return { items, norms: p === 1 ? totals : row("sqrt", totals), units };
  }
  const peaks = reduceEach(vectors, "max", row("abs", view));
  if (p === Infinity) return { items: view, norms: peaks };
  // A high power of anything but 1 overflows or vanishes, so here the unit is the largest item itself.
  const isUnit = mapRow("logicalAnd", "bool", row("isfinite", peaks), peaks);
  const units = row("where", isUnit, peaks, immediate(working, 1));
  const items = row("divide", view, units);
  const raise = (base: View, exponent: number) => viewOf(pow(new NDArray(base), exponent));
  return { items, norms: raise(reduceEach(vectors, "sum", raise(row("abs", items), p)), 1 / p), units };
}

const normalizeOp = compositeAlong<NormalizeOptions, { p: number; eps: number }>(op, {
  read({ p = 2, eps = 1e-12 }) {
    if (typeof p === "number" && p > 0) return { p, eps: checkEps(op, eps) };
    throw new ArgumentError(`${op}: p must be a positive number, received ${describe(p)}`);
  },
  compose(vectors, { p, eps }) {
    const { view, working } = vectors;
    const { row } = arithmeticIn(working);
    const { items, norms, units } = measure(vectors, p);
    const least = immediate(working, eps);
    if (!units) return row("divide", items, row("maximum", norms, least));
    // In a tiny unit eps can overflow, so a vector that is shorter than eps is divided as it was given.
    const isShort = row("less", norms, row("divide", least, units));
    return row("divide", row("where", isShort, view, items), row("where", isShort, least, norms));
  },
});

/**
 * Scales each vector along `axis` to length 1: `x / max(norm(x), eps)`. Integers give float64.
 * The result is right even where the norm itself is too large for the dtype.
 *
 * @throws {@link ArgumentError} unless `p` is positive.
 * @example
 * import { normalize } from "@ndkit/nn";
 * normalize([[3, 4], [0, 0]]).toArray(); // => [[0.6, 0.8], [0, 0]]
 * normalize([1, -3], { p: 1 }).toArray(); // => [0.25, -0.75]
 */
export const normalize: FloatFunction<NormalizeOptions> = function (x, options) {
  checkArity("normalize", arguments, 2);
  return new NDArray(apply(normalizeOp, [toView(op, x)], paramsOf(op, options, OPTIONS)));
};
