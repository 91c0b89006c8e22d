// The binomial distribution. Both methods count the rarer outcome, so their `p` is at most a half.
import type { Pcg64 } from "../bits/pcg64.ts";

/** Walks up the probabilities from 0, so it suits a small mean. */
function inversionSampler(bits: Pcg64, n: number, p: number): () => number {
  const q = 1 - p;
  /** The probability of each count, computed only as far as some draw has needed. */
  const chances = [Math.exp(n * Math.log1p(-p))];
  // Rounding could leave a draw unspent for ever, so one that gets this far starts again.
  const last = Math.floor(Math.min(n, n * p + 10 * Math.sqrt(n * p * q + 1)));
  return () => {
    for (;;) {
      let rest = bits.nextDouble();
      for (let k = 0; k <= last; k++) {
        if (k === chances.length) chances.push(((n - k + 1) * p * chances[k - 1]) / (k * q));
        if (rest <= chances[k]) return k;
        rest -= chances[k];
      }
    }
  };
}

/** What Stirling's formula leaves out of the logarithm of `(x - 1)!`. */
function stirlingRemainder(x: number): number {
  const square = x * x;
  return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320;
}

/** Whether `height` is at most the probability of `k`, as a fraction of that of `mode`. */
export function isUnderCurve(n: number, p: number, mode: number, k: number, height: number): boolean {
  const q = 1 - p;
  const variance = n * p * q;
  const distance = Math.abs(k - mode);
  if (distance <= 20 || distance >= variance / 2 - 1) {
    const odds = p / q;
    let ratio = 1;
    for (let i = mode + 1; i <= k; i++) ratio *= (odds * (n + 1)) / i - odds;
    for (let i = k + 1; i <= mode; i++) ratio /= (odds * (n + 1)) / i - odds;
    return height <= ratio;
  }

  // The curve is within `error` of a normal one, which settles most draws.
  const logHeight = Math.log(height);
  const logNormal = (-distance * distance) / (2 * variance);
  const error = (distance / variance) * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5);
  if (Math.abs(logHeight - logNormal) > error) return logHeight < logNormal;
  const logRatio =
    (mode + 0.5) * Math.log((mode + 1) / (k + 1)) +
    (n - mode + 0.5) * Math.log((n - mode + 1) / (n - k + 1)) +
    (k - mode) * Math.log(((n - k + 1) * p) / ((k + 1) * q));
  // A count's probability has its two factorials in the denominator.
  const remaindersOf = (count: number) => stirlingRemainder(count + 1) + stirlingRemainder(n - count + 1);
  return logHeight <= logRatio + remaindersOf(mode) - remaindersOf(k);
}

/**
 * Kachitvichyanukul and Schmeiser's BTPE, with their constants. It covers the curve with a triangle that
 * lies wholly under it, two parallelograms on top of that, and an exponential tail on each side.
 */
function rejectionSampler(bits: Pcg64, n: number, p: number): () => number {
  const q = 1 - p;
  const peak = n * p + p;
  const mode = Math.floor(peak);
  const centre = mode + 0.5;
  const halfWidth = Math.floor(2.195 * Math.sqrt(n * p * q) - 4.6 * q) + 0.5;
  const [left, right] = [centre - halfWidth, centre + halfWidth];
  const thickness = 0.134 + 20.5 / (15.3 + mode);
  const rateOf = (slope: number) => slope * (1 + slope / 2);
  const leftRate = rateOf((peak - left) / (peak - left * p));
  const rightRate = rateOf((right - peak) / (right * q));
  // The areas, added up. That of the triangle is `halfWidth`.
  const withParallelograms = halfWidth * (1 + 2 * thickness);
  const withLeftTail = withParallelograms + thickness / leftRate;
  const total = withLeftTail + thickness / rightRate;

  return () => {
    for (;;) {
      const u = bits.nextDouble() * total;
      const v = bits.nextDouble();
      if (u <= halfWidth) return Math.floor(centre - halfWidth * v + u);
      let k: number;
      let height: number;
      if (u <= withParallelograms) {
        const x = left + (u - halfWidth) / thickness;
        k = Math.floor(x);
        height = v * thickness + 1 - Math.abs(mode - x + 0.5) / halfWidth;
      } else if (u <= withLeftTail) {
        k = Math.floor(left + Math.log(v) / leftRate);
        height = v * (u - withParallelograms) * leftRate;
      } else {
        k = Math.floor(right - Math.log(v) / rightRate);
        height = v * (u - withLeftTail) * rightRate;
      }
      if (k >= 0 && k <= n && height <= 1 && isUnderCurve(n, p, mode, k, height)) return k;
    }
  };
}

export function binomialSampler(bits: Pcg64, n: number, p: number): () => number {
  if (n === 0 || p === 0) return () => 0;
  const rarer = Math.min(p, 1 - p);
  const draw = n * rarer <= 30 ? inversionSampler(bits, n, rarer) : rejectionSampler(bits, n, rarer);
  return p <= 0.5 ? draw : () => n - draw();
}
