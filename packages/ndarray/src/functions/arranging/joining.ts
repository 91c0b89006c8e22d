// Many arrays into one.

import { apply, composite, concatViews, reshapeView } from "@ndkit/engine";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { checkAxisCount, normalizeAxis, type Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Concatenated, Like, Option } from "../../typing.ts";
import { commonDType, type Operand } from "../../values/operands.ts";
import { checkSameShapes, joinPieces, readPieces } from "./pieces.ts";

/** The options of {@link stack}, {@link unstack} and {@link split}. */
export interface AxisOptions {
  /** 0 by default. */
  readonly axis?: number;
}

/** The options of {@link concat}. */
export interface ConcatOptions {
  /** 0 by default. `null` reads each array as one row-major list. */
  readonly axis?: number | null;
}

const concatOp = composite("concat", (pieces, axis: number | null) => joinPieces("concat", pieces, axis));

const stackOp = composite("stack", (pieces, given: number) => {
  const op = "stack";
  const dtype = commonDType(op, pieces);
  checkSameShapes(op, pieces);
  const [{ shape, ndim }] = pieces;
  const axis = normalizeAxis(op, given, ndim + 1);
  checkAxisCount(op, ndim + 1);
  const expanded = shape.toSpliced(axis, 0, 1);
  const layers = pieces.map((piece) => reshapeView(piece, expanded));
  return concatViews(op, layers, axis, dtype);
});

/**
 * A new array of the arrays, one after another along an axis that they have. Their dtypes are promoted.
 *
 * @throws {@link ShapeError} if their shapes differ along any other axis.
 * @example
 * import { concat } from "@ndkit/ndarray";
 * concat([[[1], [2]], [[3, 4], [5, 6]]], { axis: 1 }).toArray(); // => [[1, 3, 4], [2, 5, 6]]
 */
export function concat<const X extends Operand, Axis extends ConcatOptions["axis"] = 0>(
  arrays: readonly X[],
  options?: ConcatOptions & Option<"axis", Axis>,
): Like<X[], Concatenated<X, Axis>> {
  const op = "concat";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["axis"]);
  const { axis = 0 } = options ?? {};
  return new NDArray(apply(concatOp, readPieces(op, arrays), axis));
}

/**
 * A new array of the arrays, one after another along a new axis. Their dtypes are promoted.
 *
 * @throws {@link ShapeError} if their shapes differ.
 * @example
 * import { stack } from "@ndkit/ndarray";
 * stack([[1, 2], [3, 4]], { axis: -1 }).toArray(); // => [[1, 3], [2, 4]]
 */
export function stack<const X extends Operand>(
  arrays: readonly X[],
  options?: AxisOptions,
): Like<X[], Unknown> {
  const op = "stack";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["axis"]);
  return new NDArray(apply(stackOp, readPieces(op, arrays), options?.axis ?? 0));
}
