// Runs a program on WebAssembly: each tile is gathered into scratch memory, worked on, and scattered.
import { WASM_FAILURE_ADDRESS, WASM_TILE_PADDING } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import { allAxes, type Dims, rowMajorStrides, sameShape, sizeOf } from "@ndkit/shape";
import type { View } from "../../view.ts";
import type { Job, TileGeometry } from "../device.ts";
import { HostJob } from "../host-job.ts";
import { BoxCopier, copyRun, wordFormat } from "../words.ts";
import { getScratch, placeRegions, type Scratch } from "./scratch.ts";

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

function copyJob({ program, strides: [from, to], shape, tile }: TileGeometry): Job {
  const { word } = wordFormat(program.slots[0].dtype);
  const copierFor = tileCopier(program.slots[0].dtype, () => [to, from]);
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
  const { program, shape, tile, reduced } = geometry;
  const { slots, inputCount } = program;
  const isCopy = program.steps.length === 1 && program.steps[0].kernel === undefined;
  if (isCopy && reduced === undefined && inputCount === 1 && geometry.strides.length === 2)
    return copyJob(geometry);
  const { from = 0, to = 0, first = 0, isInOrder = false } = reduced ?? {};
  const isAlong = (axis: number) => axis >= from && axis < to;
  const firstTable = inputCount - program.tableCount;
  const capacity = sizeOf(tile);
  const itemsIn = (slot: number) =>
    slot >= firstTable && slot < inputCount ? geometry.strides[slot][0] : capacity;
  const { addresses, bytes } = placeRegions(
    slots.map(({ itemSize }, slot) => (itemsIn(slot) + WASM_TILE_PADDING) * itemSize),
  );
  const steps = program.steps.map(({ kernel, slots }) => {
    const tables = slots.filter((slot) => slot >= firstTable && slot < inputCount);
    return {
      kernel,
      used: slots,
      parameters: [...slots.map((slot) => addresses[slot]), ...tables.map(itemsIn)],
    };
  });
  const scans = steps.some(({ kernel }) => kernel?.template === "scan");
  const ports = geometry.strides.map((strides, slot) => ({
    ...wordFormat(slots[slot].dtype),
    strides,
    isReduced: slots[slot].isReduced,
    at: addresses[slot] / slots[slot].itemSize,
    copierFor: tileCopier(slots[slot].dtype, (lengths) =>
      slot < inputCount ? [rowMajorStrides(lengths), strides] : [strides, rowMajorStrides(lengths)],
    ),
    // The position of the full tile in the slot, so that a broadcast one is gathered only once.
    held: -1,
  }));
  const alongStrides = rowMajorStrides(shape.slice(from, to));

  const runTile = (scratch: Scratch, views: readonly View[], start: Dims, lengths: Dims) => {
    const items = sizeOf(lengths);
    const box = lengths.map((length, axis) => (isAlong(axis) ? 1 : length));
    const index = start.map((at, axis) => (isAlong(axis) ? at / tile[axis] : at));
    const [outer, length] = [sizeOf(lengths.slice(0, from)), sizeOf(lengths.slice(from, to))];
    const inner = items / outer / length;
    for (let slot = 0; slot < firstTable; slot++) {
      const port = ports[slot];
      const position = positionOf(views[slot].offset, port.strides, port.isReduced ? index : start);
      if (items === capacity && port.held === position) continue;
      port
        .copierFor(port.isReduced ? box : lengths)
        .copy(scratch.words[port.word], port.at, views[slot].storage.read(port.word), position);
      port.held = items === capacity ? position : -1;
    }
    for (const { kernel, used, parameters } of steps) {
      const { dtype, itemSize, isReduced } = slots[used[0]];
      if (kernel === undefined) {
        const { word, perItem } = wordFormat(dtype);
        const box = [outer, slots[used[1]].isReduced ? 1 : length, inner];
        const words = scratch.words[word];
        new BoxCopier(
          perItem,
          box,
          rowMajorStrides(box),
          isReduced ? [inner, 0, 1] : rowMajorStrides(box),
        ).copy(words, parameters[1] / itemSize, words, parameters[0] / itemSize);
        continue;
      }
      const run = scratch.compile(kernel);
      if (kernel.template === "map") {
        run(1, isReduced ? items / length : items, 1, start[0], ...parameters);
        continue;
      }
      const along = positionOf(first, alongStrides, start.slice(from, to));
      // A scan asks only whether this is 0, which it must not wrap around to.
      run(outer, length, inner, scans ? Math.sign(along) : along, ...parameters, +(isInOrder || inner > 1));
    }
    for (let slot = inputCount; slot < ports.length; slot++) {
      const { word, strides, at, copierFor, isReduced } = ports[slot];
      const { storage, offset } = views[slot];
      const position = positionOf(offset, strides, isReduced ? index : start);
      copierFor(isReduced ? box : lengths).copy(storage.read(word), position, scratch.words[word], at);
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
      const { storage, offset } = views[slot];
      copyRun(
        scratch.words[word],
        at * perItem,
        storage.read(word),
        offset * perItem,
        itemsIn(slot) * perItem,
      );
    }
    if (origin !== undefined) runTile(scratch, views, origin, tile);
    else forEachTile(shape, tile, (start, lengths) => runTile(scratch, views, start, lengths), order);
    return scratch.words.int32[WASM_FAILURE_ADDRESS / 4] === 0;
  });
}
