// LU factorisation for the functions whose results can be in range where U itself is not.
import type { View } from "@ndkit/engine";
import { factorLU } from "../algorithms/lu.ts";
import { copy, harmlessUnit, norm, normalize, scale } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { copyOfMatrix, type Stack } from "../matrix/stack.ts";

/** What the large rows of a matrix are divided by if its elimination overflows. */
export const LARGE_UNIT = 2 ** 256;

/** An overflow anywhere in U spreads down its column, and so reaches the diagonal. */
export function hasOverflowed(factors: Matrix): boolean {
  for (let i = 0; i < factors.rows; i++) if (!(factors.magnitude(i, i) < Infinity)) return true;
  return false;
}

/** Whether the pivots lie so far apart that a multiplier, one row's entry over another's, may have underflowed. */
function mayHaveUnderflowed(factors: Matrix): boolean {
  let [least, greatest] = [Infinity, 0];
  for (let i = 0; i < factors.rows; i++) {
    const pivot = factors.magnitude(i, i);
    least = Math.min(least, pivot);
    greatest = Math.max(greatest, pivot);
  }
  return greatest > 2 ** 50 && least < greatest * 2 ** -900;
}

/** What each row was divided by, or undefined if none was. */
export type RowUnits = readonly number[] | undefined;

/**
 * Factorises one matrix of `stack`, which is a copy of `view`. If that goes out of range, it equilibrates the rows
 * and starts again. Scaling every matrix would take time, and lose tiny entries.
 */
export function factorInRange(stack: Stack, view: View, index: number, pivots: number[]): RowUnits {
  const a = stack.at(index);
  factorLU(a, pivots);
  const isLarge = hasOverflowed(a);
  if (!isLarge && !mayHaveUnderflowed(a)) return undefined;
  copy(a, copyOfMatrix(view, index, stack.dtype));
  const units = Array.from({ length: a.rows }, (_, i) => {
    const row = a.row(i);
    if (norm(row) < 1) return normalize(row);
    const unit = isLarge ? LARGE_UNIT : harmlessUnit(row);
    scale(row, 1 / unit);
    return unit;
  });
  factorLU(a, pivots);
  return units;
}
