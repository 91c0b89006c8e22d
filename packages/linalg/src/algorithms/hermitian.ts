import { gatherColumns, mirrorLower, normalize } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { iterateTridiagonal } from "./band-iteration.ts";
import { tridiagonalVectors } from "./divide.ts";
import { ascendingOrder } from "./merge.ts";
import { listOf, tridiagonalize } from "./reductions.ts";

/**
 * Writes the eigenvalues of a Hermitian matrix, ascending, and its eigenvectors if they are wanted.
 * Only the lower triangle of `a` is read, and it is used up.
 */
export function decomposeHermitian(a: Matrix, values: Matrix, vectors?: Matrix): void {
  mirrorLower(a);
  const unit = normalize(a);
  const { band, q } = tridiagonalize(a);
  const bandVectors = vectors && tridiagonalVectors(band);
  if (bandVectors === undefined) iterateTridiagonal(band);
  const diagonal = listOf(band);
  const order = ascendingOrder(diagonal);
  for (let i = 0; i < order.length; i++) values.setReal(i, 0, diagonal[order[i]] * unit);
  if (vectors && bandVectors) q.apply(gatherColumns(vectors, bandVectors, order).block(1, 0));
}
