import { apply, composite, immediate, mapAuxiliary, unlikely, View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand, type ReduceOptions } from "@ndkit/ndarray";
import {
  type AxisOption,
  type DTypeOf,
  defineReduction,
  deliver,
  describeReduction,
  inexactDType,
  type KindOf,
  type Option,
  type ReduceFunction,
  type ReductionOptions,
  type Result,
  readNumbers,
  readOut,
  type ShapeOf,
  toSource,
  toView,
  viewOf,
  widenedFor,
} from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  checkChoice,
  checkOptions,
  type DType,
  promoteTypes,
} from "@ndkit/primitives";
import type { DTypeFrom, Inexact, IsUnknown, Promote, Reduced, ShapeFrom, Unknown } from "@ndkit/shape";
import { checkReals } from "../arguments.ts";
import { estimate } from "./estimate.ts";
import { methods, type PickingMethod, type QuantileMethod } from "./methods.ts";

const OPTIONS = ["axis", "keepdims", "out", "method"];

/** The options of {@link quantile} and {@link percentile}, and of their forms that skip NaN. */
export interface QuantileOptions extends ReduceOptions {
  /** How a quantile that falls between two items is estimated, by NumPy's name. The default is "linear". */
  readonly method?: QuantileMethod;
}

type QuantileDType<X, Q, Method> = Method extends PickingMethod
  ? DTypeOf<X>
  : Inexact<DTypeFrom<Promote<DTypeOf<X>, KindOf<Q>>>>;
type Joined<A, B> = IsUnknown<A | B> extends true ? Unknown : [...ShapeFrom<A>, ...ShapeFrom<B>];

type QuantileFunction = <
  const X extends Operand,
  const Q extends Operand,
  const Axis extends AxisOption = undefined,
  Keep extends boolean = false,
  Method extends QuantileMethod = "linear",
  Out extends NDArray = never,
>(
  x: X,
  q: Q,
  options?: ReductionOptions<QuantileOptions, X, Axis, Keep, never, Out> & Option<"method", Method>,
) => Result<QuantileDType<X, Q, Method>, Joined<ShapeOf<Q>, Reduced<ShapeOf<X>, Axis, Keep>>, Out>;

function defineMedian(op: string, { skipsNan }: { skipsNan: boolean }) {
  return defineReduction(op, [], (reduction, { out }) =>
    estimate(reduction, immediate("float64", 0.5), {
      method: "linear",
      dtype: widenedFor(op, inexactDType(checkReals(op, "x", reduction.view).dtype), out),
      skipsNan,
      allowsNoItems: true,
      blend: (low, high) => mapAuxiliary("midpoint", "float64", low, high),
    }),
  );
}

/** `q` as float64 fractions of `whole`. */
function fractionsOf(op: string, q: View, whole: number): View {
  const values: NDArray = new NDArray(checkReals(op, "q", q)).astype("float64", { copy: false });
  if (unlikely(viewOf(nd.clip(values, 0, whole).notEqual(values)))) {
    const stray = readNumbers(q).find((value) => !(value >= 0 && value <= whole));
    throw new ArgumentError(`${op}: q must be from 0 to ${whole}, received ${stray}`);
  }
  return viewOf(whole === 1 ? values : values.divide(whole));
}

interface Params extends Omit<QuantileOptions, "out"> {
  readonly out: DType | undefined;
  /** `q` is a number or a list, which has no say in the dtype of the result. */
  readonly isWeak: boolean;
}

function defineQuantile(
  op: string,
  { whole, skipsNan }: { whole: number; skipsNan: boolean },
): QuantileFunction {
  const planned = composite(op, ([view, q], params: Params) => {
    const reduction = describeReduction(op, checkReals(op, "x", view), params);
    const { method = "linear", isWeak } = params;
    checkChoice(op, "method", method, Object.keys(methods));
    return estimate(reduction, fractionsOf(op, q, whole), {
      method,
      dtype: methods[method].picks
        ? view.dtype
        : widenedFor(
            op,
            inexactDType(isWeak ? view.dtype : promoteTypes(op, view.dtype, q.dtype)),
            params.out,
          ),
      skipsNan,
      allowsNoItems: skipsNan,
      blend: (low, high, fractions) => mapAuxiliary("lerp", "float64", low, high, fractions),
    });
  });
  return function (x, q, options) {
    checkArity(op, arguments, 3);
    checkOptions(op, options, OPTIONS);
    const { axis, keepdims, method, out }: QuantileOptions = options ?? {};
    const items = toView(op, x);
    const wanted = toSource(op, q);
    const isWeak = !(wanted instanceof View);
    const inputs = [items, isWeak ? toView(op, q) : wanted];
    return deliver(
      op,
      apply(planned, inputs, { axis, keepdims, method, isWeak, out: readOut(op, out)?.dtype }),
      out,
    );
  };
}

/**
 * The middle item, or the mean of the middle two. It is NaN if any item is, or if there are none.
 * Bools and integers give float64.
 *
 * @example
 * import { median } from "@ndkit/stats";
 * median([[7, 1, 4, 100], [3, 3, 9, 1]], { axis: 1 }).toArray(); // => [5.5, 3]
 */
export const median: ReduceFunction<"mean", ReduceOptions> = defineMedian("median", { skipsNan: false });

/**
 * The value below which the fraction `q` of the items lie, or NaN if any item is. The axes of `q` come first in
 * the result. A method that always picks an item keeps the dtype; with the others, integers give float64.
 *
 * @throws {@link ShapeError} if there are no items.
 * @example
 * import { quantile } from "@ndkit/stats";
 * quantile([10, 20, 30], [0.25, 1]).toArray(); // => [15, 30]
 * quantile([10, 20, 30], 0.25, { method: "higher" }).item(); // => 20
 */
export const quantile: QuantileFunction = defineQuantile("quantile", { whole: 1, skipsNan: false });

/** As {@link quantile}, with `q` from 0 to 100. */
export const percentile: QuantileFunction = defineQuantile("percentile", { whole: 100, skipsNan: false });

/**
 * The {@link median} of the items that are not NaN, or NaN if there are none.
 *
 * @example
 * import { nanmedian } from "@ndkit/stats";
 * nanmedian([1, NaN, 4]).item(); // => 2.5
 */
export const nanmedian: ReduceFunction<"mean", ReduceOptions> = defineMedian("nanmedian", { skipsNan: true });

/** The {@link quantile} of the items that are not NaN, or NaN if there are none. */
export const nanquantile: QuantileFunction = defineQuantile("nanquantile", { whole: 1, skipsNan: true });

/** As {@link nanquantile}, with `q` from 0 to 100. */
export const nanpercentile: QuantileFunction = defineQuantile("nanpercentile", {
  whole: 100,
  skipsNan: true,
});
