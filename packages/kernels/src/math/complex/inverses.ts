// The inverse trigonometric and hyperbolic functions of a complex128 x + iy. Each is worked out in the first
// quadrant and given its signs afterwards, so a signed zero picks the side of a branch cut.
import type { Pair } from "../../language/term.ts";
import { call, select, type Value } from "../../language/value.ts";
import { copySign, eitherIsInfinite, isInfinite } from "../floats.ts";
import { hypot } from "../hypot.ts";
import { sqrtComplex } from "./logarithm.ts";

/**
 * What asin z and acos z share, by Kahan's formulas in √(1 − z) and √(1 + z): the size of the imaginary part,
 * and the `side` that makes a right triangle with x, whose angles are the two real parts.
 */
function triangle(z: Pair): { side: Value; depth: Value } {
  const [x, y] = [z.real.abs(), z.imag.abs()];
  // So far out, quartering z takes ln 4 from the depth, and keeps the products from overflowing.
  const isLarge = x.greater(2 ** 100).or(y.greater(2 ** 100));
  const scale = select(isLarge, x.like(0.25), 1);
  const [a, b] = [x.negate(), x].map((real) =>
    sqrtComplex({ real: real.mulAdd(scale, 1), imag: y.multiply(scale) }),
  );
  const side = a.real.mulAdd(b.real, a.imag.multiply(b.imag));
  const depth = call("asinh", a.real.mulAdd(b.imag, a.imag.multiply(b.real)));
  return {
    side: select(x.equal(0), 1, select(isLarge, y, side)),
    depth: select(eitherIsInfinite(x, y), Infinity, select(isLarge, depth.add(2 * Math.LN2), depth)),
  };
}

export function asinComplex(z: Pair): Pair {
  const { side, depth } = triangle(z);
  return { real: call("atan2", z.real, side), imag: copySign(depth, z.imag) };
}

export function acosComplex(z: Pair): Pair {
  const { side, depth } = triangle(z);
  return { real: call("atan2", side, z.real), imag: copySign(depth, z.imag.negate()) };
}

export function acoshComplex(z: Pair): Pair {
  const { real, imag } = acosComplex(z);
  return { real: imag.abs(), imag: copySign(real, z.imag) };
}

/** ¼ ln(1 + 4x / |1 − z|²) + ½ i arg(1 − x² − y² + 2iy) */
export function atanhComplex(z: Pair): Pair {
  const [x, y] = [z.real.abs(), z.imag.abs()];
  const gap = x.negate().add(1);
  const halfDistance = hypot(gap.multiply(0.5), y.multiply(0.5));
  const ratio = x.divide(halfDistance).divide(halfDistance);
  // Beside the pole at 1 the ratio overflows. Its fourth root does not, and has a quarter of its logarithm.
  const atPole = ratio.equal(Infinity);
  const logarithm = call("log1p", select(atPole, x.like(Math.SQRT2).divide(y.sqrt()), ratio));
  const real = select(
    x.equal(0).or(halfDistance.equal(Infinity)),
    0,
    logarithm.multiply(select(atPole, x.like(1), 0.25)),
  );
  const across = gap.mulAdd(x.add(1), y.multiply(y).negate()).multiply(0.5);
  const imag = select(isInfinite(y), Math.PI, call("atan2", y, across)).multiply(0.5);
  return { real: copySign(real, z.real), imag: copySign(imag, z.imag) };
}
