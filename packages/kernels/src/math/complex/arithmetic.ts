// Arithmetic and order on complex numbers. Nothing here is fused, so every target gives the same bits,
// products commute, and a number times its conjugate is real.
import { type Pair, selectTerm } from "../../language/term.ts";
import { select, type Value } from "../../language/value.ts";
import { copySign, formatOf, fromBits, isInfinite, toBits } from "../floats.ts";
import { hypot } from "../hypot.ts";

/** Makes a function of real numbers work on the real parts and on the imaginary parts. */
export function partwise(body: (...parts: Value[]) => Value): (...operands: Pair[]) => Pair {
  return (...operands) => ({
    real: body(...operands.map((z) => z.real)),
    imag: body(...operands.map((z) => z.imag)),
  });
}

export const addComplex = partwise((a, b) => a.add(b));
export const subtractComplex = partwise((a, b) => a.subtract(b));

/** 1 + 0i, in the type of `model`. */
export function complexOne(model: Value): Pair {
  return { real: model.like(1), imag: model.like(0) };
}

/** `i × z`. A complex product would make NaN of an infinite part. */
export function quarterTurn(z: Pair): Pair {
  return { real: z.imag.negate(), imag: z.real };
}

/** `z` times a real number. */
export function scaleComplex(z: Pair, factor: Value): Pair {
  return { real: z.real.multiply(factor), imag: z.imag.multiply(factor) };
}

/**
 * `a − b`. Where one part adds a product and the other subtracts one, GCC 12 fuses them in its vector loop
 * despite -ffp-contract=off, but not in that loop's tail. It does not see through a flipped sign bit.
 */
function subtractUnfused(a: Value, b: Value): Value {
  return a.add(fromBits(toBits(b).xor(1n << BigInt(b.bits - 1))));
}

export function multiplyComplex(a: Pair, b: Pair): Pair {
  return {
    real: subtractUnfused(a.real.multiply(b.real), a.imag.multiply(b.imag)),
    imag: a.real.multiply(b.imag).add(a.imag.multiply(b.real)),
  };
}

export function absComplex(z: Pair): Value {
  return hypot(z.real, z.imag);
}

/** A power of two that moves `z` away from overflow and from the subnormals, or with `-1`, its inverse. */
function safeScale(z: Pair, direction: 1 | -1 = 1): Value {
  const { bias, fractionBits } = formatOf(z.real);
  const reaches = (exponent: number) =>
    z.real
      .abs()
      .greaterEqual(2 ** exponent)
      .or(z.imag.abs().greaterEqual(2 ** exponent));
  const raised = select(reaches(fractionBits - bias), z.real.like(1), 2 ** (2 * fractionBits * direction));
  return select(reaches(bias), 2 ** -direction, raised);
}

/**
 * Smith's method, which divides through by the larger part of `b` so that nothing is squared. The operands
 * are scaled first, after Baudin and Smith, so that only a quotient that is out of range overflows.
 */
export function divideComplex(a: Pair, b: Pair): Pair {
  const isWide = b.real.abs().greaterEqual(b.imag.abs());
  // Multiplying both by −i swaps their parts and leaves the quotient alone.
  const turn = (z: Pair) => selectTerm(isWide, z, { real: z.imag, imag: z.real.negate() });
  const [top, bottom] = [a, b].map((z) => turn(scaleComplex(z, safeScale(z))));
  const ratio = bottom.imag.divide(bottom.real);
  const denominator = bottom.real.add(bottom.imag.multiply(ratio));
  const numerator = {
    real: top.real.add(top.imag.multiply(ratio)),
    imag: subtractUnfused(top.imag, top.real.multiply(ratio)),
  };
  // Dividing by zero gives each part of `a` over +0, as in NumPy.
  const byZero = bottom.real.equal(0).and(isWide);
  const divisor = select(byZero, 0, denominator);
  const quotient = partwise((part) => part.divide(divisor))(selectTerm(byZero, a, numerator));
  return scaleComplex(quotient, safeScale(b).multiply(safeScale(a, -1)));
}

/** `z / |z|`, and 0 for 0. One infinite part sets the direction, but two, or a NaN, give NaN. */
export function signComplex(z: Pair): Pair {
  const scaled = scaleComplex(z, safeScale(z));
  const length = absComplex(scaled);
  const isUndefined = isNanComplex(z).or(isInfinite(z.real).and(isInfinite(z.imag)));
  const isExtreme = length.equal(0).or(length.equal(Infinity));
  return partwise((part) => {
    const extreme = select(isInfinite(part), copySign(part.like(1), part), 0);
    return select(isUndefined, Number.NaN, select(isExtreme, extreme, part.divide(length)));
  })(scaled);
}

export function isNanComplex(z: Pair): Value {
  return z.real.isNan().or(z.imag.isNan());
}

export function equalComplex(a: Pair, b: Pair): Value {
  return a.real.equal(b.real).and(a.imag.equal(b.imag));
}

/** NumPy's order: by real part, then by imaginary part. A NaN in either part compares false. */
export function lessComplex(a: Pair, b: Pair): Value {
  const isOrdered = a.imag.isNan().or(b.imag.isNan()).not();
  return a.real
    .less(b.real)
    .and(isOrdered)
    .or(a.real.equal(b.real).and(a.imag.less(b.imag)));
}

export function lessEqualComplex(a: Pair, b: Pair): Value {
  return lessComplex(a, b).or(equalComplex(a, b));
}
