// Brings a reduction along any axes down to operations on `[outer, length, inner]` pieces of a bounded size.
import type { ReduceKernel } from "@ndkit/kernels";
import { type Dims, span } from "@ndkit/shape";
import { aroundAxes } from "./compute.ts";
import { dispatch } from "./dispatch.ts";
import type { ReduceOperation } from "./operations.ts";
import { allocate, denseLayout, type View } from "./view.ts";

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
