// Draws an array from one entry of the table in distributions.ts.
import { mapRow, type View } from "@ndkit/engine";
import { convertExactly } from "@ndkit/ndarray/internal";
import { checkOptions, type DType } from "@ndkit/primitives";
import { sameShape } from "@ndkit/shape";
import { drawAll, type Values } from "../algorithms/in-addon.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import { type Distribution, distributions } from "./distributions.ts";
import type { DrawOptions } from "./options.ts";
import { checkDTypeAmong, checkedValues, readParameter, resultShape, spreadOver } from "./parameters.ts";
import { COUNT_DTYPES, drawn, FLOAT_DTYPES } from "./results.ts";

const valueAt = (values: Values, i: number) => (typeof values === "number" ? values : values[i]);

/** Visits each run of draws that have the same parameters, so that they share the work of setting up. */
function forEachRun(
  from: number,
  size: number,
  firsts: Values,
  seconds: Values,
  visit: (start: number, end: number, first: number, second: number) => void,
): void {
  if (typeof firsts === "number" && typeof seconds === "number") {
    visit(from, size, firsts, seconds);
    return;
  }
  for (let start = from, end = from + 1; start < size; start = end++) {
    const first = valueAt(firsts, start);
    const second = valueAt(seconds, start);
    while (end < size && valueAt(firsts, end) === first && valueAt(seconds, end) === second) end++;
    visit(start, end, first, second);
  }
}

/** Draws are made in float64 and converted once, so that every dtype follows the same stream. */
function defineDraw(op: keyof typeof distributions): (bits: Pcg64, options?: DrawOptions<DType>) => View {
  const { parameters, isDiscrete, sampler, check, fill, transform }: Distribution = distributions[op];
  const known = [...parameters.map(({ name }) => name), "shape", "dtype"];
  return (bits, options) => {
    checkOptions(op, options, known);
    const dtype = isDiscrete
      ? checkDTypeAmong(op, options?.dtype ?? "int64", COUNT_DTYPES)
      : checkDTypeAmong(op, options?.dtype ?? "float64", FLOAT_DTYPES);
    const given = parameters.map(({ name, rule, fallback }) =>
      readParameter(op, name, rule, (options as Record<string, unknown> | undefined)?.[name] ?? fallback),
    );
    const arrays = given.filter((value) => typeof value !== "number");
    const shape = resultShape(op, options?.shape, arrays);
    const valuesOf = (position: number): Values => {
      const value = position < given.length ? given[position] : 0;
      if (typeof value === "number") return value;
      const { name, rule } = parameters[position];
      const own = checkedValues(op, name, rule, value);
      return sameShape(value.shape, shape) ? own : spreadOver(op, shape, value, "float64");
    };
    const filled = drawn(dtype === "float32" && !transform ? dtype : "float64", shape, arrays, (items) => {
      const firsts = valuesOf(0);
      const seconds = valuesOf(1);
      if (check !== undefined)
        forEachRun(0, items.length, firsts, seconds, (_start, _end, first, second) => check(first, second));
      // A run of uniform draws needs no sampler, and so can have threads.
      const isPlain = sampler === "uniform" && arrays.length === 0;
      drawAll(bits, isPlain ? undefined : sampler, items, [firsts, seconds], (from, to) =>
        forEachRun(from, to, firsts, seconds, (start, end, first, second) =>
          fill(bits, items, start, end, first, second),
        ),
      );
    });
    const draws = transform ? mapRow(transform, "float64", filled) : filled;
    return draws.dtype === dtype ? draws : convertExactly(op, draws, dtype);
  };
}

export const draw = {
  uniform: defineDraw("uniform"),
  normal: defineDraw("normal"),
  lognormal: defineDraw("lognormal"),
  exponential: defineDraw("exponential"),
  gamma: defineDraw("gamma"),
  beta: defineDraw("beta"),
  binomial: defineDraw("binomial"),
  poisson: defineDraw("poisson"),
} satisfies Record<keyof typeof distributions, unknown>;
