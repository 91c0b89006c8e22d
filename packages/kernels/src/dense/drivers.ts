// Whole factorisations of small real matrices, as LAPACK's drivers are, so that one job can take a stack of them.
//
// Each only reads its matrix, and returns 0 if it has written the results. It returns 1 for a matrix that needs care: one
// that is not finite, is of an extreme size, or defeats the method. A block of vectors with no rows is not wanted. `work` is
// column-major and as tall as the matrix, and the function before each driver says how wide.
import { BALANCING_COLUMNS, balance } from "./balance.ts";
import { iterateBand } from "./band.ts";
import type { Block, Int } from "./block.ts";
import { BULGE_COLUMNS } from "./bulge.ts";
import { factorCholesky } from "./cholesky.ts";
import { DQDS_COLUMNS, findSingularValues } from "./dqds.ts";
import { countSpoiltVectors, findTriangularVectors, finishVectors } from "./eigenvectors.ts";
import {
  clearAbove,
  clearPlane,
  copyPlane,
  frobeniusNorm,
  mirrorPlane,
  partOf,
  scalePlane,
  setEntry,
  swapPlaneRows,
} from "./entries.ts";
import { applyReflectors, expandReflectors, factorQR } from "./householder.ts";
import { multiply } from "./product.ts";
import { bidiagonalize, REDUCTION_COLUMNS, reduceToHessenberg, tridiagonalize } from "./reductions.ts";
import { isUsualNorm } from "./scalar.ts";
import { iterateSchur, PAIR_ROWS, triangulatePairs } from "./schur.ts";

/** A selection sort, which swaps the fewest vectors. It ascends if `sign` is 1, and descends if it is -1. */
function sortValues(values: Block, sign: number, left: Block, right: Block): void {
  for (let i = 0; i < values.rows - 1; i++) {
    let best = i;
    for (let k = i + 1; k < values.rows; k++)
      if (sign * values.real(k, 0) < sign * values.real(best, 0)) best = k;
    swapPlaneRows(values, i, best);
    swapPlaneRows(left.transpose, i, best);
    swapPlaneRows(right.transpose, i, best);
  }
}

/** Reads the lower triangle (`potrf`). `work` has the matrix's shape. */
export function driveCholesky(matrix: Block, factor: Block, work: Block): Int {
  copyPlane(work, matrix);
  if (factorCholesky(work) < work.rows) return 1;
  // Any other entry that is not finite spoils a pivot.
  for (let i = 0; i < work.rows; i++) if (work.real(i, i) === Infinity) return 1;
  clearAbove(work);
  copyPlane(factor, work);
  return 0;
}

export function qrColumns(columns: Int, qColumns: Int): Int {
  return columns + qColumns + 1;
}

/** As `geqrf` and `orgqr`. */
export function driveQR(matrix: Block, q: Block, r: Block, work: Block): Int {
  const { rows, columns } = matrix;
  const a = partOf(work, 0, rows, columns);
  const count = Math.min(rows, columns);
  const vectors = a.block(0, 0, rows, count);
  const weights = partOf(work, columns, count, 1);
  const expanded = partOf(work, columns + 1, rows, q.columns);
  copyPlane(a, matrix);
  if (!isUsualNorm(frobeniusNorm(a))) return 1;
  clearPlane(r);
  factorQR(vectors, weights, r);
  if (columns > count) {
    const rest = a.block(0, count, rows, columns - count);
    applyReflectors(rest, vectors, weights, true, count);
    copyPlane(r.block(0, count, rows, rest.columns), rest);
  }
  expandReflectors(expanded, vectors, weights);
  copyPlane(q, expanded);
  return 0;
}

export function symmetricColumns(order: Int): Int {
  return 2 * order + 3 + REDUCTION_COLUMNS;
}

/** Reads the lower triangle (`syev`). */
export function driveSymmetric(matrix: Block, values: Block, vectors: Block, work: Block): Int {
  const order = matrix.rows;
  const a = partOf(work, 0, order, order);
  const reflectors = partOf(work, order, order - 1, order - 1);
  const weights = partOf(work, 2 * order, order - 1, 1);
  const band = partOf(work, 2 * order + 1, order, 2);
  copyPlane(a, matrix);
  mirrorPlane(a);
  if (!isUsualNorm(frobeniusNorm(a))) return 1;
  tridiagonalize(a, 0, band, reflectors, weights, partOf(work, 2 * order + 3, order, REDUCTION_COLUMNS));
  const q = a.block(0, 0, vectors.rows, order);
  const none = a.block(0, 0, 0, 0);
  expandReflectors(q, reflectors, weights);
  if (iterateBand(band, false, none, q) > 0) return 1;
  copyPlane(values, band);
  sortValues(values, 1, none, q);
  copyPlane(vectors, q);
  return 0;
}

/** Below this, QR iteration is over before the shifts of dqds have begun to tell. */
const MIN_DQDS_ORDER = 5;

export function singularColumns(columns: Int, uColumns: Int): Int {
  return 3 * columns + 4 + DQDS_COLUMNS + uColumns;
}

