import { aroundAxes, castView, type View } from "@ndkit/engine";
import {
  abs,
  countNonzero,
  divide,
  greater,
  isnan,
  less,
  logicalAnd,
  max,
  min,
  multiply,
  NDArray,
  type Operand,
  pow,
  real,
  sqrt,
  sum,
  vecdot,
  where,
} from "@ndkit/ndarray";
import { toView, viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkChoice,
  checkFlag,
  checkOptions,
  describe,
  isInexact,
  realDType,
} from "@ndkit/primitives";
import { formatShape, normalizeAxes, ShapeError } from "@ndkit/shape";
import { clear, normalize } from "../matrix/entries.ts";
import { forEachMatrix, isComplexDType } from "../matrix/stack.ts";
import { checkSquare, factorDType, finiteStack, readMatrices } from "./operands.ts";
import { singularValuesOf } from "./singular.ts";
import { invert } from "./systems.ts";

/** A sum of powers above this has lost nothing that matters to underflow. */
const LEAST_SAFE_SUM = { float32: 1e-25, float64: 1e-280 };

/** The norms below are those of the vectors along this axis of `[outer, length, inner]`. */
const ALONG = { axis: 1 };

/** The result fills its storage. */
function sumOfPowers(x: NDArray, ord: number): NDArray {
  if (ord !== 2) return sum(pow(abs(x), ord), ALONG);
  const squares = vecdot(x, x, ALONG);
  return isComplexDType(x.dtype) ? real(squares).copy() : squares;
}

/** Vectors whose powers overflow or underflow are done again, divided by the item that counts for most. */
function powerNorm(x: NDArray, ord: number): NDArray {
  const root = (total: NDArray) => (ord === 2 ? sqrt(total) : pow(total, 1 / ord));
  const between = (values: NDArray, least: number) =>
    logicalAnd(greater(values, least), less(values, Infinity));
  const total = sumOfPowers(x, ord);
  const dtype = total.dtype as "float32" | "float64";
  const least = LEAST_SAFE_SUM[dtype];
  const totals = viewOf(total).storage.write(dtype);
  if (x.size === 0 || totals.every((one) => one > least && one < Infinity)) return root(total);
  const sizes = abs(x);
  const extreme = (ord > 0 ? max : min)(sizes, { ...ALONG, keepdims: true });
  const unit = where(between(extreme, 0), extreme, 1);
  const careful = multiply(root(sumOfPowers(divide(sizes, unit), ord)), unit.reshape(total.shape));
  return where(between(total, least), root(total), careful);
}

function extremeAlong(op: string, sizes: NDArray, axis: number, ord: number): NDArray {
  if (sizes.shape.at(axis) !== 0) return (ord > 0 ? max : min)(sizes, { axis });
  if (ord > 0) return sum(sizes, { axis });
  throw new ShapeError(`${op}: ord ${ord} takes the least of some values, but there are none`);
}

function normsAlong(op: string, x: NDArray, ord: number): NDArray {
  if (ord === 0) return countNonzero(x, ALONG).astype(realDType(x.dtype));
  if (ord === 1) return sum(abs(x), ALONG);
  return Number.isFinite(ord) ? powerNorm(x, ord) : extremeAlong(op, abs(x), ALONG.axis, ord);
}

/** The items in the dtype that norms are computed in. */
const widened = (op: string, view: View) => castView(view, factorDType(op, view.dtype));

/** Gives the norms of `view` along `axes` their shape and dtype. */
function finish(op: string, norms: NDArray, view: View, axes: readonly number[], keepdims: unknown): NDArray {
  const keeps = checkFlag(op, "keepdims", keepdims);
  const shape = view.shape.flatMap((length, axis) => (axes.includes(axis) ? (keeps ? [1] : []) : [length]));
  const dtype = isInexact(view.dtype) ? realDType(view.dtype) : "float64";
  return norms.reshape(shape).astype(dtype, { copy: false });
}

/** The options of {@link vectorNorm}. */
export interface VectorNormOptions {
  /** The axis or axes whose items make up each vector. The default is all of them. */
  readonly axis?: number | readonly number[] | null;
  /** Whether the reduced axes stay, with length 1. */
  readonly keepdims?: boolean;
  /** The `p` of `sum(|x|^p)^(1/p)`, 2 by default. ±Infinity takes the greatest or least `|x|`, and 0 counts non-zeros. */
  readonly ord?: number;
}

/**
 * The lengths of vectors. They overflow or underflow only if the result itself does. Integers give float64.
 *
 * @example
 * import { vectorNorm } from "@ndkit/linalg";
 * vectorNorm([[3, 4], [5, 12]], { axis: 1 }).toArray(); // => [5, 13]
 * vectorNorm([3, -4], { ord: 1 }).item(); // => 7
 */
