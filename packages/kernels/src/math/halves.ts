// float16 and bfloat16 exist only in memory. These move between their bits and float32.
import type { HalfDType } from "@ndkit/primitives";
import { select, type Value } from "../language/value.ts";
import { fromBits, toBits } from "./floats.ts";

/** How many more fraction bits float32 has than float16. */
const EXTRA_BITS = 13;
/** The difference between the two exponent biases, in the place of float32's exponent. */
const REBIAS = (127 - 15) << 23;

export function widenHalf(dtype: HalfDType, half: Value): Value {
  const bits = half.convert("uint32");
  if (dtype === "bfloat16") return fromBits(bits.shiftLeft(16));
  const magnitude = bits.and(0x7fff);
  const normal = magnitude.shiftLeft(EXTRA_BITS).add(REBIAS);
  const subnormal = toBits(
    magnitude
      .convert("int32")
      .convert("float32")
      .multiply(2 ** -24),
  );
  const finite = select(magnitude.less(0x0400), subnormal, normal);
  const unsigned = select(magnitude.less(0x7c00), finite, normal.add(REBIAS));
  return fromBits(unsigned.or(bits.and(0x8000).shiftLeft(16)));
}

/** Drops the low `count` bits, rounding to nearest with ties to even. */
function roundOff(bits: Value, count: number): Value {
  const odd = bits.shiftRight(count).and(1);
  return bits.add(odd.add(2 ** (count - 1) - 1)).shiftRight(count);
}

/** float64 to float32, with an inexact result made odd, so that rounding it again is as good as rounding once. */
function roundToOdd(x: Value): Value {
  const nearest = x.convert("float32");
  const back = nearest.convert("float64");
  const truncated = toBits(nearest).subtract(back.abs().greater(x.abs()).convert("uint32"));
  return fromBits(truncated.or(back.notEqual(x).convert("uint32")));
}

export function narrowToHalf(dtype: HalfDType, wide: Value): Value {
  const x = wide.type === "float64" ? roundToOdd(wide) : wide;
  const sign = toBits(x).shiftRight(16).and(0x8000);
  if (dtype === "bfloat16")
    return select(x.isNan(), sign.or(0x7fc0), roundOff(toBits(x), 16)).convert("uint16");
  const magnitude = x.abs();
  const normal = roundOff(toBits(magnitude).subtract(REBIAS), EXTRA_BITS);
  // The floats just above 0.5 are 2^-24 apart, as float16's subnormals are, so the addition rounds to them.
  const subnormal = toBits(magnitude.add(0.5)).subtract(toBits(x.like(0.5)));
  const finite = select(magnitude.less(2 ** -14), subnormal, normal);
  const unsigned = select(magnitude.less(2 ** 16), finite, select(x.isNan(), finite.like(0x7e00), 0x7c00));
  return unsigned.or(sign).convert("uint16");
}
