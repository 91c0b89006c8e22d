// Divide and conquer for the vectors of real tridiagonal (Cuppen) and bidiagonal (Gu and Eisenstat) matrices.
// Its work is in matrix products, where that of QR iteration is in rotations.

import { powerOfTwoNear } from "@ndkit/kernels/dense";
import { setIdentity } from "../matrix/entries.ts";
import { GivensRotation } from "../matrix/givens.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { BatchedCalls, shared, spansBetween } from "../matrix/procedures.ts";
import { newMatrix, withScratch } from "../matrix/scratch.ts";
import { bandNotConverged } from "./band-iteration.ts";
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

/**
 * Adds the column at which each leaf ends to `bounds`.
 *
 * @param gap The rows that are left out between two halves.
 */
function listLeaves(bounds: number[], from: number, size: number, gap: number, end: number): number[] {
  if (size <= leafSize()) {
    bounds.push(end);
    return bounds;
  }
  const split = (size >> 1) + gap;
  listLeaves(bounds, from, size >> 1, gap, from + split);
  return listLeaves(bounds, from + split, size - split, gap, end);
}

const NANOSECONDS_PER_LEAF_ENTRY = 30;

/** The leaves do not depend on each other, so threads can share them. */
function solveLeaves(band: Band, bounds: readonly number[], right: Matrix, left?: Matrix): void {
  const count = bounds.length - 1;
  const size = Math.ceil(band.rows / count);
  const calls = new BatchedCalls(count, NANOSECONDS_PER_LEAF_ENTRY * size * size);
  const [whole, spans, work] = [shared(band), spansBetween(bounds), calls.workspace(leafSize(), 2)];
  const unsolved = left
    ? calls.run("solveBidiagonalLeaf", whole, spans, shared(left), shared(right), work)
    : calls.run("solveTridiagonalLeaf", whole, spans, shared(right), work);
  for (let i = 0; i < count; i++)
    if (unsolved.real(i, 0) > 0) throw bandNotConverged(bounds[i + 1] - bounds[i]);
}

function mergeTridiagonal(band: Band, vectors: Matrix): void {
  const size = band.rows;
  if (size <= leafSize()) return;
  const split = size >> 1;
  const values = listOf(band);
  const coupling = band.real(split - 1, 1);
  mergeTridiagonal(bandPart(band, 0, split), vectors.block(0, 0, split, split));
  mergeTridiagonal(bandPart(band, split, size), vectors.block(split, split));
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
  const bounds = listLeaves([0], 0, size, 0, size);
  // The matrix is two halves, plus an outer product that is non-zero in only four places. So are the halves.
  for (const split of bounds.slice(1, -1)) {
    const coupling = Math.abs(band.real(split - 1, 1));
    for (const i of [split - 1, split]) band.setReal(i, 0, band.real(i, 0) - coupling);
  }
  solveLeaves(band, bounds, vectors);
  mergeTridiagonal(band, vectors);
  return vectors;
}

const rotation = new GivensRotation();

/** The matrix may have one column more than it has rows. The last column of `right` is then its null vector. */
function mergeBidiagonal(band: Band, left: Matrix, right: Matrix): void {
  const size = band.rows;
  if (size <= leafSize()) return;
  // Without its middle row, the matrix is two halves that share no column.
  const joint = size >> 1;
  const split = joint + 1;
  const values = listOf(band);
  const [onDiagonal, beside] = [values[joint], band.real(joint, 1)];
  mergeBidiagonal(bandPart(band, 0, joint), left.block(0, 0, joint, joint), right.block(0, 0, split, split));
  mergeBidiagonal(bandPart(band, split, size), left.block(split, split), right.block(split, split));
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
  solveLeaves(band, listLeaves([0], 0, size, 1, size), right, left);
  mergeBidiagonal(band, left, right);
  return { left, right };
}
