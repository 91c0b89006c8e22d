// Divide and conquer for the vectors of real tridiagonal (Cuppen) and bidiagonal (Gu and Eisenstat) matrices.
// Its work is in matrix products, where that of QR iteration is in rotations.

import { powerOfTwoNear } from "@ndkit/kernels/dense";
import { scale, setIdentity } from "../matrix/entries.ts";
import { GivensRotation } from "../matrix/givens.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { newMatrix, withScratch } from "../matrix/scratch.ts";
import { iterateBidiagonal, iterateTridiagonal } from "./band-iteration.ts";
import { merge } from "./merge.ts";
import { type Band, listOf } from "./reductions.ts";

/** Compiled rotations cost little beside the chain of square roots and divisions that makes them. */
export const leafSize = () => (isNative() ? 40 : 24);

const bandPart = (band: Band, from: number, to: number): Band => band.block(from, 0, to - from);

const largestOf = (values: Float64Array) =>
  values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Runs `work` while the values are divided by a power of two near `size`. */
function inUnits(values: Float64Array, size: number, work: (unit: number) => void): void {
  if (size === 0) return;
  const unit = powerOfTwoNear(size);
  for (let j = 0; j < values.length; j++) values[j] /= unit;
  work(unit);
  for (let j = 0; j < values.length; j++) values[j] *= unit;
}

function divideTridiagonal(band: Band, vectors: Matrix): void {
  const size = band.rows;
  if (size <= leafSize()) {
    iterateTridiagonal(band, vectors);
    return;
  }
  // The matrix is two halves, plus an outer product that is non-zero in only four places.
  const split = size >> 1;
  const values = listOf(band);
  const coupling = band.real(split - 1, 1);
  values[split - 1] -= Math.abs(coupling);
  values[split] -= Math.abs(coupling);
  divideTridiagonal(bandPart(band, 0, split), vectors.block(0, 0, split, split));
  divideTridiagonal(bandPart(band, split, size), vectors.block(split, split));
  if (coupling === 0) return;
  inUnits(values, Math.max(largestOf(values), 2 * Math.abs(coupling)), (unit) => {
    const root = Math.sqrt(Math.abs(coupling) / unit);
    const z = values.map(
      (_, j) =>
        root * (j < split ? vectors.real(split - 1, j) : Math.sign(coupling) * vectors.real(split, j)),
    );
    withScratch(() => merge({ values, z, split, right: vectors }));
  });
}

/** Leaves the eigenvalues on the diagonal, in no order, and returns the eigenvectors. */
export function tridiagonalVectors(band: Band): Matrix {
  const size = band.rows;
  const vectors = setIdentity(newMatrix(size, size));
  divideTridiagonal(band, vectors);
  return vectors;
}

const rotation = new GivensRotation();

function solveBidiagonalLeaf(band: Band, left: Matrix, right: Matrix): void {
  const diagonal = listOf(band);
  const size = diagonal.length;
  if (right.columns > size) {
    // Rotations chase the extra column's one entry up and out.
    const offDiagonal = listOf(band, 1);
    let stray = offDiagonal[size - 1];
    for (let i = size - 1; i >= 0; i--) {
      diagonal[i] = rotation.generate(diagonal[i], stray);
      rotation.rotateColumns(right, i, size);
      if (i === 0) break;
      stray = -rotation.sine * offDiagonal[i - 1];
      offDiagonal[i - 1] *= rotation.cosine;
    }
  }
  iterateBidiagonal(band, left, right);
  for (let i = 0; i < size; i++) {
    if (diagonal[i] < 0) scale(right.column(i), -1);
    diagonal[i] = Math.abs(diagonal[i]);
  }
}

/** The matrix may have one column more than it has rows. The last column of `right` is then its null vector. */
function divideBidiagonal(band: Band, left: Matrix, right: Matrix): void {
  const size = band.rows;
  if (size <= leafSize()) {
    solveBidiagonalLeaf(band, left, right);
    return;
  }
  // Without its middle row, the matrix is two halves that share no column.
  const joint = size >> 1;
  const split = joint + 1;
  const values = listOf(band);
  const [onDiagonal, beside] = [values[joint], band.real(joint, 1)];
  divideBidiagonal(bandPart(band, 0, joint), left.block(0, 0, joint, joint), right.block(0, 0, split, split));
  divideBidiagonal(bandPart(band, split, size), left.block(split, split), right.block(split, split));
  values[joint] = 0;
  inUnits(values, Math.max(largestOf(values), Math.abs(onDiagonal), Math.abs(beside)), (unit) => {
    const middleRow = (j: number) =>
      j < split ? (onDiagonal / unit) * right.real(joint, j) : (beside / unit) * right.real(split, j);
    const z = values.map((_, j) => middleRow(j));
    if (right.columns > size) {
      z[joint] = rotation.generate(z[joint], middleRow(size));
      rotation.rotateColumns(right, joint, size);
    }
    withScratch(() => merge({ values, z, split, right, left }));
  });
}

/** Leaves the singular values on the diagonal, in no order, and returns the singular vectors. */
export function bidiagonalVectors(band: Band): { left: Matrix; right: Matrix } {
  const size = band.rows;
  const [left, right] = [setIdentity(newMatrix(size, size)), setIdentity(newMatrix(size, size))];
  divideBidiagonal(band, left, right);
  return { left, right };
}
