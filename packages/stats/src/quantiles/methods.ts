// Where a quantile lies among sorted items. The first nine methods are those of Hyndman and Fan, "Sample Quantiles in
// Statistical Packages" (1996). The arithmetic is in NumPy's order, since one rounding can decide which item is picked.
import { ceil, floor, type NDArray, round } from "@ndkit/ndarray";

/** The index of each quantile `q` among `count` items. It may be fractional, or lie past either end. */
type Position = (count: NDArray, q: NDArray) => NDArray;

/** A method whose result is always one of the items. */
const picking = (position: Position) => ({ picks: true, position }) as const;
const blending = (position: Position) => ({ picks: false, position }) as const;

/** The family in which item k, counted from 1, is the quantile (k − α) / (count + 1 − α − β). */
const plotting = (alpha: number, beta: number) =>
  blending((count, q) =>
    count
      .multiply(q)
      .add(q.multiply(1 - alpha - beta).add(alpha))
      .subtract(1),
  );

/** Where the share `q` of the items ends. */
const endOfShare: Position = (count, q) => count.multiply(q).subtract(1);
/** The point `q` of the way from the first item to the last. */
const alongItems: Position = (count, q) => count.subtract(1).multiply(q);

const halfwayBetween = (low: NDArray, high: NDArray): NDArray => low.add(high).divide(2);

export const methods = {
  inverted_cdf: picking((count, q) => ceil(endOfShare(count, q))),
  averaged_inverted_cdf: blending((count, q) => {
    const end = endOfShare(count, q);
    return halfwayBetween(ceil(end), floor(end).add(1));
  }),
  closest_observation: picking((count, q) => round(count.multiply(q)).subtract(1)),
  interpolated_inverted_cdf: plotting(0, 1),
  hazen: plotting(1 / 2, 1 / 2),
  weibull: plotting(0, 0),
  linear: blending(alongItems),
  median_unbiased: plotting(1 / 3, 1 / 3),
  normal_unbiased: plotting(3 / 8, 3 / 8),
  lower: picking((count, q) => floor(alongItems(count, q))),
  higher: picking((count, q) => ceil(alongItems(count, q))),
  midpoint: blending((count, q) => {
    const position = alongItems(count, q);
    return halfwayBetween(floor(position), ceil(position));
  }),
  nearest: picking((count, q) => round(alongItems(count, q))),
};

/** The ways to estimate a {@link quantile} that falls between two items, by NumPy's names. */
export type QuantileMethod = keyof typeof methods;
/** The methods that keep the dtype, since their result is always one of the items. */
export type PickingMethod = {
  [M in QuantileMethod]: (typeof methods)[M]["picks"] extends true ? M : never;
}[QuantileMethod];
