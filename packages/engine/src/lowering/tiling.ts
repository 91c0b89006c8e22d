// The geometry of a job on tiles: the fewest axes that describe the walk, and the shape of a tile. Every choice
// about strides and the cache is made here, once, for every device.
import { limits, type ScanKernel } from "@ndkit/kernels";
import { roundUp } from "@ndkit/primitives/internal";
import { type Dims, mergeAxes, sizeOf } from "@ndkit/shape";
import type { Device, ReducedAxes, TileGeometry } from "../devices/device.ts";
import type { View } from "../view.ts";
import { evenLength } from "./blocks.ts";
import { type Program, programFor } from "./program.ts";

type Strides = readonly (readonly number[])[];

/**
 * How far a tile reaches along the axis that a transposed operand lies along: a cache line, within these bounds. Each of
 * those positions is a stream through the other operands, and a processor prefetches only a few streams.
 */
const MIN_TRANSPOSED_RUN = 8;
const MAX_TRANSPOSED_RUN = 32;
/** A tile that cuts the last axis is a multiple of this many items wide, to keep whole vectors. */
const WHOLE_VECTORS = 64;

/** A tile may be this much larger than asked for, if it then takes an axis whole. */
const MAX_STRETCH = 1.5;

// These three fix the order in which items are summed, so they are the same on every device for the host's memory.
const REDUCE_ITEMS = 4096;
const MIN_COLUMN_RUN = 32;
const MAX_COLUMN_RUN = 256;

/** The columns in a tile that is reduced where it lies. */
const MAX_COLUMNS = 1024;
/** A tile whose columns are computed and then reduced is a multiple of this wide, and has about so many items. */
const MIN_COLUMNS = 32;
const COLUMN_TILE_ITEMS = MIN_COLUMNS * MAX_COLUMN_RUN;
const TRANSPOSED_ROWS = 16;

/** The axis along which some operand is dense, if that is not the last one. */
function transposedAxis(strides: Strides): number | undefined {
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
function chooseTile(shape: Dims, strides: Strides, items: number, itemSize = 1): number[] {
  const tile = shape.map(() => 1);
  const transposed = transposedAxis(strides);
  const run = Math.max(MIN_TRANSPOSED_RUN, Math.min(limits.CACHE_LINE / itemSize, MAX_TRANSPOSED_RUN));
  if (transposed !== undefined) tile[transposed] = Math.min(shape[transposed], run);
  let budget = transposed === undefined ? items : items / tile[transposed];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    budget *= tile[axis];
    const most = Math.max(tile[axis], Math.floor(budget));
    const unit = axis === shape.length - 1 ? Math.min(WHOLE_VECTORS, most) : 1;
    const part = Math.ceil(evenLength(shape[axis], most) / unit) * unit;
    tile[axis] = shape[axis] <= MAX_STRETCH * most ? shape[axis] : part;
    budget /= tile[axis];
  }
  return tile;
}

/** @param strides Those of each operand along `shape`. A table has its length instead. */
export function tileMap(program: Program, shape: Dims, strides: Strides, tileItems: number): TileGeometry {
  const { inputCount, tableCount } = program;
  const firstTable = inputCount - tableCount;
  const tiled = strides.toSpliced(firstTable, tableCount);
  const merged =
    sizeOf(shape) === 1 ? { shape: [1], strides: tiled.map(() => [1]) } : mergeAxes(shape, tiled);
  // Part of a cache line costs more to write than to read, so a transposed output takes the longest run.
  const slot = merged.strides.findLastIndex((own) => transposedAxis([own]) !== undefined);
  const itemSize = slot >= 0 && slot < firstTable ? program.slots[slot].itemSize : 1;
  return {
    program,
    strides: (merged.strides as Strides).toSpliced(firstTable, 0, ...strides.slice(firstTable, inputCount)),
    shape: merged.shape,
    tile: chooseTile(merged.shape, merged.strides, tileItems, itemSize),
    reduced: undefined,
  };
}

