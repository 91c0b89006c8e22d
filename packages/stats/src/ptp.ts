import { reshapeView } from "@ndkit/engine";
import { NDArray, type ReduceOptions } from "@ndkit/ndarray";
import {
  applyRow,
  checkHasItems,
  defineReduction,
  numericDType,
  type ReduceFunction,
  viewOf,
} from "@ndkit/ndarray/internal";

/**
 * The greatest item less the least, "peak to peak". It keeps the dtype, and overflows as `subtract` does.
 *
 * @throws {@link ShapeError} if there are no items.
 * @example
 * import { ptp } from "@ndkit/stats";
 * ptp([[4, 9, 2], [1, 1, 1]], { axis: 1 }).toArray(); // => [7, 0]
 */
export const ptp: ReduceFunction<"same", ReduceOptions> = defineReduction("ptp", [], (reduction) => {
  const { op, view, axes, shape } = reduction;
  numericDType(op, view.dtype);
  checkHasItems(reduction);
  const items: NDArray = new NDArray(view);
  const ends = [items.max({ axis: axes }), items.min({ axis: axes })].map(viewOf);
  return reshapeView(viewOf(applyRow(op, "subtract", ends)), shape);
});
