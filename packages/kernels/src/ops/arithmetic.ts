import type { Pair } from "../language/term.ts";
import { type ElementwiseRow, floats, numbers, reals } from "./row.ts";

export const arithmetic = {
  add: {
    kinds: reals,
    result: "same",
    guardsIntegers: true,
    body: (a, b) => a.add(b),
    complex: (a: Pair, b: Pair) => ({ real: a.real.add(b.real), imag: a.imag.add(b.imag) }),
  },
  subtract: { kinds: numbers, result: "same", guardsIntegers: true, body: (a, b) => a.subtract(b) },
  multiply: { kinds: reals, result: "same", guardsIntegers: true, body: (a, b) => a.multiply(b) },
  divide: { kinds: floats, others: "float64", result: "same", body: (a, b) => a.divide(b) },
  negative: { kinds: numbers, result: "same", body: (x) => x.negate() },
  abs: { kinds: reals, result: "real", body: (x) => x.abs() },
} as const satisfies Record<string, ElementwiseRow>;
