import { along, reshapeView, type View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  dtypeInfo,
  isInexact,
} from "@ndkit/primitives";
import { checkLimits, span } from "@ndkit/shape";
import { checkShapeIs, doublesOf, inexactDType, isComplex, readNumbers, readReals } from "../arguments.ts";
import { rescaled } from "../scaling.ts";
import { type Bins, binsBetween, equalBins } from "./bins.ts";
import { tally } from "./tally.ts";

const op = "histogram";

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

/** Items are placed this many at a time, so that the temporary arrays stay in the cache. */
const BLOCK_ITEMS = 2 ** 15;

function readBins(items: View, { bins = 10, range = null }: HistogramOptions = {}): Bins {
  if (typeof bins === "string") checkInteger(op, "bins", bins, 1);
  const given = readReals(op, "bins", bins);
  if (given.ndim > 0) {
    if (range === null) return binsBetween(op, items, given);
    throw new ArgumentError(`${op}: range needs a number of bins, but received a list of edges`);
  }
  const count = checkInteger(op, "bins", doublesOf(given)[0], 1);
  if (range === null) return equalBins(op, items, count, undefined);
  return equalBins(op, items, count, [
    ...doublesOf(checkShapeIs(op, "range", readReals(op, "range", range), [2])),
  ]);
}

function widestOfKind(dtype: DType): DType {
  if (isInexact(dtype)) return isComplex(dtype) ? "complex128" : "float64";
  return dtypeInfo[dtype].kind === "unsigned" ? "uint64" : "int64";
}

function totalsOf(items: View, { edges, place }: Bins, weights: View | undefined): NDArray {
  const totals = nd.zeros(edges.size, { dtype: weights ? widestOfKind(weights.dtype) : "int32" });
  // Placing a block may read every edge.
  const step = Math.max(BLOCK_ITEMS, edges.size);
  for (let start = 0; start < items.size; start += step) {
    const block = span(start, start + step);
    tally(totals, place(along(items, 0, block)), weights && along(weights, 0, block));
  }
  return totals.slice("1:");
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
  checkOptions(op, options, ["bins", "range", "weights", "density"]);
  const density = checkFlag(op, "density", options?.density);
  const view = readReals(op, "x", x);
  const flat = checkLimits(op, [view.size]);
  const { weights: given = null } = options ?? {};
  let weights = given === null ? undefined : checkShapeIs(op, "weights", readNumbers(op, given), view.shape);
  if (density && weights && isInexact(weights.dtype))
    weights = viewOf(rescaled(new NDArray(weights), { axis: null, keepdims: false }));
  const bins = readBins(view, options);
  const totals = totalsOf(reshapeView(view, flat), bins, weights && reshapeView(weights, flat));

  const { edges } = bins;
  if (density) return { counts: densityOf(totals, edges), edges };
  return { counts: totals.astype(weights && isInexact(weights.dtype) ? weights.dtype : totals.dtype), edges };
}
