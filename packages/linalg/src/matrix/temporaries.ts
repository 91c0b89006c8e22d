// Memory for the algorithms' temporaries, which is given back as soon as the step that took it ends.
//
// Left to the collector, large ones would grow old before they died, and never be recycled. Small ones, which a
// stack of small matrices needs by the million, are cut from the top of one shared chunk.
import { allocate } from "@ndkit/engine";
import { Matrix, type Memory } from "./matrix.ts";

const CHUNK_LENGTH = 16384;
const DOUBLES_PER_CACHE_LINE = 8;

let chunk: Memory | undefined;
let chunkUsed = 0;
const borrowed: Memory[] = [];

/** Its contents are stale. */
export function newMemory(length: number): Memory {
  const { storage } = allocate("float64", [length]);
  return { storage, data: storage.write("float64") };
}

/** Lines that lie a multiple of a large power of two apart would compete for a few places in the cache. */
export function skewed(stride: number): number {
  return stride > 0 && stride % 64 === 0 ? stride + DOUBLES_PER_CACHE_LINE : stride;
}

/** A column-major matrix whose entries are stale. It lasts until the innermost {@link withTemporaries} ends. */
export function newMatrix(rows: number, columns: number, isComplex = false): Matrix {
  const stride = skewed(rows);
  const plane = Math.max(stride * columns, 1);
  const imaginary = isComplex ? plane : 0;
  const length = plane + imaginary;
  if (chunkUsed + length > CHUNK_LENGTH) {
    const memory = newMemory(length);
    borrowed.push(memory);
    return new Matrix(memory, 0, rows, columns, 1, stride, imaginary);
  }
  chunk ??= newMemory(CHUNK_LENGTH);
  const offset = chunkUsed;
  chunkUsed += (length + DOUBLES_PER_CACHE_LINE - 1) & -DOUBLES_PER_CACHE_LINE;
  return new Matrix(chunk, offset, rows, columns, 1, stride, imaginary);
}

/** Runs `work`, and then ends the matrices that it made. */
export function withTemporaries(work: () => void): void {
  const used = chunkUsed;
  const count = borrowed.length;
  try {
    work();
  } finally {
    chunkUsed = used;
    while (borrowed.length > count) borrowed.pop()?.storage.dispose();
  }
}
