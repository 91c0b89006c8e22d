// The steps that the rules are written in. Each works on stacks of matrices, and broadcasts.
//
// The rules follow Giles, "Collected Matrix Derivative Results for Forward and Reverse Mode Algorithmic Differentiation"
// (2008), with PyTorch's conventions where a result is not unique or a matrix is assumed to be Hermitian.
import {
  along,
  castView,
  GradientError,
  gemm,
  immediate,
  mapRow,
  sliceView,
  transposed,
  unlikely,
  type View,
} from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import { eye, NDArray, tril, triu } from "@ndkit/ndarray";
import { commonDType, conjugate, diagonalView, viewOf } from "@ndkit/ndarray/internal";
import { isComplexDType, type NumericDType } from "@ndkit/primitives";
import { newaxis, span } from "@ndkit/shape";

const op = "grad";

export function itemwise(name: ElementwiseName, ...operands: (View | number)[]): View {
  const dtype = commonDType(
    op,
    operands.filter((operand) => typeof operand !== "number"),
  );
  return mapRow(
    name,
    dtype,
    ...operands.map((operand) => (typeof operand === "number" ? immediate("float64", operand) : operand)),
  );
}

export const plus = (a: View, b: View) => itemwise("add", a, b);
export const minus = (a: View, b: View) => itemwise("subtract", a, b);
export const negated = (a: View) => itemwise("negative", a);
export const adjoint = (a: View) => conjugate(transposed(a));

/** A zero of the cotangent stays zero, whatever it is multiplied or divided by. */
export const chain = (cotangent: View, factor: View | number) => itemwise("multiplyNoNan", cotangent, factor);
export const over = (cotangent: View, divisor: View) => chain(cotangent, itemwise("reciprocal", divisor));

/** The matrix product, from left to right. */
export function product(...factors: View[]): View {
  return factors.reduce((a, b) => gemm(a, b, commonDType(op, [a, b]) as NumericDType));
}

export const asRow = (vectors: View) => sliceView(op, vectors, ["...", newaxis, span()]);
export const asColumn = (vectors: View) => sliceView(op, vectors, ["...", newaxis]);
export const asMatrix = (scalars: View) => sliceView(op, scalars, ["...", newaxis, newaxis]);
export const rowsOf = (a: View, start: number, end?: number) => along(a, a.ndim - 2, span(start, end));
export const columnsOf = (a: View, start: number, end?: number) => along(a, a.ndim - 1, span(start, end));

export const lower = (a: View, k = 0) => viewOf(tril(new NDArray(a), { k }));
export const upper = (a: View, k = 0) => viewOf(triu(new NDArray(a), { k }));

export const diagonalOf = (a: View) => diagonalView(a, 0);

/** Square matrices, with other vectors as their diagonals. */
export function withDiagonal(a: View, diagonal: View | number): View {
  const isDiagonal = viewOf(eye(a.shape[a.ndim - 1], { dtype: "bool" }));
  return itemwise("where", isDiagonal, typeof diagonal === "number" ? diagonal : asRow(diagonal), a);
}

/** `values[j] - values[i]` at `[i, j]`, but 1 on the diagonal. */
export const gapsOf = (values: View) => withDiagonal(minus(asRow(values), asColumn(values)), 1);

/** `a - aᴴ`. */
export const skew = (a: View) => minus(a, adjoint(a));

/** @param turns The rate at which the loss changes as each complex vector turns, which must be no more than rounding. */
export function checkPhases(name: string, turns: View, cotangent: View): void {
  if (!isComplexDType(turns.dtype) || turns.size === 0) return;
  const limit = new NDArray(itemwise("abs", cotangent)).max().multiply(1e-3).add(1e-6);
  if (!unlikely(itemwise("greater", itemwise("abs", itemwise("imag", turns)), viewOf(limit)))) return;
  throw new GradientError(
    `${name}: the phase of a complex vector is arbitrary, so the function must not depend on it`,
  );
}

/** @param cotangent That of the vectors which only complete a basis. */
export function checkUnused(name: string, cotangent: View, remedy: string): void {
  if (!unlikely(castView(cotangent, "bool"))) return;
  throw new GradientError(
    `${name}: the vectors that complete the basis are arbitrary, and have no gradient; use { ${remedy} }`,
  );
}
