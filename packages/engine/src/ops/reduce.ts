// Reductions along any axes. They are brought down to jobs on `[outer, length, inner]` pieces of a bounded size.
import {
  elementwiseKernel,
  type FoldName,
  type FoldRow,
  foldKernel,
  foldRows,
  type MapKernel,
  type ReduceKernel,
  type SearchName,
  type SummandName,
  searchKernels,
  searchRows,
  summandKernels,
  termKernel,
  workingDType,
} from "@ndkit/kernels";
import { isInexact, type NumericDType, realDType } from "@ndkit/primitives";
import { type Dims, sameShape, sizeOf, span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { reduceRun } from "../lowering/tiling.ts";
import { primitive } from "../op.ts";
import { reduceLoop } from "../operation.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { emitMap } from "./map.ts";
import { along, aroundAxes, permute, reshapeView } from "./movement.ts";
import { emitScan, scanKernelsFor } from "./scan.ts";
import { immediate } from "./sources.ts";

/** A reduction with more partial results than this is done in halves. */
const MAX_PARTIALS = 2 ** 20;
/** Halving a reduced axis doubles the results, which is cheap only when many items go into each. */
const MIN_HALVED_COUNT = 256;

const MAX_UNROLLED = 16;
const MIN_UNROLLED_RESULTS = 2048;

/** Part of a reduction. The outputs are contiguous, and keep the reduced axes. */
interface Piece {
  readonly kernel: ReduceKernel;
  /** Combines the results of several tiles. */
  readonly merge: ReduceKernel;
  readonly inputs: readonly View[];
  readonly outputs: readonly View[];
  /** The position of the first item, when the inputs are a piece of a longer axis. */
  readonly first: number;
}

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
  return outputs.map((dtype) => currentTrace().allocate(dtype, reducedShape(shape, axes, length)));
}

/**
 * Reduces the axes from `from` up to `to`. Each run of items gives one partial result, and those are reduced in the same
 * way until one is left. So sums form a tree whose shape depends on neither the strides nor the threads.
 */
function reduceAdjacent(piece: Piece, from: number, to: number): void {
  const { kernel, merge, inputs, outputs, first } = piece;
  const { shape } = inputs[0];
  const trace = currentTrace();
  const run = reduceRun(shape, from, to, trace.device);
  const runs = run.map((length, i) => Math.ceil(shape[from + i] / length));
  const partials =
    sizeOf(runs) === 1
      ? outputs
      : kernel.outputs.map((dtype) => trace.allocate(dtype, shape.toSpliced(from, to - from, ...runs)));
  const isInOrder = sizeOf(shape.slice(to)) > 1;
  trace.record(reduceLoop(kernel, inputs, partials, { from, to, run, isInOrder, first }));
  if (partials !== outputs) reduceAdjacent({ ...piece, kernel: merge, inputs: partials }, from, to);
}

function reduceAxes(piece: Piece, axes: readonly number[]): void {
  const { merge, inputs, outputs, first } = piece;
  const [{ shape, size }] = inputs;
  const mergeAlong = (partials: readonly View[], rest: readonly number[]) =>
    reduceAxes({ ...piece, kernel: merge, inputs: partials }, rest);
  // Only the shape decides what is done here, so that results never depend on the strides.
  const adjacentFrom = axes.findLastIndex((axis, i) => axis - 1 !== axes[i - 1]);
  const from = axes[adjacentFrom] ?? shape.length;
  const to = (axes.at(-1) ?? shape.length - 1) + 1;
  if (
    size / sizeOf(reduceRun(shape, from, to, currentTrace().device)) >
    Math.max(MAX_PARTIALS, outputs[0].size)
  ) {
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
        return along(view, axis, side === 0 ? span(0, middle) : span(middle));
      };
      const half = { inputs: inputs.map(halve), outputs: targets.map(halve), first: first + side * skipped };
      reduceAxes({ ...piece, ...half }, axes);
    }
    if (isReduced) mergeAlong(targets, [axis]);
  } else if (adjacentFrom > 0) {
    // Axes that lie apart are reduced in turn, since joining them would take a copy.
    const adjacent = axes.slice(adjacentFrom);
    const earlier = axes.slice(0, adjacentFrom);
    // A fold of one item is that item.
    const isIdle = (own: readonly number[]) =>
      piece.kernel === merge && own.every((axis) => shape[axis] === 1);
    if (isIdle(adjacent) || isIdle(earlier)) {
      reduceAxes(piece, isIdle(adjacent) ? earlier : adjacent);
      return;
    }
    const partials = allocateReduced(merge, shape, adjacent);
    reduceAxes({ ...piece, outputs: partials }, adjacent);
    mergeAlong(partials, earlier);
  } else {
    reduceAdjacent(piece, from, to);
  }
}

