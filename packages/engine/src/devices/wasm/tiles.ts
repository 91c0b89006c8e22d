// Runs a program on WebAssembly: each tile is gathered into scratch memory, worked on, and scattered.
import { WASM_FAILURE_ADDRESS, WASM_TILE_PADDING } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import { allAxes, type Dims, rowMajorStrides, sameShape, sizeOf } from "@ndkit/shape";
import type { View } from "../../view.ts";
import type { Job, TileGeometry } from "../device.ts";
import { HostJob } from "../host-job.ts";
import { BoxCopier, copyRun, type Words, wordFormat } from "../words.ts";
import { getScratch, placeRegions, type Scratch } from "./scratch.ts";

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

export function positionOf(offset: number, strides: Dims, index: Dims): number {
  let position = offset;
  for (let axis = 0; axis < index.length; axis++) position += index[axis] * strides[axis];
  return position;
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

function copyJob({ program, strides: [from, to], shape, tile }: TileGeometry): Job {
  const { word } = wordFormat(program.slots[0]);
  const copierFor = tileCopier(program.slots[0], () => [to, from]);
  return new HostJob(([source, target]) => {
    const [read, written] = [source.storage.read(word), target.storage.read(word)];
    forEachTile(shape, tile, (start, lengths) =>
      copierFor(lengths).copy(
        written,
        positionOf(target.offset, to, start),
        read,
        positionOf(source.offset, from, start),
      ),
    );
  });
}

export function tilesJob(geometry: TileGeometry): Job {
  const { program, shape, tile, reduces, first = 0 } = geometry;
  if (program.steps.length === 0) return copyJob(geometry);
  const { slots, itemSizes, inputCount } = program;
  const firstTable = inputCount - program.tableCount;
  const capacity = sizeOf(tile);
  const itemsIn = (slot: number) =>
    slot >= firstTable && slot < inputCount ? geometry.strides[slot][0] : capacity;
  const { addresses, bytes } = placeRegions(
    itemSizes.map((size, slot) => (itemsIn(slot) + WASM_TILE_PADDING) * size),
  );
  const steps = program.steps.map(({ kernel, slots }) => {
    const tables = slots.filter((slot) => slot >= firstTable && slot < inputCount);
    return { kernel, parameters: [...slots.map((slot) => addresses[slot]), ...tables.map(itemsIn)] };
  });
  const scans = steps.some(({ kernel }) => kernel.template === "scan");
  const ports = geometry.strides.map((strides, slot) => ({
    ...wordFormat(slots[slot]),
    strides,
    at: addresses[slot] / itemSizes[slot],
    copierFor: tileCopier(slots[slot], (lengths) =>
      slot < inputCount ? [rowMajorStrides(lengths), strides] : [strides, rowMajorStrides(lengths)],
    ),
    // The position of the full tile in the slot, so that a broadcast one is gathered only once.
    held: -1,
  }));

  const runTile = (scratch: Scratch, views: readonly View[], start: Dims, lengths: Dims) => {
    const items = sizeOf(lengths);
    for (let slot = 0; slot < firstTable; slot++) {
      const port = ports[slot];
      const position = positionOf(views[slot].offset, port.strides, start);
      if (items === capacity && port.held === position) continue;
      port
        .copierFor(lengths)
        .copy(scratch.words[port.word], port.at, views[slot].storage.read(port.word), position);
      port.held = items === capacity ? position : -1;
    }
    for (const { kernel, parameters } of steps) {
      const run = scratch.compile(kernel);
      if (kernel.template === "map") {
        run(1, items, 1, start[0], ...parameters);
        continue;
      }
      // A scan asks only whether this is 0, which it must not wrap around to.
      const along = scans ? Math.sign(start[MIDDLE_AXIS]) : first + start[MIDDLE_AXIS];
      run(lengths[0], lengths[1], lengths[2], along, ...parameters);
      if (!scans && !reduces) spread(scratch.words.int32, parameters[1], lengths, kernel.outputs[0]);
    }
    const box = reduces ? [lengths[0], 1, lengths[2]] : lengths;
    const index = reduces ? [start[0], start[MIDDLE_AXIS] / tile[MIDDLE_AXIS], start[2]] : start;
    for (let slot = inputCount; slot < ports.length; slot++) {
      const { word, strides, at, copierFor } = ports[slot];
      const { storage, offset } = views[slot];
      copierFor(box).copy(storage.read(word), positionOf(offset, strides, index), scratch.words[word], at);
    }
  };

  const origin = sameShape(shape, tile) ? shape.map(() => 0) : undefined;
  // A scan moves fastest along its middle axis, so that each tile finds the totals of the one before.
  const order = scans ? [0, 2, 1] : allAxes(shape.length);
  return new HostJob((views) => {
    const scratch = getScratch(bytes);
    scratch.words.int32[WASM_FAILURE_ADDRESS / 4] = 0;
    for (let slot = 0; slot < firstTable; slot++) ports[slot].held = -1;
    for (let slot = firstTable; slot < inputCount; slot++) {
      const { word, perItem, at } = ports[slot];
      const { storage, offset, size } = views[slot];
      copyRun(scratch.words[word], at * perItem, storage.read(word), offset * perItem, size * perItem);
    }
    if (origin !== undefined) runTile(scratch, views, origin, tile);
    else forEachTile(shape, tile, (start, lengths) => runTile(scratch, views, start, lengths), order);
    return scratch.words.int32[WASM_FAILURE_ADDRESS / 4] === 0;
  });
}
