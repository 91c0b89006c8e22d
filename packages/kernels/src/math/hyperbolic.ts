import { select, type Value } from "../language/value.ts";
import { expPlusOne, powerOfTwo, reduceBounded } from "./exponential.ts";
import { atMost, byWidth, copySign, formatOf, timesSign } from "./floats.ts";
import { log } from "./logarithm.ts";
import { approximate, factorial, polynomial, series } from "./polynomials.ts";
import { selectWide, wide } from "./wide.ts";

/** (e^|x| ± e^−|x|) / 2, as 2^(k − 1) ((1 + q) cosh r + (1 − q) sinh r), where q is ±2^−2k. */
function halfSum(x: Value, sign: 1 | -1): Value {
  // Past this the answer is infinity.
  const { k, r } = reduceBounded(atMost(x.abs(), (formatOf(x).bias + 2.25) * Math.LN2));
  const z = r.high.multiply(r.high);
  const termsFrom = (first: number, count: number) =>
    approximate(z, [0, 0.1205], count, (n) => 1 / factorial(2 * n + first));
  // What cosh r and sinh r have beyond their first terms.
  const even = z.multiply(termsFrom(2, byWidth(z, 3, 6)));
  const odd = z.multiply(r.high).mulAdd(termsFrom(3, byWidth(z, 3, 5)), r.low as Value);
  // It stops falling where it no longer matters.
  const q = powerOfTwo(atMost(k, 32).multiply(-2)).multiply(sign);
  const { high, low } = wide(x.like(1)).addSmaller(q);
  const small = x
    .like(1)
    .subtract(q)
    .mulAdd(odd, high.mulAdd(even, low as Value));
  const sum = q.negate().mulAdd(r.high, small).add(r.high).add(high);
  return sum.add(sum).multiply(powerOfTwo(k, -2));
}

export function sinh(x: Value): Value {
  return timesSign(halfSum(x, -1), x);
}

export function cosh(x: Value): Value {
  return halfSum(x, 1);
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
  // Past this the answer is 1.
  const x = atMost(input.abs(), 20);
  const z = x.multiply(x);
  const { p, q } = tanhCorrection(byWidth(x, 4, 8));
  const small = x.less(0.625);
  const numerator = select(small, x.multiply(z).multiply(polynomial(z, p)), 2);
  const denominator = select(small, polynomial(z, q), expPlusOne(x.add(x)));
  return timesSign(select(small, x, 1).subtract(numerator.divide(denominator)), input);
}

/** Completes an odd function whose slope at 0 is 1. Near there it is x, which a sum with 1 would blur. */
function odd(x: Value, magnitude: Value): Value {
  return select(x.abs().less(2 ** -byWidth(x, 13, 28)), x, copySign(magnitude, x));
}

/** ln(x + √(x² + offset)), which for a large x is ln 2x. */
function logOfSumWithRoot(x: Value, offset: 1 | -1): Value {
  const isLarge = x.greater(2 ** 30);
  const sum = wide(x).squared.add(x.like(offset)).sqrt().add(x);
  return log(selectWide(isLarge, wide(x), sum), isLarge.convert(x.type));
}

export function asinh(x: Value): Value {
  return odd(x, logOfSumWithRoot(x.abs(), 1));
}

export function acosh(x: Value): Value {
  return select(x.less(1), Number.NaN, logOfSumWithRoot(x, -1));
}

/** ½ ln((1 + x) / (1 − x)) */
export function atanh(x: Value): Value {
  const [one, size] = [wide(x.like(1)), x.abs()];
  // The reciprocal of a huge divisor is subnormal, which on a GPU is 0.
  const divisor = one.addSmaller(atMost(size, 2).negate());
  return odd(x, log(one.addSmaller(size).divide(divisor)).multiply(0.5));
}
