import { apply, composite, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { checkArity, checkInteger, checkOptions, type Integer } from "@ndkit/primitives";
import { checkLimits } from "@ndkit/shape";
import { checkAxes, checkReals, checkShapeIs } from "../arguments.ts";
import { countFew } from "./count-few.ts";
import { lengthFor, positionsOf } from "./labels.ts";
import { tally } from "./tally.ts";

const op = "bincount";
const OPTIONS = ["weights", "minlength"];

/** The options of {@link bincount}. */
export interface BincountOptions {
  /** What each item adds in place of 1. */
  readonly weights?: Operand | null;
  /** The least length of the result. */
  readonly minlength?: Integer;
}

/** Its inputs are the items, which lie from 0 to below `length`, and their weights if they have any. */
const bincountOp = composite(op, ([items, weights], length: number) => {
  if (weights) checkShapeIs(op, "weights", checkReals(op, "weights", weights), items.shape);
  const coordinates = [{ items, place: (block: View) => positionsOf(op, block, length) }];
  return tally(op, weights ? "float64" : "int32", checkLimits(op, [length]), coordinates, weights);
});

/**
 * How often each whole number, from 0 to the greatest, is in the 1-d `x`. Counts are int32, and sums of weights float64.
 *
 * @throws {@link IndexError} for an item that is negative or fractional.
 * @example
 * import { bincount } from "@ndkit/stats";
 * bincount([1, 3, 1]).toArray(); // => [0, 2, 0, 1]
 * bincount([0, 1, 0], { weights: [0.5, 4, 2], minlength: 3 }).toArray(); // => [2.5, 4, 0]
 */
export function bincount(x: Operand, options?: BincountOptions): NDArray {
  checkArity("bincount", arguments, 2);
  checkOptions(op, options, OPTIONS);
  const { weights = null, minlength = 0 } = options ?? {};
  const items = checkAxes(op, "x", checkReals(op, "x", toView(op, x)), 1);
  const inputs = weights === null ? [items] : [items, toView(op, weights)];
  const least = checkInteger(op, "minlength", minlength, 0);
  return new NDArray(
    countFew(inputs, least) ?? apply(bincountOp, inputs, Math.max(least, lengthFor(op, items))),
  );
}
