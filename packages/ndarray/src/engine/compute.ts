// The engine's own vocabulary: operations on Views that are already known to be valid.
import type { MapKernel, ReduceKernel } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import { allAxes, type Dims, reshapeStrides, sizeOf } from "@ndkit/shape";
import { dispatch } from "./dispatch.ts";
import { allocate, denseLayout, type View } from "./view.ts";

export function map(kernel: MapKernel | undefined, inputs: readonly View[], output: View): View {
  dispatch({ type: "map", kernel, inputs, output });
  return output;
}

/** Broadcasts `source` into `target`, casting as `astype` does. They may overlap. */
export function copyInto(target: View, source: View): View {
  return map(undefined, [source], target);
}

/** A new row-major array with the same items, cast as `astype` does. */
export function copyView(view: View, dtype: DType = view.dtype): View {
  return copyInto(allocate(dtype, view.shape), view);
}

/** `view` itself if it has that dtype, and otherwise a cast copy. */
export function castView(view: View, dtype: DType): View {
  return view.dtype === dtype ? view : copyView(view, dtype);
}

/** `view` itself if its items are in row-major order, and otherwise a copy. */
export function contiguous(view: View): View {
  return view.isContiguous ? view : copyView(view);
}

/** The same items under a shape of the same size: a view where the strides allow, and otherwise a copy. */
export function reshapeView(view: View, shape: Dims): View {
  const strides = reshapeStrides(view, shape);
  if (strides === undefined) return copyView(view).withLayout(denseLayout(shape));
  return view.withLayout({ shape, strides, offset: view.offset });
}

/** The items as `[outer, length, inner]`, where `length` spans `axes`, which must be in ascending order. */
export function aroundAxes(view: View, axes: readonly number[]): View {
  const last = axes.at(-1) ?? view.ndim;
  const kept = allAxes(view.ndim).filter((axis) => !axes.includes(axis));
  const groups = [kept.filter((axis) => axis < last), axes, kept.filter((axis) => axis > last)];
  const shape = groups.map((group) => sizeOf(group.map((axis) => view.shape[axis])));
  return reshapeView(view.permute([...groups[0], ...groups[1], ...groups[2]]), shape);
}

/** Reduces `axes`, which must be ascending and hold at least one item. Gives a new array for each state term. */
export function reduce(
  kernel: ReduceKernel,
  merge: ReduceKernel,
  view: View,
  axes: readonly number[],
  shape: Dims,
): View[] {
  const input = aroundAxes(view, axes);
  const outputs = kernel.outputs.map((dtype) => allocate(dtype, [input.shape[0], 1, input.shape[2]]));
  dispatch({ type: "reduce", kernel, merge, inputs: [input], outputs });
  return outputs.map((output) => output.withLayout(denseLayout(shape)));
}
