// Division that rounds toward −∞, and the remainder that goes with it, as in Python and NumPy.
import { hasDoubles } from "../language/doubles.ts";
import { rarely } from "../language/rare.ts";
import { call, select, type Value } from "../language/value.ts";
import { copySign, fromBits, toBits } from "./floats.ts";

/** `a = quotient × b + remainder`, where the remainder has the sign of `b`. */
interface Division {
  readonly quotient: Value;
  readonly remainder: Value;
}

/** Turns a division that rounded toward zero into one that rounds down. */
function roundDown(quotient: Value, remainder: Value, b: Value): Division {
  const isAbove = remainder.notEqual(0).and(remainder.less(0).xor(b.less(0)));
  return {
    quotient: select(isAbove, quotient.subtract(1), quotient),
    remainder: select(isAbove, remainder.add(b), remainder),
  };
}

/** Dividing by 0 gives 0 and leaves 0, and the least integer over −1 wraps. */
function divideIntegers(a: Value, b: Value): Division {
  // The processor traps on both of those, so they multiply instead.
  const multiplies = b.isSigned ? b.equal(0).or(b.equal(-1)) : b.equal(0);
  // A select here would become a branch around the division, and keep the loop from being vectorised.
  const divisor = b.add(multiplies.convert(b.type).multiply(b.like(1).subtract(b)));
  // Vector units divide only floats. One with more digits than the integer never rounds to a whole number.
  const float = a.bits === 32 ? "float64" : "float32";
  const type = a.bits === 64 ? a.type : hasDoubles() ? float : "int64";
  const truncated = a.convert(type).divide(divisor.convert(type)).convert(a.type);
  const { quotient, remainder } = roundDown(truncated, a.subtract(truncated.multiply(divisor)), b);
  return { quotient: select(multiplies, a.multiply(b), quotient), remainder };
}

/** The exact remainder of `|a| / |b|`. */
function remainderOfMagnitudes(a: Value, b: Value): Value {
  const [x, y] = [a, b].map((operand) => operand.abs().convert("float64"));
  const quotient = x.divide(y).toWhole("trunc");
  // A quotient of 26 bits times either half of `y` is exact.
  const high = fromBits(toBits(y).and(-(2 ** 27)));
  const rest = x.subtract(quotient.multiply(high)).subtract(quotient.multiply(y.subtract(high)));
  const isUsual = quotient.less(2 ** 26).and(y.less(Infinity));
  // The quotient may have been rounded up to a whole number.
  const usual = select(rest.less(0), rest.add(y), rest);
  return rarely(isUsual.not(), () => call("fmod", x, y), usual).convert(a.type);
}

/** The quotient follows from the exact remainder, so that `1 // 0.1` is 9: the float 0.1 is over a tenth. */
function divideFloats(a: Value, b: Value): Division {
  const rest = copySign(remainderOfMagnitudes(a, b), a);
  const { quotient, remainder } = roundDown(a.subtract(rest).divide(b), rest, b);
  const below = quotient.toWhole("floor");
  const whole = select(quotient.subtract(below).greater(0.5), below.add(1), below);
  const plain = a.divide(b);
  return { quotient: select(b.equal(0), plain, copySign(whole, plain)), remainder: copySign(remainder, b) };
}

export function divideDown(a: Value, b: Value): Division {
  return a.isFloat ? divideFloats(a, b) : divideIntegers(a, b);
}
