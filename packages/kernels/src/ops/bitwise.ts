import { select, type Value } from "../language/value.ts";
import { type ElementwiseRow, integers } from "./row.ts";

const onBits = { kinds: ["bool", ...integers], result: "same" } as const;
const shifts = { kinds: integers, others: "int8", result: "same" } as const;

/** Whether a shift keeps any bit. As in NumPy, a negative count is like one that is too large. */
const isShort = (count: Value) => count.and(-count.bits).equal(0);

function shiftLeft(x: Value, count: Value): Value {
  return select(isShort(count), x.shiftLeft(count.and(x.bits - 1)), 0);
}

function shiftRight(x: Value, count: Value): Value {
  const emptied = x.isSigned ? x.shiftRight(x.bits - 1) : 0;
  return select(isShort(count), x.shiftRight(count.and(x.bits - 1)), emptied);
}

export const bitwise = {
  bitwiseAnd: { ...onBits, body: (a, b) => a.and(b) },
  bitwiseOr: { ...onBits, body: (a, b) => a.or(b) },
  bitwiseXor: { ...onBits, body: (a, b) => a.xor(b) },
  bitwiseInvert: { ...onBits, body: (x) => x.not() },
  bitwiseLeftShift: { ...shifts, body: shiftLeft },
  bitwiseRightShift: { ...shifts, body: shiftRight },
} as const satisfies Record<string, ElementwiseRow>;
