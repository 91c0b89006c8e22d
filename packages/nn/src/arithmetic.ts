import { reduce, reducedShape, type View } from "@ndkit/engine";
import { mapRowIn } from "@ndkit/ndarray/internal";

export const LEAST_NORMAL = { float32: 2 ** -126, float64: 2 ** -1022 };

/** Shorthands for the formulas of a composite, which all compute in one float dtype. */
export function arithmeticIn(dtype: "float32" | "float64") {
  return {
    row: mapRowIn(dtype),
    /** It keeps the axes. */
    sum: (view: View, axes: readonly number[]): View =>
      axes.every((axis) => view.shape[axis] === 1)
        ? view
        : reduce("sum", dtype, [view], axes, reducedShape(view.shape, axes)),
  };
}
