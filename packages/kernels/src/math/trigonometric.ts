// Sine, cosine and tangent. The argument is reduced by multiples of π/2 in the manner of Cody and Waite.
import { hasDoubles } from "../language/doubles.ts";
import { rarely } from "../language/rare.ts";
import type { Pair } from "../language/term.ts";
import { call, select, type Value } from "../language/value.ts";
import { byWidth, copySign, fromBits, nearestMultiple, rounder, timesSign, toBits } from "./floats.ts";
import { approximate, factorial, polynomial } from "./polynomials.ts";
import { reduceToQuadrant } from "./quadrants.ts";
import { selectWide, Wide, wide } from "./wide.ts";

/** π/2 as a sum. All but the last part have 33 bits, so their products with a count below 2^20 are exact. */
const HALF_PI = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32];

/** Larger arguments need hundreds of digits of π, which the platform's library has. */
const isHuge = (x: Value) => x.abs().greater(2 ** 20);

/** Taylor's series for sine (if `first` is odd) or cosine from the term in r^first on, over that power. */
function termsFrom(first: number, z: Value, bound: number, count: number): Value {
  return approximate(z, [0, bound], count, (n) => (-1) ** (n + (first >> 1)) / factorial(2 * n + first));
}

/** A float64 whose sign is bit `index` of the whole number `k`. */
function bitAsSign(k: Value, index: number): Value {
  return fromBits(toBits(k.add(rounder(k))).shiftLeft(63 - index));
}

const isOddNumber = (k: Value) => copySign(k.like(1), bitAsSign(k, 0)).less(0);

/** sin(x + phase π) for a float32. Working in float64 lets one short polynomial span half a turn. */
function singleSine(single: Value, phase: 0 | 0.5): Value {
  const x = single.convert("float64");
  const n = phase === 0 ? nearestMultiple(x, 1 / Math.PI) : nearestMultiple(x.add(Math.PI / 2), 1 / Math.PI);
  const halfTurns = n.subtract(phase);
  const r = halfTurns.mulAdd(-2 * (HALF_PI[1] + HALF_PI[2]), halfTurns.mulAdd(-2 * HALF_PI[0], x));
  return timesSign(r.multiply(termsFrom(1, r.multiply(r), 2.468, 5)), bitAsSign(n, 0));
}

/** The sine and cosine of an r within ±π/4. */
function nearZero(r: Wide): { sine: Wide; cosine: Wide } {
  const square = r.squared;
  const z = square.high;
  const leading = wide(z.like(1)).addSmaller(square.scale(-0.5));
  const sineTail = z
    .multiply(r.high)
    .mulAdd(termsFrom(3, z, 0.617, byWidth(z, 4, 7)), leading.high.multiply(r.low as Value));
  const cosineTerms = termsFrom(4, z, 0.617, byWidth(z, 3, 6));
  return {
    sine: new Wide(r.high, sineTail),
    cosine: new Wide(leading.high, z.multiply(z).mulAdd(cosineTerms, leading.low as Value)),
  };
}

/** The sine and cosine of r, for a float64 x = k π/2 + r with |r| ≤ π/4. */
function reduced(x: Value): { k: Value; isOdd: Value; sine: Wide; cosine: Wide } {
  const k = nearestMultiple(x, 2 / Math.PI);
  const [first, second, third, last] = HALF_PI.map((part) => k.multiply(-part));
  const r = wide(x.add(first)).addSmaller(second).addSmaller(new Wide(third, last));
  return { k, isOdd: isOddNumber(k), ...nearZero(r) };
}

/** The sine and cosine of |x|, for any float32, where there is no float64. */
function ofMagnitude(x: Value): { sine: Wide; cosine: Wide } {
  const { k, r } = reduceToQuadrant(x.abs());
  const { sine, cosine } = nearZero(r);
  const sineAfter = (quarters: Value) =>
    selectWide(quarters.and(1).equal(0), sine, cosine).normalized.scale(
      select(quarters.and(2).equal(0), x.like(1), -1),
    );
  return { sine: sineAfter(k), cosine: sineAfter(k.add(1)) };
}

/** {@link cis} from the platform's library: slow, but right for any x and quick to compile. */
export function libraryCis(x: Value): Pair {
  return { real: call("cos", x), imag: call("sin", x) };
}

/** cos x + i sin x */
export function cis(x: Value): Pair {
  if (x.type === "float32" && !hasDoubles()) {
    const { sine, cosine } = ofMagnitude(x);
    return { real: cosine.high, imag: timesSign(sine.high, x) };
  }
  const precise = () => libraryCis(x);
  if (x.type === "float32") {
    const [real, imag] = ([0.5, 0] as const).map((phase) => singleSine(x, phase).convert("float32"));
    return rarely(isHuge(x), precise, { real, imag });
  }
  const {
    k,
    isOdd,
    sine: { rounded: sine },
    cosine: { rounded: cosine },
  } = reduced(x);
  return rarely(isHuge(x), precise, {
    real: timesSign(select(isOdd, sine, cosine), bitAsSign(k.add(1), 1)),
    imag: select(x.equal(0), x, timesSign(select(isOdd, cosine, sine), bitAsSign(k, 1))),
  });
}

function doubleTangent(x: Value): Value {
  const {
    isOdd,
    sine: { normalized: sine },
    cosine: { normalized: cosine },
  } = reduced(x);
  const quotient = selectWide(isOdd, cosine.scale(-1), sine).divide(selectWide(isOdd, sine, cosine));
  return select(x.equal(0), x, quotient.rounded);
}

/** Lambert's continued fraction, cut off after five levels, in float64. Its inverse serves for odd quarter turns. */
function singleTangent(single: Value): Value {
  const x = single.convert("float64");
  const k = nearestMultiple(x, 2 / Math.PI);
  const r = k.mulAdd(-(HALF_PI[1] + HALF_PI[2]), k.mulAdd(-HALF_PI[0], x));
  const z = r.multiply(r);
  const [p, q] = [r.multiply(polynomial(z, [10395, -1260, 21])), polynomial(z, [10395, -4725, 210, -1])];
  const isOdd = isOddNumber(k);
  return select(isOdd, q.negate(), p)
    .divide(select(isOdd, p, q))
    .convert("float32");
}

export function tan(x: Value): Value {
  if (x.type === "float32" && !hasDoubles()) {
    const { sine, cosine } = ofMagnitude(x);
    return timesSign(sine.divide(cosine).rounded, x);
  }
  return rarely(isHuge(x), () => call("tan", x), x.type === "float32" ? singleTangent(x) : doubleTangent(x));
}
