// The Poisson distribution.
import type { Pcg64 } from "../bits/pcg64.ts";

/** Past this mean, rounding in the plain formula for a probability starts to bend the distribution. */
const MAX_PLAIN_MEAN = 1e10;

const HALF_LOG_TWO_PI = 0.5 * Math.log(2 * Math.PI);

/** Stirling's series: each Bernoulli number B(2k) over 2k(2k - 1), with the last term first. */
const STIRLING_TERMS = [
  -174611 / 125400,
  43867 / 244188,
  -3617 / 122400,
  1 / 156,
  -691 / 360360,
  1 / 1188,
  -1 / 1680,
  1 / 1260,
  -1 / 360,
  1 / 12,
];

function logFactorial(k: number): number {
  if (k < 6) return Math.log([1, 1, 2, 6, 24, 120][k]);
  const x = k + 1;
  const inverseSquare = (1 / x) * (1 / x);
  let series = 0;
  for (const term of STIRLING_TERMS) series = series * inverseSquare + term;
  return series / x + HALF_LOG_TWO_PI + (x - 0.5) * Math.log(x) - x;
}

function logProbability(k: number, mean: number): number {
  if (mean <= MAX_PLAIN_MEAN || k === 0) return -mean + k * Math.log(mean) - logFactorial(k);
  // The same, with the large terms cancelled by hand.
  return k - mean - k * Math.log1p((k - mean) / mean) - 0.5 * Math.log(k) - HALF_LOG_TWO_PI - 1 / (12 * k);
}

/** Counts the uniform draws whose product stays above exp(-mean). */
function productSampler(bits: Pcg64, mean: number): () => number {
  const floor = Math.exp(-mean);
  return () => {
    let count = 0;
    for (let product = bits.nextDouble(); product > floor; product *= bits.nextDouble()) count++;
    return count;
  };
}

/** Hörmann's transformed rejection with a squeeze (PTRS). The constants are his. */
function rejectionSampler(bits: Pcg64, mean: number): () => number {
  const width = 0.931 + 2.53 * Math.sqrt(mean);
  const tail = -0.059 + 0.02483 * width;
  const logHatArea = Math.log(1.1239 + 1.1328 / (width - 3.4));
  const sureHeight = 0.9277 - 3.6224 / (width - 2);
  return () => {
    for (;;) {
      const u = bits.nextDouble() - 0.5;
      const height = bits.nextDouble();
      const margin = 0.5 - Math.abs(u);
      const k = Math.floor(((2 * tail) / margin + width) * u + mean + 0.43);
      if (margin >= 0.07 && height <= sureHeight) return k;
      if (k < 0 || (margin < 0.013 && height > margin)) continue;
      const logHeight = Math.log(height) + logHatArea - Math.log(tail / (margin * margin) + width);
      if (logHeight <= logProbability(k, mean)) return k;
    }
  };
}

export function poissonSampler(bits: Pcg64, mean: number): () => number {
  if (mean === 0) return () => 0;
  return mean < 10 ? productSampler(bits, mean) : rejectionSampler(bits, mean);
}
