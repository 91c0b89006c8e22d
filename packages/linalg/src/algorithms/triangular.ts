import * as dense from "@ndkit/kernels/dense";
import { divideBy } from "../matrix/entries.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { isTiny, procedure } from "../matrix/procedures.ts";
import { subtractProduct } from "../matrix/product.ts";

/** Which triangle of a matrix is read. A unit triangle has ones on its diagonal, whatever is stored there. */
export interface Triangle {
  readonly isUpper: boolean;
  readonly isUnit: boolean;
}

export const UNIT_LOWER: Triangle = { isUpper: false, isUnit: true };
export const UPPER: Triangle = { isUpper: true, isUnit: false };

const LEAF_ROWS = 8;

const substituteUnblocked = procedure("substitute");

/** Whether the engine's products have nothing to add, for these right-hand sides. */
export function suitsSubstitution({ rows, columns, isComplex }: Matrix): boolean {
  return (
    !isComplex && (rows <= LEAF_ROWS || columns < 4 || rows * columns <= (isNative() ? 2 ** 15 : 2 ** 9))
  );
}

/** About half of `size`, rounded so that the smallest blocks of a recursion come out whole. */
export function halve(size: number, leaf: number): number {
  return Math.ceil(size / (2 * leaf)) * leaf;
}

function substituteRows(a: Matrix, b: Matrix, { isUpper, isUnit }: Triangle): void {
  for (let solved = 0; solved < a.rows; solved++) {
    const i = isUpper ? a.rows - 1 - solved : solved;
    const firstSolved = isUpper ? i + 1 : 0;
    const row = b.row(i);
    if (solved > 0) subtractProduct(row, a.block(i, firstSolved, 1, solved), b.block(firstSolved, 0, solved));
    if (!isUnit) divideBy(row, a.get(i, i));
  }
}

/** Replaces `b` with the solution of `a × x = b`. */
export function substitute(a: Matrix, b: Matrix, triangle: Triangle): void {
  if (suitsSubstitution(b)) {
    // So few rows have no fused multiply-add, so JavaScript gives the same bits as the addon.
    const run = b.rows <= LEAF_ROWS && isTiny(b) ? dense.substitute : substituteUnblocked;
    run(a, b, triangle.isUpper, triangle.isUnit);
    return;
  }
  if (a.rows <= LEAF_ROWS) {
    substituteRows(a, b, triangle);
    return;
  }
  const half = halve(a.rows, LEAF_ROWS);
  const [top, bottom] = [b.block(0, 0, half), b.block(half, 0)];
  if (triangle.isUpper) {
    substitute(a.block(half, half), bottom, triangle);
    subtractProduct(top, a.block(0, half, half), bottom);
    substitute(a.block(0, 0, half, half), top, triangle);
  } else {
    substitute(a.block(0, 0, half, half), top, triangle);
    subtractProduct(bottom, a.block(half, 0, bottom.rows, half), top);
    substitute(a.block(half, half), bottom, triangle);
  }
}

/** The place of the first zero on the diagonal, or -1. */
export function zeroOnDiagonal(a: Matrix): number {
  for (let i = 0; i < a.rows; i++) {
    if (a.magnitude(i, i) === 0) return i;
  }
  return -1;
}

export function hasFiniteDiagonal(a: Matrix): boolean {
  for (let i = 0; i < a.rows; i++) if (!(a.magnitude(i, i) < Infinity)) return false;
  return true;
}
