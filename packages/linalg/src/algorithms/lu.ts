// Gaussian elimination with partial pivoting, in Toledo's recursive order.

import { copy, copyOf, divideBy, rowOfLargest, swapRows } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { subtractProduct } from "../matrix/product.ts";
import { withScratch } from "../matrix/scratch.ts";
import { eliminateInLoops, suitsLoops } from "../matrix/unblocked.ts";
import { halve, substitute, UNIT_LOWER, UPPER } from "./triangular.ts";

const LEAF_COLUMNS = 16;

/**
 * Crout's order, in which each column and row is brought up to date by one product, when its turn comes.
 * The panel begins at row and column `from` of the whole matrix.
 */
function eliminateColumns(panel: Matrix, pivots: number[], from: number): void {
  if (suitsLoops(panel)) {
    eliminateInLoops(panel, pivots, from);
    return;
  }
  for (let j = 0; j < panel.columns; j++) {
    const column = panel.column(j, j);
    if (j > 0) subtractProduct(column, panel.block(j, 0, column.rows, j), panel.block(0, j, j, 1));
    const best = j + rowOfLargest(column);
    pivots[from + j] = from + best;
    swapRows(panel, j, best);
    const pivot = panel.get(j, j);
    if (column.rows > 1 && (pivot.re !== 0 || pivot.im !== 0)) divideBy(column.block(1, 0), pivot);
    if (j > 0 && j + 1 < panel.columns)
      subtractProduct(panel.row(j, j + 1), panel.block(j, 0, 1, j), panel.block(0, j + 1, j));
  }
}

/** Applies the elimination of the columns from `from` up to `middle` to those from `middle` up to `to`. */
function carryOver(a: Matrix, from: number, middle: number, to: number): void {
  const [done, waiting, below] = [middle - from, to - middle, a.rows - middle];
  const upper = a.block(from, middle, done, waiting);
  substitute(a.block(from, from, done, done), upper, UNIT_LOWER);
  subtractProduct(a.block(middle, middle, below, waiting), a.block(middle, from, below, done), upper);
}

function eliminate(a: Matrix, pivots: number[], from: number, to: number): void {
  if (to - from > LEAF_COLUMNS) {
    const middle = from + halve(to - from, LEAF_COLUMNS);
    eliminate(a, pivots, from, middle);
    carryOver(a, from, middle, to);
    eliminate(a, pivots, middle, to);
    return;
  }
  // Rows are quick to swap in a row-major matrix, and pivots are quick to find in a column-major copy.
  withScratch(() => {
    const place = a.block(from, from, a.rows - from, to - from);
    const panel = copyOf(place);
    eliminateColumns(panel, pivots, from);
    for (let i = from; i < to; i++) swapRows(a, i, pivots[i]);
    copy(place, panel);
  });
}

/**
 * Replaces `a` with U and, below the diagonal, the unit triangle L. Step `i` swapped rows `i` and `pivots[i]`.
 * A singular matrix leaves a zero on the diagonal. It is quickest if `a` is row-major.
 */
export function factorLU(a: Matrix, pivots: number[]): void {
  const steps = Math.min(a.rows, a.columns);
  if (a.columns === steps && steps <= LEAF_COLUMNS) eliminateColumns(a, pivots, 0);
  else eliminate(a, pivots, 0, steps);
  if (a.columns > steps) carryOver(a, 0, steps, a.columns);
}

/** Replaces `b` with the solution of `a × x = b`, given what {@link factorLU} made of `a`. */
export function solveLU(factors: Matrix, pivots: number[], b: Matrix): void {
  for (let i = 0; i < b.rows; i++) swapRows(b, i, pivots[i]);
  substitute(factors, b, UNIT_LOWER);
  substitute(factors, b, UPPER);
}
