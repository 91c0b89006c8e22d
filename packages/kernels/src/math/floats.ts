// Building blocks for float functions, written once for float32 and float64.
import { type FloatFormat, floatFormats } from "@ndkit/primitives";
import { select, type Value, type ValueLike } from "../language/value.ts";

export function formatOf(x: Value): FloatFormat {
  return floatFormats[x.type as "float32" | "float64"];
}

/** The first choice for float32, and the second for float64. */
export function byWidth<T>(x: Value, single: T, double: T): T {
  return x.bits === 32 ? single : double;
}

/** A float's bits, as an unsigned integer. */
export function toBits(x: Value): Value {
  return x.bitcast(byWidth(x, "uint32", "uint64"));
}

export function fromBits(bits: Value): Value {
  return bits.bitcast(byWidth(bits, "float32", "float64"));
}

/** The highest bit of an integer that holds a float's bits, and no other. */
export function signBitOf(bits: Value): Value {
  return bits.and(1n << BigInt(bits.bits - 1));
}

/** `x`, negated if `sign` has its sign bit set. */
export function timesSign(x: Value, sign: Value): Value {
  return fromBits(toBits(x).xor(signBitOf(toBits(sign))));
}

/** The magnitude of `x` with the sign of `sign`. */
export function copySign(x: Value, sign: Value): Value {
  return timesSign(x.abs(), sign);
}

/** Neither infinite nor NaN. */
export function isBounded(x: Value): Value {
  return x.abs().less(Infinity);
}

export function isInfinite(x: Value): Value {
  return x.abs().equal(Infinity);
}

export function eitherIsInfinite(x: Value, y: Value): Value {
  return isInfinite(x).or(isInfinite(y));
}

/** The greater of two floats. If either is NaN it is `x`. */
export function atLeast(x: Value, low: ValueLike): Value {
  return select(x.less(low), low, x);
}

/** The lesser of two floats. If either is NaN it is `x`. */
export function atMost(x: Value, high: ValueLike): Value {
  return select(x.greater(high), high, x);
}

/** Limits `x` to `[low, high]`. NaN passes through. */
export function clamp(x: Value, low: ValueLike, high: ValueLike): Value {
  return atMost(atLeast(x, low), high);
}

/**
 * Adding this to a smaller float rounds it to an integer, and leaves that integer in the low bits of the
 * sum. It stands in for conversions between float64 and int64, which few vector units have.
 */
export function rounder(x: Value): Value {
  return x.like(1.5 * 2 ** formatOf(x).fractionBits);
}

/** The whole number nearest to `x × factor`, which must be well below 2^fractionBits. */
export function nearestMultiple(x: Value, factor: number): Value {
  return x.mulAdd(factor, rounder(x)).subtract(rounder(x));
}

/** ln 2 as a sum. The first part ends in zeros, so that its product with any exponent is exact. */
export const LN2_HIGH = 0.693145751953125;
export const LN2_LOW = Math.LN2 - LN2_HIGH + 2.3190468138462996e-17;
