// Checks that several arrays fit together, and lays them end to end.
import type { DType } from "@ndkit/primitives";
import { checkLimits, formatShape, rowMajorStrides, ShapeError, sameShape } from "@ndkit/shape";
import { copyInto } from "../../engine/compute.ts";
import { allocate, type View } from "../../engine/view.ts";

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

/** A new array of the pieces, one after another along an axis, or if that is null, as row-major lists. */
export function joinAlong(
  op: string,
  pieces: readonly View[],
  along: number | null,
  dtype: DType,
  model = pieces[0],
): View {
  const flattens = along === null;
  const axis = along ?? 0;
  if (!flattens) checkAlike(op, pieces, axis, model);
  const lengthOf = ({ size, shape }: View) => (flattens ? size : shape[axis]);
  const length = pieces.reduce((sum, piece) => sum + lengthOf(piece), 0);
  const result = allocate(dtype, checkLimits(op, flattens ? [length] : pieces[0].shape.with(axis, length)));
  let offset = 0;
  for (const piece of pieces) {
    const strides = flattens ? rowMajorStrides(piece.shape) : result.strides;
    copyInto(result.withLayout({ shape: piece.shape, strides, offset }), piece);
    offset += lengthOf(piece) * result.strides[axis];
  }
  return result;
}
