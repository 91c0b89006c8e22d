// Sums and squares of very large or very small items overflow or underflow, even where the statistic is in range.
// Those lanes are computed again, divided by a power of two near their largest item, which is exact.

import { copyView } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { doublesOf } from "./arguments.ts";

export interface Along {
  readonly axis: number | readonly number[] | null;
  readonly keepdims: boolean;
}

/** A sum of squares above this has lost nothing that matters to underflow. */
export const LEAST_SAFE_SUM = { float32: 1e-25, float64: 1e-280 };

/**
 * The float64 divisor of each lane: 1 unless it is `chosen`, and for a lane of zeros or with a NaN.
 * It is undefined if all would be 1.
 */
export function unitsOf(items: NDArray, along: Along, chosen: NDArray | true = true): NDArray | undefined {
  if (items.size === 0) return undefined;
  const units = copyView(viewOf(nd.where(chosen, items.abs().max(along), false)), "float64");
  const peaks = units.storage.write("float64");
  peaks.set(peaks.map((peak) => (peak > 0 ? 2 ** Math.min(Math.floor(Math.log2(peak)), 1023) : 1)));
  return peaks.every((unit) => unit === 1) ? undefined : new NDArray(units);
}

/** The items with each lane divided by its unit, for a statistic that does not depend on their scale. */
export function rescaled(items: NDArray, along: Along): NDArray {
  const units = unitsOf(items, along);
  return units ? items.divide(units) : items;
}

/** Which of the real `squares`, the sums of the squares of `gaps`, have overflowed or underflowed, if any have. */
export function outOfRange(squares: NDArray, gaps: NDArray, along: Along): NDArray | undefined {
  const least = LEAST_SAFE_SUM[squares.dtype as "float32" | "float64"];
  if (doublesOf(viewOf(squares)).every((sum) => sum >= least && sum < Infinity)) return undefined;
  const isLarge = nd.logicalNot(nd.isfinite(squares));
  const isSmall = squares.less(least);
  // A constant lane's 0 is right.
  const lost = nd.any(isSmall) ? nd.logicalOr(isLarge, nd.logicalAnd(isSmall, nd.any(gaps, along))) : isLarge;
  return nd.any(lost) ? lost : undefined;
}
