// The product of a matrix and its own conjugate transpose, which has no need of a whole matrix product.

import type { NDArray } from "@ndkit/ndarray";
import * as nd from "@ndkit/ndarray";
import { isComplexDType } from "@ndkit/primitives";
import { newaxis, span } from "@ndkit/shape";

/** Shorter rows leave too little work to save. */
const MIN_COLUMNS = 256;
/** So few rows would fill little of the product's register tile, and are quicker as dot products. */
const MAX_DOTTED_ROWS = 4;
/** Each band of rows packs the other operand again, so they are few and tall. */
const [MIN_BAND_ROWS, MAX_BANDS] = [128, 6];

const conjugate = (x: NDArray): NDArray => (isComplexDType(x.dtype) ? nd.conj(x) : x);

/** `a × bᴴ`, where `b` is `a` with each column times a real weight. As in BLAS's syrk, one triangle gives the other. */
export function gram(a: NDArray, b: NDArray): NDArray {
  const [rows, columns] = a.shape;
  if (columns >= MIN_COLUMNS && rows <= MAX_DOTTED_ROWS) return nd.vecdot(b, a.slice(":", newaxis));
  const right = conjugate(b).T;
  const bands = Math.min(Math.floor(rows / MIN_BAND_ROWS), MAX_BANDS);
  if (columns < MIN_COLUMNS || bands < 2) return a.matmul(right);
  const out: NDArray = nd.empty([rows, rows], { dtype: a.dtype });
  for (let i = 0; i < bands; i++) {
    const [start, end] = [i, i + 1].map((edge) => Math.round((rows * edge) / bands));
    const band: NDArray = a.slice(span(start, end)).matmul(right.slice(":", span(start)));
    out.slice(span(start, end), span(start)).assign(band);
    out.slice(span(end), span(start, end)).assign(conjugate(band.slice(":", span(end - start))).T);
  }
  return out;
}
