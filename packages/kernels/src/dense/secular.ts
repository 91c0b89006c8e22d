// The eigenvalues and eigenvectors of `diag(poles) + z zᵀ`. The eigenvalues are the roots of the secular
// function `1 + Σ z² / (pole − λ)`: one between each two poles, and one past the last.
//
// A root is found as a distance from its nearer pole, so that every `pole − λ` has full relative accuracy.
// The steps are Ren-Cang Li's. The vectors are Gu and Eisenstat's, orthogonal however close the roots are.
import { type Block, type Int, mulAdd } from "./block.ts";
import { frobeniusNorm, scalePlane, setEntry } from "./entries.ts";

// The columns of a problem, which are contiguous. The caller fills the first two, and finds the roots in the third.
const VALUES = 0;
const Z = 1;
const ROOTS = 2;
const WEIGHTS = 3;
/** The poles, less the one that is the origin. */
const SHIFTED = 4;
/** The z for which the computed roots are exact, by Löwner's formula. */
const EXACT = 5;
export const SECULAR_COLUMNS = 6;

/** No root is nearer than this to a pole, once the problem has been scaled and deflated. */
const MIN_DISTANCE = 1e-100;
/** Then only bisection is used, which ends within about sixty more. */
const MAX_INTERPOLATIONS = 30;
/** A step squares the relative error, so one smaller than this leaves none. */
const LAST_CORRECTION = 2 ** -28;

/** The root of `c x² − a x + b` that lies between two poles, or else the one that lies past both. */
function quadraticRoot(a: number, b: number, c: number, isPastBoth: boolean): number {
  const root = (isPastBoth ? -1 : 1) * Math.sqrt(Math.abs(a * a - 4 * b * c));
  return a * root > 0 ? (2 * b) / (a + root) : (a - root) / (2 * c);
}

function moveOrigin(problem: Block, origin: Int, isSquared: boolean): void {
  const { data, rows } = problem;
  const values = problem.indexOf(0, VALUES);
  const shifted = problem.indexOf(0, SHIFTED);
  const value = data[values + origin];
  // @vector
  for (let j = 0; j < rows; j++) {
    const other = data[values + j];
    data[shifted + j] = isSquared ? (other - value) * (other + value) : other - value;
  }
}

/** Finds root `i`, writes it, and returns its distance from the pole at which it leaves the origin. */
function findRoot(problem: Block, i: Int, isSquared: boolean): number {
  const { data, rows: size } = problem;
  const weights = problem.indexOf(0, WEIGHTS);
  const shifted = problem.indexOf(0, SHIFTED);
  moveOrigin(problem, i, isSquared);
  const isLast = i === size - 1;
  /** The poles before this count as those on the left. */
  const split = isLast ? i : i + 1;
  let x = isLast ? 0 : data[shifted + i + 1] / 2;
  if (isLast) for (let j = 0; j < size; j++) x += size === 1 ? data[weights] : data[weights + j] / 2;
  let origin = i;
  let side = 1;
  // The root's distance from the origin lies between these.
  let near = MIN_DISTANCE;
  let far = x;
  let gap = 0;
  let previous = 0;
  let keepsWeight = true;
  for (let step = -1; size > 1; step++) {
    const isInside = side * x >= near && side * x <= far;
    if (step >= 0 && (!isInside || step >= MAX_INTERPOLATIONS)) x = side * Math.sqrt(near * far);
    let left = 0;
    let leftSlope = 0;
    // @vector
    for (let j = 0; j < split; j++) {
      const inverse = 1 / (data[shifted + j] - x);
      const term = data[weights + j] * inverse;
      left += term;
      leftSlope = mulAdd(term, inverse, leftSlope);
    }
    // The nearest term, which is likely to be the largest, is added last.
    let right = 0;
    let rightSlope = 0;
    // @vector
    for (let j = split + 1; j < size; j++) {
      const inverse = 1 / (data[shifted + j] - x);
      const term = data[weights + j] * inverse;
      right += term;
      rightSlope = mulAdd(term, inverse, rightSlope);
    }
    const nearest = 1 / (data[shifted + split] - x);
    right += data[weights + split] * nearest;
    rightSlope += data[weights + split] * nearest * nearest;
    const value = 1 + left + right;

    if (step < 0) {
      // The value halfway says which pole is nearer.
      if (value < 0 && isLast) {
        near = x;
        far = 4 * x;
      } else if (value < 0) {
        origin = i + 1;
        side = -1;
        x = -x;
        moveOrigin(problem, origin, isSquared);
      }
      // The first guess keeps the terms of the two nearest poles, and takes the others for a constant.
      const other = origin === split ? split - 1 : split;
      const weight = data[weights + origin];
      gap = data[shifted + other];
      const constant = value + weight / x - data[weights + other] / (gap - x);
      x = quadraticRoot(constant * gap + weight + data[weights + other], weight * gap, constant, isLast);
      continue;
    }
    if (side * value < 0) near = side * x;
    else far = side * x;
    const slope = leftSlope + rightSlope;
    const noise = Number.EPSILON * (1 + Math.abs(left) + Math.abs(right) + Math.abs(x) * slope);
    if (!(Math.abs(value) > noise && far - near > 2 * Number.EPSILON * far)) break;

    // The model has two poles. Its origin has either its true weight or that of its whole side.
    if (value * previous > 0 && Math.abs(value) > Math.abs(previous) / 10) keepsWeight = !keepsWeight;
    previous = value;
    const sideSlope = origin === split ? rightSlope : leftSlope;
    const originSlope = keepsWeight ? data[weights + origin] / (x * x) : sideSlope;
    const toOther = gap - x;
    const correction = quadraticRoot(
      (toOther - x) * value + x * toOther * slope,
      -x * toOther * value,
      value + x * originSlope - toOther * (slope - originSlope),
      isLast,
    );
    const isDone = Math.abs(correction) <= LAST_CORRECTION * Math.abs(x);
    x += correction;
    if (isDone) break;
  }
  const pole = problem.real(origin, VALUES);
  setEntry(problem, i, ROOTS, isSquared ? Math.sqrt(pole * pole + x) : pole + x);
  return x;
}

