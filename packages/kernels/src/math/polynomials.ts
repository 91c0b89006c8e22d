// Polynomial approximations. Their coefficients are derived from power series when a kernel is emitted.
import type { Value } from "../language/value.ts";

function horner(x: Value, terms: Value[]): Value {
  return terms.reduceRight((sum, term) => sum.mulAdd(x, term));
}

/**
 * `c[0] + c[1] x + c[2] x² + …`. Each step of Horner's rule waits for the last, so a long polynomial has its
 * higher terms summed in two chains at once, the even powers and the odd.
 */
export function polynomial(x: Value, coefficients: readonly number[]): Value {
  const terms = coefficients.map((c) => x.like(c));
  if (terms.length < 7) return horner(x, terms);
  const [first, ...higher] = terms;
  const square = x.multiply(x);
  const chains = [0, 1].map((parity) =>
    horner(
      square,
      higher.filter((_, n) => n % 2 === parity),
    ),
  );
  return horner(x, [first, ...chains]);
}

/** The first `count` coefficients of a series. */
export function series(count: number, coefficient: (index: number) => number): number[] {
  return Array.from({ length: count }, (_, index) => coefficient(index));
}

export function factorial(n: number): number {
  return n <= 1 ? 1 : n * factorial(n - 1);
}

/** Every series used here has converged by this term. */
const SERIES_TERMS = 40;

/**
 * A power series for `x` in `[low, high]`, cut to `count` terms by Lanczos's economisation: each higher
 * power is traded for the lower ones of a Chebyshev polynomial, which spreads the error over the interval.
 */
export function approximate(
  x: Value,
  [low, high]: readonly [number, number],
  count: number,
  coefficient: (index: number) => number,
): Value {
  const middle = (low + high) / 2;
  // The Chebyshev polynomials of the interval, scaled so that each leads with 1.
  const chebyshev = [[1], [-middle, 1]];
  for (let n = 2; n < SERIES_TERMS; n++) {
    const [older, last] = chebyshev.slice(-2);
    const weight = (high - low) ** 2 / (n === 2 ? 8 : 16);
    chebyshev.push(
      series(n + 1, (i) => (last[i - 1] ?? 0) - middle * (last[i] ?? 0) - weight * (older[i] ?? 0)),
    );
  }
  const terms = series(SERIES_TERMS, coefficient);
  // The changes are summed apart from the terms, so that each term is rounded only once.
  let changes = terms.map(() => 0);
  for (let n = SERIES_TERMS - 1; n >= count; n--) {
    const leading = terms[n] + changes[n];
    changes = series(n, (i) => changes[i] - leading * chebyshev[n][i]);
  }
  return polynomial(
    x,
    series(count, (i) => terms[i] + changes[i]),
  );
}
