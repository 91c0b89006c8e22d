// Matrices made by their diagonals.

import { checkInteger, checkOptions, type DType, isNumeric } from "@ndkit/primitives";
import { checkShape, type IsUnknown, type Lengths } from "@ndkit/shape";
import { copyView } from "../../engine/compute.ts";
import { allocate } from "../../engine/view.ts";
import { wordFormat } from "../../engine/words.ts";
import { NDArray } from "../../ndarray.ts";
import type { Like, Or, Result, ShapeOf, Typed } from "../../typing.ts";
import { checkHasAxes } from "../../values/checks.ts";
import { fillWith } from "../../values/constants.ts";
import { isRecord, type Operand, toView } from "../../values/operands.ts";
import { type CreationOptions, dtypeOption } from "./options.ts";

/** The options of {@link tril} and {@link triu}. */
export interface DiagonalOptions {
  /** Which diagonal: 0, the default, is the main one, and positive is above it. */
  readonly k?: number;
}

/** The options of {@link eye}. */
export interface EyeOptions extends CreationOptions, DiagonalOptions {}

/**
 * A matrix with ones on a diagonal and zeros elsewhere. It is square unless `columns` is given.
 *
 * @example
 * import { eye } from "@ndkit/ndarray";
 * eye(2, 3, { k: 1 }).toArray(); // => [[0, 1, 0], [0, 0, 1]]
 */
export function eye<N extends number, D extends DType = never>(
  rows: N,
  options?: Typed<EyeOptions, D>,
): Result<Or<D, "float64">, Lengths<[N, N]>>;
export function eye<N extends number, M extends number = never, D extends DType = never>(
  rows: N,
  columns: M | null | undefined,
  options?: Typed<EyeOptions, D>,
): Result<Or<D, "float64">, Lengths<[N, Or<M, N>]>>;
export function eye(rows: number, second?: number | null | EyeOptions, third?: EyeOptions): NDArray {
  const op = "eye";
  const [columns, options] =
    isRecord(second) && third === undefined ? [rows, second] : [(second ?? rows) as number, third];
  checkOptions(op, options, ["dtype", "k"]);
  const dtype = dtypeOption(op, options, "float64");
  const k = checkInteger(op, "k", options?.k ?? 0);
  const matrix = fillWith(op, allocate(dtype, checkShape(op, [rows, columns])), 0);
  const length = Math.max(0, k < 0 ? Math.min(rows + k, columns) : Math.min(rows, columns - k));
  const diagonal = matrix.withLayout({
    shape: [length],
    strides: [columns + 1],
    offset: k < 0 ? -k * columns : k,
  });
  fillWith(op, diagonal, 1);
  return new NDArray(matrix);
}

function triangle(op: "tril" | "triu", x: Operand, options: DiagonalOptions | undefined): NDArray {
  checkOptions(op, options, ["k"]);
  const k = checkInteger(op, "k", options?.k ?? 0);
  const view = checkHasAxes(op, toView(op, x), 1);
  // As in NumPy, a vector stands for every row of a square.
  const result = copyView(view.ndim === 1 ? view.broadcastTo(op, [view.size, view.size]) : view);
  const { dtype, storage, shape, size } = result;
  const [rows, columns] = shape.slice(-2);
  const { word, perItem } = wordFormat(dtype);
  const clear = isNumeric(dtype)
    ? (from: number, to: number) => storage.elements(word).fill(0, from * perItem, to * perItem)
    : (from: number, to: number) => storage.texts.fill("", from, to);
  const keepsLeft = op === "tril";
  for (let start = 0, row = 0; start < size; start += columns, row = (row + 1) % rows) {
    const cut = start + Math.min(Math.max(row + k + (keepsLeft ? 1 : 0), 0), columns);
    if (keepsLeft) clear(cut, start + columns);
    else clear(start, cut);
  }
  return new NDArray(result);
}

/** A vector stands for each row of a square matrix. */
type Triangle<X, S = ShapeOf<X>> = Like<
  X,
  IsUnknown<S> extends true ? S : S extends readonly [infer N] ? [N, N] : S
>;

/**
 * A copy of a matrix, or of each in a stack, with zeros above diagonal `k`.
 *
 * @example
 * import { tril } from "@ndkit/ndarray";
 * tril([[1, 2], [3, 4]]).toArray(); // => [[1, 0], [3, 4]]
 */
export function tril<const X extends Operand>(x: X, options?: DiagonalOptions): Triangle<X> {
  return triangle("tril", x, options);
}

/**
 * A copy of a matrix, or of each in a stack, with zeros below diagonal `k`.
 *
 * @example
 * import { triu } from "@ndkit/ndarray";
 * triu([[1, 2], [3, 4]], { k: 1 }).toArray(); // => [[0, 2], [0, 0]]
 */
export function triu<const X extends Operand>(x: X, options?: DiagonalOptions): Triangle<X> {
  return triangle("triu", x, options);
}
