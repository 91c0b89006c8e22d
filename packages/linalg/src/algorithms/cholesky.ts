import { NotPositiveDefiniteError } from "../errors.ts";
import { keepLower, scale } from "../matrix/entries.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { procedure } from "../matrix/procedures.ts";
import { subtractProduct } from "../matrix/product.ts";

const PANEL_WIDTHS = [144, 24, 6, 1];

const factorUnblocked = procedure("factorCholesky");

/** Whether the engine's products have nothing to add, for a panel of these lengths. */
export const suitsCholesky = (rows: number, columns: number) =>
  rows * columns <= (isNative() ? 2 ** 17 : 2 ** 10);

const notPositive = (j: number) =>
  new NotPositiveDefiniteError(`is not positive definite: its leading ${j + 1} × ${j + 1} block is not`);

function finishColumn(a: Matrix, j: number): void {
  const pivot = a.real(j, j);
  if (!(pivot > 0)) throw notPositive(j);
  const root = Math.sqrt(pivot);
  a.setReal(j, j, root);
  scale(a.column(j, j + 1), 1 / root);
}

/** Each panel takes in those to its left with one product, and is then split into narrower ones. */
function factorPanels(a: Matrix, from: number, to: number, level: number): void {
  const panel = a.block(from, from, a.rows - from, to - from);
  if (!a.isComplex && (level > 1 || suitsCholesky(panel.rows, panel.columns))) {
    const finished = factorUnblocked(panel);
    if (finished < panel.columns) throw notPositive(from + finished);
    return;
  }
  for (let j = from; j < to; j += PANEL_WIDTHS[level]) {
    const width = Math.min(PANEL_WIDTHS[level], to - j);
    if (j > from) {
      const done = a.block(j, from, a.rows - j, j - from);
      subtractProduct(a.block(j, j, done.rows, width), done, done.block(0, 0, width).adjoint);
    }
    if (width === 1) finishColumn(a, j);
    else factorPanels(a, j, j + width, level + 1);
  }
}

/** Replaces a Hermitian matrix, of which only the lower triangle is read, with its lower Cholesky factor. */
export function factorCholesky(a: Matrix): void {
  factorPanels(a, 0, a.rows, 0);
  keepLower(a);
}
