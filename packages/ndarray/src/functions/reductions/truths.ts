// Reductions of whether items are nonzero. NaN counts as nonzero.

import { reduce } from "@ndkit/engine";
import { checkArity } from "@ndkit/primitives";
import type { Unknown } from "@ndkit/shape";
import type { ReduceFunction } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import type { Operand } from "../../values/operands.ts";
import { checkCountable, defineReduction, type ReduceOptions } from "./reduction.ts";

function defineTruth(op: "all" | "any") {
  const truths = defineReduction(op, [], ({ view, axes, shape }) => {
    numericDType(op, view.dtype);
    return reduce(op, "bool", [view], axes, shape);
  });
  return function (x: Operand, options?: ReduceOptions): Unknown {
    checkArity(op, arguments, 2);
    const result = truths(x, options);
    // An array would be truthy whatever it held.
    return options?.axis == null && !options?.keepdims && options?.out === undefined ? result.item() : result;
  };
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
export const all: ReduceFunction<"truth", ReduceOptions> = defineTruth("all");

/**
 * Whether some item is nonzero. The answer takes the same forms as that of {@link all}.
 *
 * @example
 * import { any } from "@ndkit/ndarray";
 * any([0, -0]); // => false
 */
export const any: ReduceFunction<"truth", ReduceOptions> = defineTruth("any");

/**
 * How many items are nonzero, as int32.
 *
 * @throws {@link LimitError} if more than 2^31 − 1 items would go into one count.
 * @example
 * import { countNonzero } from "@ndkit/ndarray";
 * countNonzero([[0, 5], [NaN, 2]], { axis: 0 }).toArray(); // => [1, 2]
 */
export const countNonzero: ReduceFunction<"index", ReduceOptions> = defineReduction(
  "countNonzero",
  [],
  (reduction) => {
    const { op, view, axes, shape } = reduction;
    numericDType(op, view.dtype);
    checkCountable(reduction);
    return reduce("count", "bool", [view], axes, shape);
  },
);
