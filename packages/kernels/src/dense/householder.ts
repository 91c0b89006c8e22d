// Real Householder reflectors, `I − τ v vᵀ`, one or two at a time. Column `j` of `vectors` is the `v` of reflector `j`, from
// the 0 above the diagonal down, and row `j` of `weights` is its `τ`.
import { type Block, type Int, mulAdd } from "./block.ts";
import {
  clearPlane,
  copyPlane,
  endOf,
  firstPanelWidth,
  frobeniusNorm,
  scalePlane,
  setEntry,
  setIdentityPlane,
  startOf,
} from "./entries.ts";
import { dot } from "./product.ts";
import { hypot, rescuingFactor } from "./scalar.ts";

/** So many columns are reflected together. They share their loads, and stay in the cache for the next reflector. */
const REFLECTED_COLUMNS = 4;

/** Turns the `x` in the place of vector `j` into the reflector that takes it to `(β, 0, 0, …)`, and returns `β` (`larfg`). */
export function makeReflector(vectors: Block, weights: Block, j: Int): number {
  const tail = vectors.block(j + 1, j, vectors.rows - j - 1, 1);
  let first = vectors.real(j, j);
  const tailLength = frobeniusNorm(tail);
  if (j > 0) setEntry(vectors, j - 1, j, 0);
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

/** Multiplies `target` by reflector `j`, and then by its neighbour `next`. That halves the stores, which are the limit. */
function reflectTwice(target: Block, vectors: Block, weights: Block, j: Int, next: Int): void {
  const { data, rowStride: down, columnStride: apart } = target;
  const { data: v, rowStride: step } = vectors;
  const row = Math.min(j, next);
  const length = vectors.rows - row;
  const early = vectors.indexOf(row, j);
  const late = vectors.indexOf(row, next);
  const earlyWeight = -weights.real(j, 0);
  const lateWeight = -weights.real(next, 0);
  const columns = earlyWeight === 0 || lateWeight === 0 ? 0 : target.columns & -REFLECTED_COLUMNS;
  const overlap =
    columns > 0 ? dot(vectors.block(row, j, length, 1), vectors.block(row, next, length, 1)) : 0;
  for (let k = 0; k < columns; k += REFLECTED_COLUMNS) {
    const top = target.indexOf(row, k);
    let early0 = 0;
    let early1 = 0;
    let early2 = 0;
    let early3 = 0;
    let late0 = 0;
    let late1 = 0;
    let late2 = 0;
    let late3 = 0;
    // @vector
    for (let i = 0; i < length; i++) {
      const x = v[early + i * step];
      const y = v[late + i * step];
      const a0 = data[top + i * down];
      const a1 = data[top + apart + i * down];
      const a2 = data[top + 2 * apart + i * down];
      const a3 = data[top + 3 * apart + i * down];
      early0 = mulAdd(x, a0, early0);
      early1 = mulAdd(x, a1, early1);
      early2 = mulAdd(x, a2, early2);
      early3 = mulAdd(x, a3, early3);
      late0 = mulAdd(y, a0, late0);
      late1 = mulAdd(y, a1, late1);
      late2 = mulAdd(y, a2, late2);
      late3 = mulAdd(y, a3, late3);
    }
    early0 *= earlyWeight;
    early1 *= earlyWeight;
    early2 *= earlyWeight;
    early3 *= earlyWeight;
    late0 = mulAdd(overlap, early0, late0) * lateWeight;
    late1 = mulAdd(overlap, early1, late1) * lateWeight;
    late2 = mulAdd(overlap, early2, late2) * lateWeight;
    late3 = mulAdd(overlap, early3, late3) * lateWeight;
    // @vector
    for (let i = 0; i < length; i++) {
      const x = v[early + i * step];
      const y = v[late + i * step];
      data[top + i * down] = mulAdd(y, late0, mulAdd(x, early0, data[top + i * down]));
      data[top + apart + i * down] = mulAdd(y, late1, mulAdd(x, early1, data[top + apart + i * down]));
      data[top + 2 * apart + i * down] = mulAdd(
        y,
        late2,
        mulAdd(x, early2, data[top + 2 * apart + i * down]),
      );
      data[top + 3 * apart + i * down] = mulAdd(
        y,
        late3,
        mulAdd(x, early3, data[top + 3 * apart + i * down]),
      );
    }
  }
  if (columns === target.columns) return;
  const rest = target.block(0, columns, target.rows, target.columns - columns);
  reflect(rest, vectors, weights, j);
  reflect(rest, vectors, weights, next);
}

/**
 * Multiplies `target` by the product of the reflectors, or by its transpose (`orm2r`).
 *
 * @param reach Reflector `j` need not be applied to the columns before `j - reach`.
 */
export function applyReflectors(
  target: Block,
  vectors: Block,
  weights: Block,
  isTransposed: boolean,
  reach: Int,
): void {
  const { rows, columns } = target;
  const count = Math.min(vectors.columns, reach + columns);
  for (let done = 0; done < count; done += 2) {
    const j = isTransposed ? done : count - 1 - done;
    const next = isTransposed ? j + 1 : j - 1;
    const left = Math.max(Math.min(j, next) - reach, 0) & -REFLECTED_COLUMNS;
    const moved = target.block(0, left, rows, columns - left);
    if (done + 1 < count) reflectTwice(moved, vectors, weights, j, next);
    else reflect(moved, vectors, weights, j);
  }
}

/** Writes the first columns of the product of reflectors that act on its last rows (`org2r`). */
export function expandReflectors(q: Block, vectors: Block, weights: Block): void {
  if (q.rows === 0) return;
  const skipped = q.rows - vectors.rows;
  setIdentityPlane(q);
  applyReflectors(q.block(skipped, skipped, vectors.rows, q.columns - skipped), vectors, weights, false, 0);
}

/**
 * As {@link applyReflectors}, for a span of the columns. They are copied into `work`, and stay in the cache there.
 *
 * @param isIdentity Whether the target is 0 below its diagonal, which spares some of the work of the product itself.
 */
export function reflectSpan(
  target: Block,
  span: Block,
  vectors: Block,
  weights: Block,
  isTransposed: boolean,
  isIdentity: boolean,
  work: Block,
): void {
  const left = startOf(span);
  const place = target.block(0, left, target.rows, endOf(span) - left);
  const copy = work.block(0, 0, place.rows, place.columns);
  copyPlane(copy, place);
  applyReflectors(copy, vectors, weights, isTransposed, isIdentity ? left : vectors.columns);
  copyPlane(place, copy);
}

const FACTORED_COLUMNS = 8;

/** Turns the columns of `vectors` into reflectors, and moves what belongs to R into `r` (`geqr2`, but left-looking). */
export function factorQR(vectors: Block, weights: Block, r: Block): void {
  const { rows, columns } = vectors;
  let j = 0;
  for (let to = firstPanelWidth(columns, FACTORED_COLUMNS); j < columns; to += FACTORED_COLUMNS) {
    applyReflectors(vectors.block(0, j, rows, to - j), vectors.block(0, 0, rows, j), weights, true, j);
    for (; j < to; j++) {
      const above = vectors.block(0, j, j, 1);
      copyPlane(r.block(0, j, j, 1), above);
      clearPlane(above);
      setEntry(r, j, j, makeReflector(vectors, weights, j));
      reflect(vectors.block(0, j + 1, rows, to - j - 1), vectors, weights, j);
    }
  }
}
