import {
  apply,
  castView,
  composite,
  mapRow,
  needsRescue,
  reduce,
  reducedShape,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { countNonzero, NDArray, type Operand, pow } from "@ndkit/ndarray";
import {
  describeReduction,
  inexactDType,
  inSafeUnits,
  paramsOf,
  scalarView,
  toView,
  viewOf,
} from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkChoice,
  checkOptions,
  type DType,
  isComplexDType,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { formatShape, ShapeError } from "@ndkit/shape";
import { chain, itemwise } from "../gradients/algebra.ts";
import { normalize } from "../matrix/entries.ts";
import { scratchRoutine } from "../matrix/scratch.ts";
import { forEachMatrix, Results } from "../matrix/stack.ts";
import { checkFinite, checkMatrices, checkSquare, factorDType } from "./operands.ts";
import { singularValuesOf } from "./singular.ts";
import { invert } from "./systems.ts";

// Until the end, a norm keeps the axes that it reduces, and has at least 32 bits.

/** A sum of powers above this has lost nothing that matters to underflow. */
const LEAST_SAFE_SUM = { float32: 1e-25, float64: 1e-280 };

function fold(name: "sum" | "max" | "min", view: View, axes: readonly number[]): View {
  return reduce(name, view.dtype as NumericDType, [view], axes, reducedShape(view.shape, axes));
}

function euclideanNorm(view: View, axes: readonly number[], dtype: NumericDType): View {
  const shape = reducedShape(view.shape, axes);
  const { totals, units } = inSafeUnits(view, axes, dtype, (items) =>
    reduce("squaredMagnitude", dtype, [items], axes, shape),
  );
  const roots = mapRow("sqrt", totals.dtype, totals);
  return units === undefined ? roots : mapRow("multiply", roots.dtype, roots, units);
}

/**
 * Vectors whose powers go out of range are divided by the very item that counts for most. The power of two near it
 * that suits squares would not do: for a large `ord`, a power of 1.9 overflows too.
 */
function pNorm(op: string, sizes: View, axes: readonly number[], ord: number): View {
  const dtype = sizes.dtype as keyof typeof LEAST_SAFE_SUM;
  const number = (value: number) => scalarView(op, dtype, value);
  const power = (view: View, exponent: number) => viewOf(pow(new NDArray(view), exponent));
  const isBetween = (view: View, least: number) =>
    mapRow(
      "logicalAnd",
      "bool",
      mapRow("greater", dtype, view, number(least)),
      mapRow("less", dtype, view, number(Infinity)),
    );
  const totals = fold("sum", power(sizes, ord), axes);
  const isSafe = isBetween(totals, LEAST_SAFE_SUM[dtype]);
  const plain = power(totals, 1 / ord);
  if (sizes.size === 0 || !needsRescue(mapRow("logicalNot", "bool", isSafe))) return plain;
  const extreme = fold(ord > 0 ? "max" : "min", sizes, axes);
  const units = mapRow("where", dtype, isBetween(extreme, 0), extreme, number(1));
  const scaled = power(fold("sum", power(mapRow("divide", dtype, sizes, units), ord), axes), 1 / ord);
  return mapRow("where", dtype, isSafe, plain, mapRow("multiply", dtype, scaled, units));
}

function extremeAlong(op: string, sizes: View, axes: readonly number[], ord: number): View {
  if (axes.every((axis) => sizes.shape[axis] !== 0)) return fold(ord > 0 ? "max" : "min", sizes, axes);
  if (ord > 0) return fold("sum", sizes, axes);
  throw new ShapeError(`${op}: ord ${ord} takes the least of some values, but there are none`);
}

function normsAlong(op: string, view: View, axes: readonly number[], ord: number): View {
  const dtype = factorDType(op, view.dtype);
  if (ord === 2) return euclideanNorm(view, axes, dtype);
  if (ord === 0) return viewOf(countNonzero(new NDArray(view), { axis: axes, keepdims: true }));
  const sizes = mapRow("abs", dtype, view);
  if (ord === 1) return fold("sum", sizes, axes);
  return Number.isFinite(ord) ? pNorm(op, sizes, axes, ord) : extremeAlong(op, sizes, axes, ord);
}

const normDType = ({ dtype }: View): DType => realDType(inexactDType(dtype));

/** The options of {@link vectorNorm}. */
export interface VectorNormOptions {
  /** The axis or axes whose items make up each vector. The default is all of them. */
  readonly axis?: number | readonly number[] | null;
  /** Whether the reduced axes stay, with length 1. */
  readonly keepdims?: boolean;
  /** The `p` of `sum(|x|^p)^(1/p)`, 2 by default. ±Infinity takes the greatest or least `|x|`, and 0 counts non-zeros. */
  readonly ord?: number;
}

const vectorNormOp = composite(
  "vectorNorm",
  ([view], options?: VectorNormOptions) => {
    const op = "vectorNorm";
    const ord = checkNumber(op, "ord", options?.ord ?? 2, "ordered");
    const { axes, shape } = describeReduction(op, view, options);
    return castView(reshapeView(normsAlong(op, view, axes, ord), shape), normDType(view));
  },
  { gradient: "norm" },
);

/**
 * The lengths of vectors. They overflow or underflow only if the result itself does. Integers give float64.
 *
 * @example
 * import { vectorNorm } from "@ndkit/linalg";
 * vectorNorm([[3, 4], [5, 12]], { axis: 1 }).toArray(); // => [5, 13]
 * vectorNorm([3, -4], { ord: 1 }).item(); // => 7
 */
export function vectorNorm(x: Operand, options?: VectorNormOptions): NDArray {
  checkArity("vectorNorm", arguments, 2);
  const params = paramsOf("vectorNorm", options, ["axis", "keepdims", "ord"]);
  return new NDArray(apply(vectorNormOp, [toView("vectorNorm", x)], params));
}

/**
 * `"fro"` is the root of the sum of squares, and `"nuc"` the sum of the singular values. 1 is the greatest sum of
 * magnitudes in a column, Infinity that in a row, and 2 the greatest singular value. Their negatives are the least.
 */
export type MatrixOrder = "fro" | "nuc" | number;

const MATRIX_ORDERS: MatrixOrder[] = ["fro", "nuc", 1, 2, Infinity, -1, -2, -Infinity];

/** The result has an item for each matrix, in row-major order. */
function normsOfMatrices(op: string, view: View, ord: MatrixOrder): View {
  const [down, across] = [view.ndim - 2, view.ndim - 1];
  if (ord === "fro") return normsAlong(op, view, [down, across], 2);
  if (ord === "nuc") return fold("sum", singularValuesOf(op, view), [down]);
  if (Math.abs(ord) === 2) return extremeAlong(op, singularValuesOf(op, view), [down], ord);
  const [summed, compared] = Math.abs(ord) === 1 ? [down, across] : [across, down];
  return extremeAlong(op, normsAlong(op, view, [summed], 1), [compared], ord);
}

/** The options of {@link matrixNorm}. */
export interface MatrixNormOptions {
  /** Whether the last two axes stay, with length 1. */
  readonly keepdims?: boolean;
  /** The default is `"fro"`. */
  readonly ord?: MatrixOrder;
}

const matrixNormOp = composite(
  "matrixNorm",
  ([view], options?: MatrixNormOptions) => {
    const op = "matrixNorm";
    const ord = checkChoice(op, "ord", options?.ord ?? "fro", MATRIX_ORDERS);
    const { shape } = describeReduction(op, checkMatrices(op, view), {
      axis: [-2, -1],
      keepdims: options?.keepdims,
    });
    return castView(reshapeView(normsOfMatrices(op, view, ord), shape), normDType(view));
  },
  { gradient: "norm" },
);

/**
 * The norm of each matrix. Integers give float64.
 *
 * @example
 * import { matrixNorm } from "@ndkit/linalg";
 * matrixNorm([[1, 2], [2, 4]]).item(); // => 5
 * matrixNorm([[1, -2], [3, 4]], { ord: 1 }).item(); // => 6
 */
export function matrixNorm(x: Operand, options?: MatrixNormOptions): NDArray {
  checkArity("matrixNorm", arguments, 2);
  const params = paramsOf("matrixNorm", options, ["keepdims", "ord"]);
  return new NDArray(apply(matrixNormOp, [toView("matrixNorm", x)], params));
}

/** The options of {@link cond}. */
export interface CondOptions {
  /** The norm, as for {@link matrixNorm}. The default is 2. Only 2 and -2 suit a matrix that is not square. */
  readonly p?: MatrixOrder | null;
}

/** A copy in double precision. Scale does not change a condition number, but could make either norm overflow. */
const normalizeOp = scratchRoutine(
  "normalize",
  ([view], op: string) => {
    const [rows, columns] = view.shape.slice(-2);
    const dtype = isComplexDType(view.dtype) ? "complex128" : "float64";
    const a = checkFinite(
      op,
      view,
      new Results(op, view.shape.slice(0, -2), rows, columns, dtype).load(view),
    );
    forEachMatrix(op, [a], (i) => normalize(a.at(i)));
    return a.toView();
  },
  {
    save: ([a], [scaled]) => [a, scaled],
    pull([g], matrices) {
      const [before, after] = matrices.map((view) =>
        fold("max", itemwise("abs", view), [view.ndim - 2, view.ndim - 1]),
      );
      return [chain(g, itemwise("divide", after, before))];
    },
  },
);

/** It is NaN for some singular matrices. */
function conditionOf(op: string, [first, inverse]: readonly View[], p: MatrixOrder): View {
  const dtype = "float64";
  if (inverse)
    return mapRow("multiply", dtype, normsOfMatrices(op, first, p), normsOfMatrices(op, inverse, p));
  const axes = [first.ndim - 1];
  if (p === "nuc") {
    const reciprocals = mapRow("divide", dtype, scalarView(op, dtype, 1), first);
    return mapRow("multiply", dtype, fold("sum", first, axes), fold("sum", reciprocals, axes));
  }
  const [greatest, least] = [fold("max", first, axes), fold("min", first, axes)];
  return p === 2 ? mapRow("divide", dtype, greatest, least) : mapRow("divide", dtype, least, greatest);
}

/** Its inputs are the matrices and their inverses, or else their singular values. */
const condOp = composite("cond", (inputs, { p, dtype }: { p: MatrixOrder; dtype: DType }) => {
  const op = "cond";
  const condition = conditionOf(op, inputs, p);
  const infinity = scalarView(op, "float64", Infinity);
  const defined = mapRow("where", "float64", mapRow("isnan", "float64", condition), infinity, condition);
  return castView(reshapeView(defined, inputs[0].shape.slice(0, inputs.length === 1 ? -1 : -2)), dtype);
});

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
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["p"]);
  const p = checkChoice(op, "p", options?.p ?? 2, MATRIX_ORDERS);
  const view = checkMatrices(op, toView(op, x));
  if (view.shape.slice(-2).includes(0)) {
    throw new ShapeError(
      `${op}: is not defined for an empty matrix, received shape ${formatShape(view.shape)}`,
    );
  }
  const dtype = realDType(factorDType(op, view.dtype));
  const isSpectral = p === 2 || p === -2;
  const a = apply(normalizeOp, [isSpectral ? view : checkSquare(op, view)], op);
  const inputs = isSpectral || p === "nuc" ? [singularValuesOf(op, a)] : [a, invert(op, a, true)];
  return new NDArray(apply(condOp, inputs, { p, dtype }));
}
