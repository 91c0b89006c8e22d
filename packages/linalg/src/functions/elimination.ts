// LU factorisation for the functions whose results can be in range where U itself is not.
import type { View } from "@ndkit/ndarray/internal";
import { factorLU } from "../algorithms/lu.ts";
import { copy, scale } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { Stack } from "../matrix/stack.ts";

/** What a matrix is divided by if its elimination overflows. */
export const LARGE_UNIT = 2 ** 256;

/** An overflow anywhere in U spreads down its column, and so reaches the diagonal. */
export function hasOverflowed(factors: Matrix): boolean {
  for (let i = 0; i < factors.rows; i++) if (!(factors.magnitude(i, i) < Infinity)) return true;
  return false;
}

/**
 * Makes a function that factorises one matrix of `stack`, which is a copy of `view`. It returns the number that
 * the matrix was divided by: 1 or {@link LARGE_UNIT}. Scaling every matrix would take time, and lose tiny entries.
 */
export function eliminator(
  op: string,
  stack: Stack,
  view: View,
): (index: number, pivots: Int32Array) => number {
  let originals: Stack | undefined;
  return (index, pivots) => {
    const a = stack.at(index);
    factorLU(a, pivots);
    if (!hasOverflowed(a)) return 1;
    originals ??= Stack.of(op, view, stack.dtype, "rows");
    scale(copy(a, originals.at(index)), 1 / LARGE_UNIT);
    factorLU(a, pivots);
    return LARGE_UNIT;
  };
}
