// Reductions that leave NaN out. A complex item is NaN if either part is.

import { copyView } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand, type ReduceOptions, type SumOptions } from "@ndkit/ndarray";
import {
  deliver,
  numericDType,
  type ReduceFunction,
  type Reduction,
  readReduction,
  sumTerms,
  viewOf,
} from "@ndkit/ndarray/internal";
import { Complex, checkDType, type DType, isInexact, realDType } from "@ndkit/primitives";
import {
  type CorrectionOptions,
  checkHasItems,
  isComplex,
  readCorrection,
  readInexactDType,
  workingDType,
} from "./arguments.ts";
import { type Along, outOfRange, unitsOf } from "./scaling.ts";

/** The options of {@link nanvar} and {@link nanstd}. */
export interface NanVarianceOptions extends SumOptions, CorrectionOptions {}

function read(op: string, x: Operand, options: ReduceOptions | undefined, extra: string[] = []) {
  const reduction = readReduction(op, x, options, extra);
  numericDType(op, reduction.view.dtype);
  return {
    ...reduction,
    items: new NDArray(reduction.view),
    along: { axis: reduction.axes, keepdims: true },
  };
}

type Reading = ReturnType<typeof read>;

function finish({ op, shape }: Reduction, result: NDArray, dtype: DType, out: NDArray | undefined): NDArray {
  return deliver(op, copyView(viewOf(result.reshape(shape)), dtype), out);
}

/** The sums of `items`. Where one overflows there is also a `retry`, in double precision and in `units`. */
function sumsOf(items: NDArray, along: Along, dtype: DType | undefined) {
  const sums: NDArray = nd.sum(items, { ...along, dtype });
  if (!isInexact(items.dtype) || nd.all(nd.isfinite(sums))) return { sums };
  const units = unitsOf(items, along, nd.logicalNot(nd.isfinite(sums)));
  return { sums, retry: units && { sums: items.divide(units).sum(along) as NDArray, units } };
}

/**
 * The sum of the items that are not NaN, or 0 if there are none.
 *
 * @example
 * import { nansum } from "@ndkit/stats";
 * nansum([[1, NaN], [NaN, NaN]], { axis: 1 }).toArray(); // => [1, 0]
 */
export const nansum: ReduceFunction<"total", SumOptions> = (x, options) => {
  const op = "nansum";
  const reading = read(op, x, options, ["dtype"]);
  const { items, along } = reading;
  const dtype = options?.dtype === undefined ? undefined : checkDType(op, options.dtype);
  const present = isInexact(items.dtype) ? nd.where(nd.isnan(items), 0, items) : items;
  const { sums, retry } = sumsOf(present, along, dtype);
  return finish(reading, retry ? retry.sums.multiply(retry.units) : sums, sums.dtype, options?.out);
};

function meansOf({ items, along, count }: Reading, dtype: DType) {
  const working = { dtype: workingDType(dtype) };
  const missing = nd.isnan(items);
  const counts = nd.subtract(count, nd.countNonzero(missing, along));
  const { sums, retry } = sumsOf(nd.where(missing, false, items), along, working.dtype);
  const means: NDArray = retry
    ? retry.sums.divide(counts).multiply(retry.units)
    : nd.divide(sums, counts, working);
  return { missing, counts, means };
}

/**
 * The mean of the items that are not NaN, or NaN if there are none.
 *
 * @example
 * import { nanmean } from "@ndkit/stats";
 * nanmean([1, NaN, 4]).item(); // => 2.5
 */
export const nanmean: ReduceFunction<"mean", SumOptions> = (x, options) => {
  const reading = read("nanmean", x, options, ["dtype"]);
  const dtype = readInexactDType(reading.op, options?.dtype, reading.view.dtype);
  return finish(reading, meansOf(reading, dtype).means, dtype, options?.out);
};

