// Checks that several arrays fit together, and lays them end to end.
import { concatViews, type View } from "@ndkit/engine";
import type { DType } from "@ndkit/primitives";
import { formatShape, ShapeError, sameShape } from "@ndkit/shape";

/** @throws {@link ShapeError} unless the pieces have the shape of `model`, but for their lengths along `free`. */
export function checkAlike(op: string, pieces: readonly View[], free?: number, model = pieces[0]): void {
  const wanted = model.shape;
  const odd = pieces.findIndex(
    ({ shape }) =>
      !sameShape(
        wanted,
        shape.map((length, axis) => (axis === free ? wanted[axis] : length)),
      ),
  );
  if (odd < 0) return;
  throw new ShapeError(
    `${op}: expected every shape to be ${formatShape(wanted)}${free === undefined ? "" : `, except along axis ${free}`}; ` +
      `array ${odd} has ${formatShape(pieces[odd].shape)}`,
  );
}

/** A new array of the pieces, one after another along an axis. */
export function joinAlong(
  op: string,
  pieces: readonly View[],
  axis: number,
  dtype: DType,
  model = pieces[0],
): View {
  checkAlike(op, pieces, axis, model);
  return concatViews(op, pieces, axis, dtype);
}
