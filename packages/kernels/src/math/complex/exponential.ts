// The exponential and hyperbolic functions of a complex128 x + iy, with the special cases of C's Annex G.
// All but `exp` call the platform's real functions: inlining ours would cost more to compile than they earn.
import { type Pair, selectTerm } from "../../language/term.ts";
import { call, select, type Value } from "../../language/value.ts";
import { exp } from "../exponential.ts";
import { atMost, clamp, copySign, isBounded, isInfinite, timesSign } from "../floats.ts";
import { cis, libraryCis } from "../trigonometric.ts";

/** A product in which an exact zero outweighs infinity and NaN, as it does in the limit along an axis. */
function limitProduct(a: Value, b: Value): Value {
  const beside = (x: Value, other: Value) => select(other.equal(0), select(x.isNan(), 1, clamp(x, -1, 1)), x);
  return beside(a, b).multiply(beside(b, a));
}

/** Whether the result is infinite or zero, and y gives it no direction. C then takes cos y as 1. */
function isAdrift({ real: x, imag: y }: Pair): Value {
  return isInfinite(x).and(isBounded(y).not());
}

/**
 * e^x may overflow where its product with a small sine does not. This takes steps off a large x, and `grow`
 * applies them to the small factor instead. Two steps pass the point at which any product overflows.
 */
function stepDown(x: Value): { rest: Value; grow(factor: Value): Value } {
  const step = (limit: number) => select(x.greater(limit), x.like(Math.exp(600)), 1);
  return {
    rest: x.subtract(select(x.greater(1300), 1200, select(x.greater(700), x.like(600), 0))),
    grow: (factor) => factor.multiply(step(700)).multiply(step(1300)),
  };
}

/** e^x (cos y + i sin y), given the second factor and a real exponential. */
function expFrom(z: Pair, turn: Pair, realExp: (x: Value) => Value): Pair {
  const { rest, grow } = stepDown(z.real);
  const size = realExp(rest);
  const cos = select(isAdrift(z), 1, turn.real);
  const isReal = z.imag.equal(0).or(z.real.equal(-Infinity));
  const zero = copySign(size.like(0), select(isAdrift(z), z.imag, turn.imag));
  return { real: grow(cos).multiply(size), imag: select(isReal, zero, grow(turn.imag).multiply(size)) };
}

export function expComplex(z: Pair): Pair {
  return expFrom(z, cis(z.imag), exp);
}

export function libraryExpComplex(z: Pair, turn = libraryCis(z.imag)): Pair {
  return expFrom(z, turn, (x) => call("exp", x));
}

/** Near 0 the real part is (e^x − 1) cos y − (1 − cos y), and 1 − cos y is sin² y / (1 + cos y). */
export function expm1Complex(z: Pair): Pair {
  const turn = libraryCis(z.imag);
  const { real, imag } = libraryExpComplex(z, turn);
  const drop = turn.imag.multiply(turn.imag).divide(turn.real.add(1));
  // Adding 0 gives −0 the result +0, as the array API standard asks.
  const near = call("expm1", z.real).multiply(turn.real).subtract(drop).add(0);
  return { real: select(z.real.abs().less(1).and(turn.real.greater(0)), near, real.subtract(1)), imag };
}

/** sinh x and cosh x for x ≥ 0. */
function hyperbolics(x: Value): Value[] {
  const sinh = call("sinh", x);
  return [sinh, select(x.greaterEqual(20), sinh, sinh.mulAdd(sinh, 1).sqrt())];
}

/** sinh z = sinh x cos y + i cosh x sin y. In cosh z, sinh x and cosh x change places. */
function sinhOrCosh(z: Pair, isSinh: boolean): Pair {
  const { rest, grow } = stepDown(z.real.abs());
  const [size, cosh] = hyperbolics(rest);
  const sinh = timesSign(size, z.real);
  const { real: cos, imag: sin } = libraryCis(z.imag);
  return {
    real: select(isAdrift(z), Infinity, limitProduct(isSinh ? sinh : cosh, grow(cos))),
    imag: limitProduct(isSinh ? cosh : sinh, grow(sin)),
  };
}

export const sinhComplex = (z: Pair) => sinhOrCosh(z, true);
export const coshComplex = (z: Pair) => sinhOrCosh(z, false);

/** (sinh x cosh x + i sin y cos y) / (sinh² x + cos² y). Past 20, only the imaginary part still changes. */
export function tanhComplex({ real: x, imag: y }: Pair): Pair {
  const size = atMost(x.abs(), 20);
  const [sinh, cosh] = hyperbolics(size);
  const axis = { real: x.like(1), imag: copySign(x.like(0), y) };
  const { real: cos, imag: sin } = selectTerm(isInfinite(x), axis, libraryCis(y));
  const denominator = sinh.multiply(sinh).add(cos.multiply(cos));
  const decay = call("exp", size.subtract(x.abs()).multiply(2));
  return {
    real: select(x.equal(0), x, copySign(sinh.multiply(cosh).divide(denominator), x)),
    imag: select(y.equal(0), y, sin.multiply(cos).divide(denominator).multiply(decay)),
  };
}
