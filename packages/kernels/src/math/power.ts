import { hasDoubles } from "../language/doubles.ts";
import { rarely } from "../language/rare.ts";
import { select, type Value } from "../language/value.ts";
import { expForSingle, reduceByLn2, reducedExp, timesPowerOfTwo } from "./exponential.ts";
import { formatOf, isInfinite, timesSign } from "./floats.ts";
import { logOfSingle, preciseLog } from "./logarithm.ts";
import { Wide } from "./wide.ts";

/** Infinity counts as whole. Adding and subtracting rounds where SSE2 has no instruction to. */
export function isWhole(x: Value): Value {
  const [size, firstWithoutFraction] = [x.abs(), 2 ** formatOf(x).fractionBits];
  const rounded = size.add(firstWithoutFraction).subtract(firstWithoutFraction);
  return size.greaterEqual(firstWithoutFraction).or(rounded.equal(size));
}

/** e^(y ln x) for x ≥ 0. The error before rounding is small enough to leave exact powers exact. */
function positivePower(x: Value, y: Value): Value {
  if (x.type === "float32" && hasDoubles())
    return expForSingle(logOfSingle(x).multiply(y.convert("float64"))).convert("float32");
  const { high, low } = preciseLog(x).multiply(y);
  const { k, r } = reduceByLn2(new Wide(high, select(high.abs().less(1000), low as Value, 0)));
  return timesPowerOfTwo(reducedExp(r).rounded, k);
}

/** With C's signs and special cases. */
function floatPower(x: Value, y: Value): Value {
  const size = x.abs();
  const magnitude = positivePower(size, y);
  const hasNoRoot = x.less(0).and(size.less(Infinity));
  const whole = select(isWhole(y.multiply(0.5)), magnitude, timesSign(magnitude, x));
  const result = select(isWhole(y), whole, select(hasNoRoot, Number.NaN, magnitude));
  return select(
    y
      .equal(0)
      .or(x.equal(1))
      .or(size.equal(1).and(isInfinite(y))),
    1,
    result,
  );
}

/** Repeated squaring, over the low `bits` of the exponent. */
function integerPower(x: Value, y: Value, bits: number): Value {
  let [result, square] = [x.like(1), x];
  for (let bit = 0n; bit < bits; bit++) {
    result = result.multiply(select(y.and(1n << bit).equal(0), 1, square));
    square = square.multiply(square);
  }
  return result;
}

/** Integers wrap, and their exponent must not be negative. */
export function pow(x: Value, y: Value): Value {
  if (x.isFloat) return floatPower(x, y);
  return rarely(y.greaterEqual(64), () => integerPower(x, y, y.bits), integerPower(x, y, 6));
}

/** `pow(x, 0.5)`, which differs from the square root at −0 and −∞. */
export function powHalf(x: Value): Value {
  return select(isInfinite(x), Infinity, x.sqrt().abs());
}
