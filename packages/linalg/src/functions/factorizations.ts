import { apply } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { checkArity, checkChoice, checkFlag, checkOptions, realDType } from "@ndkit/primitives";
import { factorCholesky, suitsCholesky } from "../algorithms/cholesky.ts";
import { driveCholesky, driveQR, suitsDriver } from "../algorithms/drivers.ts";
import { factorQR } from "../algorithms/householder.ts";
import { factorLU, pivotOf } from "../algorithms/lu.ts";
import { adjoint } from "../gradients/algebra.ts";
import { ofCholesky, ofLU, ofQR } from "../gradients/factors.ts";
import { clear, copy, keepLower, makeHeadroom, scale, swapRows } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { newMatrix, scratchRoutine } from "../matrix/scratch.ts";
import { forEachMatrix, Results } from "../matrix/stack.ts";
import {
  checkMatrices,
  checkSquare,
  factorizeEach,
  factorLayout,
  finiteStack,
  lowerTriangle,
  squareFactors,
  upperTriangle,
} from "./operands.ts";

/** The options of {@link cholesky}. */
export interface CholeskyOptions {
  /** Reads the upper triangle, and returns the upper factor U of `x = Uᴴ U`. */
  readonly upper?: boolean;
}

const choleskyOp = scratchRoutine(
  "cholesky",
  ([view], upper: boolean) => {
    const op = "cholesky";
    const { shape, rows, dtype } = factorLayout(op, checkSquare(op, view));
    const factor = new Results(op, shape, rows, rows, dtype);
    factorizeEach(op, view, [factor], {
      drive: suitsCholesky(rows, rows) && ((stack) => driveCholesky(stack, upper, factor)),
      factorize(a, i) {
        // The transpose of `Uᴴ U` is `Uᵀ conj(U)`, whose lower factor is Uᵀ.
        factorCholesky(upper ? a.transpose : a);
        copy(factor.at(i), a);
      },
      region: upper ? upperTriangle : lowerTriangle,
      order: upper ? "rows" : "columns",
    });
    return factor.toView();
  },
  {
    save: (_, results) => results,
    pull: ([g], [factor], upper) => [upper ? ofCholesky(adjoint(g), adjoint(factor)) : ofCholesky(g, factor)],
  },
);

/**
 * The lower triangular L of `x = L Lᴴ`, for a Hermitian positive definite `x`. Only its lower triangle is read.
 *
 * @throws {@link NotPositiveDefiniteError} if there is no such factor.
 * @example
 * import { cholesky } from "@ndkit/linalg";
 * cholesky([[4, 2], [2, 10]]).toArray(); // => [[2, 0], [1, 3]]
 */
export function cholesky(x: Operand, options?: CholeskyOptions): NDArray {
  const op = "cholesky";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["upper"]);
  const upper = checkFlag(op, "upper", options?.upper);
  return new NDArray(apply(choleskyOp, [toView(op, x)], upper));
}

/** The options of {@link qr}. */
export interface QROptions {
  /** `"complete"` makes Q square. By default it has `min(rows, columns)` columns. */
  readonly mode?: "reduced" | "complete";
}

/** What {@link qr} gives. */
export interface QRResult {
  /** With orthonormal columns. */
  readonly Q: NDArray;
  /** Upper triangular, with a real diagonal. */
  readonly R: NDArray;
}

const qrOp = scratchRoutine(
  "qr",
  ([view], isComplete: boolean) => {
    const op = "qr";
    const a = factorLayout(op, checkMatrices(op, view));
    const { shape, rows, columns, dtype } = a;
    const inner = isComplete ? rows : Math.min(rows, columns);
    const q = isComplete
      ? squareFactors(op, a, rows, dtype, 'mode: "reduced"')
      : new Results(op, shape, rows, inner, dtype);
    const r = new Results(op, shape, inner, columns, dtype);
    factorizeEach(op, view, [q, r], {
      drive: suitsDriver(a) && ((stack) => driveQR(stack, q, r)),
      factorize(x, i) {
        const unit = makeHeadroom(x);
        factorQR(x, r.at(i)).expand(q.at(i));
        if (unit !== 1) scale(r.at(i), unit);
      },
    });
    return [q.toView(), r.toView()];
  },
  { save: (_, results) => results, pull: (cotangents, factors) => [ofQR(cotangents, factors)] },
);

