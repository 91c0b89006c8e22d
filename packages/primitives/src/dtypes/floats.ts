// The IEEE 754 layouts, and one-at-a-time conversion for the two that Node 20 has no typed array for.
import type { DType, DTypeOfKind } from "./table.ts";

/** The four real floating-point dtypes. */
export type FloatDType = DTypeOfKind<"float">;

/** How a float's bits are divided. */
export interface FloatFormat {
  /** The whole width, with the sign. */
  readonly bits: number;
  /** Stored bits of the significand, without its leading 1. */
  readonly fractionBits: number;
  /** What is added to the exponent to store it; also the greatest exponent. */
  readonly bias: number;
}

/** The layout of each float dtype. */
export const floatFormats: Readonly<Record<FloatDType, FloatFormat>> = {
  float16: { bits: 16, fractionBits: 10, bias: 15 },
  bfloat16: { bits: 16, fractionBits: 7, bias: 127 },
  float32: { bits: 32, fractionBits: 23, bias: 127 },
  float64: { bits: 64, fractionBits: 52, bias: 1023 },
};

/** The 16-bit floats, which are stored as bit patterns and computed in float32. */
export type HalfDType = "float16" | "bfloat16";

/** Whether a dtype is `float16` or `bfloat16`. */
export function isHalf(dtype: DType): dtype is HalfDType {
  return dtype === "float16" || dtype === "bfloat16";
}

const SIGN_BIT = 0x8000;
/** Adding and subtracting this rounds a smaller number to the nearest integer, ties to even. */
const ROUNDER = 2 ** 52;

/**
 * The number that a 16-bit pattern stands for.
 *
 * @example
 * import { decodeHalf } from "@ndkit/primitives";
 * decodeHalf("float16", 0x3e00); // => 1.5
 */
export function decodeHalf(dtype: HalfDType, bits: number): number {
  const { fractionBits, bias } = floatFormats[dtype];
  const sign = bits & SIGN_BIT ? -1 : 1;
  const exponent = (bits & (SIGN_BIT - 1)) >> fractionBits;
  const fraction = (bits & ((1 << fractionBits) - 1)) / (1 << fractionBits);
  if (exponent > 2 * bias) return fraction === 0 ? sign * Infinity : Number.NaN;
  return exponent === 0 ? sign * fraction * 2 ** (1 - bias) : sign * (1 + fraction) * 2 ** (exponent - bias);
}

/** The 16-bit pattern nearest to a number, with ties to even. */
export function encodeHalf(dtype: HalfDType, value: number): number {
  const { fractionBits, bias } = floatFormats[dtype];
  const infinity = (2 * bias + 1) << fractionBits;
  if (Number.isNaN(value)) return infinity | (1 << (fractionBits - 1));
  const sign = value < 0 || Object.is(value, -0) ? SIGN_BIT : 0;
  const magnitude = Math.abs(value);
  // Where log2 rounds across a power of two, the significand rounds to that same power.
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), 1 - bias);
  if (exponent > bias) return sign | infinity;
  const significand = magnitude * 2 ** (fractionBits - exponent) + ROUNDER - ROUNDER;
  // The significand's leading 1, or its carry, lands in the exponent field.
  return sign | (((exponent + bias - 1) << fractionBits) + significand);
}
