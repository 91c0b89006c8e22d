// Draws an array from a row of distributions.ts.
import { NDArray } from "@ndkit/ndarray";
import { convertExactly, viewOf } from "@ndkit/ndarray/internal";
import { checkOptions, type DType } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import type { Pcg64 } from "../bits/pcg64.ts";
import { type Distribution, distributions } from "./distributions.ts";
import type { DrawOptions } from "./options.ts";
import { checkDTypeAmong, readParameter, resultShape, spreadOver } from "./parameters.ts";
import { FLOAT_DTYPES, filledArray, INTEGER_DTYPES } from "./results.ts";

const COUNT_DTYPES: readonly DType[] = [...INTEGER_DTYPES, ...FLOAT_DTYPES];

/** One value for every draw, or one for each. */
type Values = number | Float64Array;

const valueAt = (values: Values, i: number) => (typeof values === "number" ? values : values[i]);

/** Visits each run of draws that have the same parameters, so that they share the work of setting up. */
function forEachRun(
  size: number,
  [firsts, seconds = 0]: readonly Values[],
  visit: (start: number, end: number, first: number, second: number) => void,
): void {
  if (typeof firsts === "number" && typeof seconds === "number") {
    visit(0, size, firsts, seconds);
    return;
  }
  for (let start = 0, end = 1; start < size; start = end++) {
    const first = valueAt(firsts, start);
    const second = valueAt(seconds, start);
    while (end < size && valueAt(firsts, end) === first && valueAt(seconds, end) === second) end++;
    visit(start, end, first, second);
  }
}

/** Draws are made in float64 and converted once, so that every dtype follows the same stream. */
export function drawArray(
  op: keyof typeof distributions,
  bits: Pcg64,
  options?: DrawOptions<DType>,
): NDArray {
  const { parameters, isDiscrete, check, fill }: Distribution = distributions[op];
  checkOptions(op, options, [...parameters.map(({ name }) => name), "shape", "dtype"]);
  const dtype = isDiscrete
    ? checkDTypeAmong(op, options?.dtype ?? "int64", COUNT_DTYPES)
    : checkDTypeAmong(op, options?.dtype ?? "float64", FLOAT_DTYPES);
  const given = parameters.map(({ name, rule, fallback }) => {
    return readParameter(
      op,
      name,
      rule,
      (options as Record<string, unknown> | undefined)?.[name] ?? fallback,
    );
  });
  const shape = resultShape(
    op,
    options?.shape,
    given.filter((value) => typeof value !== "number"),
  );
  const size = sizeOf(shape);
  const values = given.map((value) => {
    return typeof value === "number" ? value : spreadOver(op, shape, value).storage.write("float64");
  });
  if (check !== undefined) forEachRun(size, values, (_start, _end, first, second) => check(first, second));

  const draws = filledArray(op, shape, dtype === "float32" ? dtype : "float64", (items) => {
    forEachRun(size, values, (start, end, first, second) => fill(bits, items, start, end, first, second));
  });
  return draws.dtype === dtype ? draws : new NDArray(convertExactly(op, viewOf(draws), dtype));
}
