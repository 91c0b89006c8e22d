import { type Pair, selectTerm } from "../language/term.ts";
import { select, type Value } from "../language/value.ts";
import { equalComplex, isNanComplex, lessComplex, lessEqualComplex } from "../math/complex-arithmetic.ts";
import { type ElementwiseRow, reals } from "./row.ts";

const compares = { kinds: reals, result: "bool", compares: true } as const;
const chooses = { kinds: reals, result: "same" } as const;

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
  // NaN wins on either side, which the processor's own maximum does not promise.
  maximum: {
    ...chooses,
    body: (a, b) => select(a.greater(b).or(a.isNan()), a, b),
    complex: (a: Pair, b: Pair) => selectTerm(lessEqualComplex(b, a).or(isNanComplex(a)), a, b),
  },
  minimum: {
    ...chooses,
    body: (a, b) => select(a.less(b).or(a.isNan()), a, b),
    complex: (a: Pair, b: Pair) => selectTerm(lessEqualComplex(a, b).or(isNanComplex(a)), a, b),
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

/** A float64 with the sign of `a − b`, for the 64-bit types that no common dtype holds exactly. */
export function exactOrder(a: Value, b: Value): Value {
  const [left, right] = [split(a), split(b)];
  const tied = left.nearest.equal(right.nearest);
  return select(tied, left.rest.subtract(right.rest), left.nearest.subtract(right.nearest));
}