/** The box of items, along the axes from `from` up to `to`, that go into one partial result. Only the shape decides. */
export function reduceRun(shape: Dims, from: number, to: number, device?: Device): number[] {
  const inner = sizeOf(shape.slice(to));
  // Columns are summed item by item, so their runs are shorter, to keep rounding errors as small.
  const columnRun = Math.min(MAX_COLUMN_RUN, Math.max(MIN_COLUMN_RUN, Math.floor(REDUCE_ITEMS / inner)));
  let budget = device?.longestRun?.(inner) ?? (inner === 1 ? REDUCE_ITEMS : columnRun);
  const run = shape.slice(from, to);
  for (let axis = run.length - 1; axis >= 0; axis--) {
    run[axis] = Math.min(run[axis], budget);
    budget = Math.floor(budget / run[axis]);
  }
  return run;
}

/** Joins each reduced axis to the next where the run covers that whole, and the whole slots lie evenly along both. */
function mergeReduced(program: Program, shape: Dims, run: Dims, strides: Strides) {
  const merged = { shape: [] as number[], run: [] as number[], strides: strides.map((): number[] => []) };
  for (const [axis, length] of shape.entries()) {
    if (length === 1) continue;
    const last = merged.shape.length - 1;
    const liesEvenly = (own: readonly number[], slot: number) =>
      program.slots[slot].isReduced || merged.strides[slot][last] === own[axis] * length;
    const joins = last >= 0 && run[axis] === length && strides.every(liesEvenly);
    merged.shape.push(length * (joins ? (merged.shape.pop() as number) : 1));
    merged.run.push(run[axis] * (joins ? (merged.run.pop() as number) : 1));
    for (const [slot, own] of strides.entries()) {
      if (!joins) merged.strides[slot].push(own[axis]);
      else if (!program.slots[slot].isReduced) merged.strides[slot][last] = own[axis];
    }
  }
  return merged.shape.length > 0 ? merged : { shape: [1], run: [1], strides: strides.map(() => [0]) };
}

/** One level of a reduction, along with any maps around it. A reduced operand has an item for each `run`. */
export function tileReduce(
  program: Program,
  shape: Dims,
  strides: Strides,
  { from, to, run, isInOrder, first }: ReducedAxes & { readonly run: Dims },
  tileItems: number,
): TileGeometry {
  const stridesBetween = (start: number, end?: number) => strides.map((own) => own.slice(start, end));
  const outer = mergeAxes(shape.slice(0, from), stridesBetween(0, from));
  const middle = mergeReduced(program, shape.slice(from, to), run, stridesBetween(from, to));
  const inner = mergeAxes(shape.slice(to), stridesBetween(to));

  const isLone = program.steps.length === 1;
  const budget = (isLone ? REDUCE_ITEMS : tileItems) / sizeOf(run);
  const computed = Math.max(budget, COLUMN_TILE_ITEMS / Math.max(MIN_COLUMN_RUN, sizeOf(run)));
  const width = isLone ? Math.min(MAX_COLUMNS, 8 * budget) : roundUp(computed, MIN_COLUMNS);
  const columns = chooseTile(inner.shape, [], width);
  const [across, along] = [outer.strides[0].at(-1), middle.strides[0].at(-1)] as number[];
  const isTransposed = columns.length === 0 && across !== 0 && Math.abs(across) < Math.abs(along);
  const rows = Math.max(isTransposed ? TRANSPOSED_ROWS : 1, budget / sizeOf(columns));
  return {
    program,
    strides: strides.map((_, slot) => [outer, middle, inner].flatMap((group) => group.strides[slot])),
    shape: [...outer.shape, ...middle.shape, ...inner.shape],
    tile: [...chooseTile([...outer.shape, 1], [], rows).slice(0, -1), ...middle.run, ...columns],
    reduced: { from: outer.shape.length, to: outer.shape.length + middle.shape.length, isInOrder, first },
  };
}

/** A scan takes its items one by one, so no choice of tile changes its results. */
export function tileScan(
  kernel: ScanKernel,
  input: View,
  output: View,
  tileItems: (program: Program) => number,
): TileGeometry {
  const { shape } = input;
  const givesTotals = kernel.finish === undefined;
  const program = programFor(kernel, [input, output], givesTotals);
  const ndim = shape[2] === 1 ? 2 : 3;
  const [rows, run, columns = 1] = chooseTile(
    shape.slice(0, ndim),
    [input.strides.slice(0, ndim)],
    tileItems(program),
  );
  return {
    program,
    strides: [input.strides, givesTotals ? output.strides.with(1, 0) : output.strides],
    shape,
    tile: [rows, run, columns],
    reduced: { from: 1, to: 2, isInOrder: true, first: 0 },
  };
}
