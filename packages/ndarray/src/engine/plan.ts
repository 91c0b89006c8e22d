// Turns an operation into what a backend runs: a program, the fewest axes that describe the walk, and the
// shape of a tile. Every choice about strides and the cache is made here, once, for both backends.
import { broadcastStrides, type Dims, mergeAxes } from "@ndkit/shape";
import type { Operand, TilePlan } from "../backends/backend.ts";
import type { ReduceOperation, ScanOperation } from "./operations.ts";
import { type Program, programFor } from "./program.ts";
import type { View } from "./view.ts";

/** How far a tile reaches along the axis that a transposed operand lies along. */
const TRANSPOSED_RUN = 32;
/** A tile that cuts the last axis is a multiple of this many items wide, to keep whole vectors. */
const WHOLE_VECTORS = 16;

// These three fix the order in which items are summed, so they are the same on every backend.
const REDUCE_ITEMS = 4096;
const MIN_COLUMN_RUN = 32;
const MAX_COLUMN_RUN = 256;

const MAX_COLUMNS = 1024;
const TRANSPOSED_ROWS = 16;

const DENSE = [1];
const REPEATED = [0];

const operandOf = ({ storage, offset }: View, strides: readonly number[]): Operand => ({
  storage,
  offset,
  strides,
});

/** The axis along which some operand is dense, if that is not the last one. */
function transposedAxis(strides: readonly (readonly number[])[]): number | undefined {
  for (const operand of strides) {
    let closest = operand.length - 1;
    for (let axis = closest - 1; axis >= 0; axis--) {
      if (operand[axis] !== 0 && Math.abs(operand[axis]) < Math.abs(operand[closest])) closest = axis;
    }
    if (closest !== operand.length - 1) return closest;
  }
  return undefined;
}

/** A box of about `items`: as long as possible along the last axes, unless that would waste cache lines. */
function chooseTile(shape: Dims, strides: readonly (readonly number[])[], items: number): number[] {
  const tile = shape.map(() => 1);
  const transposed = transposedAxis(strides);
  if (transposed !== undefined) tile[transposed] = Math.min(shape[transposed], TRANSPOSED_RUN);
  let room = transposed === undefined ? items : items / tile[transposed];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    room *= tile[axis];
    const unit = axis === shape.length - 1 ? WHOLE_VECTORS : 1;
    tile[axis] = Math.min(shape[axis], Math.max(tile[axis], Math.floor(room / unit) * unit));
    room /= tile[axis];
  }
  return tile;
}

/** The program's outputs, which come last among `views`, all have one shape. */
export function planMap(program: Program, views: readonly View[], tileItems: number): TilePlan {
  const output = views[views.length - 1];
  // Most operations are on whole arrays and scalars, and have no axes worth merging.
  if (views.every((view) => view.size === 1 || (view.size === output.size && view.isContiguous))) {
    const operands = views.map((view) => operandOf(view, view.size === 1 ? REPEATED : DENSE));
    return {
      program,
      operands,
      shape: [output.size],
      tile: [Math.min(output.size, tileItems)],
      reduces: false,
    };
  }
  const { shape, strides } = mergeAxes(
    output.shape,
    views.map((view) => broadcastStrides("plan", view, output.shape)),
  );
  const operands = views.map((view, i) => operandOf(view, strides[i]));
  return { program, operands, shape, tile: chooseTile(shape, strides, tileItems), reduces: false };
}

/** How many items along the reduced axis go into one partial result. It depends on the shape alone. */
export function reduceRun([, length, inner]: Dims): number {
  if (inner === 1) return Math.min(length, REDUCE_ITEMS);
  // Columns are summed item by item, so their runs are shorter, to keep rounding errors as small.
  return Math.min(length, MAX_COLUMN_RUN, Math.max(MIN_COLUMN_RUN, Math.floor(REDUCE_ITEMS / inner)));
}

/** One level of a reduction. `outputs` must have an item for each run. */
export function planReduce({ kernel, inputs, outputs, first }: ReduceOperation): TilePlan {
  const { shape, strides } = inputs[0];
  const [outer, , inner] = shape;
  const run = reduceRun(shape);
  const columns = Math.ceil(inner / Math.ceil(inner / MAX_COLUMNS));
  const isTransposed = inner === 1 && Math.abs(strides[0]) < Math.abs(strides[1]);
  const rows = Math.max(isTransposed ? TRANSPOSED_ROWS : 1, Math.floor(REDUCE_ITEMS / (run * columns)));
  const operands = [...inputs, ...outputs];
  return {
    program: programFor(kernel, operands),
    operands,
    shape,
    tile: [Math.min(outer, rows), run, columns],
    reduces: true,
    first,
  };
}

/** A scan takes its items one by one, so no choice of tile changes its results. */
export function planScan({ kernel, input, output }: ScanOperation, tileItems: number): TilePlan {
  const { shape } = input;
  const reduces = kernel.finish === undefined;
  const operands = [
    operandOf(input, input.strides),
    operandOf(output, reduces ? output.strides.with(1, 0) : output.strides),
  ];
  const ndim = shape[2] === 1 ? 2 : 3;
  const [rows, run, columns = 1] = chooseTile(
    shape.slice(0, ndim),
    [input.strides.slice(0, ndim)],
    tileItems,
  );
  return {
    program: programFor(kernel, [input, output]),
    operands,
    shape,
    tile: [rows, run, columns],
    reduces,
  };
}
