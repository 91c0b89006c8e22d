// Every exponential writes x as k ln 2 + r with |r| ≤ ln 2 / 2, so that e^x = 2^k e^r.
import { select, type Value } from "../language/value.ts";
import {
  atLeast,
  byWidth,
  clamp,
  formatOf,
  fromBits,
  LN2_HIGH,
  LN2_LOW,
  nearestMultiple,
  rounder,
  toBits,
} from "./floats.ts";
import { approximate, factorial } from "./polynomials.ts";
import { Wide, wide } from "./wide.ts";

/** `x` must be small enough that `k × LN2_HIGH` is exact. */
export function reduceBounded(x: Value, low?: Value): { k: Value; r: Wide } {
  const k = nearestMultiple(x, Math.LOG2E);
  const rest = low ? k.mulAdd(-LN2_LOW, low) : k.multiply(-LN2_LOW);
  return { k, r: wide(k.mulAdd(-LN2_HIGH, x)).addSmaller(rest) };
}

/** Below this, e^x is 0. */
function leastExponent(x: Value): number {
  const { bias, fractionBits } = formatOf(x);
  return -(bias + fractionBits + 2) * Math.LN2;
}

/** The `low` of a wide `input` must be small even where its `high` is out of range. */
export function reduceByLn2(input: Wide | Value): { k: Value; r: Wide } {
  const { high, low } = wide(input);
  // Past these bounds the answer is 0 or infinity anyway, and within them k stays small.
  return reduceBounded(clamp(high, leastExponent(high), (formatOf(high).bias + 3) * Math.LN2), low);
}

/** The bits of a float whose low ones hold the whole number `k + offset`. */
function lowBits(k: Value, offset: number): Value {
  return toBits(k.add(rounder(k).add(offset)));
}

function withExponentField(bits: Value): Value {
  return fromBits(bits.shiftLeft(formatOf(fromBits(bits)).fractionBits));
}

/** 2^(k + shift), which must be a normal float. */
export function powerOfTwo(k: Value, shift = 0): Value {
  return withExponentField(lowBits(k, formatOf(k).bias + shift));
}

/** 2^k alone may not be a normal float, so it is applied in two halves. */
export function timesPowerOfTwo(x: Value, k: Value): Value {
  const exponents = lowBits(k, 2 * formatOf(k).bias);
  const half = exponents.shiftRight(1);
  return x.multiply(withExponentField(half)).multiply(withExponentField(exponents.subtract(half)));
}

/** Taylor's series for e^r from the term in r^first on, over that power. */
function termsFrom(first: number, r: Value, count: number): Value {
  return approximate(r, [-0.347, 0.347], count, (n) => 1 / factorial(n + first));
}

const higherTerms = (r: Value) => termsFrom(2, r, byWidth(r, 5, 11));

/** e^r − 1 for a reduced r, as a plain float. */
const plainExpm1 = (r: Value) => r.multiply(r).mulAdd(higherTerms(r), r);

/** e^r − 1 for a reduced r. Its `low` holds all but the first term of the series. */
function reducedExpm1({ high, low }: Wide): Wide {
  const correction = (low as Value).mulAdd(high, low as Value);
  return new Wide(high, high.multiply(high).mulAdd(higherTerms(high), correction));
}

/** e^r for a reduced r, to a few bits more than a float holds. */
export function reducedExp(r: Wide): Wide {
  return wide(r.high.like(1)).addSmaller(reducedExpm1(r));
}

export function exp(x: Wide | Value): Value {
  const { k, r } = reduceByLn2(x);
  return timesPowerOfTwo(plainExpm1(r.high).add(1), k);
}

/** e^x for x ≤ 0, which cannot overflow, times a `factor` below 2^60 that is applied before it can underflow. */
export function expOfNegative(x: Wide | Value, factor?: Value): Value {
  const { high, low } = wide(x);
  const { k, r } = reduceBounded(atLeast(high, leastExponent(high)), low);
  const excess = plainExpm1(r.high);
  return (factor?.mulAdd(excess, factor) ?? excess.add(1)).multiply(powerOfTwo(k, 64)).multiply(2 ** -64);
}

/** e^x + 1 for an x from 0 to 40, which spares the care that the ends of the range need. */
export function expPlusOne(x: Value): Value {
  const k = nearestMultiple(x, Math.LOG2E);
  const r = k.mulAdd(-LN2_LOW, k.mulAdd(-LN2_HIGH, x));
  const scale = powerOfTwo(k);
  return plainExpm1(r).mulAdd(scale, scale.add(1));
}

/** e^x in float64, with only the range and precision that a float32 result needs. */
export function expForSingle(input: Value): Value {
  const x = clamp(input, -110, 110);
  const k = nearestMultiple(x, Math.LOG2E);
  return termsFrom(0, k.mulAdd(-Math.LN2, x), 7).multiply(powerOfTwo(k));
}

/** (2^k − 1) + 2^k (e^r − 1). It is summed as halves, since 2^k can overflow where the result does not. */
export function expm1(x: Value): Value {
  // Past these bounds the answer is −1 or infinity.
  const { k, r } = reduceBounded(clamp(x, -50, (formatOf(x).bias + 1.25) * Math.LN2));
  const scale = powerOfTwo(k, -1);
  // For a very negative k this is not exact, but it is then rounded as the result would be.
  const half = wide(scale).addSmaller(x.like(-0.5)).addSmaller(reducedExpm1(r).scale(scale)).rounded;
  return select(x.abs().less(2 ** -60), x, half.add(half));
}
