// The multinomial and the Dirichlet distribution. Each draws one vector into `out`, from `at` on, and uses
// bits just as NumPy does.
import type { Pcg64 } from "../bits/pcg64.ts";
import { binomialSampler } from "./binomial.ts";
import { drawBeta, standardGamma } from "./gamma.ts";
import { drawAll } from "./in-addon.ts";

/** The parameters of one vector: the items from `start` up to `end`. */
export interface Row {
  readonly items: Float64Array;
  start: number;
  end: number;
}

export function sumOf({ items, start, end }: Row): number {
  let total = 0;
  for (let i = start; i < end; i++) total += items[i];
  return total;
}

/** A sum of probabilities that is this near to 1 counts as 1, as in NumPy. Any other is divided out. */
const ROUNDING = 1e-12;

/** The binomial samplers that draws from one row have needed, by the trials that were left and then the category. */
export type Samplers = ((() => number) | undefined)[];

/** Each category takes a binomial share of the trials that are left. */
export function drawMultinomial(
  bits: Pcg64,
  out: Float64Array,
  at: number,
  row: Row,
  trials: number,
  samplers: Samplers,
): void {
  const { items: p, start, end } = row;
  const total = sumOf(row);
  let last = end - 1;
  // Rounding must not leave a trial over for a category that cannot happen.
  while (p[last] === 0) last--;
  let left = trials;
  let rest = Math.abs(total - 1) <= ROUNDING ? 1 : total;
  for (let i = start; i < end - 1; i++) {
    const key = left * (end - start) + i - start;
    let draw = key < samplers.length ? samplers[key] : undefined;
    if (draw === undefined && left > 0) {
      draw = binomialSampler(bits, left, i === last ? 1 : Math.min(p[i] / rest, 1));
      if (key < samplers.length) samplers[key] = draw;
    }
    const count = draw === undefined ? 0 : draw();
    out[at++] = count;
    left -= count;
    rest -= p[i];
  }
  out[at] = left;
}

/** Where every concentration is below this, the gamma draws could all underflow. */
const SMALL_ALPHA = 0.1;

export function suitsGammas({ items: alpha, start, end }: Row): boolean {
  for (let i = start; i < end; i++) if (alpha[i] >= SMALL_ALPHA) return true;
  return false;
}

/** Fills `out` with vectors of `count` gamma draws over their sum. The draws take the concentrations in turn. */
export function drawNormalizedGammas(
  bits: Pcg64,
  out: Float64Array,
  alpha: Float64Array,
  count: number,
): void {
  drawAll(bits, "gamma", out, [alpha, 1], (start, end) => {
    for (let i = start; i < end; i++) out[i] = standardGamma(bits, alpha[i % alpha.length]);
  });
  for (let start = 0; start < out.length; start += count) {
    let total = 0;
    for (let i = start; i < start + count; i++) total += out[i];
    const inverse = 1 / total;
    for (let i = start; i < start + count; i++) out[i] *= inverse;
  }
}

/** Normalised gamma draws or, for small concentrations, stick-breaking with beta draws. */
export function drawDirichlet(bits: Pcg64, out: Float64Array, at: number, row: Row): void {
  const { items: alpha, start, end } = row;
  const shift = at - start;
  if (suitsGammas(row)) {
    drawNormalizedGammas(bits, out.subarray(at, end + shift), alpha.subarray(start, end), end - start);
    return;
  }
  // Until its turn comes, each place holds the sum of the concentrations after it.
  for (let i = end - 1, later = 0; i >= start; later += alpha[i--]) out[i + shift] = later;
  let stick = 1;
  for (let i = start, isSpent = false; i < end - 1; i++) {
    const later = out[i + shift];
    const share: number = isSpent ? 0 : drawBeta(bits, alpha[i], later);
    out[i + shift] = stick * share;
    stick *= 1 - share;
    isSpent = later === 0;
  }
  out[end - 1 + shift] = stick;
}
