// The geometry of a job on tiles: the fewest axes that describe the walk, and the shape of a tile. Every choice
// about strides and the cache is made here, once, for every device.
import type { ReduceKernel, ScanKernel } from "@ndkit/kernels";
import { broadcastStrides, type Dims, mergeAxes } from "@ndkit/shape";
import type { TileGeometry } from "../devices/device.ts";
import type { View } from "../view.ts";
import { type Program, programFor } from "./program.ts";

/** How far a tile reaches along the axis that a transposed operand lies along. */
const TRANSPOSED_RUN = 32;
/** A tile that cuts the last axis is a multiple of this many items wide, to keep whole vectors. */
const WHOLE_VECTORS = 16;

// These three fix the order in which items are summed, so they are the same on every device.
const REDUCE_ITEMS = 4096;
const MIN_COLUMN_RUN = 32;
const MAX_COLUMN_RUN = 256;

const MAX_COLUMNS = 1024;
const TRANSPOSED_ROWS = 16;

const DENSE = [1];
const REPEATED = [0];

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
export function tileMap(program: Program, views: readonly View[], tileItems: number): TileGeometry {
  const { inputCount, tableCount } = program;
  const output = views[views.length - 1];
  const tiled = tableCount === 0 ? views : views.toSpliced(inputCount - tableCount, tableCount);
  // Most operations are on whole arrays and scalars, and have no axes worth merging.
  const { shape, strides } = tiled.every(
    (view) => view.size === 1 || (view.size === output.size && view.isContiguous),
  )
    ? {
        shape: [output.size],
        strides: tiled.map((view) => (view.size === 1 && output.size > 1 ? REPEATED : DENSE)),
      }
    : mergeAxes(
        output.shape,
        tiled.map((view) => broadcastStrides("plan", view, output.shape)),
      );
  const tile = shape.length === 1 ? [Math.min(shape[0], tileItems)] : chooseTile(shape, strides, tileItems);
  for (let slot = inputCount - tableCount; slot < inputCount; slot++)
    strides.splice(slot, 0, [views[slot].size]);
  return { program, strides, shape, tile, reduces: false };
}

/** How many items along the reduced axis go into one partial result. It depends on the shape alone. */
export function reduceRun([, length, inner]: Dims): number {
  if (inner === 1) return Math.min(length, REDUCE_ITEMS);
  // Columns are summed item by item, so their runs are shorter, to keep rounding errors as small.
  return Math.min(length, MAX_COLUMN_RUN, Math.max(MIN_COLUMN_RUN, Math.floor(REDUCE_ITEMS / inner)));
}

/** One level of a reduction. `outputs` must have an item for each run. */
export function tileReduce(
  kernel: ReduceKernel,
  inputs: readonly View[],
  outputs: readonly View[],
  first: number,
): TileGeometry {
  const { shape, strides } = inputs[0];
  const [outer, , inner] = shape;
  const run = reduceRun(shape);
  const columns = Math.ceil(inner / Math.ceil(inner / MAX_COLUMNS));
  const isTransposed = inner === 1 && Math.abs(strides[0]) < Math.abs(strides[1]);
  const rows = Math.max(isTransposed ? TRANSPOSED_ROWS : 1, Math.floor(REDUCE_ITEMS / (run * columns)));
  const operands = [...inputs, ...outputs];
  return {
    program: programFor(kernel, operands),
    strides: operands.map((view) => view.strides),
    shape,
    tile: [Math.min(outer, rows), run, columns],
    reduces: true,
    first,
  };
}

/** A scan takes its items one by one, so no choice of tile changes its results. */
export function tileScan(kernel: ScanKernel, input: View, output: View, tileItems: number): TileGeometry {
  const { shape } = input;
  const reduces = kernel.finish === undefined;
  const ndim = shape[2] === 1 ? 2 : 3;
  const [rows, run, columns = 1] = chooseTile(
    shape.slice(0, ndim),
    [input.strides.slice(0, ndim)],
    tileItems,
  );
  return {
    program: programFor(kernel, [input, output]),
    strides: [input.strides, reduces ? output.strides.with(1, 0) : output.strides],
    shape,
    tile: [rows, run, columns],
    reduces,
  };
}
