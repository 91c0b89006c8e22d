// The check on a setting that is a real number, such as a rate or a probability.

import { invalidArgument } from "./invalid-argument.ts";

const RANGES = {
  ordered: { words: "a number", holds: (x: number) => !Number.isNaN(x) },
  finite: { words: "a finite number", holds: Number.isFinite },
  nonzero: { words: "a finite number other than 0", holds: (x: number) => Number.isFinite(x) && x !== 0 },
  positive: { words: "a finite number above 0", holds: (x: number) => x > 0 && x < Infinity },
  nonnegative: { words: "a finite number of at least 0", holds: (x: number) => x >= 0 && x < Infinity },
  fraction: { words: "a number from 0 to 1", holds: (x: number) => x >= 0 && x <= 1 },
  belowOne: { words: "at least 0 and less than 1", holds: (x: number) => x >= 0 && x < 1 },
};

/** @throws {@link ArgumentError} unless `value` is a number in that range. */
export function checkNumber(op: string, name: string, value: unknown, range: keyof typeof RANGES): number {
  const { words, holds } = RANGES[range];
  if (typeof value === "number" && holds(value)) return value;
  throw invalidArgument(op, name, words, value);
}
