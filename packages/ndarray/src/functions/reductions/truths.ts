// Reductions of whether items are nonzero. NaN counts as nonzero.

import type { Unknown } from "@ndkit/shape";
import type { ReduceFunction } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { itemReader } from "../../values/items.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { checkCountable, fold, type ReduceOptions, readReduction, sumTerms } from "./reduction.ts";

function applyTruth(op: "all" | "any", x: Operand, options?: ReduceOptions): Unknown {
  const reduction = readReduction(op, x, options);
  numericDType(op, reduction.view.dtype);
  const truth = fold(op, reduction, "bool");
  const { axis = null, keepdims, out } = options ?? {};
  // An array would be truthy whatever it held.
  return axis === null && !keepdims && out === undefined ? itemReader(truth)(0) : deliver(op, truth, out);
}

/**
 * Whether every item is nonzero, as is so of no items. Without `axis`, `keepdims` or `out` the answer is a
 * plain boolean, and otherwise a bool array.
 *
 * @example
 * import { all } from "@ndkit/ndarray";
 * all([1, NaN]); // => true
 * all([[1, 0], [2, 3]], { axis: 1 }).toArray(); // => [false, true]
 */
export const all: ReduceFunction<"truth", ReduceOptions> = (x, options) => applyTruth("all", x, options);

/**
 * Whether some item is nonzero. The answer takes the same forms as that of {@link all}.
 *
 * @example
 * import { any } from "@ndkit/ndarray";
 * any([0, -0]); // => false
 */
export const any: ReduceFunction<"truth", ReduceOptions> = (x, options) => applyTruth("any", x, options);

/**
 * How many items are nonzero, as int32.
 *
 * @throws {@link LimitError} if more than 2^31 − 1 items would go into one count.
 * @example
 * import { countNonzero } from "@ndkit/ndarray";
 * countNonzero([[0, 5], [NaN, 2]], { axis: 0 }).toArray(); // => [1, 2]
 */
export const countNonzero: ReduceFunction<"index", ReduceOptions> = (x, options) => {
  const op = "countNonzero";
  const reduction = readReduction(op, x, options);
  numericDType(op, reduction.view.dtype);
  checkCountable(reduction);
  return deliver(op, sumTerms("count", reduction, "bool"), options?.out);
};
