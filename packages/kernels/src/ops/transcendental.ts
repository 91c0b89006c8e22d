import type { Pair } from "../language/term.ts";
import type { Value } from "../language/value.ts";
import { acos, asin, atan, atan2 } from "../math/arctangent.ts";
import { complexOne, partwise, quarterTurn, scaleComplex } from "../math/complex/arithmetic.ts";
import {
  coshComplex,
  expComplex,
  expm1Complex,
  sinhComplex,
  tanhComplex,
} from "../math/complex/exponential.ts";
import { acosComplex, acoshComplex, asinComplex, atanhComplex } from "../math/complex/inverses.ts";
import { log1pComplex, logComplex, powComplex, sqrtComplex } from "../math/complex/logarithm.ts";
import { exp, expm1 } from "../math/exponential.ts";
import { acosh, asinh, atanh, cosh, sinh, tanh } from "../math/hyperbolic.ts";
import { hypot } from "../math/hypot.ts";
import { log, log1p, log2, log10, logaddexp } from "../math/logarithm.ts";
import { pow, powHalf } from "../math/power.ts";
import { cis, tan } from "../math/trigonometric.ts";
import { type ElementwiseRow, floats, integers, numbers } from "./row.ts";

type ComplexBody = (...operands: Pair[]) => Pair;

export function onFloats(body: (...operands: Value[]) => Value) {
  return { kinds: floats, others: "widen", result: "same", body } as const;
}

/** complex64 is computed as complex128, so the complex bodies are written for that alone. */
function onInexact(body: (...operands: Value[]) => Value, complexBody: ComplexBody) {
  const complex: ComplexBody = (...operands) => {
    const result = complexBody(...operands.map((z) => partwise((part) => part.convert("float64"))(z)));
    return partwise((part) => part.convert(operands[0].real.type))(result);
  };
  return { ...onFloats(body), complex };
}

/** −i f(iz), which makes sin of sinh. For an odd f with real coefficients, that only swaps the parts. */
function turned(f: ComplexBody): ComplexBody {
  const swap = (z: Pair) => ({ real: z.imag, imag: z.real });
  return (z) => swap(f(swap(z)));
}

const logTimes = (factor: number) => (z: Pair) => scaleComplex(logComplex(z), z.real.like(factor));

export const transcendental = {
  sqrt: onInexact((x) => x.sqrt(), sqrtComplex),
  hypot: onFloats(hypot),
  pow: { ...onInexact(pow, powComplex), kinds: numbers, overflows: true },
  // What `pow` runs for these exponents. The other simple ones have rows already.
  powHalf: onFloats(powHalf),
  powThree: { kinds: integers, result: "same", overflows: true, body: (x) => x.multiply(x).multiply(x) },
  powZero: {
    ...onInexact(
      (x) => x.like(1),
      (z) => complexOne(z.real),
    ),
    kinds: numbers,
  },

  exp: onInexact((x) => exp(x), expComplex),
  expm1: onInexact(expm1, expm1Complex),
  log: onInexact((x) => log(x), logComplex),
  log1p: onInexact(log1p, log1pComplex),
  log2: onInexact(log2, logTimes(Math.LOG2E)),
  log10: onInexact(log10, logTimes(Math.LOG10E)),
  logaddexp: onFloats(logaddexp),

  sin: onInexact((x) => cis(x).imag, turned(sinhComplex)),
  cos: onInexact(
    (x) => cis(x).real,
    (z) => coshComplex(quarterTurn(z)),
  ),
  tan: onInexact(tan, turned(tanhComplex)),
  asin: onInexact(asin, asinComplex),
  acos: onInexact(acos, acosComplex),
  atan: onInexact(atan, turned(atanhComplex)),
  atan2: onFloats(atan2),

  sinh: onInexact(sinh, sinhComplex),
  cosh: onInexact(cosh, coshComplex),
  tanh: onInexact(tanh, tanhComplex),
  asinh: onInexact(asinh, turned(asinComplex)),
  acosh: onInexact(acosh, acoshComplex),
  atanh: onInexact(atanh, atanhComplex),
} as const satisfies Record<string, ElementwiseRow>;
