// The engine's own vocabulary: operations on Views that are already known to be valid.
import type { MapKernel, ProductKernel, ScanKernel } from "@ndkit/kernels";
import { type DType, isComplexDType, realDType } from "@ndkit/primitives";
import { type Dims, otherAxes, reshapeStrides, sizeOf } from "@ndkit/shape";
import { dispatch } from "./dispatch.ts";
import type { Update } from "./operations.ts";
import { allocate, denseLayout, View } from "./view.ts";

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

/** Complex items as their parts, along a last axis that must have stride 1 and becomes twice as long. */
export function asParts(view: View): View {
  const { dtype, storage, shape, strides, offset, ndim } = view;
  if (!isComplexDType(dtype)) return view;
  return new View(realDType(dtype), storage, {
    shape: shape.with(-1, 2 * shape[ndim - 1]),
    strides: strides.map((stride) => 2 * stride).with(-1, 1),
    offset: 2 * offset,
  });
}

/** The items as `[outer, length, inner]`, where `length` spans `axes`, which must be in ascending order. */
export function aroundAxes(view: View, axes: readonly number[]): View {
  const last = axes.at(-1) ?? view.ndim;
  const kept = otherAxes(view.ndim, axes);
  const groups = [kept.filter((axis) => axis < last), axes, kept.filter((axis) => axis > last)];
  const shape = groups.map((group) => sizeOf(group.map((axis) => view.shape[axis])));
  return reshapeView(view.permute([...groups[0], ...groups[1], ...groups[2]]), shape);
}

/** See {@link MatmulOperation}. No axis may be empty. */
export function multiplyInto(kernel: ProductKernel, output: View, a: View, b: View, update: Update): void {
  dispatch({ type: "matmul", kernel, a, b, output, update });
}

export function scan(kernel: ScanKernel, input: View, output: View): View {
  if (input.size > 0) dispatch({ type: "scan", kernel, input, output });
  return output;
}
