// Every logarithm writes x as 2^exponent (1 + f). With u = f / (1 + f/2), ln(1 + f) = u + u³/12 + u⁵/80 + ….
import { select, type Value } from "../language/value.ts";
import { expOfNegative } from "./exponential.ts";
import { atLeast, byWidth, formatOf, fromBits, LN2_HIGH, LN2_LOW, rounder, toBits } from "./floats.ts";
import { approximate } from "./polynomials.ts";
import { residual, Wide, wide, wideConstant } from "./wide.ts";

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

/** The series from its term in u^(2 first + 1) on, over that power. z is u². */
function termsFrom(first: number, z: Value, count: number): Value {
  return approximate(z, [0, 0.118], count, (n) => 1 / ((2 * (n + first) + 1) * 4 ** (n + first)));
}

function reduce(x: Value, multiplySubtract: typeof residual): { exponent: Value; u: Wide } {
  const { exponent, significand } = decompose(x);
  const f = significand.subtract(1);
  const half = f.multiply(0.5);
  const inverse = x.like(1).divide(half.add(1));
  const u = f.multiply(inverse);
  return { exponent, u: new Wide(u, multiplySubtract(u, half, f.subtract(u)).negate().multiply(inverse)) };
}

function timesLn2(exponent: Value): Wide {
  return new Wide(exponent.multiply(LN2_HIGH), exponent.multiply(LN2_LOW));
}

/** `result` where `x` is positive and finite, and elsewhere what any logarithm of `x` is. */
function withinDomain(x: Value, result: Value): Value {
  const special = select(x.equal(0), -Infinity, select(x.less(0), Number.NaN, x));
  return select(x.greater(0).and(x.less(Infinity)), result, special);
}

/** ln x for a float32, as a float64 with the ten bits more that a power needs. */
export function logOfSingle(x: Value): Value {
  const { exponent, significand } = decompose(x);
  const m = significand.convert("float64");
  const u = m.subtract(1).divide(m.mulAdd(0.5, 0.5));
  const coarse = withinDomain(x, exponent).convert("float64").multiply(Math.LN2);
  return u.mulAdd(termsFrom(0, u.multiply(u), 5), coarse);
}

/** ln x for a float64, with those ten bits more. */
export function preciseLog(x: Value): Wide {
  const { exponent, u } = reduce(x, residual);
  const z = u.squared;
  const rest = z.high.multiply(termsFrom(2, z.high, 8));
  const tail = wideConstant(x, 1 / 12, 4.625929269271485e-18)
    .addSmaller(rest)
    .multiply(z.multiply(u));
  const { high, low } = timesLn2(exponent).addSmaller(u.addSmaller(tail));
  return new Wide(withinDomain(x, high), low);
}

/** The exponent of x, and the natural logarithm of its significand. */
function logInParts({ high, low }: Wide): { exponent: Value; rest: Wide } {
  const { exponent, u } = reduce(high, (a, b, c) => a.mulAdd(b, c.negate()));
  const z = u.high.multiply(u.high);
  const tail = z.multiply(u.high).mulAdd(termsFrom(1, z, byWidth(z, 3, 7)), u.low as Value);
  return { exponent, rest: new Wide(u.high, low?.divide(high).add(tail) ?? tail) };
}

/** `exponent × (high + low) + rest`, where the product with `high` is exact. */
function sumOfParts(exponent: Value, high: number, low: number, rest: Wide): Value {
  const others = low === 0 ? rest : new Wide(rest.high, exponent.mulAdd(low, rest.low as Value));
  return wide(exponent.multiply(high)).addSmaller(others).rounded;
}

/** ln(x × 2^shift) */
export function log(x: Wide | Value, shift?: Value): Value {
  const { exponent, rest } = logInParts(wide(x));
  return withinDomain(wide(x).high, sumOfParts(shift?.add(exponent) ?? exponent, LN2_HIGH, LN2_LOW, rest));
}

export function log2(x: Value): Value {
  const { exponent, rest } = logInParts(wide(x));
  const factor = wideConstant(x, Math.LOG2E, 2.0355273740931033e-17);
  return withinDomain(x, sumOfParts(exponent, 1, 0, factor.multiply(rest)));
}

/** log₁₀ 2 as a sum, whose first part ends in zeros. */
const LOG10_2 = [0.301025390625, 4.605038981195214e-6] as const;

export function log10(x: Value): Value {
  const { exponent, rest } = logInParts(wide(x));
  const factor = wideConstant(x, Math.LOG10E, 1.098319650216765e-17);
  return withinDomain(x, sumOfParts(exponent, ...LOG10_2, factor.multiply(rest)));
}

export function log1p(x: Value): Value {
  return select(x.equal(0), x, log(wide(x.like(1)).add(x)));
}

export function logaddexp(a: Value, b: Value): Value {
  // Equal infinities have no difference.
  const gap = select(a.equal(b), 0, a.subtract(b).abs());
  return atLeast(a, b).add(log(wide(a.like(1)).addSmaller(expOfNegative(gap.negate()))));
}
