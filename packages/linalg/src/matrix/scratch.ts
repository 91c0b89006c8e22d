// Scratch memory, allocated like a stack: what a step takes is freed as soon as the step ends.
//
// Left to the collector, large temporaries would grow old before they died, and never be recycled. Small ones, which a
// stack of small matrices needs by the million, are cut from the top of one shared chunk.
import { type Gradient, host, type Op, routine, type View } from "@ndkit/engine";
import { roundUp } from "@ndkit/primitives/internal";
import { Matrix, type Memory } from "./matrix.ts";

const CHUNK_LENGTH = 2 ** 16;
const DOUBLES_PER_CACHE_LINE = 8;

let chunk: Memory | undefined;
let chunkUsed = 0;
/** What did not fit in the chunk. */
const blocks: View[] = [];

/** All of a float64 array, to write to. */
export function memoryOf(view: View): Memory {
  return { view, data: host.write(view, "float64") };
}

/** Shorter columns gain little from being aligned. */
const MIN_ALIGNED_ROWS = 16;

/** Whole cache lines. Columns a multiple of a large power of two apart would compete for a few places in the cache. */
function strideFor(rows: number): number {
  if (rows < MIN_ALIGNED_ROWS) return rows;
  const stride = roundUp(rows, DOUBLES_PER_CACHE_LINE);
  return stride % 64 === 0 ? stride + DOUBLES_PER_CACHE_LINE : stride;
}

/**
 * An uninitialised column-major matrix. It lasts until the innermost {@link withScratch} ends. Its padding lies above
 * it, since it is at their ends that the procedures' vector loops are aligned.
 */
export function newMatrix(
  rows: number,
  columns: number,
  isComplex = false,
  stride = strideFor(rows),
): Matrix {
  const plane = Math.max(stride * columns, 1);
  const imaginary = isComplex ? plane : 0;
  const length = plane + imaginary;
  if (chunkUsed + length > CHUNK_LENGTH) {
    const block = host.allocate("float64", [length]);
    blocks.push(block);
    return new Matrix(memoryOf(block), stride - rows, rows, columns, 1, stride, imaginary);
  }
  chunk ??= memoryOf(host.allocate("float64", [CHUNK_LENGTH]));
  const offset = chunkUsed + stride - rows;
  chunkUsed += (length + DOUBLES_PER_CACHE_LINE - 1) & -DOUBLES_PER_CACHE_LINE;
  return new Matrix(chunk, offset, rows, columns, 1, stride, imaginary);
}

/** A column of the given numbers. */
export function columnOf(numbers: ArrayLike<number>): Matrix {
  const column = newMatrix(numbers.length, 1);
  const { data, offset } = column;
  for (let i = 0; i < numbers.length; i++) data[offset + i] = numbers[i];
  return column;
}

/** Runs `work`, and then frees the scratch memory that it took. */
export function withScratch<Result>(work: () => Result): Result {
  const used = chunkUsed;
  const count = blocks.length;
  try {
    return work();
  } finally {
    chunkUsed = used;
    while (blocks.length > count) host.free(blocks.pop() as View);
  }
}

/** A routine that may take scratch memory. */
export function scratchRoutine<Params = undefined, Result = View>(
  name: string,
  run: (inputs: readonly View[], params: Params) => Result,
  gradient?: Gradient<Params, Result>,
): Op<Params, Result> {
  return routine(name, (inputs, params) => withScratch(() => run(inputs, params)), { gradient });
}
