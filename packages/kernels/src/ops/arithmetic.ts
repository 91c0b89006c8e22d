import {
  absComplex,
  addComplex,
  divideComplex,
  multiplyComplex,
  partwise,
  subtractComplex,
} from "../math/complex-arithmetic.ts";
import { type ElementwiseRow, floats, numbers, reals } from "./row.ts";

const guarded = { result: "same", guardsIntegers: true } as const;

export const arithmetic = {
  add: { ...guarded, kinds: reals, body: (a, b) => a.add(b), complex: addComplex },
  subtract: { ...guarded, kinds: numbers, body: (a, b) => a.subtract(b), complex: subtractComplex },
  multiply: { ...guarded, kinds: reals, body: (a, b) => a.multiply(b), complex: multiplyComplex },
  divide: {
    kinds: floats,
    others: "float64",
    result: "same",
    body: (a, b) => a.divide(b),
    complex: divideComplex,
  },
  negative: { kinds: numbers, result: "same", body: (x) => x.negate(), complex: partwise((x) => x.negate()) },
  abs: { kinds: reals, result: "real", body: (x) => x.abs(), complex: absComplex },
} as const satisfies Record<string, ElementwiseRow>;
