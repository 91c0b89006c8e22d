// The table of the distributions whose parameters broadcast.
import { ArgumentError } from "@ndkit/primitives";
import { binomialSampler } from "../algorithms/binomial.ts";
import { drawBeta, standardGamma } from "../algorithms/gamma.ts";
import type { Sampler } from "../algorithms/in-addon.ts";
import { poissonSampler } from "../algorithms/poisson.ts";
import { standardExponential, standardNormal } from "../algorithms/ziggurat.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import { between, finite, notNegative, positive, probability, type Rule } from "./parameters.ts";

export interface Distribution {
  /** One or two, each with its default if it has one. */
  readonly parameters: readonly { readonly name: string; readonly rule: Rule; readonly fallback?: number }[];
  /** Whether its draws are whole numbers. */
  readonly isDiscrete?: boolean;
  /** A kernel that turns what `fill` gives into the draws. */
  readonly transform?: "exp";
  /** What the addon draws it with, if it can. */
  readonly sampler?: Sampler;
  /** Refuses values that are valid apart but not together. */
  check?(first: number, second: number): void;
  /** Draws the items from `start` up to `end`. Each row has a loop of its own, into which its draw is inlined. */
  fill(
    bits: Pcg64,
    items: Float32Array | Float64Array,
    start: number,
    end: number,
    first: number,
    second: number,
  ): void;
}

/** Counts are worked out as doubles, which hold every whole number up to 2^53 and halves up to 2^52. */
const MAX_COUNT = 2 ** 52;

export const trials = between("a whole number from 0 to 2^52", 0, MAX_COUNT, true);
const meanCount = between("a number from 0 to 2^52", 0, MAX_COUNT);

const scaleParameter = { name: "scale", rule: notNegative, fallback: 1 };

/**
 * For draws that scale with both parameters. With huge ones, `loc + scale × z` can overflow on the way to a finite
 * draw, so they are halved and the draws doubled, which is exact.
 */
function withHeadroom(fill: Distribution["fill"]): Distribution["fill"] {
  return (bits, items, start, end, first, second) => {
    const unit = Math.abs(first) + Math.abs(second) < 2 ** 1000 ? 1 : 2;
    fill(bits, items, start, end, first / unit, second / unit);
    if (unit !== 1) for (let i = start; i < end; i++) items[i] *= unit;
  };
}

const fillNormal = withHeadroom((bits, items, start, end, loc, scale) =>
  standardNormal().fill(bits, items, start, end, loc, scale),
);

export const distributions = {
  uniform: {
    parameters: [
      { name: "low", rule: finite, fallback: 0 },
      { name: "high", rule: finite, fallback: 1 },
    ],
    sampler: "uniform",
    check(low, high) {
      if (high < low)
        throw new ArgumentError(`uniform: high must be at least low, received low ${low} and high ${high}`);
    },
    fill: withHeadroom((bits, items, start, end, low, high) =>
      bits.fillDoubles(items, start, end, low, high - low),
    ),
  },
  normal: {
    parameters: [{ name: "loc", rule: finite, fallback: 0 }, scaleParameter],
    sampler: "normal",
    fill: fillNormal,
  },
  lognormal: {
    parameters: [
      { name: "mean", rule: finite, fallback: 0 },
      { name: "sigma", rule: notNegative, fallback: 1 },
    ],
    sampler: "normal",
    fill: fillNormal,
    transform: "exp",
  },
  exponential: {
    parameters: [scaleParameter],
    sampler: "exponential",
    fill: (bits, items, start, end, scale) => standardExponential().fill(bits, items, start, end, 0, scale),
  },
  gamma: {
    parameters: [{ name: "alpha", rule: notNegative }, scaleParameter],
    sampler: "gamma",
    fill(bits, items, start, end, alpha, scale) {
      for (let i = start; i < end; i++) items[i] = scale * standardGamma(bits, alpha);
    },
  },
  beta: {
    parameters: [
      { name: "a", rule: positive },
      { name: "b", rule: positive },
    ],
    sampler: "beta",
    fill(bits, items, start, end, a, b) {
      for (let i = start; i < end; i++) items[i] = drawBeta(bits, a, b);
    },
  },
  binomial: {
    parameters: [
      { name: "n", rule: trials },
      { name: "p", rule: probability },
    ],
    isDiscrete: true,
    fill(bits, items, start, end, n, p) {
      const draw = binomialSampler(bits, n, p);
      for (let i = start; i < end; i++) items[i] = draw();
    },
  },
  poisson: {
    parameters: [{ name: "lam", rule: meanCount, fallback: 1 }],
    isDiscrete: true,
    sampler: "poisson",
    fill(bits, items, start, end, lam) {
      const draw = poissonSampler(bits, lam);
      for (let i = start; i < end; i++) items[i] = draw();
    },
  },
} satisfies Record<string, Distribution>;
