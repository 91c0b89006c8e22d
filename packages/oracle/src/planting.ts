// Checks the tolerances themselves: it plants errors in NumPy's answers, and sees whether they would be noticed.
import { type FloatDType, floatFormats, isInexact, realDType } from "@ndkit/primitives";
import { itemDifference, numbersOf, rawArrayOf, type Tolerance } from "./compare.ts";
import type { Answer } from "./numpy.ts";
import { RawArray } from "./wire.ts";

/** The relative error that no tolerance may pass: a few ulps in 16 bits, and 4 or 10 digits otherwise. */
const PLANTED_ERROR = { bfloat16: 2 ** -6, float16: 2 ** -8, float32: 2 ** -14, float64: 2 ** -34 };

/** A few sums cancel to almost nothing, and an error in proportion to those cannot be told from rounding. */
const MAX_MISSED_SHARE = 0.1;

/** Each plant gives the factor for each item. `typical` is the index of an item of median size. */
const plants: Record<string, (index: number, typical: number, error: number) => number> = {
  "a scaled result": (_index, _typical, error) => 1 + error,
  "a result of zeros": () => 0,
  "one wrong item": (index, typical, error) => (index === typical ? 1 + 2 * error : 1),
};

function* floatArraysIn(value: unknown): Generator<RawArray> {
  if (value instanceof RawArray) {
    if (isInexact(value.dtype)) yield value;
  } else if (typeof value === "object" && value !== null) {
    for (const part of Object.values(value)) yield* floatArraysIn(part);
  }
}

/** Whether each plant is noticed in one array. There are none if it has no item that a small factor would change. */
function* plantIn(expected: RawArray, tolerance: Tolerance): Generator<{ plant: string; isCaught: boolean }> {
  const { dtype, shape } = expected;
  const format = realDType(dtype) as FloatDType;
  const [error, leastNormal] = [PLANTED_ERROR[format], 2 ** (1 - floatFormats[format].bias)];
  const items = Float64Array.from(numbersOf(expected) as ArrayLike<number>);
  const sizes = items.map(Math.abs).filter((size) => size >= leastNormal && size < Infinity);
  if (sizes.length === 0) return;
  const median = sizes.sort()[sizes.length >> 1];
  const typical = items.findIndex((item) => Math.abs(item) === median);
  for (const [plant, factorOf] of Object.entries(plants)) {
    const wrong = items.map((item, i) => (Number.isFinite(item) ? item * factorOf(i, typical, error) : item));
    yield {
      plant,
      isCaught: itemDifference(rawArrayOf(dtype, shape, wrong), expected, tolerance) !== undefined,
    };
  }
}

/** The planted errors that a case's tolerance passes too often, for each dtype of result. */
export function missedErrors(
  trials: readonly { label: string; allowed: Tolerance; answer: Answer }[],
): string[] {
  const tallies = new Map<string, { planted: number; missed: string[] }>();
  for (const { label, allowed, answer } of trials) {
    if (answer.refusal !== undefined || !allowed.ulps) continue;
    for (const expected of floatArraysIn(answer.value)) {
      for (const { plant, isCaught } of plantIn(expected, allowed)) {
        const key = `${plant} in ${expected.dtype}`;
        const tally = tallies.get(key) ?? { planted: 0, missed: [] };
        tallies.set(key, tally);
        tally.planted++;
        if (!isCaught) tally.missed.push(label);
      }
    }
  }
  return [...tallies]
    .filter(([, { planted, missed }]) => missed.length > MAX_MISSED_SHARE * planted)
    .map(
      ([key, { planted, missed }]) =>
        `the tolerance passes ${key} ${missed.length} times in ${planted}, as for ${missed[0]}`,
    );
}
