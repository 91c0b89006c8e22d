// Euclidean distances from one matrix product. That loses the distance between points which are far nearer to one
// another than to the origin, so the origin is moved among them, and such pairs as remain are measured directly.
import { apply, auxiliaryMapping, composite, gemm, mapInto, reduce, rowMapping } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { inSafeUnits, sortRows, viewOf } from "@ndkit/ndarray/internal";
import { newaxis } from "@ndkit/shape";
import { type Measure, remeasure } from "./pairs.ts";

const SAMPLED_ROWS = 32;
/** So few differences take less time than setting up the product. */
const MAX_DIRECT_GAPS = 1024;

/** A point amid the rows. Its coordinates are among theirs, so whole numbers stay whole when it is subtracted. */
function centreOf(points: NDArray): NDArray {
  const sampled = points.slice(`::${Math.ceil(points.shape[0] / SAMPLED_ROWS)}`);
  const sorted: NDArray = new NDArray(sortRows("cdist", viewOf(sampled.T), "items"));
  const centre = sorted.slice(":", (sampled.shape[0] - 1) >> 1);
  return nd.where(nd.isfinite(centre), centre, 0);
}

/** It gives NaN for the pairs whose estimates cannot be trusted. */
const estimateOp = composite("estimateDistances", ([a, b], isSquared: boolean) => {
  const centre = centreOf(new NDArray(b));
  const [u, v] = [a, b].map((points): NDArray => new NDArray(points).subtract(centre));
  const [uSquares, vSquares] = [u, v].map((points): NDArray => nd.vecdot(points, points));
  const out = gemm(viewOf(u), viewOf(v.T), "float64");
  const parts = [out, viewOf(uSquares.reshape([-1, 1])), viewOf(vSquares)];
  mapInto(out, auxiliaryMapping("squareFromProducts", "float64"), parts);
  return isSquared ? out : mapInto(out, rowMapping("sqrt", "float64"), [out]);
});

/** Along the last axis. */
function sumsOfSquares(u: NDArray, v: NDArray): { totals: NDArray; units?: NDArray } {
  const gaps = viewOf(u.subtract(v));
  const [axes, shape] = [[gaps.ndim - 1], gaps.shape.slice(0, -1)];
  const { totals, units } = inSafeUnits(gaps, axes, "float64", (items) =>
    reduce("squaredMagnitude", "float64", [items], axes, shape),
  );
  return { totals: new NDArray(totals), units: units && new NDArray(units).reshape(shape) };
}

const squaresOfGaps: Measure = (u, v) => {
  const { totals, units } = sumsOfSquares(u, v);
  return units ? totals.multiply(units).multiply(units) : totals;
};

const lengthsOfGaps: Measure = (u, v) => {
  const { totals, units } = sumsOfSquares(u, v);
  return units ? totals.sqrt().multiply(units) : totals.sqrt();
};

export function euclidean(a: NDArray, b: NDArray, { isSquared }: { isSquared: boolean }): NDArray {
  const measure = isSquared ? squaresOfGaps : lengthsOfGaps;
  if (a.size * b.shape[0] <= MAX_DIRECT_GAPS) return measure(a.slice(":", newaxis), b, 2);
  return remeasure(new NDArray(apply(estimateOp, [viewOf(a), viewOf(b)], isSquared)), a, b, measure, 2);
}
