// Runs a plan on WebAssembly: each tile is gathered into scratch memory, worked on, and scattered.
import { WASM_TILE_PADDING } from "@ndkit/kernels";
import { dtypeInfo } from "@ndkit/primitives";
import { type Dims, rowMajorStrides, sizeOf } from "@ndkit/shape";
import { BoxCopier, wordFormat } from "../engine/words.ts";
import type { TilePlan } from "./backend.ts";
import type { Scratch } from "./scratch.ts";

const REDUCED_AXIS = 1;

/** Calls `visit` with the index of each tile's first item, and the tile's shape, which is smaller at an edge. */
export function forEachTile(shape: Dims, tile: Dims, visit: (start: Dims, lengths: Dims) => void): void {
  const start = shape.map(() => 0);
  for (let axis = 0; axis >= 0; ) {
    visit(
      start,
      tile.map((length, i) => Math.min(length, shape[i] - start[i])),
    );
    for (axis = shape.length - 1; axis >= 0; axis--) {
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

function runCopy({ program, operands: [source, target], shape }: TilePlan): void {
  const { word, perItem } = wordFormat(program.slots[0]);
  const copier = new BoxCopier(perItem, shape, target.strides, source.strides);
  copier.copy(target.storage.elements(word), target.offset, source.storage.elements(word), source.offset);
}

export function runTiles(scratch: Scratch, plan: TilePlan): void {
  const { program, operands, shape, tile, reduces } = plan;
  if (program.steps.length === 0) {
    runCopy(plan);
    return;
  }
  const capacity = sizeOf(tile);
  const addresses = scratch.reserve(
    program.slots.map((dtype) => (capacity + WASM_TILE_PADDING) * dtypeInfo[dtype].itemSize),
  );
  const steps = program.steps.map(({ kernel, slots }) => ({
    run: scratch.compile(kernel),
    reduces: kernel.template === "reduce",
    addresses: slots.map((slot) => addresses[slot]),
  }));
  const ports = operands.map((operand, slot) => {
    const dtype = program.slots[slot];
    const { word, perItem } = wordFormat(dtype);
    const at = addresses[slot] / dtypeInfo[dtype].itemSize;
    // `held` is the position of the full tile in the slot, so that a broadcast one is gathered only once.
    return {
      operand,
      perItem,
      array: operand.storage.elements(word),
      slot: scratch.words(dtype),
      at,
      held: -1,
    };
  });
  const inputs = ports.slice(0, program.inputCount);
  const outputs = ports.slice(program.inputCount);

  forEachTile(shape, tile, (start, lengths) => {
    const items = sizeOf(lengths);
    const dense = rowMajorStrides(lengths);
    for (const port of inputs) {
      const position = positionOf(port.operand, start);
      if (items === capacity && port.held === position) continue;
      new BoxCopier(port.perItem, lengths, dense, port.operand.strides).copy(
        port.slot,
        port.at,
        port.array,
        position,
      );
      port.held = items === capacity ? position : -1;
    }
    for (const step of steps) {
      if (step.reduces) step.run(lengths[0], lengths[1], lengths[2], start[REDUCED_AXIS], ...step.addresses);
      else step.run(1, items, 1, 0, ...step.addresses);
    }
    const box = reduces ? lengths.with(REDUCED_AXIS, 1) : lengths;
    const index = reduces ? start.with(REDUCED_AXIS, start[REDUCED_AXIS] / tile[REDUCED_AXIS]) : start;
    for (const { operand, perItem, array, slot, at } of outputs) {
      const copier = new BoxCopier(perItem, box, operand.strides, reduces ? rowMajorStrides(box) : dense);
      copier.copy(array, positionOf(operand, index), slot, at);
    }
  });
}
