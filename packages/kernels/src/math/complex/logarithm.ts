// Logarithms, roots and powers of a complex128 x + iy. Their branch cut is the negative real axis, and the
// sign of a zero y picks its side.
import { rarely } from "../../language/rare.ts";
import { type Pair, selectTerm } from "../../language/term.ts";
import { call, select, type Value } from "../../language/value.ts";
import { atLeast, copySign, eitherIsInfinite, isInfinite } from "../floats.ts";
import { log } from "../logarithm.ts";
import { isWhole } from "../power.ts";
import { type Wide, wide } from "../wide.ts";
import { complexOne, divideComplex, multiplyComplex } from "./arithmetic.ts";
import { libraryExpComplex } from "./exponential.ts";

/** The first choice where x² + y² could overflow, the second where it could underflow, or else the third. */
function byRange(x: Value, y: Value, huge: number, tiny: number, usual: number): Value {
  const longer = atLeast(x.abs(), y.abs());
  return select(longer.greater(2 ** 400), huge, select(longer.less(2 ** -400), x.like(tiny), usual));
}

/** ln(x + iy). The sum of squares is wide, so the real part keeps its digits near the unit circle. */
function logOf(x: Wide, y: Value): Pair {
  const scale = byRange(x.high, y, 2 ** -600, 2 ** 600, 1);
  const squares = x.scale(scale).squared.add(wide(y.multiply(scale)).squared);
  const real = log(squares, byRange(x.high, y, 1200, -1200, 0)).multiply(0.5);
  return {
    real: select(eitherIsInfinite(x.high, y), Infinity, real),
    imag: call("atan2", y, x.high),
  };
}

export function logComplex(z: Pair): Pair {
  return logOf(wide(z.real), z.imag);
}

export function log1pComplex(z: Pair): Pair {
  return logOf(wide(z.real.like(1)).add(z.real), z.imag);
}

/** The larger part is √((|x| + |z|) / 2), which does not cancel, and the smaller is |y| over twice that. */
export function sqrtComplex({ real: x, imag: y }: Pair): Pair {
  const [width, height] = [x, y].map((part) => part.abs().multiply(byRange(x, y, 2 ** -600, 2 ** 600, 1)));
  const modulus = width.mulAdd(width, height.multiply(height)).sqrt();
  const root = width
    .add(modulus)
    .multiply(0.5)
    .sqrt()
    .multiply(byRange(x, y, 2 ** 300, 2 ** -300, 1));
  const larger = select(eitherIsInfinite(x, y), Infinity, root);
  const smaller = select(isInfinite(y).or(larger.equal(0)), larger, y.abs().divide(larger.add(larger)));
  const isLeft = x.less(0);
  return { real: select(isLeft, smaller, larger), imag: copySign(select(isLeft, larger, smaller), y) };
}

/** Whole exponents below this are applied by multiplying, as in NumPy, so that i² is exactly −1. */
const SMALL_EXPONENT = 100;

function smallPower(z: Pair, exponent: Value): Pair {
  const one = complexOne(exponent);
  const count = select(exponent.abs().less(SMALL_EXPONENT), exponent.abs(), 0).convert("int32");
  let [result, square] = [selectTerm(count.and(1).equal(0), one, z), z];
  for (let bit = 2; bit < SMALL_EXPONENT; bit *= 2) {
    square = multiplyComplex(square, square);
    result = selectTerm(count.and(bit).equal(0), result, multiplyComplex(result, square));
  }
  return selectTerm(exponent.less(0), divideComplex(one, result), result);
}

/** e^(w ln z). As in NumPy, 0^w is 0 if w has a positive real part, and otherwise NaN. */
export function powComplex(z: Pair, w: Pair): Pair {
  const product = smallPower(z, w.real);
  const isZero = z.real.equal(0).and(z.imag.equal(0));
  const isInRange = product.real.abs().add(product.imag.abs()).less(Infinity).or(w.real.equal(1));
  const isSmall = w.imag.equal(0).and(isWhole(w.real)).and(w.real.abs().less(SMALL_EXPONENT));
  const general = () => {
    const ofZero = select(w.real.greater(0), w.real.like(0), Number.NaN);
    return selectTerm(
      isZero,
      { real: ofZero, imag: ofZero },
      libraryExpComplex(multiplyComplex(w, logComplex(z))),
    );
  };
  const suitsProduct = isSmall.and(isInRange).and(isZero.not().or(w.real.equal(0)));
  return rarely(suitsProduct.not(), general, product);
}
