import type { Block, Int } from "./block.ts";
import { multiply } from "./product.ts";

const SOLVED_ROWS = 8;

/** Solves for `count` rows from `top`, once the rows outside them have been taken into account. */
function substituteRows(a: Block, b: Block, top: Int, count: Int, isUpper: boolean, isUnit: boolean): void {
  const { data: triangle, columnStride: across } = a;
  const { data, columns, rowStride: down, columnStride: step } = b;
  for (let solved = isUnit ? 1 : 0; solved < count; solved++) {
    const i = isUpper ? top + count - 1 - solved : top + solved;
    const first = isUpper ? i + 1 : top;
    const factors = a.indexOf(i, first);
    const divisor = isUnit ? 1 : a.real(i, i);
    const row = b.indexOf(i, 0);
    const known = b.indexOf(first, 0);
    // @vector 2
    for (let j = 0; j < columns; j++) {
      let sum = 0;
      for (let k = 0; k < solved; k++)
        sum += triangle[factors + k * across] * data[known + k * down + j * step];
      const rest = data[row + j * step] - sum;
      data[row + j * step] = isUnit ? rest : rest / divisor;
    }
  }
}

/** Replaces `b` with the solution of `a × x = b`, for a triangular `a` (`trsm`). It has vectors along the rows. */
export function substitute(a: Block, b: Block, isUpper: boolean, isUnit: boolean): void {
  const { rows, columns } = b;
  for (let solved = 0; solved < rows; solved += SOLVED_ROWS) {
    const count = Math.min(SOLVED_ROWS, rows - solved);
    const top = isUpper ? rows - solved - count : solved;
    const first = isUpper ? top + count : 0;
    if (solved > 0)
      multiply(
        b.block(top, 0, count, columns),
        a.block(top, first, count, solved),
        b.block(first, 0, solved, columns),
        -1,
      );
    substituteRows(a, b, top, count, isUpper, isUnit);
  }
}
