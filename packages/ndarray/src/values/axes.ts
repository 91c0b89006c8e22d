// Reading the option `axis`, and laying items along one.
import { reshapeView, type View } from "@ndkit/engine";
import { checkLimits, normalizeAxis } from "@ndkit/shape";

/** All the items as one row, in row-major order. */
export function asOneRow(op: string, view: View): View {
  return reshapeView(view, checkLimits(op, [view.size]));
}

/** The axis that an option names. Without one, the array is read as a single row-major list. */
export function axisOrFlat(
  op: string,
  view: View,
  axis: number | null | undefined,
): { view: View; axis: number } {
  const along = axis == null || view.ndim === 0 ? reshapeView(view, [view.size]) : view;
  return { view: along, axis: normalizeAxis(op, axis ?? 0, along.ndim) };
}

/** The length of an axis that is known to be valid, or without one, the number of items. */
export function lengthAlong({ shape, size }: View, axis: number | null | undefined): number {
  return axis == null ? size : (shape.at(axis) ?? size);
}

/** A vector with `ndim` axes, all of length 1 but `axis`, so that it broadcasts along the others. */
export function lyingAlong(vector: View, axis: number, ndim: number): View {
  return reshapeView(vector, new Array<number>(ndim).fill(1).with(axis, vector.size));
}