/** The items' distances from their means, and the sums of the squares of those. */
function deviationsOf(reading: Reading, dtype: DType) {
  const working = workingDType(dtype);
  const { missing, counts, means } = meansOf(reading, dtype);
  const gaps: NDArray = nd.subtract(reading.items, means, { dtype: working });
  nd.where(missing, 0, gaps, { out: gaps });
  const squares = sumTerms("dot", readReduction(reading.op, gaps, reading.along), working, [viewOf(gaps)]);
  return { missing, counts, gaps, squares: nd.real(new NDArray(squares)) as NDArray };
}

function applySpread(op: "nanvar" | "nanstd", x: Operand, options: NanVarianceOptions | undefined): NDArray {
  const reading = read(op, x, options, ["dtype", "correction", "ddof"]);
  const { items, along } = reading;
  const dtype = readInexactDType(op, options?.dtype, items.dtype);
  const correction = readCorrection(op, options, 0);
  let { missing, counts, gaps, squares } = deviationsOf(reading, dtype);
  const lost = outOfRange(squares, gaps, along);
  const units = lost && unitsOf(nd.where(missing, 0, items), along, lost);
  if (units) {
    const scaled = { ...reading, items: items.divide(units) };
    // Centred twice, since in a constant lane even the rounding error of one mean could overflow once it is scaled back.
    const means = meansOf(scaled, dtype).means;
    const centred = scaled.items.subtract(nd.where(nd.logicalAnd(lost, nd.isfinite(means)), means, 0));
    ({ squares } = deviationsOf({ ...reading, items: centred }, dtype));
  }
  const freedom = nd.where(counts.greater(Math.max(correction, 0)), counts.subtract(correction), Number.NaN);
  let spreads: NDArray = squares.divide(freedom);
  if (op === "nanstd") spreads = spreads.sqrt();
  else if (units) spreads = spreads.multiply(units);
  return finish(reading, units ? spreads.multiply(units) : spreads, realDType(dtype), options?.out);
}

/**
 * The variance of the items that are not NaN. It is NaN unless there are more of those than `correction`, which is
 * 0 by default.
 *
 * @example
 * import { nanvar } from "@ndkit/stats";
 * nanvar([1, 2, NaN, 6], { correction: 1 }).item(); // => 7
 */
export const nanvar: ReduceFunction<"spread", NanVarianceOptions> = (x, options) =>
  applySpread("nanvar", x, options);

/** The square root of {@link nanvar}. */
export const nanstd: ReduceFunction<"spread", NanVarianceOptions> = (x, options) =>
  applySpread("nanstd", x, options);

/** @param worst The value that no other loses to, which takes the place of NaN. */
function applyExtreme(
  reading: Reading,
  extreme: "min" | "max",
  worst: number,
  out: NDArray | undefined,
): NDArray {
  checkHasItems(reading);
  const { view, items, along } = reading;
  let best: NDArray = items[extreme](along);
  if (nd.any(nd.isnan(best))) {
    const missing = nd.isnan(items);
    const present = nd.where(missing, isComplex(view.dtype) ? new Complex(worst, worst) : worst, items);
    best = nd.where(nd.all(missing, along), best, present[extreme](along));
  }
  return finish(reading, best, view.dtype, out);
}

/**
 * The least item that is not NaN, or NaN if all are.
 *
 * @throws {@link ShapeError} if there are no items at all.
 * @example
 * import { nanmin } from "@ndkit/stats";
 * nanmin([[3, NaN], [NaN, NaN]], { axis: 1 }).toArray(); // => [3, NaN]
 */
export const nanmin: ReduceFunction<"same", ReduceOptions> = (x, options) =>
  applyExtreme(read("nanmin", x, options), "min", Infinity, options?.out);

/** The greatest item that is not NaN, with the same rules as {@link nanmin}. */
export const nanmax: ReduceFunction<"same", ReduceOptions> = (x, options) =>
  applyExtreme(read("nanmax", x, options), "max", -Infinity, options?.out);
