// Quantiles from sorted rows: find each one's position, pick the items beside it, and blend them.
import {
  along,
  broadcastView,
  castView,
  copyView,
  gather,
  gatherAlong,
  immediate,
  mapRow,
  permute,
  positionsUpTo,
  reduce,
  reshapeView,
  type View,
} from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { type Reduction, sortRows, viewOf } from "@ndkit/ndarray/internal";
import { type DType, isInexact } from "@ndkit/primitives";
import { checkLimits, otherAxes, sizeOf } from "@ndkit/shape";
import { checkHasItems } from "../arguments.ts";
import { methods, type QuantileMethod } from "./methods.ts";

interface Estimator {
  readonly method: QuantileMethod;
  /** That of the result. */
  readonly dtype: DType;
  readonly skipsNan: boolean;
  /** No items give NaN, if the dtype has it, and not an error. */
  readonly allowsNoItems: boolean;
  /** The float64 points that lie `fractions` of the way from `low` to `high`. */
  blend(low: View, high: View, fractions: View): View;
}

/** The items of each result as a row, in order, with NaN last. */
function sortedRows({ op, view, axes, count, shape }: Reduction): View {
  const lastAlong = permute(view, [...otherAxes(view.ndim, axes), ...axes]);
  return sortRows(op, reshapeView(lastAlong, checkLimits(op, [sizeOf(shape), count])), "items");
}

/** How many items of each row count, as float64. It is 0-d if all do. */
function countsOf(sorted: View, skipsNan: boolean): View {
  const [rows, length] = sorted.shape;
  const all = immediate("float64", length);
  if (!skipsNan || !isInexact(sorted.dtype)) return all;
  const missing = reduce("count", "bool", [mapRow("isnan", sorted.dtype, sorted)], [1], [rows]);
  return mapRow("subtract", "float64", all, missing);
}

/** The items at whole `positions`, as `[quantiles, rows]`. One column of positions serves for every row. */
function pick(op: string, sorted: View, positions: View): View {
  const [quantiles, columns] = positions.shape;
  const picks = castView(positions, "int32");
  if (columns === 1) return gatherAlong(op, permute(sorted, [1, 0]), 0, reshapeView(picks, [quantiles]));
  return gather(sorted, [positionsUpTo(columns), picks], { op, axes: [0, 1], place: 0 });
}

/** A new array of the quantiles at the float64 `fractions`, whose axes come first. */
export function estimate(reduction: Reduction, fractions: View, estimator: Estimator): View {
  const { op, view } = reduction;
  const { method, dtype, skipsNan, allowsNoItems, blend } = estimator;
  const shape = checkLimits(op, [...fractions.shape, ...reduction.shape]);
  if (!(allowsNoItems && isInexact(dtype))) checkHasItems(reduction);
  if (view.size === 0) return copyView(broadcastView(op, immediate("float64", Number.NaN), shape), dtype);

  const sorted = sortedRows(reduction);
  const counts: NDArray = new NDArray(countsOf(sorted, skipsNan));
  const { picks, position } = methods[method];
  const wanted = position(counts, new NDArray(reshapeView(fractions, [fractions.size, 1])));
  // A row of nothing but NaN gets position 0, and so NaN.
  const positions = viewOf(nd.maximum(nd.minimum(wanted, counts.subtract(1)), 0));
  const below = picks ? positions : mapRow("floor", "float64", positions);
  let result = pick(op, sorted, below);
  if (!picks) {
    const high = pick(op, sorted, mapRow("ceil", "float64", positions));
    result = castView(blend(result, high, mapRow("subtract", "float64", positions, below)), dtype);
  }
  if (!skipsNan && isInexact(view.dtype)) {
    const last = along(sorted, 1, -1);
    result = castView(mapRow("where", dtype, mapRow("isnan", view.dtype, last), last, result), dtype);
  }
  return reshapeView(result, shape);
}
