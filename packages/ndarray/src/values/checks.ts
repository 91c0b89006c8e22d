// Checks that many functions make on their operands.

import { checkHeap, type View } from "@ndkit/engine";
import { type DType, DTypeError, isNumeric, LimitError, type NumericDType } from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";

const MAX_LISTED_VIEWS = 2 ** 21;
/** What an array and its view take of the JavaScript heap, with their place in a list. */
const VIEW_BYTES = 136;

/**
 * @param added How many of them have yet to be made.
 * @throws {@link LimitError} for more views than one call may make, or than the heap can hold.
 */
export function checkViewCount(op: string, count: number, added = count): void {
  if (count <= MAX_LISTED_VIEWS) {
    checkHeap(op, added * VIEW_BYTES);
    return;
  }
  throw new LimitError(`${op}: a list may have ${MAX_LISTED_VIEWS} arrays, but this takes ${count}`);
}

/** @throws {@link ShapeError} if `view` has fewer axes than `least`. */
export function checkHasAxes(op: string, view: View, least: 1 | 2): View {
  if (view.ndim >= least) return view;
  const received = view.ndim === 0 ? "a 0-d array" : formatShape(view.shape);
  throw new ShapeError(`${op}: expected at least ${least === 1 ? "1 axis" : "2 axes"}, received ${received}`);
}

/** @throws {@link DTypeError} for `string` and `bytes`. */
export function numericDType(op: string, dtype: DType): NumericDType {
  if (isNumeric(dtype)) return dtype;
  throw new DTypeError(`${op}: expected a numeric dtype, received ${dtype}`);
}
