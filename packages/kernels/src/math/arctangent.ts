// The inverse trigonometric functions, each as the angle of a point.
import { select, type Value } from "../language/value.ts";
import { atLeast, atMost, byWidth, copySign, formatOf, isInfinite } from "./floats.ts";
import { approximate } from "./polynomials.ts";
import { selectWide, Wide, wide } from "./wide.ts";

/** π/4 as a sum. The first part is short, so that its multiples are exact. */
const QUARTER_PI_HIGH = 0.785400390625;
const QUARTER_PI_LOW = Math.PI / 4 - QUARTER_PI_HIGH + 3.061616997868383e-17;

/**
 * The angle of the point (x, y), or if `isLeft` of (−x, y), for x, y ≥ 0. It is measured from the nearest
 * multiple of π/4, which leaves a tangent within ±(√2 − 1) and takes one division.
 */
function angle(y: Wide, x: Wide, isLeft?: Value): Value {
  const one = x.high.like(1);
  const isSteep = y.high.greater(x.high);
  const [short, long] = [selectWide(isSteep, x, y), selectWide(isSteep, y, x)];
  const diagonal = short.high.greater(long.high.multiply(Math.SQRT2 - 1)).convert(one.type);
  const t = long
    .scale(diagonal.negate())
    .addSmaller(short)
    .divide(long.addSmaller(short.scale(diagonal)));

  const z = t.high.multiply(t.high);
  const terms = approximate(z, [0, 0.1716], byWidth(z, 5, 11), (n) => (-1) ** (n + 1) / (2 * n + 3));
  const low = t.low as Value;
  const arctangent = new Wide(t.high, z.mulAdd(t.high.mulAdd(terms, low.negate()), low));

  let eighths = select(isSteep, one.like(2).subtract(diagonal), diagonal);
  if (isLeft) eighths = select(isLeft, one.like(4).subtract(eighths), eighths);
  const direction = select(isLeft?.xor(isSteep) ?? isSteep, -1, one);
  const start = new Wide(eighths.multiply(QUARTER_PI_HIGH), eighths.multiply(QUARTER_PI_LOW));
  return start.addSmaller(arctangent.scale(direction)).rounded;
}

export function atan(x: Value): Value {
  return copySign(angle(wide(atMost(x.abs(), 2 ** 60)), wide(x.like(1))), x);
}

export function atan2(y: Value, x: Value): Value {
  // Scaling keeps a sum from overflowing and a remainder from underflowing. Beside infinity, all else is 0.
  const longer = atLeast(x.abs(), y.abs());
  const threshold = 2 ** (formatOf(x).bias >> 1);
  const scale = select(longer.less(threshold), threshold, select(longer.less(Infinity), 1 / 16, x.like(0)));
  const [height, width] = [y, x].map((side) => select(isInfinite(side), 1, side.abs().multiply(scale)));
  const isLeft = copySign(x.like(1), x).less(0);
  return copySign(angle(wide(height), wide(select(longer.equal(0), 1, width)), isLeft), y);
}

/** √(1 − x²), the other side of a right triangle. */
function otherSide(x: Value): Wide {
  return wide(x.like(1)).addSmaller(wide(x).squared.scale(-1)).sqrt();
}

export function asin(x: Value): Value {
  return copySign(angle(wide(x.abs()), otherSide(x)), x);
}

export function acos(x: Value): Value {
  return angle(otherSide(x), wide(x.abs()), x.less(0));
}
