// The singular value decomposition, and what follows from it.

import type { View } from "@ndkit/engine";
import type { NDArray, Operand } from "@ndkit/ndarray";
import { checkFlag, checkOptions, realDType } from "@ndkit/primitives";
import { pseudoinvert } from "../algorithms/least-squares.ts";
import { decomposeSingular, rankOf } from "../algorithms/svd.ts";
import { scale } from "../matrix/entries.ts";
import { forEachMatrix, Stack } from "../matrix/stack.ts";
import { newMatrix } from "../matrix/temporaries.ts";
import { finiteStack, readMatrices, readTolerances } from "./operands.ts";
import { checkRoomForSquare } from "./room.ts";

/** The options of {@link svd}. */
export interface SVDOptions {
  /** Whether U and Vh are square, as they are by default. If not, they have one vector for each value. */
  readonly fullMatrices?: boolean;
}

/** What {@link svd} gives. */
export interface SVDResult {
  /** The left singular vectors, as columns. */
  readonly U: NDArray;
  /** The `min(rows, columns)` singular values, descending. */
  readonly S: NDArray;
  /** The conjugates of the right singular vectors, as rows. */
  readonly Vh: NDArray;
}

/**
 * The factors of `x = U diag(S) Vh`.
 *
 * @throws {@link LimitError} if square factors are too large for memory.
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { svd } from "@ndkit/linalg";
 * const { U, S, Vh } = svd([[0, 2], [3, 0], [0, 0]], { fullMatrices: false });
 * S.toArray(); // => [3, 2]
 * [U.shape, Vh.shape]; // => [[3, 2], [2, 2]]
 */
export function svd(x: Operand, options?: SVDOptions): SVDResult {
  const op = "svd";
  checkOptions(op, options, ["fullMatrices"]);
  const isFull = checkFlag(op, "fullMatrices", options?.fullMatrices, true);
  const a = finiteStack(op, readMatrices(op, x));
  const { shape, rows, columns, dtype } = a;
  if (isFull && rows !== columns) checkRoomForSquare(op, a, "fullMatrices: false");
  const count = Math.min(rows, columns);
  const u = new Stack(op, shape, rows, isFull ? rows : count, dtype);
  const values = new Stack(op, shape, count, 1, realDType(dtype));
  const vh = new Stack(op, shape, isFull ? columns : count, columns, dtype);
  forEachMatrix(op, [u, vh], (i) => {
    scale(values.at(i), decomposeSingular(a.at(i), values.at(i), { u: u.at(i), v: vh.at(i).adjoint }));
  });
  a.dispose();
  return { U: u.toArray(), S: values.toArray([count]), Vh: vh.toArray() };
}

export function singularValuesOf(op: string, view: View): NDArray {
  const a = finiteStack(op, view);
  const values = new Stack(op, a.shape, Math.min(a.rows, a.columns), 1, realDType(a.dtype));
  forEachMatrix(op, [a], (i) => scale(values.at(i), decomposeSingular(a.at(i), values.at(i))));
  a.dispose();
  return values.toArray([values.rows]);
}

/**
 * The singular values of {@link svd} alone, in less time and memory.
 *
 * @example
 * import { svdvals } from "@ndkit/linalg";
 * svdvals([[0, 2], [3, 0]]).toArray(); // => [3, 2]
 */
export function svdvals(x: Operand): NDArray {
  return singularValuesOf("svdvals", readMatrices("svdvals", x));
}

/** The options of {@link matrixRank} and {@link pinv}. */
export interface RankOptions {
  /**
   * Singular values up to this fraction of the largest count as 0: a number, or one for each matrix.
   * The default is `max(rows, columns) × ε`.
   */
  readonly rtol?: Operand | null;
}

/**
 * The number of singular values that are not negligible, as int32.
 *
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { matrixRank } from "@ndkit/linalg";
 * matrixRank([[1, 2], [2, 4]]).item(); // => 1
 */
export function matrixRank(x: Operand, options?: RankOptions): NDArray {
  const op = "matrixRank";
  checkOptions(op, options, ["rtol"]);
  const a = finiteStack(op, readMatrices(op, x));
  const toleranceOf = readTolerances(op, "rtol", options?.rtol, a);
  const rank = new Stack(op, a.shape, 1, 1, "int32");
  forEachMatrix(op, [rank], (i) => {
    const values = newMatrix(Math.min(a.rows, a.columns), 1);
    decomposeSingular(a.at(i), values);
    rank.at(i).setReal(0, 0, rankOf(values, toleranceOf(i)));
  });
  a.dispose();
  return rank.toArray([]);
}

/**
 * The Moore–Penrose pseudoinverse, from the singular values that are not negligible.
 *
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { pinv } from "@ndkit/linalg";
 * pinv([[2, 0, 0], [0, 0, 0]]).toArray(); // => [[0.5, 0], [0, 0], [0, 0]]
 */
export function pinv(x: Operand, options?: RankOptions): NDArray {
  const op = "pinv";
  checkOptions(op, options, ["rtol"]);
  const a = finiteStack(op, readMatrices(op, x));
  const toleranceOf = readTolerances(op, "rtol", options?.rtol, a);
  const inverse = new Stack(op, a.shape, a.columns, a.rows, a.dtype);
  forEachMatrix(op, [a], (i) => pseudoinvert(a.at(i), inverse.at(i), toleranceOf(i)));
  a.dispose();
  return inverse.toArray();
}
