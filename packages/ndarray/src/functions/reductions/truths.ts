// Reductions of whether items are nonzero. NaN counts as nonzero.
import { numericDType } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import { itemReader } from "../../values/items.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { checkCountable, fold, type ReduceOptions, readReduction, sumTerms } from "./reduction.ts";

/** Options that leave a single answer, which is then a plain boolean. */
export interface WholeOptions {
  readonly axis?: null;
  readonly keepdims?: false;
  readonly out?: undefined;
}

/** Options that ask for an array. */
export type PartialOptions = ReduceOptions &
  ({ readonly axis: number | readonly number[] } | { readonly keepdims: true } | { readonly out: NDArray });

function applyTruth(op: "all" | "any", x: Operand, options?: ReduceOptions): NDArray | boolean {
  const reduction = readReduction(op, x, options);
  numericDType(op, reduction.view.dtype);
  const truth = fold(op, reduction, "bool");
  const { axis = null, keepdims, out } = options ?? {};
  // An array would be truthy whatever it held.
  return axis === null && !keepdims && out === undefined
    ? (itemReader(truth)(0) as boolean)
    : deliver(op, truth, out);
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
export function all(x: Operand, options?: WholeOptions): boolean;
export function all(x: Operand, options: PartialOptions): NDArray;
export function all(x: Operand, options?: ReduceOptions): NDArray | boolean;
export function all(x: Operand, options?: ReduceOptions): NDArray | boolean {
  return applyTruth("all", x, options);
}

/**
 * Whether some item is nonzero. The answer takes the same forms as that of {@link all}.
 *
 * @example
 * import { any } from "@ndkit/ndarray";
 * any([0, -0]); // => false
 */
export function any(x: Operand, options?: WholeOptions): boolean;
export function any(x: Operand, options: PartialOptions): NDArray;
export function any(x: Operand, options?: ReduceOptions): NDArray | boolean;
export function any(x: Operand, options?: ReduceOptions): NDArray | boolean {
  return applyTruth("any", x, options);
}

/**
 * How many items are nonzero, as int32.
 *
 * @throws {@link LimitError} if more than 2^31 − 1 items would go into one count.
 * @example
 * import { countNonzero } from "@ndkit/ndarray";
 * countNonzero([[0, 5], [NaN, 2]], { axis: 0 }).toArray(); // => [1, 2]
 */
export function countNonzero(x: Operand, options?: ReduceOptions): NDArray {
  const op = "countNonzero";
  const reduction = readReduction(op, x, options);
  numericDType(op, reduction.view.dtype);
  checkCountable(reduction);
  return deliver(op, sumTerms("count", reduction, "bool"), options?.out);
}
