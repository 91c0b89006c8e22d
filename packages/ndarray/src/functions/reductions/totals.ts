import { castView } from "../../engine/compute.ts";
import type { NDArray } from "../../ndarray.ts";
import type { ReduceFunction } from "../../typing.ts";
import { convertExactly } from "../../values/exact.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { fold, readReduction, type SumOptions, totalDType } from "./reduction.ts";

function applyTotal(op: "sum" | "prod", x: Operand, options?: SumOptions): NDArray {
  const reduction = readReduction(op, x, options, ["dtype"]);
  const dtype = totalDType(op, reduction.view, options?.dtype);
  const total = fold(op, { ...reduction, view: convertExactly(op, reduction.view, dtype) }, dtype);
  return deliver(op, castView(total, dtype), options?.out);
}

/**
 * The sum of the items. Bools and integers are summed as 64-bit integers. Floats are summed in a tree,
 * along every axis, so that the error grows only with the logarithm of the count.
 *
 * @example
 * import { sum } from "@ndkit/ndarray";
 * sum([[1, 2], [3, 4]], { axis: 0 }).toArray(); // => [4, 6]
 */
export const sum: ReduceFunction<"total", SumOptions> = (x, options) => applyTotal("sum", x, options);

/**
 * The product of the items, taken one by one in row-major order, or 1 if there are none. Bools and integers
 * are multiplied as 64-bit integers, which wrap.
 *
 * @example
 * import { prod } from "@ndkit/ndarray";
 * prod([[1, 2], [3, 4]], { axis: 1 }).toArray(); // => [2, 12]
 */
export const prod: ReduceFunction<"total", SumOptions> = (x, options) => applyTotal("prod", x, options);
