// The eigenvalues and eigenvectors of any square matrix.
import {
  BALANCING_COLUMNS,
  BULGE_COLUMNS,
  FACTORS,
  ORDER,
  PAIR_ROWS,
  schurSweepLimit,
} from "@ndkit/kernels/dense";
import { ConvergenceError } from "../errors.ts";
import { copyOf, normalize, scale, setIdentity } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { procedure } from "../matrix/procedures.ts";
import { productOf } from "../matrix/product.ts";
import { newMatrix, withScratch } from "../matrix/scratch.ts";
import { reduceToHessenberg } from "./reductions.ts";

const balance = procedure("balance");
const countSpoiltVectors = procedure("countSpoiltVectors");
const findTriangularVectors = procedure("findTriangularVectors");
const finishVectors = procedure("finishVectors");
const iterateSchur = procedure("iterateSchur");
const triangulatePairs = procedure("triangulatePairs");

/** A transposed copy of so many columns of the bulge's rows stays in the first-level cache. */
const MAX_TRANSPOSED = 128;

const newPair = () => newMatrix(PAIR_ROWS, 1, true);

/** Writes the eigenvalues of a Hessenberg matrix. With a `basis` to gather the steps in, it also leaves the Schur form. */
export function findSchurForm(h: Matrix, values: Matrix, basis = h.block(0, 0, 0)): void {
  const work = newMatrix(Math.min(h.rows, MAX_TRANSPOSED), BULGE_COLUMNS);
  if (iterateSchur(h, basis, values, newPair(), work) > 0)
    throw new ConvergenceError(`did not converge in ${schurSweepLimit(h.rows)} sweeps of QR iteration`);
}

/** The eigenvectors of `basis × schur × basisᴴ`. If that is real, they are only those of the first of each conjugate pair. */
function schurVectors(schur: Matrix, basis: Matrix, values: Matrix): Matrix {
  const isReal = !schur.isComplex;
  const [triangle, complexBasis] = isReal ? [copyOf(schur, true), copyOf(basis, true)] : [schur, basis];
  if (isReal) triangulatePairs(triangle, complexBasis, newPair());
  const vectors = newMatrix(schur.rows, schur.rows, true);
  const count = findTriangularVectors(triangle, values, isReal, vectors);
  return productOf(complexBasis, vectors.block(0, 0, schur.rows, count));
}

/** Solves a balanced matrix, which is used up, and gives the vectors of the one that it was made from. */
function decomposeBalanced(a: Matrix, balancing: Matrix, values: Matrix, vectors?: Matrix): void {
  const unit = normalize(a);
  const { h, q } = reduceToHessenberg(a);
  const basis = vectors && setIdentity(a);
  if (basis) q.expand(basis.block(1, 1));
  findSchurForm(h, values, basis);
  if (vectors && basis)
    finishVectors(vectors, schurVectors(h, basis, values), values, !a.isComplex, balancing);
  scale(values, unit);
}

function areSpoilt(original: Matrix, values: Matrix, vectors: Matrix): boolean {
  const a = copyOf(original);
  const unit = normalize(a);
  return countSpoiltVectors(a, productOf(a, vectors), values, vectors, unit) > 0;
}

/** Writes the eigenvalues, and the eigenvectors if they are wanted. Both are complex. `a` is used up. */
export function decomposeGeneral(a: Matrix, values: Matrix, vectors?: Matrix): void {
  const size = a.rows;
  const original = vectors && copyOf(a);
  const balancing = newMatrix(size, BALANCING_COLUMNS);
  const scalings = withScratch(() => balance(a, balancing, newMatrix(size, size)));
  withScratch(() => decomposeBalanced(a, balancing, values, vectors));
  if (!original || scalings === 0 || !areSpoilt(original, values, vectors)) return;
  for (let i = 0; i < size; i++) {
    balancing.setReal(i, ORDER, i);
    balancing.setReal(i, FACTORS, 1);
  }
  decomposeBalanced(original, balancing, values, vectors);
}
