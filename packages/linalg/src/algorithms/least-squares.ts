// The pseudoinverse, and least squares, from the singular values that count as other than zero.
import { rankOf } from "@ndkit/kernels/dense";
import { divideBy, makeHeadroom, norm, normalize, scale } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { productOf, setProduct, subtractProduct } from "../matrix/product.ts";
import { newMatrix } from "../matrix/scratch.ts";
import { factorQR } from "./householder.ts";
import { decomposeSingular } from "./svd.ts";

/** The columns of U and of `V S⁻¹` for the values above the tolerance. The values are in units of `unit`. */
function truncate(a: Matrix, values: Matrix, tolerance: number) {
  const [u, v] = [
    newMatrix(a.rows, values.rows, a.isComplex),
    newMatrix(a.columns, values.rows, a.isComplex),
  ];
  const unit = decomposeSingular(a, values, { u, v });
  const rank = rankOf(values, tolerance);
  for (let j = 0; j < rank; j++) divideBy(v.column(j), values.get(j, 0));
  return { u: u.block(0, 0, u.rows, rank), v: v.block(0, 0, v.rows, rank), rank, unit };
}

/** `a` is used up. */
export function pseudoinvert(a: Matrix, inverse: Matrix, tolerance: number): void {
  const { u, v, unit } = truncate(a, newMatrix(Math.min(a.rows, a.columns), 1), tolerance);
  setProduct(inverse, v, u.adjoint);
  if (unit !== 1) scale(inverse, 1 / unit);
}

export interface Fit {
  readonly solution: Matrix;
  /** The sum of the squared errors of each column. */
  readonly residuals: Matrix;
  readonly values: Matrix;
}

/** Finds the shortest `x` that minimises `|a × x − b|`, and returns the rank of `a`. Both are used up. */
export function fitLeastSquares(
  a: Matrix,
  b: Matrix,
  tolerance: number,
  { solution, residuals, values }: Fit,
): number {
  const firstUnit = normalize(a);
  const unitOfB = makeHeadroom(b);
  let core = a;
  if (a.rows > a.columns) {
    // Q is applied to `b`, so that the tall U is never formed.
    core = newMatrix(a.columns, a.columns, a.isComplex);
    factorQR(a, core).applyAdjoint(b);
  }
  const { u, v, rank, unit } = truncate(core, values, tolerance);
  const top = b.block(0, 0, core.rows);
  const reached = productOf(u.adjoint, top);
  scale(setProduct(solution, v, reached), 1 / (firstUnit * unit));
  if (unitOfB !== 1) scale(solution, unitOfB);
  scale(values, firstUnit * unit);
  subtractProduct(top, u, reached);
  const missed = rank === core.rows ? b.block(rank, 0) : b;
  for (let j = 0; j < b.columns; j++) residuals.setReal(j, 0, (unitOfB * norm(missed.column(j))) ** 2);
  return rank;
}