export interface ReduceParams {
  readonly name: FoldName | SearchName | SummandName;
  /** The dtype that the items are cast to. */
  readonly dtype: NumericDType;
  /** In ascending order. Unless the row has an identity, they must hold items. */
  readonly axes: readonly number[];
}

function kernelsOf({ name, dtype }: ReduceParams): { first: ReduceKernel; merge: ReduceKernel } {
  if (name in searchRows) return searchKernels(name as SearchName, dtype);
  if (!(name in foldRows)) return summandKernels(name as SummandName, dtype);
  const kernel = foldKernel(name as FoldName, workingDType(dtype));
  return { first: kernel, merge: kernel };
}

/** A few items follow one by one in any case. As maps on slices, they run across the other axes, and fuse on. */
function unroll(inputs: readonly View[], output: View, axis: number, { name, dtype }: ReduceParams): void {
  const total = output.dtype as NumericDType;
  const { folds } = foldRows[name as FoldName] ?? foldRows.sum;
  const step = (kernel: MapKernel, operands: View[], target?: View) =>
    emitMap(kernel, operands, target ?? currentTrace().allocate(total, output.shape));
  const terms = Array.from({ length: inputs[0].shape[axis] }, (_, i) => {
    const slices = inputs.map((view) => along(view, axis, span(i, i + 1)));
    return name in foldRows ? slices[0] : step(termKernel(name as SummandName, dtype), slices);
  });
  // A sum begins at 0, so that one of negative zeros is positive.
  if (folds === "add" && isInexact(total)) terms.splice(1, 0, immediate(realDType(total), 0));
  const fold = elementwiseKernel(folds, total);
  terms.reduce((sum, term, i) => step(fold, [sum, term], i === terms.length - 1 ? output : undefined));
}

/** The same items, with `axes` in the order that they lie in memory. It is `view` itself if they already are. */
export function inMemoryOrder(view: View, axes: readonly number[]): View {
  const long = axes.filter((axis) => view.shape[axis] > 1);
  const spacing = (axis: number) => Math.abs(view.strides[axis]) || Number.MAX_SAFE_INTEGER;
  const sorted = long.toSorted((a, b) => spacing(b) - spacing(a));
  const order = view.shape.map((_, axis) => sorted[long.indexOf(axis)] ?? axis);
  return sameShape(sorted, long) ? view : permute(view, order);
}

function lowerReduce(inputs: readonly View[], params: ReduceParams): View[] {
  const { name, dtype, axes } = params;
  const [view] = inputs;
  const { identity = 0, inOrder }: Partial<FoldRow> = foldRows[name as FoldName] ?? {};
  const scanned = inOrder ? scanKernelsFor(name as FoldName, dtype).last : undefined;
  const shape = reducedShape(view.shape, axes);
  const outputs = (scanned ?? kernelsOf(params).first).outputs.map((own) =>
    currentTrace().allocate(own, shape),
  );
  const long = axes.filter((axis) => view.shape[axis] > 1);
  const isShort =
    long.length === 1 &&
    view.shape[long[0]] <= MAX_UNROLLED &&
    outputs.length === 1 &&
    outputs[0].size >= MIN_UNROLLED_RESULTS;
  if (view.size === 0) {
    emitMap(undefined, [immediate("int32", identity)], outputs[0]);
  } else if (scanned) {
    emitScan(scanned, aroundAxes(view, axes), aroundAxes(outputs[0], axes));
  } else if (isShort) {
    unroll(inputs, outputs[0], long[0], params);
  } else {
    const { first: kernel, merge } = kernelsOf(params);
    // No order changes a fold of integers or bools.
    const isExact = !isInexact(dtype) && inputs.length === 1 && outputs.length === 1;
    reduceAxes(
      { kernel, merge, inputs: isExact ? [inMemoryOrder(view, axes)] : inputs, outputs, first: 0 },
      axes,
    );
  }
  return outputs;
}

/** Its inputs have one shape. It gives a new array for each term of the row's state, with the axes kept. */
export const reduceOp = primitive("reduce", lowerReduce);

/**
 * Folds the items with a row, or sums a term of those at the same place in each input. The result has `shape`, and
 * may have a wider dtype than the one computed in.
 */
export function reduce(
  name: FoldName | SummandName,
  dtype: NumericDType,
  inputs: readonly View[],
  axes: readonly number[],
  shape: Dims,
): View {
  return reshapeView(apply(reduceOp, inputs, { name, dtype, axes })[0], shape);
}

/** The first best item along the axes, which may come in a wider dtype, and its int32 position. */
export function search(name: SearchName, view: View, axes: readonly number[], shape: Dims): View[] {
  const params = { name, dtype: view.dtype as NumericDType, axes };
  return apply(reduceOp, [view], params).map((output) => reshapeView(output, shape));
}
