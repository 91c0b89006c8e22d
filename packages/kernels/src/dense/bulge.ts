// Francis's double step on a real Hessenberg matrix, by reflectors of three rows.
import { type Block, type Int, LANES, mulAdd } from "./block.ts";
import { copyPlane, setEntry } from "./entries.ts";
import { isSafeSquare, rescuingFactor } from "./scalar.ts";

/**
 * The entries of a row lie far apart. So for this many steps the rows are reflected only near the diagonal, and then the
 * rest of them catches up in a transposed copy.
 */
const WINDOW = 14;
/** Of the working space: the window's rows, and then the three numbers of each reflector. */
export const BULGE_COLUMNS = WINDOW + 5;
const SAVED = WINDOW + 2;
/** Shorter rows are not worth transposing. */
const MIN_TRANSPOSED = 8;

/**
 * Multiplies columns `k` to `last` by `I − weight × v vᵀ`, where v is `(1, second, third)`, in the rows from `from` up to
 * `to`. If there are only two, `third` is 0.
 */
function reflectThree(
  a: Block,
  k: Int,
  last: Int,
  from: Int,
  to: Int,
  weight: number,
  second: number,
  third: number,
): void {
  const { data, rowStride: step } = a;
  const left = a.indexOf(0, k);
  const middle = a.indexOf(0, k + 1);
  const right = a.indexOf(0, last);
  const secondWeight = -weight * second;
  const thirdWeight = -weight * third;
  // @vector
  for (let i = from; i < to; i++) {
    const x = data[left + i * step];
    const y = data[middle + i * step];
    const z = data[right + i * step];
    const sum = mulAdd(third, z, mulAdd(second, y, x));
    data[right + i * step] = mulAdd(thirdWeight, sum, z);
    data[middle + i * step] = mulAdd(secondWeight, sum, y);
    data[left + i * step] = mulAdd(-weight, sum, x);
  }
}

/** Applies the saved reflectors of `steps` steps to `rows`, as many columns at a time as `work` has rows. */
function catchUp(rows: Block, steps: Int, work: Block): void {
  for (let left = 0; left < rows.columns; left += work.rows) {
    const count = Math.min(work.rows, rows.columns - left);
    const place = rows.transpose.block(left, 0, count, rows.rows);
    const copy = work.block(work.rows - count, 0, count, rows.rows);
    copyPlane(copy, place);
    for (let k = 0; k < steps; k++) {
      const last = Math.min(k + 2, rows.rows - 1);
      reflectThree(
        copy,
        k,
        last,
        0,
        count,
        work.real(k, SAVED),
        work.real(k, SAVED + 1),
        work.real(k, SAVED + 2),
      );
    }
    copyPlane(place, copy);
  }
}

/**
 * Makes a bulge at the top of the block from `low` to `high`, and chases it off the bottom. If `basis` has rows it
 * gathers the reflectors, and otherwise only the block itself is kept up to date.
 *
 * @param x With `y` and `z`, the start of the first column of the shifts' polynomial.
 * @param work As tall as `h`, or as tall as suits the cache.
 */
export function chaseBulge(
  h: Block,
  basis: Block,
  low: Int,
  high: Int,
  x: number,
  y: number,
  z: number,
  work: Block,
): void {
  const top = basis.rows > 0 ? 0 : low;
  const right = basis.rows > 0 ? h.columns : high + 1;
  const { transpose } = h;
  for (let start = low; start < high; start += WINDOW) {
    const end = Math.min(start + WINDOW, high);
    const bottom = Math.min(end + 2, high + 1);
    const near = LANES === 1 || right - bottom < MIN_TRANSPOSED ? right : bottom;
    for (let k = start; k < end; k++) {
      const last = Math.min(k + 2, high);
      if (k > low) {
        x = h.real(k, k - 1);
        y = h.real(k + 1, k - 1);
        z = last > k + 1 ? h.real(last, k - 1) : 0;
      }
      let square = x * x + y * y + z * z;
      let unit = 1;
      if (!isSafeSquare(square)) {
        const factor = rescuingFactor(square);
        x *= factor;
        y *= factor;
        z *= factor;
        square = x * x + y * y + z * z;
        unit = 1 / factor;
      }
      const isNeedless = y === 0 && z === 0;
      const beta = x < 0 ? Math.sqrt(square) : -Math.sqrt(square);
      const weight = isNeedless ? 0 : (beta - x) / beta;
      const second = isNeedless ? 0 : y / (x - beta);
      const third = isNeedless ? 0 : z / (x - beta);
      if (k > low && !isNeedless) {
        setEntry(h, k, k - 1, beta * unit);
        setEntry(h, k + 1, k - 1, 0);
        setEntry(h, last, k - 1, 0);
      }
      reflectThree(transpose, k, last, k, near, weight, second, third);
      // Taking in a few of the zeros below keeps the vectors aligned.
      const foot = h.rows - (Math.max(h.rows - k - 4, 0) & -LANES);
      reflectThree(h, k, last, top, foot, weight, second, third);
      if (basis.rows > 0) reflectThree(basis, k, last, 0, basis.rows, weight, second, third);
      setEntry(work, k - start, SAVED, weight);
      setEntry(work, k - start, SAVED + 1, second);
      setEntry(work, k - start, SAVED + 2, third);
    }
    catchUp(h.block(start, near, bottom - start, right - near), end - start, work);
  }
}
