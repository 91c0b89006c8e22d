import { select, type Value } from "../language/value.ts";
import { byWidth, formatOf, fromBits, polynomial, rounder, series, splitLn2, toBits } from "./floats.ts";

/** Writes a positive, finite x as 2^exponent × significand, with the significand in [√½, √2). */
function decompose(x: Value): { exponent: Value; significand: Value } {
  const { bias, fractionBits } = formatOf(x);
  const subnormal = x.less(2 ** (1 - bias));
  const normal = x.multiply(select(subnormal, x.like(2 ** fractionBits), 1));
  // With this offset the exponent field steps up at √2 instead of at 2.
  const lowest = toBits(x.like(Math.SQRT1_2));
  const bits = toBits(normal).add(toBits(x.like(1)).subtract(lowest));
  const stored = fromBits(bits.shiftRight(fractionBits).add(toBits(rounder(x)))).subtract(rounder(x));
  return {
    exponent: stored.subtract(select(subnormal, x.like(bias + fractionBits), bias)),
    significand: fromBits(bits.and(2 ** fractionBits - 1).add(lowest)),
  };
}

/**
 * With significand 1 + f and s = f / (2 + f), ln(1 + f) = 2s + 2s³/3 + 2s⁵/5 + …. As in fdlibm, the sum is
 * taken as f − f²/2 + s (f²/2 + the higher terms), which keeps the rounding of s out of its leading term.
 */
export function log(x: Value): Value {
  const { exponent, significand } = decompose(x);
  const f = significand.subtract(1);
  const s = f.divide(f.add(2));
  const z = s.multiply(s);
  const higherTerms = polynomial(
    z,
    series(byWidth(x, 4, 10), (n) => 2 / (2 * n + 3)),
  );
  const halfSquare = f.multiply(f).multiply(0.5);
  const [high, low] = splitLn2(x);
  const tail = s.mulAdd(z.mulAdd(higherTerms, halfSquare), exponent.multiply(low));
  const result = exponent.mulAdd(high, f.subtract(halfSquare.subtract(tail)));

  const special = select(x.equal(0), -Infinity, select(x.less(0), Number.NaN, x));
  return select(x.greater(0).and(x.less(Infinity)), result, special);
}
