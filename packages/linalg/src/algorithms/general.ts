// The eigenvalues and eigenvectors of any square matrix.
import {
  copy,
  copyOf,
  divideBy,
  multiplyBy,
  NEGLIGIBLE,
  norm,
  normalize,
  scale,
  setIdentity,
} from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { productOf, setProduct, subtractProduct } from "../matrix/product.ts";
import { conjugate, magnitude, minus, over, phase, scalar, scaled } from "../matrix/scalar.ts";
import { newMatrix } from "../matrix/scratch.ts";
import { type Balancing, balance } from "./balance.ts";
import { reduceToHessenberg } from "./reductions.ts";
import { SchurIteration } from "./schur.ts";

/** An eigenvector is scaled down when an entry passes this, which leaves room to divide by a tiny gap. */
const MAX_ENTRY = 1e100;

/** The eigenvectors of an upper triangular matrix, by back substitution, a row of them all at a time. */
function triangularVectors(triangle: Matrix, values: Matrix): Matrix {
  const size = triangle.rows;
  const vectors = setIdentity(newMatrix(size, size, true));
  for (let i = size - 2; i >= 0; i--) {
    setProduct(vectors.row(i, i + 1), triangle.row(i, i + 1), vectors.block(i + 1, i + 1));
    for (let j = i + 1; j < size; j++) {
      const value = values.get(j, 0);
      const gap = minus(value, values.get(i, 0));
      // Equal eigenvalues are moved apart by no more than rounding could have moved them.
      const leastGap = Math.max(Number.EPSILON * magnitude(value), NEGLIGIBLE);
      vectors.set(i, j, over(vectors.get(i, j), magnitude(gap) < leastGap ? scalar(leastGap) : gap));
      const entrySize = vectors.magnitude(i, j);
      if (entrySize > MAX_ENTRY) scale(vectors.column(j), 1 / entrySize);
    }
  }
  return vectors;
}

/** Gives a vector length 1, with its largest entry real and positive. */
function standardize(vector: Matrix, isReal: boolean): void {
  let largest = 0;
  for (let i = 1, most = vector.magnitude(0, 0); i < vector.rows; i++) {
    const size = vector.magnitude(i, 0);
    if (!(size > most)) continue;
    most = size;
    largest = i;
  }
  multiplyBy(vector, conjugate(phase(vector.get(largest, 0))));
  for (let i = 0; i < vector.rows; i++) {
    if (isReal || i === largest) vector.setReal(i, 0, vector.real(i, 0));
  }
  divideBy(vector, scalar(norm(vector)));
}

/** The eigenvectors of `basis × schur × basisᴴ`. */
function schurVectors(schur: Matrix, basis: Matrix, values: Matrix): Matrix {
  if (schur.isComplex) return productOf(basis, triangularVectors(schur, values));
  // The 2 × 2 blocks that a real matrix has kept can be made triangular once it is complex.
  const [triangle, complexBasis] = [copyOf(schur, true), copyOf(basis, true)];
  new SchurIteration(triangle, complexBasis).triangulatePairs();
  return schurVectors(triangle, complexBasis, values);
}

/** Solves a balanced matrix, which is used up, and gives the vectors of the one that it was made from. */
function decomposeBalanced(a: Matrix, { order, factors }: Balancing, values: Matrix, vectors?: Matrix): void {
  const size = a.rows;
  const unit = normalize(a);
  const { h, q } = reduceToHessenberg(a);
  const basis = vectors && setIdentity(a);
  if (basis) q.expand(basis.block(1, 1));
  new SchurIteration(h, basis).run(values);
  if (vectors && basis) {
    const balanced = schurVectors(h, basis, values);
    for (let i = 0; i < size; i++) scale(copy(vectors.row(order[i]), balanced.row(i)), factors[i]);
    for (let j = 0; j < size; j++) {
      const { im } = values.get(j, 0);
      if (!a.isComplex && im < 0) copy(vectors.column(j), vectors.column(j - 1).adjoint.transpose);
      else standardize(vectors.column(j), !a.isComplex && im === 0);
    }
  }
  scale(values, unit);
}

/** Whether `a v − λ v` is no more than rounding explains, for every pair. */
function hasSmallResiduals(original: Matrix, values: Matrix, vectors: Matrix): boolean {
  const a = copyOf(original);
  const unit = normalize(a);
  const limit = 4 * a.rows * Number.EPSILON * norm(a);
  const residuals = copyOf(vectors);
  for (let j = 0; j < a.rows; j++) multiplyBy(residuals.column(j), scaled(values.get(j, 0), 1 / unit));
  subtractProduct(residuals, a, vectors);
  for (let j = 0; j < a.rows; j++) if (norm(residuals.column(j)) > limit) return false;
  return true;
}

/** Writes the eigenvalues, and the eigenvectors if they are wanted. Both are complex. `a` is used up. */
export function decomposeGeneral(a: Matrix, values: Matrix, vectors?: Matrix): void {
  const original = vectors && copyOf(a);
  const balancing = balance(a);
  decomposeBalanced(a, balancing, values, vectors);
  // Balancing nearly always helps, but undoing it can magnify the errors in the vectors (Watkins).
  const { order, factors } = balancing;
  if (!original || factors.every((factor) => factor === 1) || hasSmallResiduals(original, values, vectors))
    return;
  const untouched = { order: [...order.keys()], factors: factors.fill(1) };
  decomposeBalanced(original, untouched, values, vectors);
}
