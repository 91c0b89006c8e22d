import { select, type Value } from "../language/value.ts";
import { partwise } from "../math/complex/arithmetic.ts";
import { divideDown } from "../math/division.ts";
import { isBounded } from "../math/floats.ts";
import { type ElementwiseRow, numbers, reals } from "./row.ts";

const round = (x: Value) => x.toWhole("round");

/** To the nearest multiple of `1 / scale`. A float too large to scale has no digits there to drop. */
function roundToFraction(x: Value, scale: Value): Value {
  const scaled = x.multiply(scale);
  return select(isBounded(scaled), round(scaled).divide(scale), x);
}

/** To the nearest multiple of an even `step`. One too large for the dtype is passed as 0, or is infinite. */
function roundToStep(x: Value, step: Value): Value {
  if (x.isFloat) {
    const count = round(x.divide(step));
    return select(count.equal(0), count, select(isBounded(x), count.multiply(step), x));
  }
  const { quotient, remainder } = divideDown(x, step);
  // With the quotient's last bit added, a tie goes up only from an odd multiple.
  const goesUp = remainder.add(quotient.and(1)).greater(step.shiftRight(1));
  return quotient.add(goesUp.convert(x.type)).multiply(step);
}

export const rounding = {
  ceil: { kinds: reals, result: "same", body: (x) => x.toWhole("ceil") },
  floor: { kinds: reals, result: "same", body: (x) => x.toWhole("floor") },
  trunc: { kinds: reals, result: "same", body: (x) => x.toWhole("trunc") },
  round: { kinds: numbers, others: "float16", result: "same", body: round, complex: partwise(round) },
  // These two serve `round` with decimals.
  roundToFraction: { kinds: ["float"], result: "same", body: roundToFraction },
  roundToStep: { kinds: numbers, result: "same", body: roundToStep },
} as const satisfies Record<string, ElementwiseRow>;
