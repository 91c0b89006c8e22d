// LU factorisation for the functions whose results can be in range where U itself is not.
import type { View } from "@ndkit/engine";
import { ELIMINATED_COLUMNS } from "@ndkit/kernels/dense";
import { factorLU, solveLU, suitsElimination } from "../algorithms/lu.ts";
import { hasFiniteDiagonal, suitsSubstitution } from "../algorithms/triangular.ts";
import { NonFiniteError } from "../errors.ts";
import { copy, harmlessUnit, norm, normalize, scale } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { BatchedCalls, type StridedBatch, shared } from "../matrix/procedures.ts";
import { newMatrix } from "../matrix/scratch.ts";
import { copyOfMatrix, forEachMatrix, type Results, type Stack } from "../matrix/stack.ts";

/** Roughly, in a small matrix or its right-hand sides. */
const NANOSECONDS_PER_ENTRY = 5;

/** What the large rows of a matrix are divided by if its elimination overflows. */
export const LARGE_UNIT = 2 ** 256;

/** An overflow anywhere in U spreads down its column, and so reaches the diagonal. */
const hasOverflowed = (factors: Matrix) => !hasFiniteDiagonal(factors);

/** Whether the pivots lie so far apart that a multiplier, one row's entry over another's, may have underflowed. */
function mayHaveUnderflowed(factors: Matrix): boolean {
  let [least, greatest] = [Infinity, 0];
  for (let i = 0; i < factors.rows; i++) {
    const pivot = factors.magnitude(i, i);
    least = Math.min(least, pivot);
    greatest = Math.max(greatest, pivot);
  }
  return greatest > 2 ** 50 && least < greatest * 2 ** -900;
}

/** The LU factors of a stack of square matrices. Small real ones are all taken by one job. */
export class Elimination {
  readonly #stack: Stack;
  /** A column for each matrix. */
  readonly #pivots: Matrix;
  readonly #determinants: Matrix;
  /** What each row was divided by, for the few matrices that had to be scaled. */
  #units: Map<number, readonly number[]> | undefined;

  /**
   * Factorises `stack`, which is a row-major copy of `view`.
   *
   * @param inspect Called for each matrix that may be singular, and may throw.
   */
  constructor(op: string, stack: Stack, view: View, inspect?: (factors: Matrix, index: number) => void) {
    const { rows: order } = stack;
    const count = stack.isEmpty ? 0 : stack.count;
    this.#stack = stack;
    this.#pivots = newMatrix(count && order, count);
    const isTogether = count > 0 && !stack.first.isComplex && suitsElimination(order, order);
    if (isTogether) {
      const calls = new BatchedCalls(count, NANOSECONDS_PER_ENTRY * order * order);
      const work = calls.workspace(order, ELIMINATED_COLUMNS);
      this.#determinants = calls.run("eliminateSquare", stack, this.#allPivots, work);
      if (!Number.isNaN(norm(this.#determinants))) return;
    } else this.#determinants = newMatrix(count, 1);
    forEachMatrix(op, [stack], (index) => {
      if (isTogether && !Number.isNaN(this.#determinants.real(index, 0))) return;
      this.#determinants.setReal(index, 0, Number.NaN);
      const a = stack.at(index);
      if (!isTogether) factorLU(a, this.pivotsOf(index));
      const isLarge = hasOverflowed(a);
      if (isLarge || mayHaveUnderflowed(a)) this.#equilibrate(view, index, isLarge);
      inspect?.(a, index);
    });
  }

  /** Equilibrates the rows of a matrix that went out of range. Scaling every matrix would take time, and lose tiny entries. */
  #equilibrate(view: View, index: number, isLarge: boolean): void {
    const a = copy(this.#stack.at(index), copyOfMatrix(view, index, this.#stack.dtype));
    const units = Array.from({ length: a.rows }, (_, i) => {
      const row = a.row(i);
      if (norm(row) < 1) return normalize(row);
      const unit = isLarge ? LARGE_UNIT : harmlessUnit(row);
      scale(row, 1 / unit);
      return unit;
    });
    this.#units = (this.#units ?? new Map()).set(index, units);
    factorLU(a, this.pivotsOf(index));
  }

  get #allPivots(): StridedBatch {
    return { first: this.pivotsOf(0), matrixStride: this.#pivots.columnStride };
  }

  pivotsOf(index: number): Matrix {
    return this.#pivots.column(index);
  }

  unitsOf(index: number): readonly number[] | undefined {
    return this.#units?.get(index);
  }

  /** The determinant, if it is the plain product of real pivots, which has kept within `LARGE_UNIT` of 1. Otherwise NaN. */
  plainDeterminantOf(index: number): number {
    return this.#stack.rows === 0 ? 1 : this.#determinants.real(index, 0);
  }

  /** Replaces `b` with the solution for one matrix. */
  solve(index: number, b: Matrix): void {
    const factors = this.#stack.at(index);
    const units = this.unitsOf(index);
    if (units) {
      if (hasOverflowed(factors))
        throw new NonFiniteError("overflows in elimination; lstsq and pinv accept that");
      for (const [i, unit] of units.entries()) scale(b.row(i), 1 / unit);
    }
    solveLU(factors, this.pivotsOf(index), b);
  }

  /**
   * Does what {@link solve} would for all of `b` at once, if it can, and says whether it has.
   *
   * @param inverts Whether to write the inverses, in place of solving for what `b` holds.
   */
  solveTogether(b: Results, inverts: boolean): boolean {
    const stack = this.#stack;
    const first = b.at(0);
    const isPaired = stack.count === 1 || stack.count === b.count;
    if (b.isEmpty || this.#units || !isPaired || !suitsSubstitution(first)) return false;
    const isOne = stack.count === 1;
    new BatchedCalls(b.count, NANOSECONDS_PER_ENTRY * stack.rows * Math.max(stack.rows, b.columns)).run(
      "solveEliminated",
      isOne ? shared(stack.first) : stack,
      isOne ? shared(this.pivotsOf(0)) : this.#allPivots,
      b,
      inverts,
    );
    return true;
  }
}