/** For a matrix that is not wide (`gesvd`). */
export function driveSingular(matrix: Block, values: Block, u: Block, v: Block, work: Block): Int {
  const { rows, columns } = matrix;
  const a = partOf(work, 0, rows, columns);
  const leftVectors = partOf(work, columns, rows, columns);
  const rightVectors = partOf(work, 2 * columns, columns - 1, columns - 1);
  const leftWeights = partOf(work, 3 * columns, columns, 1);
  const rightWeights = partOf(work, 3 * columns + 1, columns - 1, 1);
  const band = partOf(work, 3 * columns + 2, columns, 2);
  const rest = 3 * columns + 4;
  copyPlane(a, matrix);
  if (!isUsualNorm(frobeniusNorm(a))) return 1;
  bidiagonalize(
    a,
    0,
    band,
    leftVectors,
    leftWeights,
    rightVectors,
    rightWeights,
    partOf(work, rest, rows, REDUCTION_COLUMNS),
  );
  const left = partOf(work, rest + DQDS_COLUMNS, u.rows, u.columns);
  const right = partOf(work, 0, v.rows, columns);
  expandReflectors(left, leftVectors, leftWeights);
  expandReflectors(right, rightVectors, rightWeights);
  const needsQR =
    u.rows > 0 ||
    columns < MIN_DQDS_ORDER ||
    findSingularValues(band, partOf(work, rest, columns, DQDS_COLUMNS)) > 0;
  if (needsQR && iterateBand(band, true, left, right) > 0) return 1;
  for (let i = 0; i < columns; i++) {
    if (band.real(i, 0) < 0) scalePlane(right.block(0, i, right.rows, 1), -1);
    setEntry(values, i, 0, Math.abs(band.real(i, 0)));
  }
  sortValues(values, -1, left, right);
  copyPlane(u, left);
  copyPlane(v, right);
  return 0;
}

/** How many of the descending values exceed `tolerance` times the first. */
export function rankOf(values: Block, tolerance: number): Int {
  let rank = 0;
  while (rank < values.rows && values.real(rank, 0) > tolerance * values.real(0, 0)) rank++;
  return rank;
}

export function pseudoinverseColumns(columns: Int): Int {
  return singularColumns(columns, columns) + 2 * columns + 1;
}

/** For a matrix that is not wide. `tolerance` has one entry, for {@link rankOf}. */
export function drivePseudoinverse(matrix: Block, tolerance: Block, inverse: Block, work: Block): Int {
  const { rows, columns } = matrix;
  const rest = singularColumns(columns, columns);
  const u = partOf(work, rest, rows, columns);
  const v = partOf(work, rest + columns, columns, columns);
  const values = partOf(work, rest + 2 * columns, columns, 1);
  if (driveSingular(matrix, values, u, v, work) > 0) return 1;
  const rank = rankOf(values, tolerance.real(0, 0));
  for (let j = 0; j < rank; j++)
    for (let i = 0; i < columns; i++) setEntry(v, i, j, v.real(i, j) / values.real(j, 0));
  multiply(inverse, v.block(0, 0, columns, rank), u.transpose.block(0, 0, rank, rows), 0);
  return 0;
}

function copyAsComplex(target: Block, source: Block): void {
  copyPlane(target, source);
  clearPlane(target.movedBy(target.imaginary));
}

/** Replaces the complex `c` with the product of a real `a` and a complex `b`. */
function multiplyPlanes(c: Block, a: Block, b: Block): void {
  multiply(c, a, b, 0);
  multiply(c.movedBy(c.imaginary), a, b.movedBy(b.imaginary), 0);
}

export function generalColumns(order: Int): Int {
  return 3 * order + 1 + BALANCING_COLUMNS + BULGE_COLUMNS;
}

export function complexColumns(order: Int): Int {
  return 3 * order + PAIR_ROWS;
}

/** The results are complex (`geev`), and so is `complexWork`. */
export function driveGeneral(
  matrix: Block,
  values: Block,
  vectors: Block,
  work: Block,
  complexWork: Block,
): Int {
  const order = matrix.rows;
  const h = partOf(work, 0, order, order);
  const reflectors = partOf(work, order, order - 1, order - 1);
  const weights = partOf(work, 2 * order, order - 1, 1);
  const balancing = partOf(work, 2 * order + 1, order, BALANCING_COLUMNS);
  const rest = partOf(work, 2 * order + 1 + BALANCING_COLUMNS, order, BULGE_COLUMNS);
  const pair = complexWork.transpose.block(3 * order, 0, PAIR_ROWS, 1);
  copyPlane(h, matrix);
  if (!isUsualNorm(frobeniusNorm(h))) return 1;
  const scalings = balance(h, balancing, partOf(work, order, order, order));
  if (scalings > 0 && !isUsualNorm(frobeniusNorm(h))) return 1;
  reduceToHessenberg(h, 0, reflectors, weights, rest);
  const basis = partOf(work, generalColumns(order) - order, vectors.rows, order);
  expandReflectors(basis, reflectors, weights);
  if (iterateSchur(h, basis, values, pair, rest) > 0) return 1;
  if (vectors.rows === 0) return 0;

  const triangle = partOf(complexWork, 0, order, order);
  const complexBasis = partOf(complexWork, order, order, order);
  const ofTriangle = partOf(complexWork, 2 * order, order, order);
  copyAsComplex(triangle, h);
  copyAsComplex(complexBasis, basis);
  triangulatePairs(triangle, complexBasis, pair);
  const count = findTriangularVectors(triangle, values, true, ofTriangle);
  const found = triangle.block(0, 0, order, count);
  const basisIm = complexBasis.movedBy(complexBasis.imaginary);
  multiplyPlanes(found, complexBasis, ofTriangle);
  multiply(found, basisIm, ofTriangle.movedBy(ofTriangle.imaginary), -1);
  multiply(found.movedBy(found.imaginary), basisIm, ofTriangle, 1);
  finishVectors(vectors, found, values, true, balancing);
  if (scalings === 0) return 0;
  copyPlane(h, matrix);
  multiplyPlanes(triangle, h, vectors);
  return Math.min(countSpoiltVectors(h, triangle, values, vectors, 1), 1);
}
