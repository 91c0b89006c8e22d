// Quantiles from sorted rows: find each one's position, pick the items beside it, and blend them.
import {
  along,
  broadcastView,
  castView,
  copyView,
  gather,
  gatherAlong,
  immediate,
  mapAuxiliary,
  mapRow,
  permute,
  positionsUpTo,
  reduce,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { checkHasItems, type Reduction, sortRows, viewOf } from "@ndkit/ndarray/internal";
import { type DType, isInexact, type NumericDType } from "@ndkit/primitives";
import { checkLimits, otherAxes, sizeOf } from "@ndkit/shape";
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

/** The items of each result as a row. */
function rowsOf({ op, view, axes, count, shape }: Reduction): View {
  const lastAlong = permute(view, [...otherAxes(view.ndim, axes), ...axes]);
  return reshapeView(lastAlong, checkLimits(op, [sizeOf(shape), count]));
}

/** The rows in order, and as float64 how many of the first items of each count. That is 0-d if all do. */
function sortAndCount(op: string, rows: View, dropsNan: boolean): { sorted: View; counts: View } {
  const all = immediate("float64", rows.shape[1]);
  if (!dropsNan) return { sorted: sortRows(op, rows, "items"), counts: all };
  const missing = reduce("count", "bool", [mapRow("isnan", rows.dtype, rows)], [1], [rows.shape[0]]);
  // Infinity goes last too, and rows without NaN sort several times as fast.
  const working = workingDType(rows.dtype as NumericDType);
  const numbers = mapAuxiliary("replaceNan", working, rows, immediate("float64", Infinity));
  return { sorted: sortRows(op, numbers, "items"), counts: mapRow("subtract", "float64", all, missing) };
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

  const hasFloats = isInexact(view.dtype);
  const { sorted, counts } = sortAndCount(op, rowsOf(reduction), skipsNan && hasFloats);
  const count: NDArray = new NDArray(counts);
  const { picks, position } = methods[method];
  const wanted = position(count, new NDArray(reshapeView(fractions, [fractions.size, 1])));
  const positions = viewOf(nd.maximum(nd.minimum(wanted, count.subtract(1)), 0));
  const below = picks ? positions : mapRow("floor", "float64", positions);
  let result = pick(op, sorted, below);
  if (!picks) {
    const high = pick(op, sorted, mapRow("ceil", "float64", positions));
    result = blend(result, high, mapRow("subtract", "float64", positions, below));
  }
  if (hasFloats) {
    const isNan = skipsNan
      ? mapRow("logicalNot", "bool", counts)
      : mapRow("isnan", view.dtype, along(sorted, 1, -1));
    result = mapRow("where", result.dtype, isNan, immediate("float64", Number.NaN), result);
  }
  return reshapeView(castView(result, dtype), shape);
}
