// Moves items between lanes of the same shape.
import type { Lanes } from "./lanes.ts";

/** Fewer doubles than this are copied quicker by a loop than through a subarray. */
const MIN_BULK = 96;

function copyRun(to: Float64Array, write: number, from: Float64Array, read: number, count: number): void {
  if (count >= MIN_BULK) to.set(from.subarray(read, read + count), write);
  else for (let i = 0; i < count; i++) to[write + i] = from[read + i];
}

/** Whether the items at one place along all the lanes of a slab are complex, and lie without gaps. */
const hasWholeRows = ({ inner, laneStep, imagStep }: Lanes) =>
  imagStep === 1 && (inner === 1 || laneStep === 2);

/** In runs as long as both sides allow. */
function copyRows(target: Lanes, source: Lanes): void {
  const { outer, length, parts: from } = source;
  const to = target.parts;
  const width = 2 * source.inner;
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

function copyOneByOne(target: Lanes, source: Lanes): void {
  const { outer, length, inner, parts: from, imagStep: readImag } = source;
  const { parts: to, imagStep: writeImag } = target;
  // The inner loop runs across the lanes, unless there is only one.
  const [rows, count] = inner === 1 ? [1, length] : [length, inner];
  const [writeStep, readStep] = inner === 1 ? [target.step, source.step] : [target.laneStep, source.laneStep];
  for (let slab = 0; slab < outer; slab++) {
    for (let row = 0; row < rows; row++) {
      let write = target.at(slab) + row * target.step;
      let read = source.at(slab) + row * source.step;
      const end = write + count * writeStep;
      if (writeImag === 0) {
        for (; write !== end; write += writeStep, read += readStep) to[write] = from[read];
      } else if (readImag === 0) {
        for (; write !== end; write += writeStep, read += readStep) {
          to[write] = from[read];
          to[write + writeImag] = 0;
        }
      } else {
        for (; write !== end; write += writeStep, read += readStep) {
          to[write] = from[read];
          to[write + writeImag] = from[read + readImag];
        }
      }
    }
  }
}

/** A real item gets an imaginary part of 0, and a real target takes the real part. */
export function copyItems(target: Lanes, source: Lanes): void {
  if (hasWholeRows(target) && hasWholeRows(source)) copyRows(target, source);
  else copyOneByOne(target, source);
}

/** Zeroes the imaginary part of the first item of each lane. */
export function makeFirstReal(lanes: Lanes): void {
  for (let slab = 0; slab < lanes.outer; slab++) {
    for (let lane = 0; lane < lanes.inner; lane++) lanes.parts[lanes.at(slab) + 2 * lane + 1] = 0;
  }
}
