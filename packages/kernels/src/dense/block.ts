// What procedures are built on. The addon has its own version of each of these, in procedure.h.

/** A whole number. A parameter or a result that is a plain `number` is a double. */
export type Int = number;

/**
 * A strided window on doubles. A procedure is right whatever the strides, and has vectors where they are 1: down the
 * columns, unless it says otherwise. It sees only the real parts of a complex block, unless it moves to the others.
 */
export interface Block {
  readonly data: Float64Array;
  readonly offset: Int;
  readonly rows: Int;
  readonly columns: Int;
  readonly rowStride: Int;
  readonly columnStride: Int;
  /** How far an imaginary part lies past its real part, or 0 if the block is real. */
  readonly imaginary: Int;
  readonly transpose: Block;
  /** Where an entry lies in `data`. */
  indexOf(row: Int, column: Int): Int;
  real(row: Int, column: Int): number;
  block(top: Int, left: Int, rows: Int, columns: Int): Block;
  movedBy(distance: Int): Block;
}

/** The doubles in a vector, by which a procedure can tell whether it pays to rearrange memory for them. */
export const LANES: Int = 1;

/** `a × b + c`. The addon rounds it once, if the processor can. Nothing else is ever fused. */
export function mulAdd(a: number, b: number, c: number): number {
  return a * b + c;
}

/** From this many entries in a row, the typed array's own method beats a loop. */
const LONG_RUN = 48;

/** The blocks do not overlap, and the target runs down its columns. */
export function copyBlock(target: Block, source: Block): void {
  const { data: output, rows, columns, rowStride: targetStep } = target;
  const { data: input, rowStride: sourceStep } = source;
  const isRun = targetStep === 1 && sourceStep === 1 && rows >= LONG_RUN;
  for (let j = 0; j < columns; j++) {
    const to = target.indexOf(0, j);
    const from = source.indexOf(0, j);
    if (isRun) output.set(input.subarray(from, from + rows), to);
    else for (let i = 0; i < rows; i++) output[to + i * targetStep] = input[from + i * sourceStep];
  }
}
