import { castView, reduce } from "@ndkit/engine";
import type { ReduceFunction } from "../../typing.ts";
import { convertExactly } from "../../values/exact.ts";
import { defineReduction, reductionRule, type SumOptions, totalDType } from "./reduction.ts";

function defineTotal(op: "sum" | "prod") {
  const gradient =
    op === "sum" ? reductionRule<SumOptions>(op, { readsInput: false }, (cotangent) => cotangent) : undefined;
  return defineReduction<SumOptions>(
    op,
    ["dtype"],
    ({ view, axes, shape }, options) => {
      const dtype = totalDType(op, view, options);
      return castView(reduce(op, dtype, [convertExactly(op, view, dtype)], axes, shape), dtype);
    },
    { gradient },
  );
}

/**
 * The sum of the items. Bools and integers are summed as 64-bit integers. Floats are summed in a tree,
 * along every axis, so that the error grows only with the logarithm of the count.
 *
 * @example
 * import { sum } from "@ndkit/ndarray";
 * sum([[1, 2], [3, 4]], { axis: 0 }).toArray(); // => [4, 6]
 */
export const sum: ReduceFunction<"total", SumOptions> = defineTotal("sum");

/**
 * The product of the items, taken one by one in row-major order, or 1 if there are none. Bools and integers
 * are multiplied as 64-bit integers, which wrap.
 *
 * @example
 * import { prod } from "@ndkit/ndarray";
 * prod([[1, 2], [3, 4]], { axis: 1 }).toArray(); // => [2, 12]
 */
export const prod: ReduceFunction<"total", SumOptions> = defineTotal("prod");
