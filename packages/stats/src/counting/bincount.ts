import { castView } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { readPositions } from "@ndkit/ndarray/internal";
import { checkInteger, checkOptions } from "@ndkit/primitives";
import { checkLimits, IndexError } from "@ndkit/shape";
import { checkAxes, checkShapeIs, readReals } from "../arguments.ts";
import { tally } from "./tally.ts";

/** The options of {@link bincount}. */
export interface BincountOptions {
  /** What each item adds in place of 1. */
  readonly weights?: Operand | null;
  /** The least length of the result. */
  readonly minlength?: number;
}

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
  const op = "bincount";
  checkOptions(op, options, ["weights", "minlength"]);
  const { weights: given = null, minlength = 0 } = options ?? {};
  const view = checkAxes(op, "x", readReals(op, "x", x), 1);
  const weights =
    given === null ? undefined : checkShapeIs(op, "weights", readReals(op, "weights", given), view.shape);
  let length = checkInteger(op, "minlength", minlength, 0);
  if (view.size > 0) {
    for (const extreme of [nd.min, nd.max]) {
      const item = Number(extreme(new NDArray(view)).item());
      if (item < 0 || !Number.isInteger(item)) {
        throw new IndexError(`${op}: expected whole numbers of at least 0, received ${item}`);
      }
      length = Math.max(length, item + 1);
    }
  }
  const shape = checkLimits(op, [length]);
  const places = readPositions(op, view.dtype === "bool" ? castView(view, "int32") : view, length, 0);
  const totals = nd.zeros(shape, { dtype: weights ? "float64" : "int32" });
  tally(totals, places, weights);
  return totals;
}
