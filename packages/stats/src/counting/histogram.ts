import { along, apply, composite, copyView, mapRow, reshapeView, type View, zerosView } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { numericDType, readNumbers, toView, unitsOf, viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  dtypeInfo,
  isComplexDType,
  isInexact,
} from "@ndkit/primitives";
import { checkLimits, span } from "@ndkit/shape";
import { checkReals, checkShapeIs, inexactDType, onlyItem } from "../arguments.ts";
import { placerFor } from "./bins.ts";
import { type Edges, equalEdges, givenEdges } from "./edges.ts";
import { tally } from "./tally.ts";

const op = "histogram";
const OPTIONS = ["bins", "range", "weights", "density"];

/** The options of {@link histogram}. */
export interface HistogramOptions {
  /** A number of equal bins, 10 by default, or the edges of the bins in ascending order. */
  readonly bins?: Operand;
  /** The first and last edges of equal bins. The default is the least and the greatest item. */
  readonly range?: Operand | null;
  /** What each item adds in place of 1. It has the shape of `x`. */
  readonly weights?: Operand | null;
  /** Scales the counts so that the area under the histogram is 1. */
  readonly density?: boolean;
}

/** What {@link histogram} gives. */
export interface Histogram {
  /** The total of each bin. It is int32, unless there are `weights` or `density` is set. */
  counts: NDArray;
  /** The edges of the bins, of which there is one more than there are counts. */
  edges: NDArray;
}

function readEdges(items: View, { bins = 10, range = null }: HistogramOptions = {}): Edges {
  if (typeof bins === "string") checkInteger(op, "bins", bins, 1);
  const given = checkReals(op, "bins", toView(op, bins));
  if (given.ndim > 0) {
    if (range === null) return givenEdges(given);
    throw new ArgumentError(`${op}: range needs a number of bins, but received a list of edges`);
  }
  const count = checkInteger(op, "bins", Number(onlyItem(given)), 1);
  if (range === null) return equalEdges(items, count, undefined);
  const ends = checkShapeIs(op, "range", checkReals(op, "range", toView(op, range)), [2]);
  return equalEdges(items, count, [...readNumbers(ends)]);
}

function widestOfKind(dtype: DType): DType {
  if (isInexact(dtype)) return isComplexDType(dtype) ? "complex128" : "float64";
  return dtypeInfo[dtype].kind === "unsigned" ? "uint64" : "int64";
}

/** A density does not depend on the scale of the weights, so they get one in which their sums cannot overflow. */
function rescaled(weights: View): View {
  if (!isInexact(weights.dtype) || weights.size === 0) return weights;
  const working = workingDType(inexactDType(weights.dtype));
  return mapRow("divide", working, weights, unitsOf(weights, [0], working));
}

function densityOf(totals: NDArray, edges: NDArray): NDArray {
  const widths = nd.diff(edges.astype(inexactDType(edges.dtype))).astype("float64");
  const fits = nd.isfinite(widths);
  // Half a width is finite even where the whole overflows.
  const halves = nd.diff(edges.astype("float64").divide(2));
  return totals
    .divide(nd.where(fits, widths, halves))
    .divide(totals.sum())
    .divide(nd.where(fits, 1, 2));
}

interface Counting {
  readonly areEven: boolean;
  readonly density: boolean;
}

/** Its inputs are the items, the edges, and the weights if there are any. */
const histogramOp = composite(op, ([view, edges, given], { areEven, density }: Counting) => {
  const items = reshapeView(view, [view.size]);
  const weights = given && reshapeView(given, items.shape);
  const totals = tally(op, zerosView(weights ? widestOfKind(weights.dtype) : "int32", edges.shape), {
    items,
    weights: weights && density ? rescaled(weights) : weights,
    place: placerFor(items.dtype, edges, areEven),
  });
  const inBins = along(totals, 0, span(1));
  if (density) return viewOf(densityOf(new NDArray(inBins), new NDArray(edges)));
  return copyView(inBins, weights && isInexact(weights.dtype) ? weights.dtype : totals.dtype);
});

/**
 * Counts the items of `x`, whatever its shape, in bins. A bin holds its left edge, and the last holds its right edge
 * too. NaN and items outside the edges are not counted.
 *
 * @throws {@link ArgumentError} if the edges descend, or equal bins have no finite range.
 * @example
 * import { histogram } from "@ndkit/stats";
 * const { counts, edges } = histogram([0, 1, 2, 2, 4], { bins: 2 });
 * counts.toArray(); // => [2, 3]
 * edges.toArray(); // => [0, 2, 4]
 */
export function histogram(x: Operand, options?: HistogramOptions): Histogram {
  checkOptions(op, options, OPTIONS);
  const density = checkFlag(op, "density", options?.density);
  const items = checkReals(op, "x", toView(op, x));
  checkLimits(op, [items.size]);
  const given = options?.weights ?? null;
  const weights = given === null ? undefined : checkShapeIs(op, "weights", toView(op, given), items.shape);
  if (weights) numericDType(op, weights.dtype);
  const { edges, areEven } = readEdges(items, options);
  const counts = apply(histogramOp, weights ? [items, edges, weights] : [items, edges], { areEven, density });
  return { counts: new NDArray(counts), edges: new NDArray(edges) };
}
