// The unblocked reductions of a real matrix by reflectors from both sides. Each finishes the job from column `from`,
// and takes as `work` columns that are as tall as the matrix.
import type { Block, Int } from "./block.ts";
import { clearPlane, copyPlane, scalePlane, setEntry } from "./entries.ts";
import { makeReflector, reflect } from "./householder.ts";
import { multiply } from "./product.ts";

function vectorOf(vectors: Block, j: Int): Block {
  return vectors.block(j, j, vectors.rows - j, 1);
}

/** Makes reflector `j` from the last entries of column `j` of `a`, and returns the one entry that it would leave. */
function annihilate(a: Block, vectors: Block, weights: Block, j: Int): number {
  const v = vectorOf(vectors, j);
  copyPlane(v, a.block(a.rows - v.rows, j, v.rows, 1));
  return makeReflector(vectors, weights, j);
}

/** Multiplies `target` on the right by reflector `j`. */
function reflectRows(target: Block, vectors: Block, weights: Block, j: Int, work: Block): void {
  const weight = weights.real(j, 0);
  if (weight === 0) return;
  const v = vectorOf(vectors, j);
  const amounts = work.block(work.rows - target.rows, 0, target.rows, 1);
  multiply(amounts, target, v, 0);
  scalePlane(amounts, weight);
  multiply(target, amounts, v.transpose, -1);
}

/** Subtracts `v wᵀ + w vᵀ`, where `w = p − (τ pᵀv / 2) v` and `p = τ A v`. */
function reflectBothSides(a: Block, v: Block, weight: number, work: Block): void {
  const { rows } = a;
  const top = work.rows - rows;
  const w = work.block(top, 1, rows, 1);
  const overlap = work.block(0, 0, 1, 1);
  multiply(w, a, v, 0);
  scalePlane(w, weight);
  multiply(overlap, w.transpose, v, 0);
  scalePlane(overlap, weight / 2);
  multiply(w, v, overlap, -1);
  copyPlane(work.block(top, 0, rows, 1), v);
  copyPlane(work.block(top, 2, rows, 1), v);
  multiply(a, work.block(top, 0, rows, 2), work.transpose.block(1, top, 2, rows), -1);
}

/** As `sytd2`, but with both triangles. It needs three columns of `work`. */
export function tridiagonalize(
  a: Block,
  from: Int,
  band: Block,
  vectors: Block,
  weights: Block,
  work: Block,
): void {
  for (let j = from; j < a.rows; j++) {
    const rest = a.rows - j - 1;
    setEntry(band, j, 0, a.real(j, j));
    if (rest === 0) break;
    setEntry(band, j, 1, annihilate(a, vectors, weights, j));
    const weight = weights.real(j, 0);
    if (weight !== 0) reflectBothSides(a.block(j + 1, j + 1, rest, rest), vectorOf(vectors, j), weight, work);
  }
}

/** As `gebd2`, for a matrix that is not wide. */
export function bidiagonalize(
  a: Block,
  from: Int,
  band: Block,
  leftVectors: Block,
  leftWeights: Block,
  rightVectors: Block,
  rightWeights: Block,
  work: Block,
): void {
  const { rows, columns } = a;
  for (let j = from; j < columns; j++) {
    const rest = columns - j - 1;
    setEntry(band, j, 0, annihilate(a, leftVectors, leftWeights, j));
    if (rest === 0) break;
    reflect(a.block(0, j + 1, rows, rest), leftVectors, leftWeights, j);
    setEntry(band, j, 1, annihilate(a.transpose, rightVectors, rightWeights, j));
    reflectRows(a.block(j + 1, j + 1, rows - j - 1, rest), rightVectors, rightWeights, j, work);
  }
}

/** As `gehd2`. */
export function reduceToHessenberg(h: Block, from: Int, vectors: Block, weights: Block, work: Block): void {
  const size = h.rows;
  for (let j = from; j < size - 1; j++) {
    setEntry(h, j + 1, j, annihilate(h, vectors, weights, j));
    clearPlane(h.block(j + 2, j, size - j - 2, 1));
    const rest = h.block(0, j + 1, size, size - j - 1);
    reflect(rest, vectors, weights, j);
    reflectRows(rest, vectors, weights, j, work);
  }
}
