// Gaussian elimination with partial pivoting, in Toledo's recursive order.

import * as dense from "@ndkit/kernels/dense";
import { copy, copyOf, divideBy, rowOfLargest, swapRows } from "../matrix/entries.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { isTiny, procedure } from "../matrix/procedures.ts";
import { subtractProduct } from "../matrix/product.ts";
import { newMatrix, withScratch } from "../matrix/scratch.ts";
import { halve, substitute, UNIT_LOWER, UPPER } from "./triangular.ts";

const LEAF_COLUMNS = 16;

const eliminateUnblocked = procedure("eliminate");

/** Whether the engine's products have nothing to add, for a panel of these lengths. */
export function suitsElimination(rows: number, columns: number): boolean {
  return columns <= LEAF_COLUMNS || rows * columns <= (isNative() ? 2 ** 15 : 2 ** 10);
}

/** Which row step `i` swapped with row `i`. */
export const pivotOf = (pivots: Matrix, i: number) => pivots.real(i, 0) | 0;

/**
 * Crout's order, in which each column and row is brought up to date by one product, when its turn comes.
 * The panel begins at row and column `from` of the whole matrix.
 */
function eliminateColumns(panel: Matrix, pivots: Matrix, from: number): void {
  for (let j = 0; j < panel.columns; j++) {
    const column = panel.column(j, j);
    if (j > 0) subtractProduct(column, panel.block(j, 0, column.rows, j), panel.block(0, j, j, 1));
    const best = j + rowOfLargest(column);
    pivots.setReal(from + j, 0, from + best);
    swapRows(panel, j, best);
    const pivot = panel.get(j, j);
    if (column.rows > 1 && (pivot.re !== 0 || pivot.im !== 0)) divideBy(column.block(1, 0), pivot);
    if (j > 0 && j + 1 < panel.columns)
      subtractProduct(panel.row(j, j + 1), panel.block(j, 0, 1, j), panel.block(0, j + 1, j));
  }
}

/** Applies the elimination of the columns from `from` up to `middle` to those from `middle` up to `to`. */
function updateTrailing(a: Matrix, from: number, middle: number, to: number): void {
  const [done, waiting, below] = [middle - from, to - middle, a.rows - middle];
  const upper = a.block(from, middle, done, waiting);
  substitute(a.block(from, from, done, done), upper, UNIT_LOWER);
  subtractProduct(a.block(middle, middle, below, waiting), a.block(middle, from, below, done), upper);
}

function eliminate(a: Matrix, pivots: Matrix, from: number, to: number): void {
  if (!a.isComplex && suitsElimination(a.rows - from, to - from)) {
    const width = Math.min(to, dense.ELIMINATED_COLUMNS);
    // One panel has no fused multiply-add, so JavaScript gives the same bits as the addon.
    const run = width === to && isTiny(a) ? dense.eliminate : eliminateUnblocked;
    withScratch(() => run(a, from, to, pivots, newMatrix(a.rows, width)));
    return;
  }
  if (to - from > LEAF_COLUMNS) {
    // Counting from the right keeps the vectors aligned.
    const middle = to - halve(to - from, LEAF_COLUMNS);
    eliminate(a, pivots, from, middle);
    updateTrailing(a, from, middle, to);
    eliminate(a, pivots, middle, to);
    return;
  }
  // Rows are quick to swap in a row-major matrix, and pivots are quick to find in a column-major copy.
  withScratch(() => {
    const place = a.block(from, from, a.rows - from, to - from);
    const panel = copyOf(place);
    eliminateColumns(panel, pivots, from);
    for (let i = from; i < to; i++) swapRows(a, i, pivotOf(pivots, i));
    copy(place, panel);
  });
}

/**
 * Replaces `a` with U and, below the diagonal, the unit triangle L. `pivots` is a column with a row for each step.
 * A singular matrix leaves a zero on the diagonal. It is quickest if `a` is row-major.
 */
export function factorLU(a: Matrix, pivots: Matrix): void {
  const steps = Math.min(a.rows, a.columns);
  if (a.isComplex && a.columns === steps && steps <= LEAF_COLUMNS) eliminateColumns(a, pivots, 0);
  else eliminate(a, pivots, 0, steps);
  if (a.columns > steps) updateTrailing(a, 0, steps, a.columns);
}

/** Replaces `b` with the solution of `a × x = b`, given what {@link factorLU} made of `a`. */
export function solveLU(factors: Matrix, pivots: Matrix, b: Matrix): void {
  for (let i = 0; i < b.rows; i++) swapRows(b, i, pivotOf(pivots, i));
  substitute(factors, b, UNIT_LOWER);
  substitute(factors, b, UPPER);
}
