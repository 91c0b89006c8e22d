// Reductions that leave NaN out. A complex item is NaN if either part is.

import {
  broadcastView,
  castView,
  immediate,
  mapAuxiliary,
  mapRow,
  needsCare,
  needsRescue,
  reduce,
  reducedShape,
  reshapeView,
  search,
  unlikely,
  type View,
} from "@ndkit/engine";
import { type SearchName, workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray, type ReduceOptions, type SearchOptions, type SumOptions } from "@ndkit/ndarray";
import {
  type CorrectionOptions,
  checkHasItems,
  defineReduction,
  inexactDType,
  inSafeUnits,
  mapRowIn,
  numericDType,
  type Params,
  type ReduceFunction,
  type Reduction,
  readCorrection,
  scalarView,
  viewOf,
  widenedFor,
} from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  Complex,
  checkDType,
  type DType,
  isComplexDType,
  isInexact,
  promoteTypes,
  realDType,
} from "@ndkit/primitives";
import { checkLimits, MAX_AXIS_LENGTH } from "@ndkit/shape";
import { checkReals, readInexactDType } from "./arguments.ts";

/** The options of {@link nanvar} and {@link nanstd}. */
export interface NanVarianceOptions extends SumOptions, CorrectionOptions {}

/** The items' dtype, or that of a wider `out` if they are inexact, as in `sum` and `mean`. */
function ownDType({ op, view }: Reduction, out: DType | undefined): DType {
  return isInexact(view.dtype) ? widenedFor(op, numericDType(op, view.dtype), out) : view.dtype;
}

/** The items, with `fill` for each NaN, or for both parts of one. A 16-bit float comes as float32. */
function withoutNan({ op, view }: Reduction, fill: number): View {
  const dtype = workingDType(numericDType(op, view.dtype));
  if (!isInexact(dtype)) return view;
  if (!isComplexDType(dtype)) return mapAuxiliary("replaceNan", dtype, view, immediate("float64", fill));
  return mapRow(
    "where",
    dtype,
    mapRow("isnan", dtype, view),
    scalarView(op, dtype, new Complex(fill, fill)),
    view,
  );
}

/** Which items are NaN, and as float64 with the axes kept, how many go into each result. */
function findMissing({ op, view, axes, count }: Reduction): { missing: View; counts: View } {
  const missing = mapRow("isnan", numericDType(op, view.dtype), view);
  const shape = reducedShape(view.shape, axes);
  const skipped =
    count <= MAX_AXIS_LENGTH
      ? reduce("count", "bool", [missing], axes, shape)
      : reduce("sum", "float64", [missing], axes, shape);
  return { missing, counts: mapRow("subtract", "float64", immediate("float64", count), skipped) };
}

/**
 * The sums of `items`, with the axes kept, each divided by its count if there are `counts`.
 *
 * @param dtype The dtype to compute in, and of the result. The default is that of `sum`.
 */
function totalsOf({ axes, count }: Reduction, items: View, dtype: DType | undefined, counts?: View): View {
  const totalIn = (own: DType | undefined, terms: NDArray): NDArray => {
    const sums: NDArray = nd.sum(terms, { axis: axes, keepdims: true, dtype: own });
    return counts ? nd.divide(sums, new NDArray(counts), { dtype: sums.dtype }) : sums;
  };
  const plain = totalIn(dtype, new NDArray(items));
  if (!isInexact(items.dtype) || !isInexact(plain.dtype) || !needsRescue(viewOf(plain), "isNotFinite"))
    return viewOf(plain);
  // A sum may have overflowed. That of these shares cannot, and dividing by a power of two is exact.
  const unit = 2 ** Math.ceil(Math.log2(count + 1));
  const shares = nd.divide(new NDArray(items), unit, {
    dtype: isComplexDType(items.dtype) ? "complex128" : "float64",
  });
  const again = totalIn(undefined, shares).multiply(unit);
  const isSettled = nd.logicalOr(nd.isfinite(plain), nd.isnan(again));
  return castView(viewOf(nd.where(isSettled, plain, again)), plain.dtype);
}

/**
 * The sum of the items that are not NaN, or 0 if there are none.
 *
 * @example
 * import { nansum } from "@ndkit/stats";
 * nansum([[1, NaN], [NaN, NaN]], { axis: 1 }).toArray(); // => [1, 0]
 */
export const nansum: ReduceFunction<"total", SumOptions> = defineReduction<SumOptions>(
  "nansum",
  ["dtype"],
  (reduction, options) => {
    const { op, view, shape } = reduction;
    const own = isInexact(view.dtype) ? ownDType(reduction, options.out) : undefined;
    const dtype = options.dtype === undefined ? own : checkDType(op, options.dtype);
    return reshapeView(totalsOf(reduction, withoutNan(reduction, 0), dtype), shape);
  },
);

/**
 * The mean of the items that are not NaN, or NaN if there are none.
 *
 * @example
 * import { nanmean } from "@ndkit/stats";
 * nanmean([1, NaN, 4]).item(); // => 2.5
 */
export const nanmean: ReduceFunction<"mean", SumOptions> = defineReduction<SumOptions>(
  "nanmean",
  ["dtype"],
  (reduction, options) => {
    const { op, shape } = reduction;
    const { counts } = findMissing(reduction);
    const dtype = readInexactDType(op, options.dtype, ownDType(reduction, options.out));
    const means = totalsOf(reduction, withoutNan(reduction, 0), workingDType(dtype), counts);
    return castView(reshapeView(means, shape), dtype);
  },
);