/**
 * The factors of `x = Q R`, by Householder reflections.
 *
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { qr } from "@ndkit/linalg";
 * const { Q, R } = qr([[3], [4]]);
 * Q.shape; // => [2, 1]
 * R.toArray(); // => [[-5]]
 */
export function qr(x: Operand, options?: QROptions): QRResult {
  const op = "qr";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["mode"]);
  const mode = checkChoice(op, "mode", options?.mode ?? "reduced", ["reduced", "complete"]);
  const [q, r] = apply(qrOp, [toView(op, x)], mode === "complete");
  return { Q: new NDArray(q), R: new NDArray(r) };
}

/** The options of {@link lu}. */
export interface LUOptions {
  /** Gives P as the int32 rows of `L U` that make up `x`, in place of a square matrix. */
  readonly pIndices?: boolean;
}

/** What {@link lu} gives. */
export interface LUResult {
  /** A real permutation matrix. */
  readonly P: NDArray;
  /** Lower triangular, with ones on its diagonal and `min(rows, columns)` columns. */
  readonly L: NDArray;
  /** Upper triangular. */
  readonly U: NDArray;
}

/** For each row of a matrix, the row that the swaps take it to. */
function writeDestinations(destinations: Matrix, pivots: Matrix): Matrix {
  for (let i = 0; i < destinations.rows; i++) destinations.setReal(i, 0, i);
  for (let i = pivots.rows - 1; i >= 0; i--) swapRows(destinations, i, pivotOf(pivots, i));
  return destinations;
}

const luOp = scratchRoutine(
  "lu",
  ([view], pIndices: boolean) => {
    const op = "lu";
    const a = finiteStack(op, checkMatrices(op, view), { order: "rows" });
    const { shape, rows, columns, dtype } = a;
    const inner = Math.min(rows, columns);
    const l = new Results(op, shape, rows, inner, dtype);
    const u = new Results(op, shape, inner, columns, dtype);
    const p = pIndices
      ? new Results(op, shape, rows, 1, "int32", [rows])
      : squareFactors(op, a, rows, realDType(dtype), "pIndices: true");
    forEachMatrix(op, [p], (index) => {
      const factors = a.at(index);
      const lower = l.at(index);
      const pivots = newMatrix(inner, 1);
      factorLU(factors, pivots);
      keepLower(copy(u.at(index), factors.block(0, 0, inner)).transpose);
      keepLower(copy(lower, factors.block(0, 0, rows, inner)));
      for (let i = 0; i < inner; i++) lower.setReal(i, i, 1);
      const destinations = writeDestinations(pIndices ? p.at(index) : newMatrix(rows, 1), pivots);
      if (pIndices) return;
      const permutation = clear(p.at(index));
      for (let i = 0; i < rows; i++) permutation.setReal(i, destinations.real(i, 0), 1);
    });
    return [p.toView(), l.toView(), u.toView()];
  },
  {
    save: (_, results) => results,
    pull: (cotangents, factors, pIndices) => [ofLU(cotangents, factors, pIndices)],
  },
);

/**
 * The factors of `x = P L U`, by Gaussian elimination with partial pivoting. Every matrix has them: a singular
 * one has a zero on the diagonal of U.
 *
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { lu } from "@ndkit/linalg";
 * const { P, L, U } = lu([[1, 3], [2, 4]]);
 * P.toArray(); // => [[0, 1], [1, 0]]
 * L.toArray(); // => [[1, 0], [0.5, 1]]
 * U.toArray(); // => [[2, 4], [0, 1]]
 */
export function lu(x: Operand, options?: LUOptions): LUResult {
  const op = "lu";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["pIndices"]);
  const pIndices = checkFlag(op, "pIndices", options?.pIndices);
  const [p, l, u] = apply(luOp, [toView(op, x)], pIndices);
  return { P: new NDArray(p), L: new NDArray(l), U: new NDArray(u) };
}
