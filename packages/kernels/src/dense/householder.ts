// Real Householder reflectors, `I − τ v vᵀ`, one at a time. Column `j` of `vectors` is the `v` of reflector `j`, from
// the diagonal down, and row `j` of `weights` is its `τ`.
import { type Block, type Int, mulAdd } from "./block.ts";
import { clearPlane, copyPlane, frobeniusNorm, scalePlane, setEntry } from "./entries.ts";
import { hypot, rescuingFactor } from "./scalar.ts";

/** So many columns are reflected together. They share their loads, and stay in the cache for the next reflector. */
const REFLECTED_COLUMNS = 4;

/** Turns the `x` in the place of vector `j` into the reflector that takes it to `(β, 0, 0, …)`, and returns `β` (`larfg`). */
export function makeReflector(vectors: Block, weights: Block, j: Int): number {
  const tail = vectors.block(j + 1, j, vectors.rows - j - 1, 1);
  let first = vectors.real(j, j);
  const tailLength = frobeniusNorm(tail);
  setEntry(vectors, j, j, 1);
  setEntry(weights, j, 0, 0);
  if (tailLength === 0) return first;
  let length = hypot(first, tailLength);
  let factor = 1;
  // Near the ends of the range, the reciprocal below would lose digits.
  if (length < 1e-290 || length > 1e290) {
    factor = rescuingFactor(length);
    first *= factor;
    scalePlane(tail, factor);
    length = hypot(first, frobeniusNorm(tail));
  }
  const beta = first < 0 ? length : -length;
  setEntry(weights, j, 0, (beta - first) / beta);
  scalePlane(tail, 1 / (first - beta));
  return beta / factor;
}

/** Multiplies `target`, whose last rows are those that it moves, by reflector `j` (`larf`). */
export function reflect(target: Block, vectors: Block, weights: Block, j: Int): void {
  const { data, columns, rowStride: down, columnStride: apart } = target;
  const { data: v, rowStride: step } = vectors;
  const length = vectors.rows - j;
  const start = vectors.indexOf(j, j);
  const weight = -weights.real(j, 0);
  if (weight === 0) return;
  let k = 0;
  for (; k + REFLECTED_COLUMNS <= columns; k += REFLECTED_COLUMNS) {
    const top = target.indexOf(target.rows - length, k);
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    // @vector
    for (let i = 0; i < length; i++) {
      const x = v[start + i * step];
      first = mulAdd(x, data[top + i * down], first);
      second = mulAdd(x, data[top + apart + i * down], second);
      third = mulAdd(x, data[top + 2 * apart + i * down], third);
      fourth = mulAdd(x, data[top + 3 * apart + i * down], fourth);
    }
    first *= weight;
    second *= weight;
    third *= weight;
    fourth *= weight;
    // @vector
    for (let i = 0; i < length; i++) {
      const x = v[start + i * step];
      data[top + i * down] = mulAdd(x, first, data[top + i * down]);
      data[top + apart + i * down] = mulAdd(x, second, data[top + apart + i * down]);
      data[top + 2 * apart + i * down] = mulAdd(x, third, data[top + 2 * apart + i * down]);
      data[top + 3 * apart + i * down] = mulAdd(x, fourth, data[top + 3 * apart + i * down]);
    }
  }
  for (; k < columns; k++) {
    const top = target.indexOf(target.rows - length, k);
    let sum = 0;
    // @vector 2
    for (let i = 0; i < length; i++) sum = mulAdd(v[start + i * step], data[top + i * down], sum);
    sum *= weight;
    // @vector
    for (let i = 0; i < length; i++)
      data[top + i * down] = mulAdd(v[start + i * step], sum, data[top + i * down]);
  }
}

/** Columns that together stay in the first-level cache, or else the fewest that are worth reflecting together. */
function groupWidth(rows: Int): Int {
  return Math.max(((4096 / rows) | 0) & -REFLECTED_COLUMNS, REFLECTED_COLUMNS);
}

/**
 * Multiplies `target` by the product of the reflectors, or by its transpose (`orm2r`).
 *
 * @param isIdentity Whether the target is 0 below its diagonal, which spares some of the work of the product itself.
 */
export function applyReflectors(
  target: Block,
  vectors: Block,
  weights: Block,
  isTransposed: boolean,
  isIdentity: boolean,
): void {
  const { rows, columns } = target;
  const count = vectors.columns;
  const width = groupWidth(rows);
  for (let from = 0; from < columns; from += width) {
    const to = Math.min(from + width, columns);
    for (let step = 0; step < count; step++) {
      const j = isTransposed ? step : count - 1 - step;
      const left = isIdentity ? Math.max(from, j & -REFLECTED_COLUMNS) : from;
      if (left < to) reflect(target.block(0, left, rows, to - left), vectors, weights, j);
    }
  }
}

/** Turns the columns of `vectors` into reflectors, and moves what belongs to R into `r` (`geqr2`). */
export function factorQR(vectors: Block, weights: Block, r: Block): void {
  const { rows, columns } = vectors;
  const width = groupWidth(rows);
  for (let from = 0; from < columns; from += width) {
    const to = Math.min(from + width, columns);
    for (let j = 0; j < to; j++) {
      if (j >= from) {
        const above = vectors.block(0, j, j, 1);
        copyPlane(r.block(0, j, j, 1), above);
        clearPlane(above);
        setEntry(r, j, j, makeReflector(vectors, weights, j));
      }
      const left = Math.max(from, j + 1);
      reflect(vectors.block(0, left, rows, to - left), vectors, weights, j);
    }
  }
}
