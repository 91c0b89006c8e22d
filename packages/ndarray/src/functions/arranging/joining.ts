// Many arrays into one.

import { ArgumentError, checkOptions, type DType, describe } from "@ndkit/primitives";
import { checkLimits, normalizeAxis, type Unknown } from "@ndkit/shape";
import { copyInto } from "../../engine/compute.ts";
import { allocate, type View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import type { Like } from "../../typing.ts";
import { checkViewCount } from "../../values/checks.ts";
import { commonDType, type Operand, readyFor, toSource } from "../../values/operands.ts";
import { checkAlike, joinAlong } from "./pieces.ts";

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

function readPieces(op: string, arrays: readonly Operand[]): { pieces: View[]; dtype: DType } {
  if (!Array.isArray(arrays) || arrays.length === 0) {
    throw new ArgumentError(`${op}: expected a list of at least one array, received ${describe(arrays)}`);
  }
  checkViewCount(op, arrays.length);
  const sources = Array.from(arrays, (x) => toSource(op, x));
  const dtype = commonDType(op, sources);
  return { pieces: sources.map((source) => readyFor(op, source, dtype)), dtype };
}

/**
 * A new array of the arrays, one after another along an axis that they have. Their dtypes are promoted.
 *
 * @throws {@link ShapeError} if their shapes differ along any other axis.
 * @example
 * import { concat } from "@ndkit/ndarray";
 * concat([[[1], [2]], [[3, 4], [5, 6]]], { axis: 1 }).toArray(); // => [[1, 3, 4], [2, 5, 6]]
 */
export function concat<const X extends Operand>(
  arrays: readonly X[],
  options?: ConcatOptions,
): Like<X[], Unknown> {
  const op = "concat";
  checkOptions(op, options, ["axis"]);
  const { pieces, dtype } = readPieces(op, arrays);
  const axis = options?.axis === null ? null : normalizeAxis(op, options?.axis ?? 0, pieces[0].ndim);
  return new NDArray(joinAlong(op, pieces, axis, dtype));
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
  checkOptions(op, options, ["axis"]);
  const { pieces, dtype } = readPieces(op, arrays);
  checkAlike(op, pieces);
  const [{ shape, ndim }] = pieces;
  const axis = normalizeAxis(op, options?.axis ?? 0, ndim + 1);
  const result = allocate(dtype, checkLimits(op, shape.toSpliced(axis, 0, pieces.length)));
  for (const [i, piece] of pieces.entries()) copyInto(result.at(axis, i), piece);
  return new NDArray(result);
}
