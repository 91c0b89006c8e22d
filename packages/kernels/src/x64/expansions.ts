// Shifts and conversions that have no instruction, written with ones that do. Each gives exactly the same value.
import { dtypeInfo } from "@ndkit/primitives";
import { type ScalarType, select, type Value } from "../language/value.ts";
import { NoSnippet } from "./snippet.ts";

/** A barrel shifter: one constant shift for each bit of the count. */
export function shiftInStages(direction: "shiftLeft" | "shiftRight", x: Value, count: Value): Value {
  let shifted = x;
  for (let stage = 1; stage < x.bits; stage *= 2) {
    shifted = select(count.and(stage).equal(0), shifted, shifted[direction](stage));
  }
  return shifted;
}

/** An arithmetic shift, from a logical one. */
export function shiftSigned(x: Value, count: Value): Value {
  const type = `u${x.type}` as ScalarType;
  const bits = x.convert(type);
  const places = count.literal ?? count.convert(type);
  const sign = bits.like(1n << BigInt(x.bits - 1)).shiftRight(places);
  return bits.shiftRight(places).xor(sign).subtract(sign).convert(x.type);
}

/** Each half converts exactly, so their sum is the only rounding. */
function integerToFloat(x: Value, type: ScalarType): Value {
  if (x.bits < 32) return x.convert("int32").convert(type);
  if (x.bits > 8 * dtypeInfo[type].itemSize) throw new NoSnippet();
  const half = x.bits / 2;
  const [high, low] =
    x.bits === 32
      ? [x.shiftRight(half).convert("int32"), x.and(0xffff).convert("int32")]
      : [
          x
            .convert("uint64")
            .shiftRight(half)
            .convert(x.isSigned ? "int32" : "uint32"),
          x.convert("uint32"),
        ];
  return high
    .convert(type)
    .multiply(2 ** half)
    .add(low.convert(type));
}

function floatToInteger(x: Value, type: ScalarType): Value {
  if (dtypeInfo[type].itemSize < 4) return x.convert("int32").convert(type);
  if (type === "uint32") {
    const lowered = x.subtract(2 ** 31).convert("int32");
    return select(x.less(2 ** 31), x.convert("int32"), lowered.xor(2 ** 31)).convert(type);
  }
  const whole = x.convert("float64").toWhole("trunc");
  const high = whole.multiply(2 ** -32).toWhole("floor");
  const low = whole.subtract(high.multiply(2 ** 32)).convert("uint32");
  return high
    .convert(type === "int64" ? "int32" : "uint32")
    .convert(type)
    .shiftLeft(32)
    .or(low.convert(type));
}

export function convertInStages(x: Value, type: ScalarType): Value {
  return x.isFloat ? floatToInteger(x, type) : integerToFloat(x, type);
}
