// The values alone of real tridiagonal and bidiagonal matrices, which must come from one that was normalised.
import { bandSweepLimit, DQDS_COLUMNS } from "@ndkit/kernels/dense";
import { ConvergenceError } from "../errors.ts";
import { procedure } from "../matrix/procedures.ts";
import { newMatrix } from "../matrix/scratch.ts";
import type { Band } from "./reductions.ts";

const iterateBand = procedure("iterateBand");
const findSingularValues = procedure("findSingularValues");

export const bandNotConverged = (order: number) =>
  new ConvergenceError(`did not converge in ${bandSweepLimit(order)} sweeps of QR iteration`);

function iterate(band: Band, isBidiagonal: boolean): void {
  const none = band.block(0, 0, 0);
  if (iterateBand(band, isBidiagonal, none, none) > 0) throw bandNotConverged(band.rows);
}

/** Leaves the eigenvalues on the diagonal, in no order. */
export function iterateTridiagonal(band: Band): void {
  iterate(band, false);
}

/** Leaves the singular values on the diagonal, in no order and with either sign. */
export function iterateBidiagonal(band: Band): void {
  // dqds is the quicker, but gives up if its squares go out of range.
  if (findSingularValues(band, newMatrix(band.rows, DQDS_COLUMNS)) > 0) iterate(band, true);
}
