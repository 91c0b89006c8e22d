// The iterations on real tridiagonal and bidiagonal matrices. They find values alone at any size, and vectors for
// the small blocks that divide and conquer leaves. The matrix must come from one that was normalised.
import { bandSweepLimit, DQDS_COLUMNS } from "@ndkit/kernels/dense";
import { ConvergenceError } from "../errors.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { procedure } from "../matrix/procedures.ts";
import { newMatrix } from "../matrix/scratch.ts";
import type { Band } from "./reductions.ts";

const iterateBand = procedure("iterateBand");
const findSingularValues = procedure("findSingularValues");

function iterate(band: Band, isBidiagonal: boolean, left?: Matrix, right?: Matrix): void {
  const none = band.block(0, 0, 0);
  if (iterateBand(band, isBidiagonal, left ?? none, right ?? none) > 0)
    throw new ConvergenceError(`did not converge in ${bandSweepLimit(band.rows)} sweeps of QR iteration`);
}

/** Leaves the eigenvalues on the diagonal, in no order, and multiplies `vectors` by the eigenvectors. */
export function iterateTridiagonal(band: Band, vectors?: Matrix): void {
  iterate(band, false, undefined, vectors);
}

/**
 * Leaves the singular values on the diagonal, in no order and with either sign, and multiplies `left` and
 * `right` by the singular vectors.
 */
export function iterateBidiagonal(band: Band, left?: Matrix, right?: Matrix): void {
  // dqds is the quicker, but gives no vectors, and gives up if its squares go out of range.
  if (left || findSingularValues(band, newMatrix(band.rows, DQDS_COLUMNS)) > 0)
    iterate(band, true, left, right);
}