function spreadOf(reduction: Reduction, options: Partial<Params<NanVarianceOptions>>): View {
  const { op, view, axes, shape } = reduction;
  const { missing, counts } = findMissing(reduction);
  const dtype = readInexactDType(op, options.dtype, ownDType(reduction, options.out));
  const correction = readCorrection(op, options, 0);
  // The items may be beyond the range of a narrower dtype that holds their spread.
  const working = workingDType(
    inexactDType(isInexact(view.dtype) ? promoteTypes(op, view.dtype, dtype) : dtype),
  );
  const keptShape = reducedShape(view.shape, axes);
  const meansOf = (items: View) =>
    mapRow("divide", working, reduce("sum", working, [items], axes, keptShape), counts);
  const squaresOf = (items: View) => {
    const means = broadcastView(op, meansOf(items), view.shape);
    return reduce(
      "squaredDistance",
      working,
      [mapRow("where", working, missing, means, items), means],
      axes,
      keptShape,
    );
  };
  const { items, totals, units } = inSafeUnits(withoutNan(reduction, 0), axes, working, squaresOf);

  const double = mapRowIn("float64");
  const scalar = (value: number) => immediate("float64", value);
  const rescaled = (value: View) => (units ? double("multiply", value, units) : value);
  let squares = totals;
  if (units) {
    // In a constant lane, even the rounding error of its mean can overflow once it is scaled back.
    const centred = mapRow(
      "where",
      working,
      missing,
      scalar(0),
      mapRow("subtract", working, items, meansOf(items)),
    );
    const fits = mapRow("isfinite", realDType(working), rescaled(rescaled(totals)));
    squares = double("where", fits, totals, squaresOf(centred));
  }
  const hasFreedom = double("greater", counts, scalar(Math.max(correction, 0)));
  const freedom = double(
    "where",
    hasFreedom,
    double("subtract", counts, scalar(correction)),
    scalar(Number.NaN),
  );
  const variances = double("divide", squares, freedom);
  const spreads = rescaled(op === "nanstd" ? double("sqrt", variances) : rescaled(variances));
  return castView(reshapeView(spreads, shape), realDType(dtype));
}

const defineSpread = (op: "nanvar" | "nanstd") =>
  defineReduction<NanVarianceOptions>(op, ["dtype", "correction", "ddof"], spreadOf, {
    gradient: op === "nanstd" ? "norm" : undefined,
  });

/**
 * The variance of the items that are not NaN. It is NaN unless there are more of those than `correction`, which is
 * 0 by default.
 *
 * @example
 * import { nanvar } from "@ndkit/stats";
 * nanvar([1, 2, NaN, 6], { correction: 1 }).item(); // => 7
 */
export const nanvar: ReduceFunction<"spread", NanVarianceOptions> = defineSpread("nanvar");

/** The square root of {@link nanvar}. */
export const nanstd: ReduceFunction<"spread", NanVarianceOptions> = defineSpread("nanstd");

function defineExtreme(op: "nanmin" | "nanmax", extreme: "min" | "max") {
  return defineReduction(op, [], (reduction) => {
    const { view, axes, shape } = reduction;
    const dtype = numericDType(op, view.dtype);
    checkHasItems(reduction);
    return castView(reduce(isInexact(dtype) ? op : extreme, dtype, [view], axes, shape), dtype);
  });
}

/**
 * The least item that is not NaN, or NaN if all are.
 *
 * @throws {@link ShapeError} if there are no items at all.
 * @example
 * import { nanmin } from "@ndkit/stats";
 * nanmin([[3, NaN], [NaN, NaN]], { axis: 1 }).toArray(); // => [3, NaN]
 */
export const nanmin: ReduceFunction<"same", ReduceOptions> = defineExtreme("nanmin", "min");

/** The greatest item that is not NaN, with the same rules as {@link nanmin}. */
export const nanmax: ReduceFunction<"same", ReduceOptions> = defineExtreme("nanmax", "max");

/** @param worst The value that no other loses to, which takes the place of NaN. */
function defineSearch(op: string, name: SearchName, worst: number) {
  const find = (reduction: Reduction) => {
    const { view, axes, count, shape } = reduction;
    checkReals(op, "x", view);
    checkHasItems(reduction);
    checkLimits(op, [count]);
    const [best, places] = search(name, withoutNan(reduction, worst), axes, shape);
    if (!isInexact(view.dtype)) return places;
    const isWorst = mapRow("equal", best.dtype, best, immediate("float32", worst));
    if (!needsCare(isWorst)) return places;
    // There, every item is NaN or that infinity, and the first of the latter wins.
    const [areAllNan, firstNumbers] = search("argmin", mapRow("isnan", view.dtype, view), axes, shape);
    if (!unlikely(castView(areAllNan, "bool")))
      return mapRow("where", "int32", isWorst, firstNumbers, places);
    throw new ArgumentError(
      `${op}: expected an item that is not NaN for each result, but received only NaN for one`,
    );
  };
  return defineReduction(op, [], find, { isSearch: true, gradient: "constant" });
}

/**
 * The int32 index of the first least item that is not NaN.
 *
 * @throws {@link ArgumentError} if all the items of a result are NaN.
 * @example
 * import { nanargmin } from "@ndkit/stats";
 * nanargmin([[NaN, 4, 2], [1, NaN, 3]], { axis: 1 }).toArray(); // => [2, 0]
 */
export const nanargmin: ReduceFunction<"index", SearchOptions> = defineSearch(
  "nanargmin",
  "argmin",
  Infinity,
);

/** The int32 index of the first greatest item that is not NaN, with the same rules as {@link nanargmin}. */
export const nanargmax: ReduceFunction<"index", SearchOptions> = defineSearch(
  "nanargmax",
  "argmax",
  -Infinity,
);
