import type { Value } from "../language/value.ts";

/**
 * Whether an int32 has wrapped, given an estimate in floats of what it should be. Wrapping moves it by a multiple of
 * 2^32, and the estimate of a result that fits is off by far less.
 */
export function hasWrapped(result: Value, estimate: Value): Value {
  return estimate
    .subtract(result.convert(estimate.type))
    .abs()
    .greater(2 ** 31);
}
