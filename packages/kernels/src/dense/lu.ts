// Gaussian elimination with partial pivoting, on row-major matrices, in which rows are quick to swap.
import type { Block, Int } from "./block.ts";
import { copyPlane, firstPanelWidth, setEntry, setIdentityPlane, swapPlaneRows } from "./entries.ts";
import { multiply } from "./product.ts";
import { substitute } from "./triangular.ts";

export const ELIMINATED_COLUMNS = 8;

/**
 * Crout's order, in which each column and row is brought up to date when its turn comes. No product is fused, since that
 * would keep a multiplier's rounding error, and [[1, 2], [3, 6]] would get a pivot of 1e-16. Other singular matrices
 * may still get a tiny pivot in place of 0, as they do in LAPACK.
 */
function eliminatePanel(panel: Block, pivots: Block, from: Int): void {
  const { data, offset, rows, columns, rowStride: down, columnStride: across } = panel;
  for (let j = 0; j < columns; j++) {
    const row = offset + j * down;
    const column = offset + j * across;
    let largest = 0;
    // @vector 2
    for (let i = j; i < rows; i++) {
      let sum = 0;
      for (let k = 0; k < j; k++) sum += data[offset + k * across + i * down] * data[column + k * down];
      const entry = data[column + i * down] - sum;
      data[column + i * down] = entry;
      const size = Math.abs(entry);
      if (size > largest) largest = size;
    }
    let best = j;
    if (largest > 0) while (Math.abs(data[column + best * down]) !== largest) best++;
    setEntry(pivots, from + j, 0, from + best);
    swapPlaneRows(panel, j, best);
    const pivot = data[row + j * across];
    if (pivot !== 0) {
      // @vector
      for (let i = j + 1; i < rows; i++) data[column + i * down] /= pivot;
    }
    for (let right = j + 1; right < columns; right++) {
      let sum = 0;
      for (let k = 0; k < j; k++) sum += data[row + k * across] * data[offset + right * across + k * down];
      data[row + right * across] -= sum;
    }
  }
}

/**
 * Factorises the columns from `from` up to `to`, which have rows enough (`getrf`). Step `j` swaps the whole of row `j`
 * with another, whose number it writes in row `j` of `pivots`.
 *
 * @param work A column-major panel as tall as `a`, in which pivots are quick to find.
 */
export function eliminate(a: Block, from: Int, to: Int, pivots: Block, work: Block): void {
  const { rows } = a;
  if (rows <= ELIMINATED_COLUMNS && to - from === a.columns) {
    eliminatePanel(a, pivots, 0);
    return;
  }
  let j = from;
  for (let next = from + firstPanelWidth(to - from, ELIMINATED_COLUMNS); j < to; next += ELIMINATED_COLUMNS) {
    const width = next - j;
    const place = a.block(j, j, rows - j, width);
    const panel = work.block(j, 0, rows - j, width);
    copyPlane(panel, place);
    eliminatePanel(panel, pivots, j);
    for (let i = j; i < next; i++) swapPlaneRows(a, i, pivots.real(i, 0) | 0);
    copyPlane(place, panel);
    const upper = a.block(j, next, width, to - next);
    substitute(place, upper, false, true);
    multiply(a.block(next, next, rows - next, to - next), a.block(next, j, rows - next, width), upper, -1);
    j = next;
  }
}

function isModerate(x: number): boolean {
  return Math.abs(x) >= 2 ** -256 && Math.abs(x) <= 2 ** 256;
}

/**
 * Factorises a square matrix, and returns its determinant. That is NaN if a pivot, or a product of some, is so far from 1
 * that it needs care.
 */
export function eliminateSquare(a: Block, pivots: Block, work: Block): number {
  eliminate(a, 0, a.rows, pivots, work);
  let product = 1;
  for (let i = 0; i < a.rows; i++) {
    const pivot = a.real(i, i);
    product *= pivots.real(i, 0) === i ? pivot : -pivot;
    if (!isModerate(pivot) || !isModerate(product)) return Number.NaN;
  }
  return product;
}

/** Replaces `b` with the solution of a system that has been factorised (`getrs`). If `inverts`, it is made the identity first. */
export function solveEliminated(factors: Block, pivots: Block, b: Block, inverts: boolean): void {
  if (inverts) setIdentityPlane(b);
  for (let i = 0; i < b.rows; i++) swapPlaneRows(b, i, pivots.real(i, 0) | 0);
  substitute(factors, b, false, true);
  substitute(factors, b, true, false);
}
