import type { NDArray, Operand } from "@ndkit/ndarray";
import { checkChoice, checkFlag, checkOptions, realDType } from "@ndkit/primitives";
import { factorCholesky } from "../algorithms/cholesky.ts";
import { factorQR } from "../algorithms/householder.ts";
import { factorLU } from "../algorithms/lu.ts";
import { clear, copy, keepLower, makeHeadroom, scale } from "../matrix/entries.ts";
import { forEachMatrix, Stack } from "../matrix/stack.ts";
import { finiteStack, lowerTriangle, readMatrices, readSquare, upperTriangle } from "./operands.ts";
import { checkRoomForSquare } from "./room.ts";

/** The options of {@link cholesky}. */
export interface CholeskyOptions {
  /** Reads the upper triangle, and returns the upper factor U of `x = Uᴴ U`. */
  readonly upper?: boolean;
}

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
  checkOptions(op, options, ["upper"]);
  const upper = checkFlag(op, "upper", options?.upper);
  const a = finiteStack(
    op,
    readSquare(op, x),
    upper ? { region: upperTriangle, order: "rows" } : { region: lowerTriangle },
  );
  // The transpose of `Uᴴ U` is `Uᵀ conj(U)`, whose lower factor is Uᵀ.
  forEachMatrix(op, [a], (i) => factorCholesky(upper ? a.at(i).transpose : a.at(i)));
  return a.toArray();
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
  checkOptions(op, options, ["mode"]);
  const mode = checkChoice(op, "mode", options?.mode ?? "reduced", ["reduced", "complete"]);
  const a = finiteStack(op, readMatrices(op, x));
  const { shape, rows, columns, dtype } = a;
  const inner = mode === "complete" ? rows : Math.min(rows, columns);
  if (inner > columns) checkRoomForSquare(op, a, 'mode: "reduced"');
  const [q, r] = [new Stack(op, shape, rows, inner, dtype), new Stack(op, shape, inner, columns, dtype)];
  forEachMatrix(op, [q, r], (i) => {
    const unit = makeHeadroom(a.at(i));
    factorQR(a.at(i), r.at(i)).expand(q.at(i));
    if (unit !== 1) scale(r.at(i), unit);
  });
  a.dispose();
  return { Q: q.toArray(), R: r.toArray() };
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
function writeDestinations(destinations: Int32Array, pivots: Int32Array): void {
  for (let i = 0; i < destinations.length; i++) destinations[i] = i;
  for (let i = pivots.length - 1; i >= 0; i--) {
    [destinations[i], destinations[pivots[i]]] = [destinations[pivots[i]], destinations[i]];
  }
}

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
  checkOptions(op, options, ["pIndices"]);
  const pIndices = checkFlag(op, "pIndices", options?.pIndices);
  const a = finiteStack(op, readMatrices(op, x), { order: "rows" });
  const { shape, rows, columns, dtype } = a;
  if (!pIndices && rows > columns) checkRoomForSquare(op, a, "pIndices: true");
  const inner = Math.min(rows, columns);
  const [l, u] = [new Stack(op, shape, rows, inner, dtype), new Stack(op, shape, inner, columns, dtype)];
  const p = pIndices
    ? new Stack(op, shape, rows, 1, "int32")
    : new Stack(op, shape, rows, rows, realDType(dtype));
  const pivots = new Int32Array(inner);
  const destinations = new Int32Array(p.isEmpty ? 0 : rows);
  forEachMatrix(op, [p], (index) => {
    const [factors, lower, permutation] = [a.at(index), l.at(index), clear(p.at(index))];
    factorLU(factors, pivots);
    keepLower(copy(u.at(index), factors.block(0, 0, inner)).transpose);
    keepLower(copy(lower, factors.block(0, 0, rows, inner)));
    for (let i = 0; i < inner; i++) lower.setReal(i, i, 1);
    writeDestinations(destinations, pivots);
    for (let i = 0; i < rows; i++) {
      if (pIndices) permutation.setReal(i, 0, destinations[i]);
      else permutation.setReal(i, destinations[i], 1);
    }
  });
  a.dispose();
  return { P: p.toArray(pIndices ? [rows] : undefined), L: l.toArray(), U: u.toArray() };
}
