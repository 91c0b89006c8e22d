// The gamma distribution, and the beta distribution, which is mostly a ratio of two of its draws.
import type { Pcg64 } from "../bits/pcg64.ts";
import { standardExponential, standardNormal } from "./ziggurat.ts";

/** For `alpha` below 1: rejection from a power curve near zero, joined to an exponential tail. */
function smallGamma(bits: Pcg64, alpha: number): number {
  for (;;) {
    const u = bits.nextDouble();
    const allowance = standardExponential().draw(bits);
    const isInTail = u > 1 - alpha;
    const excess = isInTail ? -Math.log((1 - u) / alpha) : 0;
    const x = (isInTail ? 1 - alpha + alpha * excess : u) ** (1 / alpha);
    if (x <= allowance + excess) return x;
  }
}

/** For `alpha` above 1: Marsaglia and Tsang's cube of a shifted normal draw. */
function largeGamma(bits: Pcg64, alpha: number): number {
  const centre = alpha - 1 / 3;
  const spread = 1 / Math.sqrt(9 * centre);
  for (;;) {
    const z = standardNormal().draw(bits);
    const root = 1 + spread * z;
    if (root <= 0) continue;
    const cube = root * root * root;
    const u = bits.nextDouble();
    // The first test settles nearly every draw without a logarithm.
    if (
      u < 1 - 0.0331 * (z * z) * (z * z) ||
      Math.log(u) < 0.5 * z * z + centre * (1 - cube + Math.log(cube))
    ) {
      return centre * cube;
    }
  }
}

/** One draw from the gamma distribution with scale 1. */
export function standardGamma(bits: Pcg64, alpha: number): number {
  if (alpha > 1) return largeGamma(bits, alpha);
  if (alpha === 1) return standardExponential().draw(bits);
  return alpha === 0 ? 0 : smallGamma(bits, alpha);
}

/** With both parameters below this, no draw but 0 or 1 is likely enough ever to be seen. */
const TWO_POINT_LIMIT = 3e-103;

/** Jöhnk's method, for `a` and `b` up to 1. */
function smallBeta(bits: Pcg64, a: number, b: number): number {
  for (;;) {
    const u = bits.nextDouble();
    const v = bits.nextDouble();
    const x = u ** (1 / a);
    const y = v ** (1 / b);
    if (x + y > 1 || u + v === 0) continue;
    if (x > 0 && y > 0) return x / (x + y);
    // A power underflowed, but the logarithm of their ratio is still in range.
    const logRatio = Math.log(u) / a - Math.log(v) / b;
    return Math.exp(Math.min(logRatio, 0) - Math.log1p(Math.exp(-Math.abs(logRatio))));
  }
}

/** One draw from the beta distribution. */
export function drawBeta(bits: Pcg64, a: number, b: number): number {
  if (a < TWO_POINT_LIMIT && b < TWO_POINT_LIMIT) return (a + b) * bits.nextDouble() < a ? 1 : 0;
  if (a <= 1 && b <= 1) return smallBeta(bits, a, b);
  const x = standardGamma(bits, a);
  const y = standardGamma(bits, b);
  return x + y === Infinity ? x / 2 / (x / 2 + y / 2) : x / (x + y);
}
