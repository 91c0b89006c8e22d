// Arrays laid end to end.
import type { DType } from "@ndkit/primitives";
import { checkLimits, span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { composite } from "../op.ts";
import type { View } from "../view.ts";
import { copyInto } from "./map.ts";
import { along } from "./movement.ts";
import { emptyView } from "./sources.ts";

export interface Joining {
  /** What errors call it. */
  readonly op: string;
  readonly axis: number;
  readonly dtype: DType;
}

/** A composite, so that a list too long for one plan is copied piece by piece. */
export const concatOp = composite("concat", (pieces, { op, axis, dtype }: Joining) => {
  const length = pieces.reduce((sum, piece) => sum + piece.shape[axis], 0);
  const result = emptyView(dtype, checkLimits(op, pieces[0].shape.with(axis, length)));
  let start = 0;
  for (const piece of pieces) {
    const end = start + piece.shape[axis];
    copyInto(along(result, axis, span(start, end)), piece);
    start = end;
  }
  return result;
});

/** A new array of pieces that differ in shape only along `axis`, cast as `astype` does. */
export function concatViews(op: string, pieces: readonly View[], axis: number, dtype: DType): View {
  return apply(concatOp, pieces, { op, axis, dtype });
}
