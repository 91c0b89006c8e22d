// Moves items without looking at them, for the work that is done in TypeScript.
//
// Every dtype is seen as one of three typed arrays. A loop that met all ten would be many times slower,
// and one that read floats could change the bits of a NaN.
import { type DType, dtypeInfo } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";

export type Words = Uint8Array | Uint16Array | Int32Array;

export type Word = "uint8" | "uint16" | "int32";

/** The dtype of the words that make up an item, and how many it takes. */
export function wordFormat(dtype: DType): { word: Word; perItem: number } {
  const { itemSize } = dtypeInfo[dtype];
  if (itemSize >= 4) return { word: "int32", perItem: itemSize / 4 };
  return { word: itemSize === 2 ? "uint16" : "uint8", perItem: 1 };
}

/** Below this many words, a loop beats making a subarray. */
export const SHORT_RUN = 32;
/** And below this many, it beats even `set` alone. */
const SHORT_SET = 12;

/** Copies `count` neighbouring words. */
export function copyRun(target: Words, to: number, source: Words, from: number, count: number): void {
  if (count >= SHORT_SET && count === source.length) target.set(source, to);
  else if (count >= SHORT_RUN) target.set(source.subarray(from, from + count), to);
  else for (let i = 0; i < count; i++) target[to + i] = source[from + i];
}

/**
 * Copies a run of `run` words for each index of `shape`, between layouts that do not overlap. Positions and steps count
 * words.
 */
export function copyRuns(
  target: Words,
  to: number,
  targetSteps: Dims,
  source: Words,
  from: number,
  sourceSteps: Dims,
  shape: Dims,
  run: number,
  axis = 0,
): void {
  if (shape.length === 0) {
    copyRun(target, to, source, from, run);
    return;
  }
  const count = shape[axis];
  const targetStep = targetSteps[axis];
  const sourceStep = sourceSteps[axis];
  if (axis < shape.length - 1) {
    for (let i = 0; i < count; i++, to += targetStep, from += sourceStep)
      copyRuns(target, to, targetSteps, source, from, sourceSteps, shape, run, axis + 1);
  } else if (sourceStep === 0 && targetStep === run && count >= SHORT_RUN) {
    repeatRun(target, to, source, from, run, count * run);
  } else if (run <= 4) {
    for (let word = 0; word < run; word++) {
      for (let i = 0, a = to + word, b = from + word; i < count; i++, a += targetStep, b += sourceStep)
        target[a] = source[b];
    }
  } else {
    for (let i = 0; i < count; i++, to += targetStep, from += sourceStep)
      copyRun(target, to, source, from, run);
  }
}

/** Doubling stops at this many words, which stay in the cache. */
const MAX_DOUBLED = 4096;

/** Fills `total` words with copies of a run. */
function repeatRun(target: Words, to: number, source: Words, from: number, run: number, total: number): void {
  if (run === 1) {
    target.fill(source[from], to, to + total);
    return;
  }
  copyRun(target, to, source, from, run);
  for (let done = run, piece = run; done < total; done += piece) {
    if (done <= MAX_DOUBLED) piece = done;
    target.copyWithin(to + done, to, to + Math.min(piece, total - done));
  }
}
