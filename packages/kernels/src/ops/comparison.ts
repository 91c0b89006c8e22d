import { type Pair, partsOf, selectTerm, type Term } from "../language/term.ts";
import { select, type Value } from "../language/value.ts";
import { equalComplex, isNanComplex, lessComplex, lessEqualComplex } from "../math/complex/arithmetic.ts";
import { clamp } from "../math/floats.ts";
import { type ElementwiseRow, reals } from "./row.ts";

const compares = { kinds: reals, result: "bool", compares: true, texts: true } as const;
const chooses = { kinds: reals, result: "same", texts: true, guardsIntegers: true } as const;

/** NaN wins on either side, which the processor's own maximum does not promise. That gives its second operand. */
const unlessNan = (a: Value, chosen: Value) => (a.isFloat ? select(a.isNan(), a, chosen) : chosen);
const maximum = (a: Value, b: Value) => unlessNan(a, select(a.greater(b), a, b));
const minimum = (a: Value, b: Value) => unlessNan(a, select(a.less(b), a, b));
const maximumComplex = (a: Pair, b: Pair) => selectTerm(lessEqualComplex(b, a).or(isNanComplex(a)), a, b);
const minimumComplex = (a: Pair, b: Pair) => selectTerm(lessEqualComplex(a, b).or(isNanComplex(a)), a, b);

export const comparison = {
  equal: { ...compares, body: (a, b) => a.equal(b), complex: equalComplex },
  notEqual: {
    ...compares,
    body: (a, b) => a.notEqual(b),
    complex: (a: Pair, b: Pair) => equalComplex(a, b).not(),
  },
  less: { ...compares, body: (a, b) => a.less(b), complex: lessComplex },
  lessEqual: { ...compares, body: (a, b) => a.lessEqual(b), complex: lessEqualComplex },
  greater: { ...compares, body: (a, b) => a.greater(b), complex: (a: Pair, b: Pair) => lessComplex(b, a) },
  greaterEqual: {
    ...compares,
    body: (a, b) => a.greaterEqual(b),
    complex: (a: Pair, b: Pair) => lessEqualComplex(b, a),
  },
  maximum: { ...chooses, body: maximum, complex: maximumComplex },
  minimum: { ...chooses, body: minimum, complex: minimumComplex },
  fmax: {
    ...chooses,
    body: (a, b) => select(a.greaterEqual(b).or(b.isNan()), a, b),
    complex: (a: Pair, b: Pair) => selectTerm(lessEqualComplex(b, a).or(isNanComplex(b)), a, b),
  },
  fmin: {
    ...chooses,
    body: (a, b) => select(a.lessEqual(b).or(b.isNan()), a, b),
    complex: (a: Pair, b: Pair) => selectTerm(lessEqualComplex(a, b).or(isNanComplex(b)), a, b),
  },
  clip: {
    ...chooses,
    // Compilers do not vectorise `minimum(maximum(…))`, so a NaN among the bounds is looked for apart.
    body: (x, low, high) => select(low.isNan().or(high.isNan()), low.add(high), clamp(x, low, high)),
    complex: (z: Pair, low: Pair, high: Pair) => minimumComplex(maximumComplex(z, low), high),
  },
  where: { ...chooses, conditional: true, body: select, complex: selectTerm },
} as const satisfies Record<string, ElementwiseRow>;

/** A 64-bit value as the nearest float64 and what that rounding left out. */
function split(x: Value): { nearest: Value; rest: Value } {
  if (x.isFloat) return { nearest: x, rest: x.like(0) };
  // Each of these has at most 53 significant bits, so it converts exactly.
  const high = x.and(~0x7ff).convert("float64");
  const low = x.and(0x7ff).convert("float64");
  const nearest = high.add(low);
  return { nearest, rest: high.subtract(nearest).add(low) };
}

/**
 * A stand-in for `a − b` that compares with 0 as `a` does with `b`, for the 64-bit types that no common dtype
 * holds exactly. Where both round to one float64 it is their exact difference. At most one may be complex.
 */
export function exactOrder(a: Term, b: Term): Term {
  const [[aReal, aImag], [bReal, bImag]] = [a, b].map(partsOf);
  const [left, right] = [split(aReal), split(bReal)];
  const tied = left.nearest.equal(right.nearest);
  const real = select(tied, left.rest.subtract(right.rest), left.nearest.subtract(right.nearest));
  const imag = aImag ?? bImag?.negate();
  return imag === undefined ? real : { real, imag };
}
