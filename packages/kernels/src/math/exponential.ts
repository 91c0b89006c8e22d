import { select, type Value } from "../language/value.ts";
import {
  byWidth,
  clamp,
  copySign,
  factorial,
  formatOf,
  fromBits,
  polynomial,
  rounder,
  series,
  splitLn2,
  toBits,
} from "./floats.ts";

/** Writes x as k ln 2 + r with |r| ≤ ln 2 / 2, so that e^x = 2^k e^r, and sums Taylor's series for e^r. */
export function exp(input: Value): Value {
  const { bias, fractionBits } = formatOf(input);
  // Past these bounds the answer is 0 or infinity anyway, and within them k stays small.
  const x = clamp(input, -(bias + fractionBits + 2) * Math.LN2, (bias + 2) * Math.LN2);
  const shifted = x.mulAdd(Math.LOG2E, rounder(x));
  const k = shifted.subtract(rounder(x));
  const [high, low] = splitLn2(x);
  const r = k.mulAdd(-low, k.mulAdd(-high, x));
  const higherTerms = polynomial(
    r,
    series(byWidth(x, 6, 12), (n) => 1 / factorial(n + 2)),
  );
  const expR = r.multiply(r).mulAdd(higherTerms, r).add(1);

  // 2^k alone may not be a normal float, so it is applied in two halves.
  const exponents = toBits(shifted).add(
    toBits(rounder(x))
      .negate()
      .add(2 * bias),
  );
  const half = exponents.shiftRight(1);
  const power = (exponent: Value) => fromBits(exponent.shiftLeft(fractionBits));
  return expR.multiply(power(half)).multiply(power(exponents.subtract(half)));
}

/**
 * Lambert's continued fraction tanh x = x / (1 + z / (3 + z / (5 + …))) with z = x², cut off at `depth`
 * and rearranged as x − x z P(z) / Q(z), so that rounding touches only the small correction.
 */
function tanhCorrection(depth: number): { p: number[]; q: number[] } {
  let q = [2 * depth + 1];
  let below = [1];
  for (let level = depth - 1; level >= 0; level--) {
    const length = Math.max(q.length, below.length + 1);
    [q, below] = [series(length, (n) => (2 * level + 1) * (q[n] ?? 0) + (below[n - 1] ?? 0)), q];
  }
  return { p: q.slice(1).map((c, n) => (c - (below[n + 1] ?? 0)) / q[0]), q: q.map((c) => c / q[0]) };
}

/** 1 − 2 / (e^2x + 1), except near 0, where that would cancel. Both forms share one division. */
export function tanh(input: Value): Value {
  const x = input.abs();
  const z = x.multiply(x);
  const { p, q } = tanhCorrection(byWidth(x, 4, 8));
  const small = x.less(0.625);
  const numerator = select(small, x.multiply(z).multiply(polynomial(z, p)), 2);
  const denominator = select(small, polynomial(z, q), exp(x.add(x)).add(1));
  return copySign(select(small, x, 1).subtract(numerator.divide(denominator)), input);
}
