// Moves rows about in the same way whether they are dense or sparse.
import { allocate, along, copyInto, copyView, gatherAlong, toDevice, View } from "@ndkit/engine";
import { arange, NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { type Span, span } from "@ndkit/shape";
import { CsrMatrix, vstack } from "@ndkit/sparse";
import type { BatchArray } from "./data-batch.ts";

/** A source's rows, as the iterators hold them. */
export type RowView = View | CsrMatrix;

export const rowViewOf = (array: BatchArray): RowView => (array instanceof CsrMatrix ? array : viewOf(array));
export const arrayOf = (view: RowView): BatchArray => (view instanceof View ? new NDArray(view) : view);

function pickSparse(matrix: CsrMatrix, axis: number, rows: NDArray | Span): CsrMatrix {
  return axis === 0 ? matrix.index(rows) : matrix.T.index(rows).T;
}

/** Some of the rows, which may share memory with the rest. */
export function viewRows(view: RowView, rows: Span): RowView {
  return view instanceof View ? along(view, 0, rows) : view.index(rows);
}

/** A copy of a slice along an axis. */
export function copyRows(view: RowView, rows: Span, axis = 0): RowView {
  return view instanceof View ? copyView(along(view, axis, rows)) : pickSparse(view, axis, rows);
}

/** A copy of the rows at some int32 positions along an axis. */
export function gatherRows(op: string, view: RowView, axis: number, rows: NDArray): RowView {
  return view instanceof View
    ? gatherAlong(op, view, axis, toDevice(viewOf(rows), view.storage.device))
    : pickSparse(view, axis, rows);
}

/** A copy of the pieces, one under another, that repeats itself if `length` is more than they have. */
export function joinViews(pieces: readonly RowView[], length: number): RowView {
  if (pieces[0] instanceof CsrMatrix) {
    const stacked = vstack(pieces as CsrMatrix[]);
    const [count] = stacked.shape;
    return count === length ? stacked : stacked.index(arange(length).remainder(count));
  }
  const joined = allocate(pieces[0].dtype, pieces[0].shape.with(0, length));
  let filled = 0;
  const append = (piece: View) => {
    copyInto(along(joined, 0, span(filled, filled + piece.shape[0])), piece);
    filled += piece.shape[0];
  };
  for (const piece of pieces) append(piece as View);
  while (filled < length) append(along(joined, 0, span(0, Math.min(filled, length - filled))));
  return joined;
}