export function vectorNorm(x: Operand, options?: VectorNormOptions): NDArray {
  const op = "vectorNorm";
  checkOptions(op, options, ["axis", "keepdims", "ord"]);
  const ord = options?.ord ?? 2;
  if (typeof ord !== "number" || Number.isNaN(ord)) {
    throw new ArgumentError(`${op}: ord must be a number, received ${describe(ord)}`);
  }
  const view = toView(op, x);
  const axes = normalizeAxes(op, options?.axis, view.ndim).sort((a, b) => a - b);
  const vectors = new NDArray(aroundAxes(widened(op, view), axes));
  return finish(op, normsAlong(op, vectors, ord), view, axes, options?.keepdims);
}

/**
 * `"fro"` is the root of the sum of squares, and `"nuc"` the sum of the singular values. 1 is the greatest sum of
 * magnitudes in a column, Infinity that in a row, and 2 the greatest singular value. Their negatives are the least.
 */
export type MatrixOrder = "fro" | "nuc" | number;

const MATRIX_ORDERS: MatrixOrder[] = ["fro", "nuc", 1, 2, Infinity, -1, -2, -Infinity];

/** The result has an item for each matrix, in row-major order. */
function normsOfMatrices(op: string, view: View, ord: MatrixOrder): NDArray {
  if (ord === "fro")
    return powerNorm(new NDArray(aroundAxes(widened(op, view), [view.ndim - 2, view.ndim - 1])), 2);
  if (ord === "nuc") return sum(singularValuesOf(op, view), { axis: -1 });
  if (Math.abs(ord) === 2) return extremeAlong(op, singularValuesOf(op, view), -1, ord);
  return extremeAlong(
    op,
    sum(abs(new NDArray(widened(op, view))), { axis: Math.abs(ord) === 1 ? -2 : -1 }),
    -1,
    ord,
  );
}

/** The options of {@link matrixNorm}. */
export interface MatrixNormOptions {
  /** Whether the last two axes stay, with length 1. */
  readonly keepdims?: boolean;
  /** The default is `"fro"`. */
  readonly ord?: MatrixOrder;
}

/**
 * The norm of each matrix. Integers give float64.
 *
 * @example
 * import { matrixNorm } from "@ndkit/linalg";
 * matrixNorm([[1, 2], [2, 4]]).item(); // => 5
 * matrixNorm([[1, -2], [3, 4]], { ord: 1 }).item(); // => 6
 */
export function matrixNorm(x: Operand, options?: MatrixNormOptions): NDArray {
  const op = "matrixNorm";
  checkOptions(op, options, ["keepdims", "ord"]);
  const ord = checkChoice(op, "ord", options?.ord ?? "fro", MATRIX_ORDERS);
  const view = readMatrices(op, x);
  return finish(op, normsOfMatrices(op, view, ord), view, [view.ndim - 2, view.ndim - 1], options?.keepdims);
}

/** The options of {@link cond}. */
export interface CondOptions {
  /** The norm, as for {@link matrixNorm}. The default is 2. Only 2 and -2 suit a matrix that is not square. */
  readonly p?: MatrixOrder | null;
}

/** It is NaN for some singular matrices. */
function conditionOf(op: string, view: View, p: MatrixOrder): NDArray {
  if (p === 2 || p === -2) {
    const values = singularValuesOf(op, view);
    const [greatest, least] = [max(values, { axis: -1 }), min(values, { axis: -1 })];
    return p > 0 ? divide(greatest, least) : divide(least, greatest);
  }
  checkSquare(op, view);
  if (p === "nuc") {
    const values = singularValuesOf(op, view);
    return multiply(sum(values, { axis: -1 }), sum(divide(1, values), { axis: -1 }));
  }
  const inverse = invert(op, view, (_, result) => clear(result).setReal(0, 0, Number.NaN));
  return multiply(normsOfMatrices(op, view, p), normsOfMatrices(op, viewOf(inverse), p));
}

/**
 * The condition number: the norm of a matrix times that of its inverse. For a singular matrix it is Infinity,
 * or about 1 / ε after rounding. Solving with the matrix loses about `log10(cond)` digits.
 *
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { cond } from "@ndkit/linalg";
 * cond([[8, 0], [0, 2]]).item(); // => 4
 */
export function cond(x: Operand, options?: CondOptions): NDArray {
  const op = "cond";
  checkOptions(op, options, ["p"]);
  const p = checkChoice(op, "p", options?.p ?? 2, MATRIX_ORDERS);
  const view = readMatrices(op, x);
  if (view.shape.slice(-2).includes(0)) {
    throw new ShapeError(
      `${op}: is not defined for an empty matrix, received shape ${formatShape(view.shape)}`,
    );
  }
  // Scale does not change the answer, but could make either of the two norms overflow.
  const dtype = factorDType(op, view.dtype);
  const a = finiteStack(op, view, {
    dtype: isComplexDType(dtype) ? "complex128" : "float64",
    order: "dense",
  });
  forEachMatrix(op, [a], (i) => normalize(a.at(i)));
  const condition = conditionOf(op, viewOf(a.toArray()), p).reshape(a.shape);
  return where(isnan(condition), Infinity, condition).astype(realDType(dtype), { copy: false });
}
