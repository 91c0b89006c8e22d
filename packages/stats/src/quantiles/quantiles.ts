import { allocate, castView, copyView, denseLayout, permute, reshapeView, type View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand, type ReduceOptions } from "@ndkit/ndarray";
import {
  type AxisOption,
  commonDType,
  type DTypeOf,
  deliver,
  type KindOf,
  type Option,
  type ReduceFunction,
  type Reduction,
  type ReductionOptions,
  type Result,
  readReduction,
  type ShapeOf,
  sortRows,
  toSource,
  viewOf,
} from "@ndkit/ndarray/internal";
import { ArgumentError, checkChoice, isInexact } from "@ndkit/primitives";
import {
  allAxes,
  checkLimits,
  type DTypeFrom,
  type Inexact,
  type IsUnknown,
  type Promote,
  type Reduced,
  type ShapeFrom,
  sizeOf,
  type Unknown,
} from "@ndkit/shape";
import { checkHasItems, doublesOf, inexactDType, readReals } from "../arguments.ts";
import { lerp } from "../intervals.ts";
import { methods, type PickingMethod, type QuantileMethod } from "./methods.ts";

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

type Blend = (low: number, high: number, fraction: number) => number;

const average: Blend = (low, high) => (Number.isFinite(low + high) ? (low + high) / 2 : low / 2 + high / 2);

/** The items of each result as a row, in order, with NaN last. */
function sortedRows({ op, view, axes, count, shape }: Reduction): NDArray {
  const kept = allAxes(view.ndim).filter((axis) => !axes.includes(axis));
  const rows = reshapeView(permute(view, [...kept, ...axes]), checkLimits(op, [sizeOf(shape), count]));
  return new NDArray(sortRows(op, rows, "items"));
}

/** The fractional index of each quantile in each row, as `[quantiles, rows]`. A NaN answer points at a NaN item. */
function locate(
  sorted: NDArray,
  fractions: Float64Array,
  method: QuantileMethod,
  skipsNan: boolean,
): NDArray {
  const [rows, length] = sorted.shape;
  const { position } = methods[method];
  const hasNan = nd.any(nd.isnan(sorted.slice(":", -1)));
  // Without NaN all rows are alike, and one stands for them all.
  const nans = hasNan ? doublesOf(viewOf(nd.countNonzero(nd.isnan(sorted), { axis: 1 }))) : [0];
  const positions = allocate("float64", [fractions.length, hasNan ? rows : 1]);
  const elements = positions.storage.write("float64");
  for (let i = 0, at = 0; i < fractions.length; i++) {
    for (let row = 0; row < nans.length; row++) {
      const count = length - nans[row];
      const isNan = skipsNan ? count === 0 : count < length;
      elements[at++] = isNan ? length - 1 : Math.min(Math.max(position(count, fractions[i]), 0), count - 1);
    }
  }
  return new NDArray(positions);
}

function pick(sorted: NDArray, positions: NDArray): View {
  const isShared = positions.shape[1] === 1;
  const along = { axis: 0 };
  return viewOf(
    isShared ? nd.take(sorted.T, positions.reshape(-1), along) : nd.takeAlongAxis(sorted.T, positions, along),
  );
}

function blendAt(sorted: NDArray, positions: NDArray, blend: Blend): View {
  const below = nd.floor(positions);
  const result = copyView(pick(sorted, below), "float64");
  const lows = result.storage.write("float64");
  const highs = doublesOf(pick(sorted, nd.ceil(positions)));
  const fractions = doublesOf(viewOf(nd.broadcastTo(positions.subtract(below), result.shape)));
  for (let i = 0; i < lows.length; i++)
    if (fractions[i] > 0) lows[i] = blend(lows[i], highs[i], fractions[i]);
  return result;
}

function readFractions(op: string, q: View, whole: number): Float64Array {
  const values = doublesOf(q);
  const stray = values.find((value) => !(value >= 0 && value <= whole));
  if (stray !== undefined) throw new ArgumentError(`${op}: q must be from 0 to ${whole}, received ${stray}`);
  return values.map((value) => value / whole);
}

function applyQuantile(op: string, x: Operand, q: Operand, options: QuantileOptions | undefined): NDArray {
  const [skipsNan, isMedian] = [op.startsWith("nan"), op.endsWith("median")];
  const reduction = readReduction(
    op,
    new NDArray(readReals(op, "x", x)),
    options,
    isMedian ? [] : ["method"],
  );
  const { view } = reduction;
  const { method = "linear", out } = options ?? {};
  const { picks } = methods[checkChoice(op, "method", method, Object.keys(methods) as QuantileMethod[])];
  const wanted = readReals(op, "q", q);
  const fractions = readFractions(op, wanted, op.endsWith("percentile") ? 100 : 1);
  const dtype = picks ? view.dtype : inexactDType(commonDType(op, [view, toSource(op, q)]));
  const shape = checkLimits(op, [...wanted.shape, ...reduction.shape]);

  const emptyGivesNan = (skipsNan || isMedian) && isInexact(dtype);
  if (!emptyGivesNan) checkHasItems(reduction);
  if (view.size === 0) return deliver(op, copyView(viewOf(nd.full(shape, Number.NaN)), dtype), out);
  const sorted = sortedRows(reduction);
  const positions = locate(sorted, fractions, method, skipsNan);
  const result = picks
    ? copyView(pick(sorted, positions))
    : castView(blendAt(sorted, positions, isMedian ? average : lerp), dtype);
  return deliver(op, result.withLayout(denseLayout(shape)), out);
}

/**
 * The middle item, or the mean of the middle two. It is NaN if any item is, or if there are none.
 * Bools and integers give float64.
 *
 * @example
 * import { median } from "@ndkit/stats";
 * median([[7, 1, 4, 100], [3, 3, 9, 1]], { axis: 1 }).toArray(); // => [5.5, 3]
 */
export const median: ReduceFunction<"mean", ReduceOptions> = (x, options) =>
  applyQuantile("median", x, 0.5, options);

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
export const quantile: QuantileFunction = (x, q, options) => applyQuantile("quantile", x, q, options);

/** As {@link quantile}, with `q` from 0 to 100. */
export const percentile: QuantileFunction = (x, q, options) => applyQuantile("percentile", x, q, options);

/**
 * The {@link median} of the items that are not NaN, or NaN if there are none.
 *
 * @example
 * import { nanmedian } from "@ndkit/stats";
 * nanmedian([1, NaN, 4]).item(); // => 2.5
 */
export const nanmedian: ReduceFunction<"mean", ReduceOptions> = (x, options) =>
  applyQuantile("nanmedian", x, 0.5, options);

/** The {@link quantile} of the items that are not NaN, or NaN if there are none. */
export const nanquantile: QuantileFunction = (x, q, options) => applyQuantile("nanquantile", x, q, options);

/** As {@link nanquantile}, with `q` from 0 to 100. */
export const nanpercentile: QuantileFunction = (x, q, options) =>
  applyQuantile("nanpercentile", x, q, options);
