// Building blocks for float functions, written once for float32 and float64.
import { type FloatFormat, floatFormats } from "@ndkit/primitives";
import { type Operand, select, type Value } from "../language/value.ts";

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

/** The magnitude of `x` with the sign of `sign`. */
export function copySign(x: Value, sign: Value): Value {
  return fromBits(toBits(x.abs()).or(toBits(sign).and(1n << BigInt(x.bits - 1))));
}

/** Limits `x` to `[low, high]`. NaN passes through. */
export function clamp(x: Value, low: Operand, high: Operand): Value {
  const raised = select(x.less(low), low, x);
  return select(raised.greater(high), high, raised);
}

/** `c[0] + c[1] x + c[2] x² + …`, by Horner's rule. */
export function polynomial(x: Value, coefficients: readonly number[]): Value {
  return coefficients.map((c) => x.like(c)).reduceRight((sum, c) => sum.mulAdd(x, c));
}

/** The first `count` coefficients of a series. */
export function series(count: number, coefficient: (index: number) => number): number[] {
  return Array.from({ length: count }, (_, index) => coefficient(index));
}

export function factorial(n: number): number {
  return n <= 1 ? 1 : n * factorial(n - 1);
}

/**
 * Adding this to a smaller float rounds it to an integer, and leaves that integer in the low bits of the
 * sum. It stands in for conversions between float64 and int64, which few vector units have.
 */
export function rounder(x: Value): Value {
  return x.like(1.5 * 2 ** formatOf(x).fractionBits);
}

/** ln 2 as a sum. The first part ends in zeros, so that its product with any exponent is exact. */
export function splitLn2(x: Value): [high: number, low: number] {
  return byWidth<[number, number]>(
    x,
    [0.693359375, Math.LN2 - 0.693359375],
    [0.6931471803691238, 1.9082149292705877e-10],
  );
}
