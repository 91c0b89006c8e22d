// What the histograms share: reading the bins of an axis, and totalling items in the bins of one axis or several.
import { apply, composite, copyView, mapRow, reshapeView, sliceView, type View } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  inexactDType,
  lyingAlong,
  numericDType,
  readNumbers,
  toView,
  unitsOf,
  viewOf,
  widestOfKind,
} from "@ndkit/ndarray/internal";
import { ArgumentError, checkFlag, checkInteger, isInexact } from "@ndkit/primitives";
import { checkLimits, span } from "@ndkit/shape";
import { checkReals, checkShapeIs, onlyItem } from "../arguments.ts";
import { placerFor } from "./bins.ts";
import { type Edges, equalEdges, givenEdges } from "./edges.ts";
import { tally } from "./tally.ts";

/** The options of {@link histogram} and {@link histogram2d} that say what each item adds. */
export interface WeighingOptions {
  /** What each item adds in place of 1. It has the shape of `x`. */
  readonly weights?: Operand | null;
  /** Scales the counts so that the integral of the histogram is 1. */
  readonly density?: boolean;
}

export function readRange(op: string, range: Operand | null | undefined): number[] | undefined {
  if (range == null) return undefined;
  return [...readNumbers(checkShapeIs(op, "range", checkReals(op, "range", toView(op, range)), [2]))];
}

/** @param bins A number of equal bins, or their edges. */
export function readEdges(op: string, items: View, bins: Operand, range: number[] | undefined): Edges {
  const given = checkReals(op, "bins", toView(op, bins));
  if (given.ndim === 0)
    return equalEdges(op, items, checkInteger(op, "bins", Number(onlyItem(given)), 1), range);
  if (range === undefined) return givenEdges(op, given);
  throw new ArgumentError(`${op}: range needs a number of bins, but received a list of edges`);
}

/** A density does not depend on the scale of the weights, so they get one in which their sums cannot overflow. */
function rescaled(weights: View): View {
  if (!isInexact(weights.dtype) || weights.size === 0) return weights;
  const working = workingDType(inexactDType(weights.dtype));
  return mapRow("divide", working, weights, unitsOf(weights, [0], working));
}

function densityOf(totals: NDArray, allEdges: readonly View[]): NDArray {
  const sizes = allEdges.map((view, axis) => {
    const edges: NDArray = new NDArray(lyingAlong(view, axis, totals.ndim));
    const widths = nd.diff(edges.astype(inexactDType(edges.dtype)), { axis }).astype("float64");
    const fits = nd.isfinite(widths);
    // Half a width is finite even where the whole overflows.
    const halves = nd.diff(edges.astype("float64").divide(2), { axis });
    return { widths: nd.where(fits, widths, halves), scale: nd.where(fits, 1, 2) };
  });
  const divisors = [...sizes.map(({ widths }) => widths), totals.sum(), ...sizes.map(({ scale }) => scale)];
  return divisors.reduce((quotient: NDArray, divisor) => quotient.divide(divisor), totals);
}

interface Counting {
  readonly op: string;
  /** For each axis. */
  readonly areEven: readonly boolean[];
  readonly density: boolean;
}

/** Its inputs are the items of each axis, the edges of each, and the weights if there are any. */
const countOp = composite("histogram", (inputs, { op, areEven, density }: Counting) => {
  const axes = areEven.length;
  const allEdges = inputs.slice(axes, 2 * axes);
  const flat = (view: View) => reshapeView(view, [view.size]);
  const weights = inputs.length > 2 * axes ? flat(inputs[2 * axes]) : undefined;
  const coordinates = allEdges.map((edges, axis) => ({
    items: flat(inputs[axis]),
    place: placerFor(inputs[axis].dtype, edges, areEven[axis]),
  }));
  // The first place along each axis takes the items that are in no bin.
  const shape = checkLimits(
    op,
    allEdges.map(({ size }) => size),
  );
  const dtype = weights ? widestOfKind(weights.dtype) : "int32";
  const totals = tally(op, dtype, shape, coordinates, weights && density ? rescaled(weights) : weights);
  const inBins = sliceView(
    op,
    totals,
    shape.map(() => span(1)),
  );
  if (density) return viewOf(densityOf(new NDArray(inBins), allEdges));
  return copyView(inBins, weights && isInexact(weights.dtype) ? weights.dtype : totals.dtype);
});

/** The total in each bin. The coordinates have one shape, and there are edges for each. */
export function countInBins(
  op: string,
  coordinates: readonly View[],
  bins: readonly Edges[],
  options?: WeighingOptions,
): NDArray {
  const density = checkFlag(op, "density", options?.density);
  const inputs = [...coordinates, ...bins.map(({ edges }) => edges)];
  if (options?.weights != null) {
    const weights = checkShapeIs(op, "weights", toView(op, options.weights), coordinates[0].shape);
    numericDType(op, weights.dtype);
    inputs.push(weights);
  }
  return new NDArray(apply(countOp, inputs, { op, areEven: bins.map(({ areEven }) => areEven), density }));
}
