import { elementwiseKernel, workingDType } from "@ndkit/kernels";
import {
  ArgumentError,
  DTypeError,
  describe,
  isInexact,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { asParts, castView, map } from "../../engine/compute.ts";
import { reducedShape } from "../../engine/reduce.ts";
import { denseLayout, type View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import type { ReduceFunction } from "../../typing.ts";
import { scalarView } from "../../values/constants.ts";
import { convertExactly } from "../../values/exact.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { fold, type Reduction, readReduction, type SumOptions, sumTerms, totalDType } from "./reduction.ts";

/** The options of {@link variance} and {@link std}. */
export interface VarianceOptions extends SumOptions {
  /** Taken from the count before dividing: 0, the default, for a population, and 1 for a sample. */
  readonly correction?: number;
}

function readMoment(op: string, x: Operand, options: SumOptions | undefined, extra: string[]) {
  const reduction = readReduction(op, x, options, extra);
  const { view } = reduction;
  const { dtype: requested = isInexact(view.dtype) ? view.dtype : "float64" } = options ?? {};
  const dtype = totalDType(op, view, requested);
  if (!isInexact(dtype))
    throw new DTypeError(`${op}: dtype must be a float or complex dtype, received ${dtype}`);
  return { ...reduction, view: convertExactly(op, view, dtype), dtype };
}

/** Divides a new array in place. The parts of a complex item stay apart, so that NaN in one spares the other. */
function divideBy(op: string, total: View, divisor: number): View {
  const parts = asParts(total.withLayout(denseLayout([total.size])));
  map(
    elementwiseKernel("divide", parts.dtype as NumericDType),
    [parts, scalarView(op, parts.dtype, divisor)],
    parts,
  );
  return total;
}

function average(reduction: Reduction, dtype: NumericDType): View {
  return divideBy(reduction.op, fold("sum", reduction, dtype), reduction.count);
}

/**
 * The arithmetic mean: float64 for bools and integers, and NaN for no items.
 *
 * @example
 * import { mean } from "@ndkit/ndarray";
 * mean([[1, 2], [3, 6]], { axis: 0 }).toArray(); // => [2, 4]
 */
export const mean: ReduceFunction<"mean", SumOptions> = (x, options) => {
  const moment = readMoment("mean", x, options, ["dtype"]);
  return deliver("mean", castView(average(moment, moment.dtype), moment.dtype), options?.out);
};

function applySpread(op: "var" | "std", x: Operand, options?: VarianceOptions): NDArray {
  const moment = readMoment(op, x, options, ["dtype", "correction"]);
  const { view, axes, count, dtype } = moment;
  const { correction = 0 } = options ?? {};
  if (!Number.isFinite(correction)) {
    throw new ArgumentError(`${op}: correction must be a finite number, received ${describe(correction)}`);
  }
  const shape = reducedShape(view.shape, axes);
  const centres = average({ ...moment, shape }, dtype).broadcastTo(op, view.shape);
  const squares = sumTerms("squaredDistance", moment, workingDType(dtype), [centres]);
  const spread = divideBy(op, squares, count > Math.max(correction, 0) ? count - correction : Number.NaN);
  if (op === "std") map(elementwiseKernel("sqrt", spread.dtype as NumericDType), [spread], spread);
  return deliver(op, castView(spread, realDType(dtype)), options?.out);
}

/**
 * The mean squared distance from the mean, which is found first, so that a large offset costs no accuracy.
 * It is real for complex items, float64 for bools and integers, and NaN unless there are more items than
 * `correction`. It is also exported as `var`, its name in the array API standard.
 *
 * @example
 * import { variance } from "@ndkit/ndarray";
 * variance([1, 2, 6], { correction: 1 }).item(); // => 7
 */
export const variance: ReduceFunction<"spread", VarianceOptions> = (x, options) =>
  applySpread("var", x, options);

export { variance as var };

/**
 * The standard deviation: the square root of {@link variance}.
 *
 * @example
 * import { std } from "@ndkit/ndarray";
 * std([[1, 10], [3, 20]], { axis: 0 }).toArray(); // => [1, 5]
 */
export const std: ReduceFunction<"spread", VarianceOptions> = (x, options) => applySpread("std", x, options);
