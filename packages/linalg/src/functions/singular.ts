// The singular value decomposition, and what follows from it.

import { apply, type View } from "@ndkit/engine";
import { rankOf } from "@ndkit/kernels/dense";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { checkArity, checkFlag, checkOptions, realDType } from "@ndkit/primitives";
import { drivePseudoinverse, driveSingular, suitsDriver } from "../algorithms/drivers.ts";
import { pseudoinvert } from "../algorithms/least-squares.ts";
import { decomposeSingular } from "../algorithms/svd.ts";
import { fromDiagonal, ofPseudoinverse, ofSingular } from "../gradients/spectra.ts";
import { scale } from "../matrix/entries.ts";
import { scratchRoutine } from "../matrix/scratch.ts";
import { Results } from "../matrix/stack.ts";
import {
  checkMatrices,
  factorizeEach,
  factorLayout,
  readTolerances,
  squareFactors,
  toleranceAt,
  withTolerance,
} from "./operands.ts";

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

const svdOp = scratchRoutine(
  "svd",
  ([view], isFull: boolean) => {
    const op = "svd";
    const a = factorLayout(op, checkMatrices(op, view));
    const { shape, rows, columns, dtype } = a;
    const count = Math.min(rows, columns);
    const remedy = "fullMatrices: false";
    const u = isFull ? squareFactors(op, a, rows, dtype, remedy) : new Results(op, shape, rows, count, dtype);
    const values = new Results(op, shape, count, 1, realDType(dtype), [count]);
    const vh = isFull
      ? squareFactors(op, a, columns, dtype, remedy)
      : new Results(op, shape, count, columns, dtype);
    factorizeEach(op, view, [u, vh], {
      drive: suitsDriver(a) && ((stack) => driveSingular(stack, values, u, vh)),
      factorize: (x, i) =>
        scale(values.at(i), decomposeSingular(x, values.at(i), { u: u.at(i), v: vh.at(i).adjoint })),
    });
    return [u.toView(), values.toView(), vh.toView()];
  },
  { save: (_, results) => results, pull: (cotangents, factors) => [ofSingular(cotangents, factors)] },
);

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
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["fullMatrices"]);
  const isFull = checkFlag(op, "fullMatrices", options?.fullMatrices, true);
  const [u, values, vh] = apply(svdOp, [toView(op, x)], isFull);
  return { U: new NDArray(u), S: new NDArray(values), Vh: new NDArray(vh) };
}

/** U, the values and Vᴴ, with no more vectors than values. */
export function thinFactorsOf(a: View): View[] {
  return apply(svdOp, [a], false);
}

/** The cotangent of `a`, from that of its singular values. */
export function ofSingularValues(g: View, a: View): View {
  const [u, , vh] = thinFactorsOf(a);
  return fromDiagonal(u, g, vh);
}

const svdvalsOp = scratchRoutine(
  "svdvals",
  ([view], op: string) => {
    const a = factorLayout(op, checkMatrices(op, view));
    const count = Math.min(a.rows, a.columns);
    const values = new Results(op, a.shape, count, 1, realDType(a.dtype), [count]);
    factorizeEach(op, view, [values], {
      drive: suitsDriver(a) && ((stack) => driveSingular(stack, values)),
      factorize: (x, i) => scale(values.at(i), decomposeSingular(x, values.at(i))),
    });
    return values.toView();
  },
  { save: (inputs) => inputs, pull: ([g], [a]) => [ofSingularValues(g, a)] },
);

export function singularValuesOf(op: string, view: View): View {
  return apply(svdvalsOp, [view], op);
}

/**
 * The singular values of {@link svd} alone, in less time and memory.
 *
 * @example
 * import { svdvals } from "@ndkit/linalg";
 * svdvals([[0, 2], [3, 0]]).toArray(); // => [3, 2]
 */
export function svdvals(x: Operand): NDArray {
  checkArity("svdvals", arguments, 1);
  return new NDArray(singularValuesOf("svdvals", toView("svdvals", x)));
}

/** The options of {@link matrixRank} and {@link pinv}. */
export interface RankOptions {
  /**
   * Singular values up to this fraction of the largest count as 0: a number, or one for each matrix.
   * The default is `max(rows, columns) × ε`.
   */
  readonly rtol?: Operand | null;
}

const matrixRankOp = scratchRoutine(
  "matrixRank",
  ([view, rtol]) => {
    const op = "matrixRank";
    const a = factorLayout(op, checkMatrices(op, view));
    const tolerances = readTolerances(op, "rtol", rtol, a);
    const count = Math.min(a.rows, a.columns);
    // The values are not rounded to the dtype, nor multiplied by their unit, which could overflow.
    const values = new Results(op, a.shape, count, 1, "float64", [count]);
    factorizeEach(op, view, [values], {
      drive: suitsDriver(a) && ((stack) => driveSingular(stack, values)),
      factorize: (x, i) => decomposeSingular(x, values.at(i)),
    });
    const rank = new Results(op, a.shape, 1, 1, "int32", []);
    const { all } = rank;
    for (let i = 0; i < a.count; i++) all.setReal(i, 0, rankOf(values.at(i), toleranceAt(tolerances, i)));
    return rank.toView();
  },
  "constant",
);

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
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["rtol"]);
  return new NDArray(
    apply(matrixRankOp, withTolerance(op, [toView(op, x)], "rtol", options?.rtol), undefined),
  );
}

/** The driver always finds the singular vectors, which a larger matrix is quicker without. */
const MAX_DRIVEN_PSEUDOINVERSE = 8;

export const pinvOp = scratchRoutine(
  "pinv",
  ([view, rtol]) => {
    const op = "pinv";
    const a = factorLayout(op, checkMatrices(op, view));
    const tolerances = readTolerances(op, "rtol", rtol, a);
    const inverse = new Results(op, a.shape, a.columns, a.rows, a.dtype);
    factorizeEach(op, view, [inverse], {
      drive:
        suitsDriver(a, MAX_DRIVEN_PSEUDOINVERSE) &&
        ((stack) => drivePseudoinverse(stack, tolerances, inverse)),
      factorize: (x, i) => pseudoinvert(x, inverse.at(i), toleranceAt(tolerances, i)),
    });
    return inverse.toView();
  },
  { save: ([a], [x]) => [a, x], pull: ([g], [a, x]) => [ofPseudoinverse(g, a, x)] },
);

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
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["rtol"]);
  return new NDArray(apply(pinvOp, withTolerance(op, [toView(op, x)], "rtol", options?.rtol), undefined));
}
