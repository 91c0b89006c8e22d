import type { Block, Int } from "./block.ts";
import { firstPanelWidth } from "./entries.ts";
import { multiply } from "./product.ts";

const FINISHED_COLUMNS = 4;

/** Finishes the columns from `from` up to `to`, which have taken in all those before them. */
function finishColumns(a: Block, from: Int, to: Int): Int {
  const { data, rows, rowStride: down, columnStride: across } = a;
  const start = a.indexOf(0, from);
  for (let j = from; j < to; j++) {
    const row = a.indexOf(j, from);
    const column = a.indexOf(0, j);
    const done = j - from;
    let square = 0;
    for (let k = 0; k < done; k++) square += data[row + k * across] * data[row + k * across];
    const pivot = data[column + j * down] - square;
    if (!(pivot > 0)) return j;
    const root = Math.sqrt(pivot);
    const inverse = 1 / root;
    // @vector 2
    for (let i = j + 1; i < rows; i++) {
      let sum = 0;
      for (let k = 0; k < done; k++) sum += data[start + k * across + i * down] * data[row + k * across];
      data[column + i * down] = (data[column + i * down] - sum) * inverse;
    }
    data[column + j * down] = root;
  }
  return to;
}

/**
 * Replaces the first columns of a symmetric matrix, from the diagonal down, with those of its Cholesky factor
 * (`potrf`). Returns how many had a positive pivot. Entries just above the diagonal are spoilt.
 */
export function factorCholesky(a: Block): Int {
  const { rows, columns } = a;
  let j = 0;
  for (let next = firstPanelWidth(columns, FINISHED_COLUMNS); j < columns; next += FINISHED_COLUMNS) {
    const done = a.block(j, 0, rows - j, j);
    multiply(a.block(j, j, rows - j, next - j), done, done.transpose.block(0, 0, j, next - j), -1);
    j = finishColumns(a, j, next);
    if (j < next) break;
  }
  return j;
}

/**
 * The Cholesky factor of a row-major `n × n` matrix, with every sum in order and unfused, so that its bits are the same
 * everywhere. `factor` starts as zeros. Returns `n`, or else the first pivot that is not above `noise` times its entry.
 */
export function factorReproducibly(a: Float64Array, factor: Float64Array, n: Int, noise: number): Int {
  // Until the end, each column lies along a row.
  for (let j = 0; j < n; j++) {
    const column = j * n;
    let pivot = a[column + j];
    for (let k = 0; k < j; k++) {
      const earlier = k * n;
      const entry = factor[earlier + j];
      pivot -= entry * entry;
      // @vector 2
      for (let i = j + 1; i < n; i++) factor[column + i] += factor[earlier + i] * entry;
    }
    if (!(pivot > noise * Math.abs(a[column + j]))) return j;
    const root = Math.sqrt(pivot);
    factor[column + j] = root;
    for (let i = j + 1; i < n; i++) factor[column + i] = (a[i * n + j] - factor[column + i]) / root;
  }
  for (let i = 1; i < n; i++) {
    for (let j = 0; j < i; j++) {
      factor[i * n + j] = factor[j * n + i];
      factor[j * n + i] = 0;
    }
  }
  return n;
}
