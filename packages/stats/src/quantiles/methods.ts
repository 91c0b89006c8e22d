// Where a quantile lies among sorted items. The first nine methods are those of Hyndman and Fan, "Sample Quantiles in
// Statistical Packages" (1996). The arithmetic is in NumPy's order, since one rounding can decide which item is picked.

/** The index of quantile `q` among `count` items. It may be fractional, or lie past either end. */
type Position = (count: number, q: number) => number;

/** A method whose result is always one of the items. */
const picking = (position: Position) => ({ picks: true, position }) as const;
const blending = (position: Position) => ({ picks: false, position }) as const;

/** The family in which item k, counted from 1, is the quantile (k − α) / (count + 1 − α − β). */
const plotting = (alpha: number, beta: number) =>
  blending((count, q) => count * q + (alpha + q * (1 - alpha - beta)) - 1);

const halfwayBetween = (low: number, high: number) => (low + high) / 2;

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export const methods = {
  inverted_cdf: picking((count, q) => Math.ceil(count * q - 1)),
  averaged_inverted_cdf: blending((count, q) =>
    halfwayBetween(Math.ceil(count * q - 1), Math.floor(count * q - 1) + 1),
  ),
  closest_observation: picking((count, q) => roundToEven(count * q) - 1),
  interpolated_inverted_cdf: plotting(0, 1),
  hazen: plotting(1 / 2, 1 / 2),
  weibull: plotting(0, 0),
  linear: blending((count, q) => (count - 1) * q),
  median_unbiased: plotting(1 / 3, 1 / 3),
  normal_unbiased: plotting(3 / 8, 3 / 8),
  lower: picking((count, q) => Math.floor((count - 1) * q)),
  higher: picking((count, q) => Math.ceil((count - 1) * q)),
  midpoint: blending((count, q) => halfwayBetween(Math.floor((count - 1) * q), Math.ceil((count - 1) * q))),
  nearest: picking((count, q) => roundToEven((count - 1) * q)),
};

/** The ways to estimate a {@link quantile} that falls between two items, by NumPy's names. */
export type QuantileMethod = keyof typeof methods;
/** The methods that keep the dtype, since their result is always one of the items. */
export type PickingMethod = {
  [M in QuantileMethod]: (typeof methods)[M]["picks"] extends true ? M : never;
}[QuantileMethod];
