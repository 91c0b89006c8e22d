import {
  asParts,
  bitcast,
  broadcastView,
  castView,
  copyView,
  immediate,
  mapRow,
  needsRescue,
  reduce,
  reducedShape,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { DTypeError, isInexact, type NumericDType, realDType } from "@ndkit/primitives";
import type { ReduceFunction } from "../../typing.ts";
import { type CorrectionOptions, readCorrection } from "../../values/correction.ts";
import { convertExactly } from "../../values/exact.ts";
import { scalarView } from "../../values/items.ts";
import { inSafeUnits } from "../../values/norms.ts";
import type { Params } from "../../values/options.ts";
import { mapRowIn } from "../elementwise/compose.ts";
import { defineReduction, type Reduction, reductionRule, type SumOptions, totalDType } from "./reduction.ts";

/** The options of {@link variance} and {@link std}. */
export interface VarianceOptions extends SumOptions, CorrectionOptions {}

function momentDType(
  { op, view }: Reduction,
  { dtype: requested, out }: Partial<Params<SumOptions>>,
): NumericDType {
  const dtype = totalDType(op, view, {
    dtype: requested ?? (isInexact(view.dtype) ? undefined : "float64"),
    out,
  });
  if (isInexact(dtype)) return dtype;
  throw new DTypeError(`${op}: dtype must be a float or complex dtype, received ${dtype}`);
}

/** The parts of a complex item stay apart, so that NaN in one spares the other. `view` must be row-major. */
function divideBy(op: string, view: View, divisor: number): View {
  const parts = asParts(reshapeView(view, [view.size]));
  const quotients = mapRow("divide", parts.dtype, parts, scalarView(op, parts.dtype, divisor));
  return reshapeView(bitcast(quotients, view.dtype), view.shape);
}

function average({ op, axes, count, shape }: Reduction, items: View, dtype: NumericDType): View {
  return divideBy(op, reduce("sum", dtype, [items], axes, shape), count);
}

function meanOf(reduction: Reduction, options: Partial<Params<SumOptions>>): View {
  const { op, view, count } = reduction;
  const dtype = momentDType(reduction, options);
  const working = workingDType(dtype);
  const items = convertExactly(op, view, dtype);
  const means = average(reduction, items, working);
  if (!isInexact(view.dtype) || count < 2 || !needsRescue(means, "isNotFinite"))
    return castView(means, dtype);
  // The sum may have overflowed. That of these shares cannot, and dividing by a power of two is exact.
  const unit = 2 ** Math.ceil(Math.log2(count));
  const shares = divideBy(op, copyView(items, working), unit);
  const again = divideBy(op, average(reduction, shares, working), 1 / unit);
  return castView(mapRow("where", working, mapRow("isfinite", working, means), means, again), dtype);
}

/**
 * The arithmetic mean: float64 for bools and integers, and NaN for no items.
 *
 * @example
 * import { mean } from "@ndkit/ndarray";
 * mean([[1, 2], [3, 6]], { axis: 0 }).toArray(); // => [2, 4]
 */
export const mean: ReduceFunction<"mean", SumOptions> = defineReduction<SumOptions>(
  "mean",
  ["dtype"],
  meanOf,
  {
    gradient: reductionRule("mean", { readsInput: false }, (cotangent, { op, count }) =>
      mapRow("divide", cotangent.dtype, cotangent, scalarView(op, realDType(cotangent.dtype), count)),
    ),
  },
);

/** The sums of the squared distances from the means, which keep their axes. */
function squaresOf(reduction: Reduction, view: View, working: NumericDType) {
  const { op, axes } = reduction;
  const shape = reducedShape(view.shape, axes);
  let centres = view;
  const measured = inSafeUnits(view, axes, working, (items) => {
    centres = broadcastView(op, average({ ...reduction, shape }, items, working), view.shape);
    return reduce("squaredDistance", working, [items, centres], axes, shape);
  });
  return { ...measured, centres };
}

const freedomOf = (count: number, correction: number) =>
  count > Math.max(correction, 0) ? count - correction : Number.NaN;

function spreadOf(reduction: Reduction, options: Partial<Params<VarianceOptions>>): View {
  const { op, view, count, shape } = reduction;
  const dtype = momentDType(reduction, options);
  const correction = readCorrection(op, options, 0);
  const working = workingDType(dtype);
  const real = realDType(working);
  const { totals, units } = squaresOf(reduction, convertExactly(op, view, dtype), working);
  let spread = divideBy(op, totals, freedomOf(count, correction));
  if (op === "std") spread = mapRow("sqrt", real, spread);
  else if (units) spread = mapRow("multiply", real, spread, units);
  if (units) spread = mapRow("multiply", real, spread, units);
  return castView(reshapeView(spread, shape), realDType(dtype));
}

/** A deviation of 0 has the subgradient 0, as a norm has. */
function pullSpread(cotangent: View, reduction: Reduction, options: Partial<Params<VarianceOptions>>): View {
  const { op, view, axes, count } = reduction;
  const working = workingDType(momentDType(reduction, options));
  const row = mapRowIn(working);
  const freedom = immediate("float64", freedomOf(count, readCorrection(op, options, 0)));
  if (op === "var") {
    const means = meanOf({ ...reduction, shape: reducedShape(view.shape, axes) }, { dtype: working });
    return row(
      "multiplyNoNan",
      cotangent,
      row("divide", row("subtract", view, means), row("multiply", freedom, immediate("float64", 0.5))),
    );
  }
  const { items, centres, totals } = squaresOf(reduction, view, working);
  const factors = row(
    "multiplyNoNan",
    cotangent,
    row("reciprocal", row("multiply", row("sqrt", totals), row("sqrt", freedom))),
  );
  const zero = immediate("float32", 0);
  return row(
    "multiplyNoNan",
    row("where", row("equal", totals, zero), zero, factors),
    row("subtract", items, centres),
  );
}

const defineSpread = (op: "var" | "std") =>
  defineReduction<VarianceOptions>(op, ["dtype", "correction", "ddof"], spreadOf, {
    gradient: reductionRule(op, { readsInput: true }, pullSpread),
  });

/**
 * The mean squared distance from the mean, which is found first, so that a large offset costs no accuracy.
 * It is real for complex items, float64 for bools and integers, and NaN unless there are more items than
 * `correction`, which is 0 by default. It is also exported as `var`, its name in the array API standard.
 *
 * @example
 * import { variance } from "@ndkit/ndarray";
 * variance([1, 2, 6], { correction: 1 }).item(); // => 7
 */
export const variance: ReduceFunction<"spread", VarianceOptions> = defineSpread("var");

export { variance as var };

/**
 * The standard deviation: the square root of {@link variance}.
 *
 * @example
 * import { std } from "@ndkit/ndarray";
 * std([[1, 10], [3, 20]], { axis: 0 }).toArray(); // => [1, 5]
 */
export const std: ReduceFunction<"spread", VarianceOptions> = defineSpread("std");
