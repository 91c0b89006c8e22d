// The cotangent of a matrix, from those of its eigendecomposition, singular value decomposition or pseudoinverse.
import type { View } from "@ndkit/engine";
import { conjugate } from "@ndkit/ndarray/internal";
import { isComplexDType } from "@ndkit/primitives";
import {
  adjoint,
  asColumn,
  asRow,
  chain,
  checkPhases,
  checkUnused,
  columnsOf,
  diagonalOf,
  gapsOf,
  itemwise,
  minus,
  over,
  plus,
  product,
  rowsOf,
  skew,
  withDiagonal,
} from "./algebra.ts";

/** `u diag(values) vh`. */
export function fromDiagonal(u: View, values: View, vh: View): View {
  return product(itemwise("multiply", u, asRow(values)), vh);
}

export function ofHermitian(
  [ofValues, ofVectors]: readonly View[],
  [values, vectors]: readonly View[],
): View {
  const turns = product(adjoint(vectors), ofVectors);
  checkPhases("eigh", diagonalOf(turns), ofVectors);
  const core = withDiagonal(over(chain(skew(turns), 0.5), gapsOf(values)), ofValues);
  return product(vectors, core, adjoint(vectors));
}

/** The cotangent of a general matrix, times the adjoint of its eigenvectors from the left. */
export function ofGeneral([ofValues, ofVectors]: readonly View[], [values, vectors]: readonly View[]): View {
  const turns = product(adjoint(vectors), ofVectors);
  checkPhases("eig", diagonalOf(turns), ofVectors);
  // Each vector keeps its length.
  const stretches = itemwise(
    "multiply",
    product(adjoint(vectors), vectors),
    asRow(itemwise("real", diagonalOf(turns))),
  );
  return product(
    withDiagonal(over(minus(turns, stretches), conjugate(gapsOf(values))), ofValues),
    adjoint(vectors),
  );
}

export function ofSingular(
  [ofFullU, ofValues, ofFullVh]: readonly View[],
  [fullU, values, fullVh]: readonly View[],
): View {
  const count = values.shape[values.ndim - 1];
  for (const extra of [columnsOf(ofFullU, count), rowsOf(ofFullVh, count)])
    checkUnused("svd", extra, "fullMatrices: false");
  const [u, ofU] = [fullU, ofFullU].map((view) => columnsOf(view, 0, count));
  const [vh, ofVh] = [fullVh, ofFullVh].map((view) => rowsOf(view, 0, count));
  const [left, right] = [skew(product(adjoint(u), ofU)), skew(product(vh, adjoint(ofVh)))];
  checkPhases("svd", plus(diagonalOf(left), diagonalOf(right)), ofU);
  const sums = withDiagonal(plus(asRow(values), asColumn(values)), 1);
  const turns = over(
    over(plus(chain(left, asRow(values)), chain(right, asColumn(values))), sums),
    gapsOf(values),
  );
  const diagonal = isComplexDType(u.dtype)
    ? plus(ofValues, over(chain(diagonalOf(left), 0.5), values))
    : ofValues;
  const inside = product(u, withDiagonal(turns, diagonal), vh);
  // The longer vectors can also leave the space that they span.
  if (u.shape[u.ndim - 2] > count)
    return plus(inside, product(over(minus(ofU, product(u, product(adjoint(u), ofU))), asRow(values)), vh));
  if (vh.shape[vh.ndim - 1] > count)
    return plus(inside, product(u, over(minus(ofVh, product(ofVh, adjoint(vh), vh)), asColumn(values))));
  return inside;
}

/** Golub and Pereyra's, which holds while the rank stays the same. No product is a square of the longer side. */
export function ofPseudoinverse(g: View, a: View, x: View): View {
  if (a.shape[a.ndim - 2] < a.shape[a.ndim - 1])
    return adjoint(ofPseudoinverse(adjoint(g), adjoint(a), adjoint(x)));
  const [gh, xh] = [adjoint(g), adjoint(x)];
  const ofRange = product(gh, product(x, xh));
  const ofNullSpace = product(xh, product(x, gh));
  const outside = plus(
    minus(ofRange, product(a, product(x, ofRange))),
    minus(ofNullSpace, product(ofNullSpace, product(x, a))),
  );
  return minus(outside, product(xh, product(g, xh)));
}
