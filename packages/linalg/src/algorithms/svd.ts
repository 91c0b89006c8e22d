import { copyOf, gatherColumns, normalize, setIdentity } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { newMatrix } from "../matrix/scratch.ts";
import { iterateBidiagonal } from "./band-iteration.ts";
import { bidiagonalVectors } from "./divide.ts";
import { factorQR } from "./householder.ts";
import { ascendingOrder } from "./merge.ts";
import { bidiagonalize, listOf } from "./reductions.ts";

/** The U and V of `A = U S Vᴴ`. The one for the longer side may be square, or have a column for each value. */
export interface SingularVectors {
  readonly u: Matrix;
  readonly v: Matrix;
}

/** From this many rows for each column, it is quicker to begin with QR, which is all matrix products. */
const TALL = 1.5;

function decomposeTall(a: Matrix, values: Matrix, vectors: SingularVectors | undefined): void {
  const size = a.columns;
  if (size > 1 && a.rows >= TALL * size) {
    const r = newMatrix(size, size, a.isComplex);
    const q = factorQR(a, r);
    decomposeTall(r, values, vectors && { u: setIdentity(vectors.u).block(0, 0, size, size), v: vectors.v });
    if (vectors) q.apply(vectors.u);
    return;
  }
  const { band, q, p } = bidiagonalize(a);
  const bandVectors = vectors && bidiagonalVectors(band);
  if (bandVectors === undefined) iterateBidiagonal(band);
  const diagonal = listOf(band);
  for (let i = 0; i < size; i++) diagonal[i] = -Math.abs(diagonal[i]);
  const order = ascendingOrder(diagonal);
  for (let i = 0; i < size; i++) values.setReal(i, 0, -diagonal[order[i]]);
  if (!vectors || !bandVectors) return;
  if (a.rows > size) setIdentity(vectors.u);
  gatherColumns(vectors.u.block(0, 0, size, size), bandVectors.left, order);
  q.apply(vectors.u);
  p.apply(gatherColumns(vectors.v, bandVectors.right, order).block(1, 0));
}

/**
 * Writes the singular values of `a`, descending, and its singular vectors if they are wanted. `a` is used up.
 * The values are in units of the number returned, so that their ratios survive where they would overflow.
 */
export function decomposeSingular(a: Matrix, values: Matrix, vectors?: SingularVectors): number {
  if (values.rows === 0) {
    if (vectors) for (const side of [vectors.u, vectors.v]) setIdentity(side);
    return 1;
  }
  const unit = normalize(a);
  if (a.rows >= a.columns) decomposeTall(a, values, vectors);
  else decomposeTall(copyOf(a.adjoint), values, vectors && { u: vectors.v, v: vectors.u });
  return unit;
}
