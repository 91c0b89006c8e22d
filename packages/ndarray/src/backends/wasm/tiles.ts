// Runs a plan on WebAssembly: each tile is gathered into scratch memory, worked on, and scattered.
import { type MapKernel, WASM_TILE_PADDING } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import { allAxes, type Dims, rowMajorStrides, sameShape, sizeOf } from "@ndkit/shape";
import type { View } from "../../engine/view.ts";
import { BoxCopier, copyRun, type Words, wordFormat } from "../../engine/words.ts";
import type { TilePlan } from "../backend.ts";
import { getScratch } from "./scratch.ts";

/** Larger than the native tile, since each copy in and out has a fixed cost. */
export const TILE_ITEMS = 8192;

/** The bytes for each operand of a loop: a tile of the widest items, and more than its padding. */
const LOOP_SLOTS = [0, 1, 2].map(() => 16 * (TILE_ITEMS + 64));

const MIDDLE_AXIS = 1;

/**
 * Calls `visit` with the index of each tile's first item, and the tile's shape, which is smaller at an edge.
 *
 * @param order The axes, from the slowest to the fastest.
 */
export function forEachTile(
  shape: Dims,
  tile: Dims,
  visit: (start: Dims, lengths: Dims) => void,
  order = allAxes(shape.length),
): void {
  const start = shape.map(() => 0);
  for (let rank = 0; rank >= 0; ) {
    visit(
      start,
      tile.map((length, i) => Math.min(length, shape[i] - start[i])),
    );
    for (rank = shape.length - 1; rank >= 0; rank--) {
      const axis = order[rank];
      start[axis] += tile[axis];
      if (start[axis] < shape[axis]) break;
      start[axis] = 0;
    }
  }
}

export function positionOf({ offset, strides }: { offset: number; strides: Dims }, index: Dims): number {
  let position = offset;
  for (let axis = 0; axis < index.length; axis++) position += index[axis] * strides[axis];
  return position;
}

export function runLoop(kernel: MapKernel, operands: readonly View[]): void {
  const { size } = operands[0];
  const arrays = operands.map(({ storage, dtype }) => storage.readElements(wordFormat(dtype).word));
  const scratch = getScratch();
  const addresses = scratch.reserve(LOOP_SLOTS);
  const run = scratch.compile(kernel);
  for (let start = 0; start < size; start += TILE_ITEMS) {
    const count = Math.min(TILE_ITEMS, size - start);
    for (let slot = 0; slot < operands.length; slot++) {
      const { dtype, offset } = operands[slot];
      const { perItem } = wordFormat(dtype);
      const words = scratch.words(dtype);
      const [inScratch, inArray] = [addresses[slot] / words.BYTES_PER_ELEMENT, (offset + start) * perItem];
      if (slot < operands.length - 1) {
        copyRun(words, inScratch, arrays[slot], inArray, count * perItem);
      } else {
        run(1, count, 1, 0, addresses[0], addresses[1], addresses[2]);
        copyRun(arrays[slot], inArray, words, inScratch, count * perItem);
      }
    }
  }
}

/** Copies a tile of any shape between two layouts. The copier of the last shape is kept, since most are alike. */
function tileCopier(dtype: DType, stridesOf: (lengths: Dims) => [target: Dims, source: Dims]) {
  let known: Dims = [];
  let copier: BoxCopier;
  return (lengths: Dims) => {
    if (!sameShape(lengths, known))
      copier = new BoxCopier(wordFormat(dtype).perItem, lengths, ...stridesOf(lengths));
    known = lengths;
    return copier;
  };
}

/** Repeats each of the first items along a row of its own. It goes backwards, to overwrite none too early. */
function spread(words: Words, address: number, [rows, length]: Dims, dtype: DType): void {
  const { perItem } = wordFormat(dtype);
  for (let word = rows * perItem - 1; word >= 0; word--) {
    const from = address / 4 + word;
    copyRun(words, from + (word - (word % perItem)) * (length - 1), words, from, length, perItem, 0);
  }
}

export function runTiles(plan: TilePlan): void {
  const { program, operands, shape, tile, reduces, first = 0 } = plan;
  const { slots, itemSizes, inputCount } = program;
  // This may run work that was put off, which has its own use for the scratch memory.
  const arrays = operands.map(({ storage }, slot) => storage.readElements(wordFormat(slots[slot]).word));
  if (program.steps.length === 0) {
    const [source, target] = operands;
    const copierFor = tileCopier(slots[0], () => [target.strides, source.strides]);
    forEachTile(shape, tile, (start, lengths) =>
      copierFor(lengths).copy(arrays[1], positionOf(target, start), arrays[0], positionOf(source, start)),
    );
    return;
  }
  const capacity = sizeOf(tile);
  const scratch = getScratch();
  const addresses = scratch.reserve(itemSizes.map((size) => (capacity + WASM_TILE_PADDING) * size));
  const steps = program.steps.map(({ kernel, slots }) => ({
    run: scratch.compile(kernel),
    template: kernel.template,
    dtype: kernel.outputs[0],
    addresses: slots.map((slot) => addresses[slot]),
  }));
  const scans = steps.some(({ template }) => template === "scan");
  const ports = operands.map((operand, slot) => ({
    operand,
    array: arrays[slot],
    words: scratch.words(slots[slot]),
    at: addresses[slot] / itemSizes[slot],
    copierFor: tileCopier(slots[slot], (lengths) =>
      slot < inputCount
        ? [rowMajorStrides(lengths), operand.strides]
        : [operand.strides, rowMajorStrides(lengths)],
    ),
    // The position of the full tile in the slot, so that a broadcast one is gathered only once.
    held: -1,
  }));
  const inputs = ports.slice(0, inputCount);
  const outputs = ports.slice(inputCount);

  const runTile = (start: Dims, lengths: Dims) => {
    const items = sizeOf(lengths);
    for (const port of inputs) {
      const position = positionOf(port.operand, start);
      if (items === capacity && port.held === position) continue;
      port.copierFor(lengths).copy(port.words, port.at, port.array, position);
      port.held = items === capacity ? position : -1;
    }
    // A scan asks only whether this is 0, which it must not wrap around to.
    const along = scans ? Math.sign(start[MIDDLE_AXIS]) : first + start[MIDDLE_AXIS];
    for (const step of steps) {
      if (step.template === "map") step.run(1, items, 1, 0, ...step.addresses);
      else step.run(lengths[0], lengths[1], lengths[2], along, ...step.addresses);
      if (step.template === "reduce" && !reduces)
        spread(scratch.words("int32"), step.addresses[1], lengths, step.dtype);
    }
    const box = reduces ? [lengths[0], 1, lengths[2]] : lengths;
    const index = reduces ? [start[0], start[MIDDLE_AXIS] / tile[MIDDLE_AXIS], start[2]] : start;
    for (const { operand, array, words, at, copierFor } of outputs) {
      copierFor(box).copy(array, positionOf(operand, index), words, at);
    }
  };
  // A scan moves fastest along its middle axis, so that each tile finds the totals of the one before.
  forEachTile(shape, tile, runTile, scans ? [0, 2, 1] : undefined);
}
