import {
  apply,
  broadcastView,
  castView,
  composite,
  gatherAlong,
  immediate,
  mapRow,
  unlikely,
  type View,
} from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  type CorrectionOptions,
  inexactDType,
  lyingAlong,
  numericDType,
  readCorrection,
  toView,
  viewOf,
  widestOfKind,
} from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  checkChoice,
  checkInteger,
  checkOptions,
  type DType,
  type Integer,
  isInexact,
} from "@ndkit/primitives";
import { IndexError, normalizeAxis } from "@ndkit/shape";
import { checkReals, checkShapeIs } from "../arguments.ts";
import { countFew } from "../counting/count-few.ts";
import { lengthFor, positionsOf } from "../counting/labels.ts";
import { type Folding, foldGroups, sumGroups } from "./fold.ts";

const op = "reduceByGroup";
const OPTIONS = ["axis", "groups", "correction", "ddof"];

/** The options of {@link reduceByGroup}. */
export interface GroupOptions extends CorrectionOptions {
  /** The axis that the labels run along. The default is the first. */
  readonly axis?: number;
  /** The number of groups. The default is one more than the greatest label. */
  readonly groups?: Integer;
}

interface Grouping extends Omit<Folding, "fold"> {
  readonly view: View;
  /** int32, and in range. */
  readonly labels: View;
  readonly correction: number;
}

const folded = (fold: Folding["fold"], items: View, { labels, axis, groups }: Grouping) =>
  foldGroups(items, labels, { fold, axis, groups });

/** In double precision. Integers are converted first, so that their sums cannot wrap. */
function meansOf(grouping: Grouping): View {
  const dtype = widestOfKind(inexactDType(grouping.view.dtype));
  const { view, labels, axis, groups } = grouping;
  const ones = broadcastView(op, immediate("float64", 1), labels.shape);
  const counts = sumGroups(ones, labels, { axis: 0, groups });
  return mapRow(
    "divide",
    dtype,
    sumGroups(castView(view, dtype), labels, grouping),
    lyingAlong(counts, axis, view.ndim),
  );
}

/** Its inputs are the sums of squares and the counts. */
const varianceOp = composite(op, ([squares, counts], correction: number) => {
  const sizes: NDArray = new NDArray(counts);
  const freedom = nd.where(sizes.greater(Math.max(correction, 0)), sizes.subtract(correction), Number.NaN);
  return mapRow("divide", "float64", squares, viewOf(freedom));
});

/** By a second pass, since the mean of the squares less the square of the mean would cancel. */
function variancesOf(grouping: Grouping): View {
  const { view, labels, axis, correction } = grouping;
  const gaps = mapRow(
    "subtract",
    "float64",
    checkReals(op, "x", view),
    gatherAlong(op, meansOf(grouping), axis, labels),
  );
  const { totals, counts } = folded("sum", mapRow("square", "float64", gaps), grouping);
  return apply(varianceOp, [totals, counts], correction);
}

const rootOp = composite(op, ([variances]) => mapRow("sqrt", "float64", variances), { gradient: "norm" });

/** Its inputs are the extremes and the counts. */
const fillEmptyOp = composite(op, ([best, counts], { dtype, axis }: { dtype: DType; axis: number }) => {
  const isEmpty = mapRow("logicalNot", "bool", counts);
  if (isInexact(dtype)) return mapRow("where", dtype, isEmpty, immediate("float32", Number.NaN), best);
  if (!unlikely(isEmpty)) return castView(best, dtype);
  const group = nd.nonzero(new NDArray(isEmpty))[axis].get(0);
  throw new ArgumentError(
    `${op}: group ${group} has no items, and ${dtype} has no NaN to give for it; convert x to floats`,
  );
});

const extremes = (fold: "min" | "max") => (grouping: Grouping) => {
  const { view, axis } = grouping;
  const { totals, counts } = folded(fold, checkReals(op, "x", view), grouping);
  return apply(fillEmptyOp, [totals, counts], { dtype: view.dtype, axis });
};

/** A statistic that was worked out in double precision, rounded to the dtype of `mean`. */
const rounded = (statistic: View, { view }: Grouping) => castView(statistic, inexactDType(view.dtype));

const reductions = {
  count: (grouping: Grouping) =>
    folded("sum", broadcastView(op, immediate("float64", 0), grouping.view.shape), grouping).counts,
  sum(grouping: Grouping) {
    const totals = sumGroups(grouping.view, grouping.labels, grouping);
    return isInexact(totals.dtype) ? rounded(totals, grouping) : totals;
  },
  mean: (grouping: Grouping) => rounded(meansOf(grouping), grouping),
  var: (grouping: Grouping) => rounded(variancesOf(grouping), grouping),
  std: (grouping: Grouping) => rounded(apply(rootOp, [variancesOf(grouping)], undefined), grouping),
  min: extremes("min"),
  max: extremes("max"),
};

/** What {@link reduceByGroup} can work out for each group. */
export type GroupReduction = keyof typeof reductions;

const NAMES = Object.keys(reductions) as GroupReduction[];

/**
 * Reduces the sub-arrays of `x` that have the same label. Labels are whole numbers from 0, one for each place along
 * `axis`, and the result has a place there for each. The dtypes are those of `sum`, `mean` and their kin, and counts
 * are int32. An empty group has a count and a sum of 0, and otherwise gives NaN.
 *
 * @throws {@link IndexError} for a label that is negative, fractional or not below `groups`.
 * @example
 * import { reduceByGroup } from "@ndkit/stats";
 * reduceByGroup([[1, 10], [5, 50], [3, 30]], [0, 1, 0], "mean").toArray(); // => [[2, 20], [5, 50]]
 * reduceByGroup([4, 7, 6], [2, 0, 2], "max").toArray(); // => [7, NaN, 6]
 */
export function reduceByGroup(
  x: Operand,
  labels: Operand,
  reduction: GroupReduction,
  options?: GroupOptions,
): NDArray {
  checkArity(op, arguments, 4);
  checkOptions(op, options, OPTIONS);
  checkChoice(op, "reduction", reduction, NAMES);
  const correction = readCorrection(op, options, 0);
  if (correction !== 0 && reduction !== "var" && reduction !== "std") {
    throw new ArgumentError(`${op}: correction needs the reduction "var" or "std", received "${reduction}"`);
  }
  const view = toView(op, x);
  numericDType(op, view.dtype);
  const axis = normalizeAxis(op, options?.axis ?? 0, view.ndim);
  const keys = checkShapeIs(op, "labels", checkReals(op, "labels", toView(op, labels)), [view.shape[axis]]);
  const few = reduction === "sum" && options?.groups === undefined ? countFew([keys, view], 0) : undefined;
  if (few) return new NDArray(few);
  const needed = lengthFor(op, keys);
  const groups = checkInteger(op, "groups", options?.groups ?? needed, 0);
  if (needed > groups) throw new IndexError(`${op}: expected labels below ${groups}, received ${needed - 1}`);
  const grouping = { view, labels: positionsOf(op, keys, groups), axis, groups, correction };
  return new NDArray(reductions[reduction](grouping));
}
