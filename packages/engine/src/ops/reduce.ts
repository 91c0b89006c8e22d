// Reductions along any axes. They are brought down to jobs on `[outer, length, inner]` pieces of a bounded size.
import {
  type FoldName,
  type FoldRow,
  foldKernel,
  foldRows,
  type ReduceKernel,
  type SearchName,
  type SummandName,
  searchKernels,
  searchRows,
  summandKernels,
  workingDType,
} from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import { type Dims, sizeOf, span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { programFor } from "../lowering/program.ts";
import { reduceRun, tileReduce } from "../lowering/tiling.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { emitMap } from "./map.ts";
import { along, aroundAxes, reshapeView } from "./movement.ts";
import { emitScan, scanKernelsFor } from "./scan.ts";
import { immediate } from "./sources.ts";

/** A larger reduction is done in halves, which bounds its partial results and any copy that its strides force. */
const MAX_PIECE_ITEMS = 2 ** 22;
/** Halving a reduced axis doubles the results, which is cheap only when many items go into each. */
const MIN_HALVED_COUNT = 256;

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
  const run = reduceRun(shape, from, to);
  const runs = run.map((length, i) => Math.ceil(shape[from + i] / length));
  const trace = currentTrace();
  const partials =
    sizeOf(runs) === 1
      ? outputs
      : kernel.outputs.map((dtype) => trace.allocate(dtype, shape.toSpliced(from, to - from, ...runs)));
  const views = [...inputs, ...partials];
  const program = programFor(kernel, views, true);
  const reduced = { from, to, run, isInOrder: sizeOf(shape.slice(to)) > 1, first };
  const strides = views.map((view) => view.strides);
  trace.emit(
    trace.device.tiles(tileReduce(program, shape, strides, reduced, trace.device.tileItems(program))),
    views,
    partials,
  );
  if (partials !== outputs) reduceAdjacent({ ...piece, kernel: merge, inputs: partials }, from, to);
}

function reduceAxes(piece: Piece, axes: readonly number[]): void {
  const { merge, inputs, outputs, first } = piece;
  const [{ shape, size }] = inputs;
  const mergeAlong = (partials: readonly View[], rest: readonly number[]) =>
    reduceAxes({ ...piece, kernel: merge, inputs: partials }, rest);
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
        return along(view, axis, side === 0 ? span(0, middle) : span(middle));
      };
      const half = { inputs: inputs.map(halve), outputs: targets.map(halve), first: first + side * skipped };
      reduceAxes({ ...piece, ...half }, axes);
    }
    if (isReduced) mergeAlong(targets, [axis]);
  } else if (adjacentFrom > 0) {
    // Axes that lie apart are reduced in turn, since joining them would take a copy.
    const adjacent = axes.slice(adjacentFrom);
    const partials = allocateReduced(merge, shape, adjacent);
    reduceAxes({ ...piece, outputs: partials }, adjacent);
    mergeAlong(partials, axes.slice(0, adjacentFrom));
  } else {
    const from = axes[0] ?? shape.length;
    reduceAdjacent(piece, from, from + axes.length);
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

function lowerReduce(inputs: readonly View[], params: ReduceParams): View[] {
  const { name, dtype, axes } = params;
  const [view] = inputs;
  const { identity = 0, inOrder }: Partial<FoldRow> = foldRows[name as FoldName] ?? {};
  const scanned = inOrder ? scanKernelsFor(name as FoldName, dtype).last : undefined;
  const shape = reducedShape(view.shape, axes);
  const outputs = (scanned ?? kernelsOf(params).first).outputs.map((own) =>
    currentTrace().allocate(own, shape),
  );
  if (view.size === 0) {
    emitMap(undefined, [immediate("int32", identity)], outputs[0]);
  } else if (scanned) {
    emitScan(scanned, aroundAxes(view, axes), aroundAxes(outputs[0], axes));
  } else {
    const { first: kernel, merge } = kernelsOf(params);
    reduceAxes({ kernel, merge, inputs, outputs, first: 0 }, axes);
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
