import { ArgumentError, describe } from "@ndkit/primitives";

/** @throws {@link ArgumentError} unless `value` is a number from 0 up to, but not including, `limit`. */
export function checkBelow(op: string, name: string, value: unknown, limit = Infinity): number {
  if (typeof value === "number" && value >= 0 && value < limit) return value;
  const expected = limit === Infinity ? "a finite number of at least 0" : `at least 0 and less than ${limit}`;
  throw new ArgumentError(`${op}: ${name} must be ${expected}, received ${describe(value)}`);
}
