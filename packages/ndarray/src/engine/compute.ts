// The engine's own vocabulary: operations on Views that are already known to be valid.
import type { MapKernel, ProductKernel, ReduceKernel, ScanKernel } from "@ndkit/kernels";
import { type DType, realDType } from "@ndkit/primitives";
import { type Dims, otherAxes, reshapeStrides, sizeOf, span } from "@ndkit/shape";
import { dispatch } from "./dispatch.ts";
import type { ReduceOperation, Update } from "./operations.ts";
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
  if (realDType(dtype) === dtype) return view;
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

/** A larger reduction is done in halves, which bounds its partial results and any copy that its strides force. */
const MAX_PIECE_ITEMS = 2 ** 22;
/** Halving a reduced axis doubles the results, which is cheap only when many items go into each. */
const MIN_HALVED_COUNT = 256;

/** `shape`, with each of `axes` shrunk to `length`. */
export function reducedShape(shape: Dims, axes: readonly number[], length = 1): Dims {
  return shape.map((own, axis) => (axes.includes(axis) ? length : own));
}

function allocateReduced(
  { outputs }: ReduceKernel,
  shape: Dims,
  axes: readonly number[],
  length?: number,
): View[] {
  return outputs.map((dtype) => allocate(dtype, reducedShape(shape, axes, length)));
}

/** As the operation, but along `axes` of any shape. The outputs are contiguous, and keep those axes. */
function reduceInto(operation: ReduceOperation, axes: readonly number[]): void {
  const { merge, inputs, outputs, first } = operation;
  const [{ shape, size }] = inputs;
  const mergeAlong = (partials: readonly View[], rest: readonly number[]) => {
    reduceInto({ ...operation, kernel: merge, inputs: partials }, rest);
    for (const { storage } of partials) storage.dispose();
  };
  // Only the shape decides what is done here, so that results never depend on the strides.
  const adjacentFrom = axes.findLastIndex((axis, i) => axis - 1 !== axes[i - 1]);
  if (size > MAX_PIECE_ITEMS) {
    const count = size / outputs[0].size;
    const axis = shape.findIndex(
      (length, i) => length > 1 && (count > MIN_HALVED_COUNT || !axes.includes(i)),
    );
    const isReduced = axes.includes(axis);
    const targets = isReduced ? allocateReduced(merge, outputs[0].shape, [axis], 2) : outputs;
    const skipped = isReduced ? (count / shape[axis]) * (shape[axis] >> 1) : 0;
    for (const side of [0, 1]) {
      const halve = (view: View) => {
        const middle = view.shape[axis] >> 1;
        return view.along(axis, side === 0 ? span(0, middle) : span(middle));
      };
      const half = { inputs: inputs.map(halve), outputs: targets.map(halve), first: first + side * skipped };
      reduceInto({ ...operation, ...half }, axes);
    }
    if (isReduced) mergeAlong(targets, [axis]);
  } else if (adjacentFrom > 0) {
    // Axes that lie apart are reduced in turn, since joining them would take a copy.
    const adjacent = axes.slice(adjacentFrom);
    const partials = allocateReduced(merge, shape, adjacent);
    reduceInto({ ...operation, outputs: partials }, adjacent);
    mergeAlong(partials, axes.slice(0, adjacentFrom));
  } else {
    const flatten = (view: View) => aroundAxes(view, axes);
    const flat = inputs.map(flatten);
    dispatch({ ...operation, inputs: flat, outputs: outputs.map(flatten) });
    for (const [i, { storage }] of flat.entries()) if (storage !== inputs[i].storage) storage.dispose();
  }
}

/**
 * Reduces `axes`, which must be ascending and hold at least one item. Gives a new array for each state term.
 *
 * @param others The kernel's other inputs, which have the shape of `view`.
 */
export function reduce(
  kernel: ReduceKernel,
  merge: ReduceKernel,
  view: View,
  axes: readonly number[],
  shape: Dims,
  others: readonly View[] = [],
): View[] {
  const outputs = allocateReduced(kernel, view.shape, axes);
  reduceInto({ type: "reduce", kernel, merge, inputs: [view, ...others], outputs, first: 0 }, axes);
  return outputs.map((output) => output.withLayout(denseLayout(shape)));
}
