// Reductions of whether items are nonzero. NaN counts as nonzero.

import { along, apply, composite, lazyNodeOf, reduce, type View } from "@ndkit/engine";
import { checkArity } from "@ndkit/primitives";
import { allAxes, span, type Unknown } from "@ndkit/shape";
import type { ReduceFunction } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { onlyItem } from "../../values/items.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { checkCountable, defineReduction, type ReduceOptions } from "./reduction.ts";

/** For a smaller array, trying a part first would save no time. */
const MIN_SEARCHED_ITEMS = 2 ** 16;
/** The sizes of the leading parts that are tried first. Together they are a small share of any array that has them. */
const LEADING_ITEMS = [2 ** 10, 2 ** 15, 2 ** 20, 2 ** 25];
const LEAST_GROWTH = 16;

/** A block of at most `count` items from the start of each axis. */
function leading(view: View, count: number): View {
  let [block, budget] = [view, count];
  for (let axis = view.ndim - 1; axis >= 0; axis--) {
    block = along(block, axis, span(0, budget));
    budget = Math.floor(budget / block.shape[axis]);
  }
  return block;
}

function defineTruth(op: "all" | "any") {
  const truths = defineReduction(op, [], ({ view, axes, shape }) => {
    numericDType(op, view.dtype);
    return reduce(op, "bool", [view], axes, shape);
  });
  const ofLeading = composite(op, ([view], count: number) => {
    numericDType(op, view.dtype);
    return reduce(op, "bool", [count < view.size ? leading(view, count) : view], allAxes(view.ndim), []);
  });
  const deciding = op === "any";

  /** One deciding item settles the answer, and a large array often has one near its start. */
  function ofWhole(view: View): boolean {
    const isDecidedBy = (count: number) => onlyItem(op, apply(ofLeading, [view], count)) === deciding;
    const isEarly = (count: number) => count * LEAST_GROWTH <= view.size && isDecidedBy(count);
    // Reading a part of a lazy array would store all of it, where the whole reduction fuses with its recipe.
    const triesEarly = view.size >= MIN_SEARCHED_ITEMS && lazyNodeOf(view) === undefined;
    return ((triesEarly && LEADING_ITEMS.some(isEarly)) || isDecidedBy(view.size)) === deciding;
  }

  return function (x: Operand, options?: ReduceOptions): Unknown {
    checkArity(op, arguments, 2);
    if (options === undefined) return ofWhole(toView(op, x));
    const result = truths(x, options);
    // An array would be truthy whatever it held.
    return options.axis == null && !options.keepdims && options.out === undefined ? result.item() : result;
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
