// Balancing (Parlett and Reinsch): an exact similarity after which the eigenvalues are less sensitive to rounding.
import { gatherColumns, norm, scale } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { powerOfTwoNear } from "../matrix/scalar.ts";
import { newMatrix } from "../matrix/scratch.ts";

const MAX_PASSES = 100;
const MAX_FACTOR = 2 ** 500;

/** An order of the rows and columns that makes as much of the matrix triangular as it can. */
function triangularOrder(a: Matrix): number[] {
  const links = (i: number, j: number) => Number(i !== j && a.magnitude(i, j) !== 0);
  const open: number[] = [];
  const inRow = new Int32Array(a.rows);
  const inColumn = new Int32Array(a.rows);
  for (let j = 0; j < a.rows; j++) {
    open.push(j);
    for (let i = 0; i < a.rows; i++) {
      const link = links(i, j);
      inRow[i] += link;
      inColumn[j] += link;
    }
  }
  const head: number[] = [];
  const tail: number[] = [];
  for (;;) {
    const emptyRow = open.findLastIndex((i) => inRow[i] === 0);
    const place = emptyRow >= 0 ? emptyRow : open.findIndex((j) => inColumn[j] === 0);
    if (place < 0) return head.concat(open, tail.reverse());
    const [isolated] = open.splice(place, 1);
    (emptyRow >= 0 ? tail : head).push(isolated);
    for (const other of open) {
      inRow[other] -= links(other, isolated);
      inColumn[other] -= links(isolated, other);
    }
  }
}

/**
 * Scales each column by a power of two, and its row by the inverse, until their norms are alike. The norms take
 * in the diagonal, as James, Langou and Lowery advise, since the eigenvectors suffer otherwise.
 */
function equalizeNorms(a: Matrix): Float64Array {
  const factors = new Float64Array(a.rows).fill(1);
  for (let pass = 0, hasChanged = true; hasChanged && pass < MAX_PASSES; pass++) {
    hasChanged = false;
    for (let i = 0; i < a.rows; i++) {
      const column = norm(a.column(i));
      const row = norm(a.row(i));
      if (column === 0 || row === 0 || (column < 2 * row && row < 2 * column)) continue;
      const wanted = factors[i] * powerOfTwoNear(Math.sqrt(row) / Math.sqrt(column));
      const factor = Math.min(Math.max(wanted, 1 / MAX_FACTOR), MAX_FACTOR) / factors[i];
      if (!(column * factor + row / factor < 0.95 * (column + row))) continue;
      const onDiagonal = a.get(i, i);
      scale(a.column(i), factor);
      scale(a.row(i), 1 / factor);
      a.set(i, i, onDiagonal);
      factors[i] *= factor;
      hasChanged = true;
    }
  }
  return factors;
}

/** Entry `i` of an eigenvector, times `factors[i]`, is entry `order[i]` of one of the original matrix. */
export interface Balancing {
  readonly order: readonly number[];
  readonly factors: Float64Array;
}

/** Balances `a` in place, and says how to undo that in its eigenvectors. */
export function balance(a: Matrix): Balancing {
  const order = triangularOrder(a);
  if (order.some((from, to) => from !== to)) {
    const columnsMoved = gatherColumns(newMatrix(a.rows, a.rows, a.isComplex), a, order);
    gatherColumns(a.transpose, columnsMoved.transpose, order);
  }
  return { order, factors: equalizeNorms(a) };
}
