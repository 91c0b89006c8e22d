// The cotangent of a matrix, from those of its triangular factors.
import { concatViews, type View, zerosView } from "@ndkit/engine";
import { NDArray, takeAlongAxis } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { substituteViews } from "../functions/systems.ts";
import {
  adjoint,
  asColumn,
  chain,
  checkUnused,
  columnsOf,
  diagonalOf,
  lower,
  minus,
  plus,
  product,
  rowsOf,
  skew,
  upper,
  withDiagonal,
} from "./algebra.ts";

/** `l⁻ᴴ b`, for a lower triangle. */
const underLower = (l: View, b: View) => substituteViews(adjoint(l), b, { isUpper: true, isUnit: false });

/** `b u⁻ᴴ`, for an upper triangle. */
const overUpper = (b: View, u: View) =>
  adjoint(substituteViews(u, adjoint(b), { isUpper: true, isUnit: false }));

/** The lower triangle, with half of its diagonal. */
const halfLower = (a: View) => withDiagonal(lower(a, -1), chain(diagonalOf(a), 0.5));

/** It is Hermitian, as the matrix is taken to be. */
export function ofCholesky(g: View, l: View): View {
  const half = chain(halfLower(product(adjoint(l), g)), 0.5);
  return overUpper(underLower(l, plus(half, adjoint(half))), adjoint(l));
}

export function ofQR([ofFullQ, ofFullR]: readonly View[], [fullQ, fullR]: readonly View[]): View {
  const [rows, columns] = [fullQ.shape[fullQ.ndim - 2], fullR.shape[fullR.ndim - 1]];
  const count = Math.min(rows, columns);
  checkUnused("qr", columnsOf(ofFullQ, count), 'mode: "reduced"');
  const [q, ofQ] = [fullQ, ofFullQ].map((view) => columnsOf(view, 0, count));
  const [r, ofR] = [fullR, ofFullR].map((view) => rowsOf(view, 0, count));
  const turns = minus(product(adjoint(q), ofQ), product(ofR, adjoint(r)));
  if (rows >= columns) {
    const half = halfLower(adjoint(turns));
    return overUpper(minus(ofQ, product(q, plus(half, adjoint(half)))), r);
  }
  const front = overUpper(product(q, halfLower(skew(turns))), columnsOf(r, 0, rows));
  const rest = zerosView(front.dtype, front.shape.with(-1, columns - rows));
  return plus(concatViews("qr", [front, rest], front.ndim - 1, front.dtype), product(q, ofR));
}

/** That of `l × u`, a square in its corner and the rest below or beside that. */
function ofUnpivoted(ofL: View, ofU: View, l: View, u: View): View {
  const count = u.shape[u.ndim - 2];
  const [squareL, squareU] = [rowsOf(l, 0, count), columnsOf(u, 0, count)];
  const below = overUpper(rowsOf(ofL, count), squareU);
  const beside = underLower(squareL, columnsOf(ofU, count));
  const ofSquareL = minus(rowsOf(ofL, 0, count), product(beside, adjoint(columnsOf(u, count))));
  const ofSquareU = minus(columnsOf(ofU, 0, count), product(adjoint(rowsOf(l, count)), below));
  const core = plus(
    lower(product(adjoint(squareL), ofSquareL), -1),
    upper(product(ofSquareU, adjoint(squareU))),
  );
  const corner = overUpper(underLower(squareL, core), squareU);
  const isTall = l.shape[l.ndim - 2] > count;
  return concatViews("lu", [corner, isTall ? below : beside], corner.ndim - (isTall ? 2 : 1), corner.dtype);
}

export function ofLU([, ofL, ofU]: readonly View[], [p, l, u]: readonly View[], pIndices: boolean): View {
  const unpivoted = ofUnpivoted(ofL, ofU, l, u);
  if (!pIndices) return product(p, unpivoted);
  return viewOf(takeAlongAxis(new NDArray(unpivoted), new NDArray(asColumn(p)), { axis: -2 }));
}
