// The pseudoinverse, and least squares, from the singular values that count as other than zero.
// Both begin with QR. If the matrix clearly has full rank, substitution in R then does without the singular vectors.
import { rankOf } from "@ndkit/kernels/dense";
import {
  clear,
  copy,
  copyOf,
  divideBy,
  makeHeadroom,
  norm,
  normalize,
  scale,
  setIdentity,
} from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { productOf, setProduct, subtractProduct } from "../matrix/product.ts";
import { newMatrix } from "../matrix/scratch.ts";
import { factorQR } from "./householder.ts";
import { decomposeSingular } from "./svd.ts";
import { substitute, UPPER } from "./triangular.ts";

/** The ratio of the least singular value to the greatest, above which rounding cannot have decided the rank. */
const clearRatio = (r: Matrix, tolerance: number) => 4 * Math.max(tolerance, r.rows * Number.EPSILON);

/** The columns of U and of `V S⁻¹` for the values above the tolerance. The values are in units of `unit`. */
function truncatedSvd(a: Matrix, values: Matrix, tolerance: number) {
  const [u, v] = [
    newMatrix(a.rows, values.rows, a.isComplex),
    newMatrix(a.columns, values.rows, a.isComplex),
  ];
  const unit = decomposeSingular(a, values, { u, v });
  const rank = rankOf(values, tolerance);
  for (let j = 0; j < rank; j++) divideBy(v.column(j), values.get(j, 0));
  return { u: u.block(0, 0, u.rows, rank), v: v.block(0, 0, v.rows, rank), rank, unit };
}

/** The pseudoinverse of a normalised triangle, which is used up. */
function pseudoinvertTriangle(r: Matrix, tolerance: number): Matrix {
  const inverse = setIdentity(newMatrix(r.rows, r.rows, r.isComplex).transpose);
  substitute(r, inverse, UPPER);
  // The product of these norms is at least the condition number.
  if (norm(r) * norm(inverse) * clearRatio(r, tolerance) < 1) return inverse;
  const { u, v, unit } = truncatedSvd(r, newMatrix(r.rows, 1), tolerance);
  scale(setProduct(inverse, v, u.adjoint), 1 / unit);
  return inverse;
}

/** `a` is used up. */
export function pseudoinvert(a: Matrix, inverse: Matrix, tolerance: number): void {
  if (a.rows < a.columns) {
    pseudoinvert(copyOf(a.adjoint), inverse.adjoint, tolerance);
    return;
  }
  const unit = normalize(a);
  const r = newMatrix(a.columns, a.columns, a.isComplex);
  const q = factorQR(a, r);
  const adjoint = clear(inverse.adjoint);
  copy(adjoint.block(0, 0, r.rows), pseudoinvertTriangle(r, tolerance).adjoint);
  q.apply(adjoint);
  scale(inverse, 1 / unit);
}

export interface Fit {
  readonly solution: Matrix;
  /** The sum of the squared errors of each column. */
  readonly residuals: Matrix;
  readonly values: Matrix;
}

/** Writes the singular values of a triangle. If it clearly has full rank, it also solves the system, and says so. */
function solveIfRegular(r: Matrix, b: Matrix, tolerance: number, { solution, values }: Fit): boolean {
  scale(values, decomposeSingular(copyOf(r), values));
  if (rankOf(values, clearRatio(r, tolerance)) < r.rows) return false;
  substitute(r, copy(solution, b), UPPER);
  return true;
}

/** Solves any system, leaves in `b` what the solution misses, and returns the rank. `a` is used up. */
function solveTruncated(a: Matrix, b: Matrix, tolerance: number, { solution, values }: Fit): number {
  const { u, v, rank, unit } = truncatedSvd(a, values, tolerance);
  const reached = productOf(u.adjoint, b);
  scale(setProduct(solution, v, reached), 1 / unit);
  scale(values, unit);
  subtractProduct(b, u, reached);
  return rank;
}

/** Finds the shortest `x` that minimises `|a × x − b|`, and returns the rank of `a`. Both are used up. */
export function fitLeastSquares(a: Matrix, b: Matrix, tolerance: number, fit: Fit): number {
  const { solution, residuals, values } = fit;
  const unit = normalize(a);
  const unitOfB = makeHeadroom(b);
  const isWide = a.rows < a.columns;
  const core = isWide ? a : newMatrix(a.columns, a.columns, a.isComplex);
  // Q is applied to `b`, so that the tall U is never formed.
  if (!isWide) factorQR(a, core).applyAdjoint(b);
  const top = b.block(0, 0, core.rows);
  const isRegular = !isWide && solveIfRegular(core, top, tolerance, fit);
  const rank = isRegular ? core.rows : solveTruncated(core, top, tolerance, fit);
  scale(solution, 1 / unit);
  scale(solution, unitOfB);
  scale(values, unit);
  const missed = rank === core.rows ? b.block(rank, 0) : b;
  for (let j = 0; j < b.columns; j++) residuals.setReal(j, 0, (unitOfB * norm(missed.column(j))) ** 2);
  return rank;
}
