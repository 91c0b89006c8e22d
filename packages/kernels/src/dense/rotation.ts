// Givens rotations, `[c, s; -conj(s), c]` with `c` real.
import { type Block, type Int, mulAdd } from "./block.ts";

/** In a normalised matrix, a pair shorter than this is not worth rotating, and has too few digits to give an angle. */
const MIN_LENGTH = 1e-300;

/** Of the rotation that takes the pair `(f, g)` to `(length, 0)`. */
export function cosineOf(f: number, length: number): number {
  return length < MIN_LENGTH ? 1 : f / length;
}

export function sineOf(g: number, length: number): number {
  return length < MIN_LENGTH ? 0 : g / length;
}

/** Multiplies two columns by the rotation's transpose. */
export function rotateColumns(a: Block, first: Int, second: Int, cosine: number, sine: number): void {
  const { data, rows, rowStride: step } = a;
  const left = a.indexOf(0, first);
  const right = a.indexOf(0, second);
  // @vector
  for (let i = 0; i < rows; i++) {
    const x = data[left + i * step];
    const y = data[right + i * step];
    data[left + i * step] = mulAdd(cosine, x, sine * y);
    data[right + i * step] = mulAdd(cosine, y, -sine * x);
  }
}

/** The same for a complex block, with `twist` the imaginary part of the sine. */
export function rotateComplexColumns(
  a: Block,
  first: Int,
  second: Int,
  cosine: number,
  sine: number,
  twist: number,
): void {
  const { data, rows, rowStride: step, imaginary } = a;
  const left = a.indexOf(0, first);
  const right = a.indexOf(0, second);
  // @vector
  for (let i = 0; i < rows; i++) {
    const xRe = data[left + i * step];
    const xIm = data[left + imaginary + i * step];
    const yRe = data[right + i * step];
    const yIm = data[right + imaginary + i * step];
    data[left + i * step] = cosine * xRe + sine * yRe - twist * yIm;
    data[left + imaginary + i * step] = cosine * xIm + sine * yIm + twist * yRe;
    data[right + i * step] = cosine * yRe - sine * xRe - twist * xIm;
    data[right + imaginary + i * step] = cosine * yIm - sine * xIm + twist * xRe;
  }
}
