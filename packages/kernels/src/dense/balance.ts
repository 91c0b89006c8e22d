// Balancing (Parlett and Reinsch): an exact similarity after which the eigenvalues are less sensitive to rounding.
import type { Block, Int } from "./block.ts";
import { imaginaryOf, scaleBothPlanes, setComplex } from "./complex.ts";
import { frobeniusNorm, gatherPlane, setEntry } from "./entries.ts";
import { powerOfTwoNear } from "./scalar.ts";

// The columns of a balancing. Entry `i` of an eigenvector, times factor `i`, is entry `order[i]` of one of the original.
export const ORDER = 0;
export const FACTORS = 1;
/** How many entries off the diagonal are not 0, leaving out the rows and columns that have a place. Negative for those. */
const IN_ROW = 2;
const IN_COLUMN = 3;
export const BALANCING_COLUMNS = 4;

const MAX_PASSES = 100;
const MAX_FACTOR = 2 ** 500;

function isZeroEntry(a: Block, i: Int, j: Int): boolean {
  return a.real(i, j) === 0 && imaginaryOf(a, i, j) === 0;
}

function discountEntry(balancing: Block, i: Int, j: Int): void {
  if (i === j) return;
  balancing.data[balancing.indexOf(i, IN_ROW)] -= 1;
  balancing.data[balancing.indexOf(j, IN_COLUMN)] -= 1;
}

/** The last empty row, or else the first empty column, or else the size. */
function findIsolated(balancing: Block): Int {
  for (let i = balancing.rows - 1; i >= 0; i--) if (balancing.real(i, IN_ROW) === 0) return i;
  let j = 0;
  while (j < balancing.rows && balancing.real(j, IN_COLUMN) !== 0) j++;
  return j;
}

/** Finds an order that makes as much of the matrix triangular as it can, and says whether any of it is. */
function findTriangularOrder(a: Block, balancing: Block): boolean {
  const size = a.rows;
  for (let i = 0; i < size; i++) {
    setEntry(balancing, i, IN_ROW, size - 1);
    setEntry(balancing, i, IN_COLUMN, size - 1);
  }
  // Most matrices have no zeros, so it is those that are counted.
  for (let j = 0; j < size; j++)
    for (let i = 0; i < size; i++) if (isZeroEntry(a, i, j)) discountEntry(balancing, i, j);
  let head = 0;
  let tail = size;
  while (head < tail) {
    const isolated = findIsolated(balancing);
    if (isolated === size) break;
    const isRow = balancing.real(isolated, IN_ROW) === 0;
    setEntry(balancing, isRow ? tail - 1 : head, ORDER, isolated);
    if (isRow) tail--;
    else head++;
    setEntry(balancing, isolated, IN_ROW, -1);
    setEntry(balancing, isolated, IN_COLUMN, -1);
    for (let other = 0; other < size; other++) {
      if (!isZeroEntry(a, other, isolated)) discountEntry(balancing, other, isolated);
      if (!isZeroEntry(a, isolated, other)) discountEntry(balancing, isolated, other);
    }
  }
  const isAnyIsolated = tail - head < size;
  for (let i = 0; i < size; i++) {
    if (balancing.real(i, IN_ROW) < 0) continue;
    setEntry(balancing, head, ORDER, i);
    head++;
  }
  return isAnyIsolated;
}

function reorderPlane(a: Block, order: Block, work: Block): void {
  gatherPlane(work, a, order);
  gatherPlane(a.transpose, work.transpose, order);
}

/**
 * Scales each column by a power of two, and its row by the inverse, until their norms are alike. The norms take
 * in the diagonal, as James, Langou and Lowery advise, since the eigenvectors suffer otherwise.
 */
function equalizeNorms(a: Block, balancing: Block): Int {
  const size = a.rows;
  for (let i = 0; i < size; i++) setEntry(balancing, i, FACTORS, 1);
  let scalings = 0;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const before = scalings;
    for (let i = 0; i < size; i++) {
      const column = frobeniusNorm(a.block(0, i, size, 1));
      const row = frobeniusNorm(a.block(i, 0, 1, size));
      if (column === 0 || row === 0 || (column < 2 * row && row < 2 * column)) continue;
      const old = balancing.real(i, FACTORS);
      const wanted = old * powerOfTwoNear(Math.sqrt(row) / Math.sqrt(column));
      const factor = Math.min(Math.max(wanted, 1 / MAX_FACTOR), MAX_FACTOR) / old;
      if (!(column * factor + row / factor < 0.95 * (column + row))) continue;
      const re = a.real(i, i);
      const im = imaginaryOf(a, i, i);
      scaleBothPlanes(a.block(0, i, size, 1), factor);
      scaleBothPlanes(a.block(i, 0, 1, size), 1 / factor);
      setComplex(a, i, i, re, im);
      setEntry(balancing, i, FACTORS, old * factor);
      scalings++;
    }
    if (scalings === before) break;
  }
  return scalings;
}

/** Balances `a` in place (`gebal`), and returns how often it scaled a row. `work` is a real matrix of its size. */
export function balance(a: Block, balancing: Block, work: Block): Int {
  if (findTriangularOrder(a, balancing)) {
    const order = balancing.block(0, ORDER, a.rows, 1);
    reorderPlane(a, order, work);
    if (a.imaginary !== 0) reorderPlane(a.movedBy(a.imaginary), order, work);
  }
  return equalizeNorms(a, balancing);
}
