// Gaussian elimination with partial pivoting, in Toledo's recursive order.
import { divideBy, rowOfLargest, swapRows } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { subtractProduct } from "../matrix/product.ts";
import { halve, substitute, UNIT_LOWER, UPPER } from "./triangular.ts";

const LEAF_COLUMNS = 16;

/** Crout's order, in which each column and row is brought up to date by one product, when its turn comes. */
function eliminateColumns(a: Matrix, pivots: Int32Array, from: number, to: number): void {
  const panel = a.block(0, from, a.rows, to - from);
  for (let j = from, done = 0; j < to; j++, done++) {
    const column = a.column(j, j);
    if (done > 0) subtractProduct(column, a.block(j, from, column.rows, done), a.block(from, j, done, 1));
    pivots[j] = j + rowOfLargest(column);
    if (pivots[j] !== j) swapRows(panel, pivots, j, j + 1);
    const pivot = a.get(j, j);
    if (pivot.re !== 0 || pivot.im !== 0) divideBy(a.column(j, j + 1), pivot);
    const rest = to - j - 1;
    if (done === 0 || rest === 0) continue;
    subtractProduct(a.block(j, j + 1, 1, rest), a.block(j, from, 1, done), a.block(from, j + 1, done, rest));
  }
}

/** Applies the elimination of the columns from `from` up to `middle` to those from `middle` up to `to`. */
function carryOver(a: Matrix, pivots: Int32Array, from: number, middle: number, to: number): void {
  const [done, waiting, below] = [middle - from, to - middle, a.rows - middle];
  swapRows(a.block(0, middle, a.rows, waiting), pivots, from, middle);
  const upper = a.block(from, middle, done, waiting);
  substitute(a.block(from, from, done, done), upper, UNIT_LOWER);
  subtractProduct(a.block(middle, middle, below, waiting), a.block(middle, from, below, done), upper);
}

function eliminate(a: Matrix, pivots: Int32Array, from: number, to: number): void {
  if (to - from <= LEAF_COLUMNS) {
    eliminateColumns(a, pivots, from, to);
    return;
  }
  const middle = from + halve(to - from, LEAF_COLUMNS);
  eliminate(a, pivots, from, middle);
  carryOver(a, pivots, from, middle, to);
  eliminate(a, pivots, middle, to);
  swapRows(a.block(0, from, a.rows, middle - from), pivots, middle, to);
}

/**
 * Replaces `a` with U and, below the diagonal, the unit triangle L. Step `i` swapped rows `i` and `pivots[i]`.
 * A singular matrix leaves a zero on the diagonal.
 */
export function factorLU(a: Matrix, pivots: Int32Array): void {
  const steps = Math.min(a.rows, a.columns);
  eliminate(a, pivots, 0, steps);
  if (a.columns > steps) carryOver(a, pivots, 0, steps, a.columns);
}

/** Replaces `b` with the solution of `a × x = b`, given what {@link factorLU} made of `a`. */
export function solveLU(factors: Matrix, pivots: Int32Array, b: Matrix): void {
  swapRows(b, pivots, 0, factors.rows);
  substitute(factors, b, UNIT_LOWER);
  substitute(factors, b, UPPER);
}
