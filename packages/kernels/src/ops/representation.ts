// Ops that look at how a number is stored: its class, its sign bit, its neighbours, its two parts.
import type { HalfDType } from "@ndkit/primitives";
import type { Pair } from "../language/term.ts";
import { constant, select, type Value } from "../language/value.ts";
import { isNanComplex } from "../math/complex/arithmetic.ts";
import { copySign, fromBits, isBounded, isInfinite, signBitOf, toBits } from "../math/floats.ts";
import { widenHalf } from "../math/halves.ts";
import { type ElementwiseRow, floats, numbers, reals } from "./row.ts";

const classifies = { kinds: reals, result: "bool" } as const;
const widens = { kinds: floats, others: "widen" } as const;

const isfinite = (x: Value) => (x.isFloat ? isBounded(x) : constant("bool", 1));
const isinf = (x: Value) => (x.isFloat ? isInfinite(x) : constant("bool", 0));

/** The bits of the float that follows `a` toward `b`. Floats of one sign are in the order of their bits. */
function nextBits(a: Value, b: Value, aBits: Value, bBits: Value): Value {
  const stepped = select(a.less(b).xor(a.less(0)), aBits.add(1), aBits.subtract(1));
  const moved = select(a.equal(0), signBitOf(bBits).or(1), stepped);
  return select(a.isNan(), aBits, select(a.equal(b).or(b.isNan()), bBits, moved));
}

export const representation = {
  isfinite: { ...classifies, body: isfinite, complex: (z: Pair) => isfinite(z.real).and(isfinite(z.imag)) },
  isinf: { ...classifies, body: isinf, complex: (z: Pair) => isinf(z.real).or(isinf(z.imag)) },
  isnan: { ...classifies, body: (x) => x.isNan(), complex: isNanComplex },
  signbit: { ...widens, result: "bool", body: (x) => signBitOf(toBits(x)).notEqual(0) },
  copysign: {
    ...widens,
    result: "same",
    body: copySign,
    half: (_, a, b) => a.xor(signBitOf(a.xor(b))),
  },
  nextafter: {
    ...widens,
    result: "same",
    body: (a, b) => fromBits(nextBits(a, b, toBits(a), toBits(b))),
    half: (dtype: HalfDType, a, b) => nextBits(widenHalf(dtype, a), widenHalf(dtype, b), a, b),
  },
  real: { kinds: reals, result: "real", body: (x) => x, complex: (z: Pair) => z.real },
  imag: { kinds: reals, result: "real", body: (x) => x.like(0), complex: (z: Pair) => z.imag },
  conj: {
    kinds: numbers,
    others: "int8",
    result: "same",
    body: (x) => x,
    complex: (z: Pair) => ({ real: z.real, imag: z.imag.negate() }),
  },
  complex: { ...widens, result: "complex", body: (real, imag) => ({ real, imag }) },
} as const satisfies Record<string, ElementwiseRow>;
