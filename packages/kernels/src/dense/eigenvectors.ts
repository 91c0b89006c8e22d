// The eigenvectors of any matrix, from its Schur form. Of a real matrix's conjugate pairs, only the first is worked on.
import { FACTORS, ORDER } from "./balance.ts";
import { type Block, type Int, mulAdd } from "./block.ts";
import {
  imaginaryOf,
  phaseIm,
  phaseRe,
  quotientIm,
  quotientRe,
  scaleBothPlanes,
  setComplex,
} from "./complex.ts";
import { clearPlane, frobeniusNorm } from "./entries.ts";
import { hypot, NEGLIGIBLE } from "./scalar.ts";

/** An eigenvector is scaled down when an entry passes this, which leaves room to divide by a tiny gap. */
const MAX_ENTRY = 1e100;

/** Adds to the first `count` entries of a complex column a multiple of those of another. */
function addMultiple(x: Block, y: Block, count: Int, re: number, im: number): void {
  const { data, offset, imaginary, rowStride: step } = x;
  const { data: source, offset: from, imaginary: apart, rowStride: sourceStep } = y;
  // @vector
  for (let i = 0; i < count; i++) {
    const yRe = source[from + i * sourceStep];
    const yIm = source[from + apart + i * sourceStep];
    data[offset + i * step] += mulAdd(yRe, re, yIm * -im);
    data[offset + imaginary + i * step] += mulAdd(yRe, im, yIm * re);
  }
}

function substituteVector(triangle: Block, values: Block, j: Int, x: Block): void {
  const valueRe = values.real(j, 0);
  const valueIm = imaginaryOf(values, j, 0);
  // Equal eigenvalues are moved apart by no more than rounding could have moved them.
  const leastGap = Math.max(Number.EPSILON * hypot(valueRe, valueIm), NEGLIGIBLE);
  clearPlane(x);
  clearPlane(x.movedBy(x.imaginary));
  setComplex(x, j, 0, 1, 0);
  for (let i = j - 1; i >= 0; i--) {
    addMultiple(x, triangle.block(0, i + 1, i + 1, 1), i + 1, x.real(i + 1, 0), imaginaryOf(x, i + 1, 0));
    let gapRe = valueRe - values.real(i, 0);
    let gapIm = valueIm - imaginaryOf(values, i, 0);
    if (Math.abs(gapRe) + Math.abs(gapIm) < leastGap) {
      gapRe = leastGap;
      gapIm = 0;
    }
    const re = quotientRe(x.real(i, 0), imaginaryOf(x, i, 0), gapRe, gapIm);
    const im = quotientIm(x.real(i, 0), imaginaryOf(x, i, 0), gapRe, gapIm);
    setComplex(x, i, 0, re, im);
    if (Math.abs(re) + Math.abs(im) > MAX_ENTRY) scaleBothPlanes(x, 1 / (Math.abs(re) + Math.abs(im)));
  }
}

/**
 * Writes the eigenvectors of a complex upper triangular matrix in the first columns of `vectors` (`trevc`), and returns
 * how many there are.
 *
 * @param isReal Whether the matrix that it came from is.
 */
export function findTriangularVectors(triangle: Block, values: Block, isReal: boolean, vectors: Block): Int {
  let count = 0;
  for (let j = 0; j < triangle.rows; j++) {
    if (isReal && imaginaryOf(values, j, 0) < 0) continue;
    substituteVector(triangle, values, j, vectors.block(0, count, triangle.rows, 1));
    count++;
  }
  return count;
}

/** Undoes the scaling of a vector, and turns it so that its largest entry is real and positive. */
function turnVector(x: Block, balancing: Block): void {
  const { rows } = x;
  for (let i = 0; i < rows; i++) {
    const factor = balancing.real(i, FACTORS);
    setComplex(x, i, 0, x.real(i, 0) * factor, imaginaryOf(x, i, 0) * factor);
  }
  scaleBothPlanes(x, 1 / frobeniusNorm(x));
  let largest = 0;
  let most = 0;
  for (let i = 0; i < rows; i++) {
    const square = x.real(i, 0) * x.real(i, 0) + imaginaryOf(x, i, 0) * imaginaryOf(x, i, 0);
    if (square < most || (square === most && balancing.real(i, ORDER) > balancing.real(largest, ORDER)))
      continue;
    most = square;
    largest = i;
  }
  const cosine = phaseRe(x.real(largest, 0), imaginaryOf(x, largest, 0));
  const sine = phaseIm(x.real(largest, 0), imaginaryOf(x, largest, 0));
  for (let i = 0; i < rows; i++) {
    const re = x.real(i, 0);
    const im = imaginaryOf(x, i, 0);
    setComplex(x, i, 0, re * cosine + im * sine, i === largest ? 0 : im * cosine - re * sine);
  }
}

/** Writes the eigenvectors of the matrix that was balanced, with length 1, from those that were `found`, which it uses up. */
export function finishVectors(
  vectors: Block,
  found: Block,
  values: Block,
  isReal: boolean,
  balancing: Block,
): void {
  const { rows } = vectors;
  let count = 0;
  for (let j = 0; j < rows; j++) {
    const valueIm = imaginaryOf(values, j, 0);
    if (isReal && valueIm < 0) {
      for (let i = 0; i < rows; i++)
        setComplex(vectors, i, j, vectors.real(i, j - 1), 0 - imaginaryOf(vectors, i, j - 1));
      continue;
    }
    const x = found.block(0, count, rows, 1);
    count++;
    turnVector(x, balancing);
    if (isReal && valueIm === 0) clearPlane(x.movedBy(x.imaginary));
    const length = frobeniusNorm(x);
    for (let i = 0; i < rows; i++)
      setComplex(
        vectors,
        balancing.real(i, ORDER) | 0,
        j,
        x.real(i, 0) / length,
        imaginaryOf(x, i, 0) / length,
      );
  }
}

/**
 * Counts the pairs for which `a v − λ v` is more than rounding explains. Balancing nearly always helps, but undoing it can
 * magnify the errors in the vectors (Watkins).
 *
 * @param products `a` times the vectors. It is used up.
 * @param unit What `a` was divided by, and the values were not.
 */
export function countSpoiltVectors(
  a: Block,
  products: Block,
  values: Block,
  vectors: Block,
  unit: number,
): Int {
  const { rows } = a;
  const limit = 4 * rows * Number.EPSILON * frobeniusNorm(a);
  let count = 0;
  for (let j = 0; j < rows; j++) {
    const residual = products.block(0, j, rows, 1);
    addMultiple(
      residual,
      vectors.block(0, j, rows, 1),
      rows,
      -values.real(j, 0) / unit,
      -imaginaryOf(values, j, 0) / unit,
    );
    if (frobeniusNorm(residual) > limit) count++;
  }
  return count;
}
