import { castView, positionDType } from "@ndkit/engine";
import { LimitError } from "@ndkit/primitives";
import type { Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Indices } from "../../typing.ts";
import { checkHasAxes } from "../../values/checks.ts";
import { itemAt } from "../../values/items.ts";
import { trueIndices, truePositions } from "../../values/masks.ts";
import { type Operand, toView } from "../../values/operands.ts";

/**
 * Where the items that are not zero, false or empty lie, in row-major order: an int32 array for each axis.
 *
 * @throws {@link ShapeError} for a 0-d array.
 * @example
 * import { nonzero } from "@ndkit/ndarray";
 * nonzero([[0, 7], [8, 9]]).map((positions) => positions.toArray()); // => [[0, 1, 1], [1, 0, 1]]
 */
export function nonzero(x: Operand): Indices<[Unknown]>[] {
  const op = "nonzero";
  const view = checkHasAxes(op, toView(op, x), 1);
  return trueIndices(op, view).map((positions) => new NDArray(positions));
}

/**
 * The int32 positions of the items that are not zero, false or empty, with `x` read as one row-major list.
 *
 * @throws {@link LimitError} if a position does not fit int32.
 * @example
 * import { flatnonzero } from "@ndkit/ndarray";
 * flatnonzero([[0, 7], [8, 0]]).toArray(); // => [1, 2]
 */
export function flatnonzero(x: Operand): Indices<[Unknown]> {
  const op = "flatnonzero";
  const flat = truePositions(op, toView(op, x));
  const last = flat.dtype === "int32" || flat.size === 0 ? 0 : (itemAt(flat, flat.size - 1) as number);
  if (positionDType(last + 1) !== "int32") {
    throw new LimitError(`${op}: the position ${last} does not fit int32; nonzero gives one for each axis`);
  }
  return new NDArray(castView(flat, "int32"));
}
