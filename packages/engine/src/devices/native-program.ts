// A program and its geometry, as the numbers that native/c/program.c reads.
import type { TileKernel } from "@ndkit/kernels";
import type { ReducedAxes, TileGeometry } from "./device.ts";

const NO_AXES: ReducedAxes = { from: 0, to: 0, isInOrder: false, first: 0 };
/** Stands for the kernel of a step that copies. */
const COPY = -1;

export function encodeTiles(geometry: TileGeometry, numberOf: (kernel: TileKernel) => number): number[] {
  const { program, strides, shape, tile, reduced = NO_AXES } = geometry;
  const { inputCount, tableCount, slots, steps } = program;
  const list = [shape.length, ...shape, ...tile, reduced.from, reduced.to, +reduced.isInOrder, reduced.first];
  list.push(inputCount, tableCount, strides.length, slots.length);
  for (const { itemSize } of slots) list.push(itemSize);
  for (const { isReduced } of slots) list.push(+isReduced);
  for (const own of strides) list.push(...own);
  list.push(steps.length);
  for (const step of steps)
    list.push(step.kernel === undefined ? COPY : numberOf(step.kernel), ...step.slots);
  return list;
}
