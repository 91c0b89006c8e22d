// Plain loops for small real blocks, like LAPACK's unblocked routines. The general steps cut a window and choose a
// product for every row or column, which takes longer than the arithmetic of a short one.
import type { Matrix } from "./matrix.ts";

/** Up to this many entries, a block is worked on here sooner than through products. */
const MAX_ENTRIES = 640;

export function suitsLoops({ rows, columns, imaginary }: Matrix): boolean {
  return imaginary === 0 && rows * columns <= MAX_ENTRIES;
}

/** The sum of `count` products of entries that lie `xStep` and `yStep` apart. */
function dot(
  xs: Float64Array,
  x: number,
  xStep: number,
  ys: Float64Array,
  y: number,
  yStep: number,
  count: number,
): number {
  let sum = 0;
  for (let k = 0; k < count; k++, x += xStep, y += yStep) sum += xs[x] * ys[y];
  return sum;
}

/** LU factorisation in Crout's order (`getf2`). Step `j` swaps two rows, and notes that in `pivots[from + j]`. */
export function eliminateInLoops(panel: Matrix, pivots: number[], from: number): void {
  const { data } = panel.memory;
  const { offset, rows, columns, rowStride: down, columnStride: across } = panel;
  for (let j = 0; j < columns; j++) {
    const row = offset + j * down;
    const column = offset + j * across;
    let best = j;
    let largest = 0;
    for (let i = j; i < rows; i++) {
      const entry = data[column + i * down] - dot(data, offset + i * down, across, data, column, down, j);
      data[column + i * down] = entry;
      if (!(Math.abs(entry) > largest)) continue;
      largest = Math.abs(entry);
      best = i;
    }
    pivots[from + j] = from + best;
    for (
      let k = 0, x = row, y = offset + best * down;
      best !== j && k < columns;
      k++, x += across, y += across
    ) {
      const kept = data[x];
      data[x] = data[y];
      data[y] = kept;
    }
    const pivot = data[row + j * across];
    if (pivot !== 0) for (let i = j + 1; i < rows; i++) data[column + i * down] /= pivot;
    for (let k = j + 1; k < columns; k++)
      data[row + k * across] -= dot(data, row, across, data, offset + k * across, down, j);
  }
}

/** Replaces `b` with the solution of `a × x = b`, for a real triangular `a` (`trsm`). */
export function substituteInLoops(a: Matrix, b: Matrix, isUpper: boolean, isUnit: boolean): void {
  const triangle = a.memory.data;
  const { data } = b.memory;
  const { rows, columns, rowStride: down, columnStride: across } = b;
  const step = a.columnStride;
  for (let solved = 0; solved < rows; solved++) {
    const i = isUpper ? rows - 1 - solved : solved;
    const first = isUpper ? i + 1 : 0;
    const factors = a.indexOf(i, first);
    const divisor = isUnit ? 1 : triangle[a.indexOf(i, i)];
    let at = b.indexOf(i, 0);
    let known = b.indexOf(first, 0);
    let j = 0;
    // Four columns share each factor, and do not wait for each other's sums.
    for (; j + 4 <= columns; j += 4, at += 4 * across, known += 4 * across) {
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let k = 0, p = factors, q = known; k < solved; k++, p += step, q += down) {
        const factor = triangle[p];
        sum0 += factor * data[q];
        sum1 += factor * data[q + across];
        sum2 += factor * data[q + 2 * across];
        sum3 += factor * data[q + 3 * across];
      }
      data[at] = (data[at] - sum0) / divisor;
      data[at + across] = (data[at + across] - sum1) / divisor;
      data[at + 2 * across] = (data[at + 2 * across] - sum2) / divisor;
      data[at + 3 * across] = (data[at + 3 * across] - sum3) / divisor;
    }
    for (; j < columns; j++, at += across, known += across)
      data[at] = (data[at] - dot(triangle, factors, step, data, known, down, solved)) / divisor;
  }
}

/** Multiplies `target` by `I − weight × v vᵀ`, where `v` is column `j` of `vectors` from the diagonal down (`larf`). */
export function reflectInLoops(target: Matrix, vectors: Matrix, j: number, weight: number): void {
  const { data } = target.memory;
  const { rows, columns, rowStride: down, columnStride: across } = target;
  const v = vectors.memory.data;
  const start = vectors.indexOf(j, j);
  const step = vectors.rowStride;
  // Columns go in pairs, which share their loads and do not wait for each other's sums. A last one is its own pair.
  for (let k = 0, top = target.offset; k < columns; k += 2, top += 2 * across) {
    const gap = k + 1 < columns ? across : 0;
    let first = 0;
    let second = 0;
    for (let i = 0, at = top, from = start; i < rows; i++, at += down, from += step) {
      first += v[from] * data[at];
      second += v[from] * data[at + gap];
    }
    first *= weight;
    second *= weight;
    for (let i = 0, at = top, from = start; i < rows; i++, at += down, from += step) {
      const factor = v[from];
      const beside = data[at + gap];
      data[at] -= factor * first;
      data[at + gap] = beside - factor * second;
    }
  }
}
