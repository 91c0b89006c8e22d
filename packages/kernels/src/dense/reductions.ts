// The unblocked reductions of a real matrix by reflectors from both sides. Each finishes the job from column `from`,
// and takes as `work` columns that are as tall as the matrix.
import { type Block, type Int, mulAdd } from "./block.ts";
import { clearPlane, copyPlane, partOf, scalePlane, setEntry } from "./entries.ts";
import { makeReflector, reflect } from "./householder.ts";
import { dot, multiply } from "./product.ts";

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
  const amounts = partOf(work, 0, target.rows, 1);
  multiply(amounts, target, v, 0);
  scalePlane(amounts, weight);
  multiply(target, amounts, v.transpose, -1);
}

/** Of the working space of {@link tridiagonalize} and {@link bidiagonalize}. */
export const REDUCTION_COLUMNS = 4;

/**
 * Subtracts `left × rightᵀ`, both of two columns, from `a`, and writes `weight × aᵀ u` in `dots`. So each step of a reduction
 * leaves its update to the next, which has to read the matrix anyway. `dots` may be the first column of `right`.
 */
function updateAndMultiply(a: Block, left: Block, right: Block, u: Block, weight: number, dots: Block): void {
  const { data, rows, columns, rowStride: down, columnStride: apart } = a;
  const { data: factors, offset: first, rowStride: factorStep } = left;
  const { data: vector, offset: start, rowStride: step } = u;
  const second = left.indexOf(0, 1);
  let k = 0;
  for (; k + 4 <= columns; k += 4) {
    const top = a.indexOf(0, k);
    const p0 = -right.real(k, 0);
    const p1 = -right.real(k + 1, 0);
    const p2 = -right.real(k + 2, 0);
    const p3 = -right.real(k + 3, 0);
    const q0 = -right.real(k, 1);
    const q1 = -right.real(k + 1, 1);
    const q2 = -right.real(k + 2, 1);
    const q3 = -right.real(k + 3, 1);
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    // @vector
    for (let i = 0; i < rows; i++) {
      const x = factors[first + i * factorStep];
      const y = factors[second + i * factorStep];
      const z = vector[start + i * step];
      const a0 = mulAdd(y, q0, mulAdd(x, p0, data[top + i * down]));
      const a1 = mulAdd(y, q1, mulAdd(x, p1, data[top + apart + i * down]));
      const a2 = mulAdd(y, q2, mulAdd(x, p2, data[top + 2 * apart + i * down]));
      const a3 = mulAdd(y, q3, mulAdd(x, p3, data[top + 3 * apart + i * down]));
      data[top + i * down] = a0;
      data[top + apart + i * down] = a1;
      data[top + 2 * apart + i * down] = a2;
      data[top + 3 * apart + i * down] = a3;
      sum0 = mulAdd(z, a0, sum0);
      sum1 = mulAdd(z, a1, sum1);
      sum2 = mulAdd(z, a2, sum2);
      sum3 = mulAdd(z, a3, sum3);
    }
    setEntry(dots, k, 0, weight * sum0);
    setEntry(dots, k + 1, 0, weight * sum1);
    setEntry(dots, k + 2, 0, weight * sum2);
    setEntry(dots, k + 3, 0, weight * sum3);
  }
  for (; k < columns; k++) {
    updateColumn(a, k, left, right);
    setEntry(dots, k, 0, weight * dot(a.block(0, k, rows, 1), u));
  }
}

/** Subtracts `left × rightᵀ` from column `k` alone. */
function updateColumn(a: Block, k: Int, left: Block, right: Block): void {
  const { data, rows, rowStride: down } = a;
  const { data: factors, offset: first, rowStride: step } = left;
  const second = left.indexOf(0, 1);
  const top = a.indexOf(0, k);
  const p = -right.real(k, 0);
  const q = -right.real(k, 1);
  // @vector
  for (let i = 0; i < rows; i++)
    data[top + i * down] = mulAdd(
      factors[second + i * step],
      q,
      mulAdd(factors[first + i * step], p, data[top + i * down]),
    );
}

/** Makes a column `factor × (x + multiple × y)`. */
function combine(target: Block, factor: number, x: Block, multiple: number, y: Block): void {
  const { data, offset, rows, rowStride: step } = target;
  const { data: xs, offset: xStart, rowStride: xStep } = x;
  const { data: ys, offset: yStart, rowStride: yStep } = y;
  // @vector
  for (let i = 0; i < rows; i++)
    data[offset + i * step] = factor * mulAdd(ys[yStart + i * yStep], multiple, xs[xStart + i * xStep]);
}

/** As `sytd2`, but with both triangles. A step subtracts `v wᵀ + w vᵀ`, where `w = p − (τ pᵀv / 2) v` and `p = τ A v`. */
export function tridiagonalize(
  a: Block,
  from: Int,
  band: Block,
  vectors: Block,
  weights: Block,
  work: Block,
): void {
  clearPlane(partOf(work, 0, a.rows, 3));
  for (let j = from; j < a.rows; j++) {
    const rest = a.rows - j - 1;
    updateColumn(a.block(j, j, rest + 1, 1), 0, partOf(work, 0, rest + 1, 2), partOf(work, 1, rest + 1, 2));
    setEntry(band, j, 0, a.real(j, j));
    if (rest === 0) break;
    setEntry(band, j, 1, annihilate(a, vectors, weights, j));
    const weight = weights.real(j, 0);
    const v = vectorOf(vectors, j);
    const p = partOf(work, 3, rest, 1);
    updateAndMultiply(
      a.block(j + 1, j + 1, rest, rest),
      partOf(work, 0, rest, 2),
      partOf(work, 1, rest, 2),
      v,
      weight,
      p,
    );
    combine(partOf(work, 1, rest, 1), 1, p, (-weight * dot(p, v)) / 2, v);
    copyPlane(partOf(work, 0, rest, 1), v);
    copyPlane(partOf(work, 2, rest, 1), v);
  }
}

/** As `gebd2`, for a matrix that is not wide. A step, by reflectors `u` and `v`, subtracts `u yᵀ + z vᵀ`. */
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
  clearPlane(partOf(work, 0, rows, REDUCTION_COLUMNS));
  for (let j = from; j < columns; j++) {
    const height = rows - j;
    const rest = columns - j - 1;
    const left = partOf(work, 0, height, 2);
    updateColumn(a.block(j, j, height, 1), 0, left, partOf(work, 2, rest + 1, 2));
    setEntry(band, j, 0, annihilate(a, leftVectors, leftWeights, j));
    if (rest === 0) break;
    const u = vectorOf(leftVectors, j);
    const y = partOf(work, 2, rest, 1);
    updateAndMultiply(
      a.block(j, j + 1, height, rest),
      left,
      partOf(work, 2, rest, 2),
      u,
      leftWeights.real(j, 0),
      y,
    );
    const v = vectorOf(rightVectors, j);
    combine(v, 1, a.transpose.block(j + 1, j, rest, 1), -1, y);
    setEntry(band, j, 1, makeReflector(rightVectors, rightWeights, j));
    const z = partOf(work, 1, height - 1, 1);
    multiply(z, a.block(j + 1, j + 1, height - 1, rest), v, 0);
    combine(z, rightWeights.real(j, 0), z, -dot(y, v), u.block(1, 0, height - 1, 1));
    copyPlane(partOf(work, 0, height, 1), u);
    copyPlane(partOf(work, 3, rest, 1), v);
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
