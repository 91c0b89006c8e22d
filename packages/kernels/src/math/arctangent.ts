// The inverse trigonometric functions.
import { select, type Value, type ValueLike } from "../language/value.ts";
import { atLeast, byWidth, copySign, formatOf, isInfinite, timesSign } from "./floats.ts";
import { approximate, factorial } from "./polynomials.ts";
import { selectWide, Wide, wide } from "./wide.ts";

/** π/4 as a sum. The first part is short, so that its multiples are exact. */
const QUARTER_PI_HIGH = 0.785400390625;
const QUARTER_PI_LOW = Math.PI / 4 - QUARTER_PI_HIGH + 3.061616997868383e-17;

/** So many eighths of a turn. */
function timesQuarterPi(eighths: Value): Wide {
  return new Wide(eighths.multiply(QUARTER_PI_HIGH), eighths.multiply(QUARTER_PI_LOW));
}

/** Gregory's series for atan t from its second term on, over t³. z is t², and at most `bound`. */
function gregory(z: Value, bound: number, count: number): Value {
  return approximate(z, [0, bound], count, (n) => (-1) ** (n + 1) / (2 * n + 3));
}

/**
 * The angle of the point (x, y), or if `isLeft` of (−x, y), for x, y ≥ 0. It is measured from the nearest
 * multiple of π/4, which leaves a tangent within ±(√2 − 1) and takes one division.
 */
function angle(y: Value, x: Value, isLeft: Value): Value {
  const one = x.like(1);
  const isSteep = y.greater(x);
  const [short, long] = [wide(select(isSteep, x, y)), wide(select(isSteep, y, x))];
  const diagonal = short.high.greater(long.high.multiply(Math.SQRT2 - 1)).convert(one.type);
  const t = long
    .scale(diagonal.negate())
    .addSmaller(short)
    .divide(long.addSmaller(short.scale(diagonal)));

  const z = t.high.multiply(t.high);
  const terms = gregory(z, 0.1716, byWidth(z, 5, 11));
  const low = t.low as Value;
  const arctangent = new Wide(t.high, z.mulAdd(t.high.mulAdd(terms, low.negate()), low));

  const onRight = select(isSteep, one.like(2).subtract(diagonal), diagonal);
  const eighths = select(isLeft, one.like(4).subtract(onRight), onRight);
  const direction = select(isLeft.xor(isSteep), -1, one);
  return timesQuarterPi(eighths).addSmaller(arctangent.scale(direction)).rounded;
}

/** From 0, π/4 or π/2. Within these bounds the rounding of the tangent that is left is small beside the result's. */
export function atan(x: Value): Value {
  const size = x.abs();
  const [isFlat, isSteep] = [size.less(0.6), size.greater(2)];
  const choose = (flat: ValueLike, middle: Value, steep: ValueLike) =>
    select(isFlat, flat, select(isSteep, steep, middle));
  const t = choose(size, size.subtract(1), -1).divide(choose(1, size.add(1), size));
  const z = t.multiply(t);
  const { high, low } = timesQuarterPi(choose(0, x.like(1), 2));
  const tail = z.multiply(t).mulAdd(gregory(z, 0.36, byWidth(z, 7, 15)), low as Value);
  return timesSign(tail.add(t).add(high), x);
}

export function atan2(y: Value, x: Value): Value {
  // Scaling keeps a sum from overflowing and a remainder from underflowing. Beside infinity, all else is 0.
  const longer = atLeast(x.abs(), y.abs());
  const threshold = 2 ** (formatOf(x).bias >> 1);
  const scale = select(longer.less(threshold), threshold, select(longer.less(Infinity), 1 / 16, x.like(0)));
  const [height, width] = [y, x].map((side) => select(isInfinite(side), 1, side.abs().multiply(scale)));
  const isLeft = copySign(x.like(1), x).less(0);
  return copySign(angle(height, select(longer.equal(0), 1, width), isLeft), y);
}

/** asin |x| up to ½. Beyond that, where the series is slow, it is half of acos |x|, which is asin √((1 − |x|) / 2). */
function reducedArcsine(x: Value): { isSteep: Value; arcsine: Wide } {
  const size = x.abs();
  const isSteep = size.greater(0.5);
  const z = select(isSteep, size.mulAdd(-0.5, 0.5), size.multiply(size));
  const { high, low } = selectWide(isSteep, wide(z).sqrt(), wide(size));
  const term = (n: number) => factorial(2 * n) / (4 ** n * factorial(n) ** 2 * (2 * n + 1));
  const terms = approximate(z, [0, 0.25], byWidth(z, 6, 13), (n) => term(n + 1));
  return { isSteep, arcsine: new Wide(high, z.multiply(high).mulAdd(terms, low as Value)) };
}

export function asin(x: Value): Value {
  const { isSteep, arcsine } = reducedArcsine(x);
  const fromTop = timesQuarterPi(x.like(2)).addSmaller(arcsine.scale(-2));
  return timesSign(selectWide(isSteep, fromTop, arcsine).rounded, x);
}

export function acos(x: Value): Value {
  const { isSteep, arcsine } = reducedArcsine(x);
  const eighths = select(isSteep, select(x.less(0), x.like(4), 0), 2);
  const factor = timesSign(select(isSteep, x.like(2), -1), x);
  return timesQuarterPi(eighths).addSmaller(arcsine.scale(factor)).rounded;
}