/** Multiplies each exact z, from `from` up to `to`, by its factor for root `i`. */
function takeInRoot(
  problem: Block,
  differences: Block,
  i: Int,
  from: Int,
  to: Int,
  isSquared: boolean,
): void {
  const { data } = problem;
  const values = problem.indexOf(0, VALUES);
  const exact = problem.indexOf(0, EXACT);
  const column = differences.indexOf(0, i);
  const value = data[values + i];
  // @vector
  for (let j = from; j < to; j++) {
    const other = data[values + j];
    data[exact + j] *=
      differences.data[column + j] / (isSquared ? (other - value) * (other + value) : other - value);
  }
}

/**
 * Finds the roots, ascending, and writes their eigenvectors, not yet of length 1, in the contiguous columns of `vectors`.
 * The values must be ascending, well apart and at most about 1, and z must have no negligible entry.
 *
 * @param isSquared Whether the poles and roots are the squares of the values, as for singular values.
 */
export function solveSecular(problem: Block, isSquared: boolean, vectors: Block): void {
  const { data, rows: size } = problem;
  const { data: entries } = vectors;
  const shifted = problem.indexOf(0, SHIFTED);
  const exact = problem.indexOf(0, EXACT);
  for (let j = 0; j < size; j++) {
    setEntry(problem, j, WEIGHTS, problem.real(j, Z) * problem.real(j, Z));
    data[exact + j] = 1;
  }
  for (let i = 0; i < size; i++) {
    const distance = findRoot(problem, i, isSquared);
    const column = vectors.indexOf(0, i);
    // @vector
    for (let j = 0; j < size; j++) entries[column + j] = data[shifted + j] - distance;
    takeInRoot(problem, vectors, i, 0, i, isSquared);
    data[exact + i] *= entries[column + i];
    takeInRoot(problem, vectors, i, i + 1, size, isSquared);
  }
  for (let j = 0; j < size; j++)
    data[exact + j] = Math.sign(problem.real(j, Z)) * Math.sqrt(Math.abs(data[exact + j]));
  for (let i = 0; i < size; i++) {
    const column = vectors.indexOf(0, i);
    // @vector
    for (let j = 0; j < size; j++) entries[column + j] = data[exact + j] / entries[column + j];
  }
}

/** Makes row `j` of the target the source's row `order[j]` times `factors[j]`, and gives its columns length 1. */
export function unitColumns(target: Block, source: Block, order: Block, factors: Block): void {
  const { data, rows, rowStride: step } = target;
  for (let k = 0; k < target.columns; k++) {
    const to = target.indexOf(0, k);
    for (let j = 0; j < rows; j++)
      data[to + j * step] = source.real(order.real(j, 0) | 0, k) * factors.real(j, 0);
    const column = target.block(0, k, rows, 1);
    scalePlane(column, 1 / frobeniusNorm(column));
  }
}
