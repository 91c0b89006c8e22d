// Moves items between lanes of the same shape.
import type { Lanes } from "./lanes.ts";

/** Fewer doubles than this are copied quicker by a loop than through a subarray. */
const MIN_BULK = 64;

function copyRun(to: Float64Array, write: number, from: Float64Array, read: number, count: number): void {
  if (count >= MIN_BULK) to.set(from.subarray(read, read + count), write);
  else for (let i = 0; i < count; i++) to[write + i] = from[read + i];
}

/** Copies items, real on both sides or complex on both, in runs as long as both sides allow. */
export function copyItems(target: Lanes, source: Lanes): void {
  const { outer, length, parts: from } = source;
  const to = target.parts;
  const width = source.laneStep * source.inner;
  const hasWholeSlabs = source.step === width && target.step === width;
  if (hasWholeSlabs && source.slabStep === length * width && target.slabStep === length * width) {
    copyRun(to, target.start, from, source.start, outer * length * width);
    return;
  }
  for (let slab = 0; slab < outer; slab++) {
    const write = target.at(slab);
    const read = source.at(slab);
    if (hasWholeSlabs) copyRun(to, write, from, read, length * width);
    else
      for (let k = 0; k < length; k++)
        copyRun(to, write + k * target.step, from, read + k * source.step, width);
  }
}

/** Copies real items, or the real parts of complex ones, each multiplied by `factor`. */
export function copyReal(target: Lanes, source: Lanes, factor = 1): void {
  const { outer, length, inner, parts: from } = source;
  const to = target.parts;
  // The inner loop runs across the lanes, unless there is only one.
  const [rows, count] = inner === 1 ? [1, length] : [length, inner];
  const [writeStep, readStep] = inner === 1 ? [target.step, source.step] : [target.laneStep, source.laneStep];
  for (let slab = 0; slab < outer; slab++) {
    for (let row = 0; row < rows; row++) {
      let write = target.at(slab) + row * target.step;
      let read = source.at(slab) + row * source.step;
      for (let i = 0; i < count; i++, write += writeStep, read += readStep) to[write] = factor * from[read];
    }
  }
}

/** Zeroes complex lanes whose slabs have no gaps. */
export function clear(lanes: Lanes): void {
  const { outer, length, step, parts } = lanes;
  for (let slab = 0; slab < outer; slab++) parts.fill(0, lanes.at(slab), lanes.at(slab) + length * step);
}

/** Zeroes the imaginary part of the first item of each lane. */
export function makeFirstReal(lanes: Lanes): void {
  for (let slab = 0; slab < lanes.outer; slab++) {
    for (let lane = 0; lane < lanes.inner; lane++) lanes.parts[lanes.at(slab) + 2 * lane + 1] = 0;
  }
}
