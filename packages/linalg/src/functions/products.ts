import {
  along,
  apply,
  broadcastView,
  castView,
  composite,
  concatViews,
  contiguous,
  copyView,
  mapRow,
  needsRescue,
  positionsUpTo,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { commonDType, numericDType, paramsOf, readInputs, scalarView, toView } from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkInteger,
  DTypeError,
  type Integer,
  isComplexDType,
  isInexact,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { allAxes, broadcastPair, checkLimits, formatShape, normalizeAxis, ShapeError } from "@ndkit/shape";
import { multiplyItems, multiplyMatrices, withoutWrapping } from "./arithmetic.ts";
import { checkSquare } from "./operands.ts";
import { invert } from "./systems.ts";

const resultDType = (op: string, factors: readonly View[]) => numericDType(op, commonDType(op, factors));

const formatShapes = (views: readonly View[]) => views.map(({ shape }) => formatShape(shape)).join(" and ");

const outerOp = composite("outer", (factors) => {
  const op = "outer";
  const dtype = resultDType(op, factors);
  const [left, right] = factors;
  if (left.ndim !== 1 || right.ndim !== 1) {
    throw new ShapeError(`${op}: expected two vectors, received shapes ${formatShapes(factors)}`);
  }
  return multiplyItems(op, reshapeView(left, [left.size, 1]), right, dtype);
});

/**
 * The matrix of the products of each item of one vector with each of another. Nothing is conjugated.
 *
 * @throws {@link ShapeError} unless both are 1-d, and {@link PrecisionError} if an int32 result overflows.
 * @example
 * import { outer } from "@ndkit/linalg";
 * outer([1, 2], [10, 100]).toArray(); // => [[10, 100], [20, 200]]
 */
export function outer(a: Operand, b: Operand): NDArray {
  checkArity("outer", arguments, 2);
  return new NDArray(apply(outerOp, readInputs("outer", a, b, undefined), undefined));
}

function crossAlong(op: string, factors: readonly View[], axis: number, dtype: NumericDType): View {
  const [x, y] = factors.map((view) =>
    [0, 1, 2].map((i) => along(view, normalizeAxis(op, axis, view.ndim), i)),
  );
  const shape = broadcastPair(op, x[0].shape, y[0].shape);
  const place = normalizeAxis(op, axis, shape.length + 1);
  const term = (i: number, j: number) => mapRow("multiply", dtype, x[i], y[j]);
  const component = (i: number, j: number) =>
    reshapeView(mapRow("subtract", dtype, term(i, j), term(j, i)), shape.toSpliced(place, 0, 1));
  return concatViews(op, [component(1, 2), component(2, 0), component(0, 1)], place, dtype);
}

/** The options of {@link cross}. */
export interface CrossOptions {
  /** The axis of each operand, and of the result, along which the vectors lie. The default is the last. */
  readonly axis?: number;
}

const crossOp = composite("cross", (factors, options?: CrossOptions) => {
  const op = "cross";
  const axis = options?.axis ?? -1;
  const dtype = resultDType(op, factors);
  const lengths = factors.map(({ shape }) => shape[normalizeAxis(op, axis, shape.length)]);
  if (lengths.some((length) => length !== 3)) {
    throw new ShapeError(
      `${op}: expected 3 items along axis ${axis}, received shapes ${formatShapes(factors)}`,
    );
  }
  if (dtype === "bool") throw new DTypeError(`${op}: is not defined for bool`);
  const plain = withoutWrapping(op, dtype, (working) => crossAlong(op, factors, axis, working));
  if (!isInexact(dtype) || !needsRescue(plain, "isNotFinite")) return plain;
  // Two products can overflow where their difference does not. Those of narrower floats fit in a double as they are.
  const wide = isComplexDType(dtype) ? "complex128" : "float64";
  const unit = scalarView(op, wide, realDType(dtype) === "float64" ? 2 ** 520 : 1);
  const shrunk = factors.map((view) => mapRow("divide", wide, view, unit));
  const grow = (view: View) => mapRow("multiply", wide, view, unit);
  const careful = castView(grow(grow(crossAlong(op, shrunk, axis, wide))), dtype);
  return mapRow("where", dtype, mapRow("isfinite", dtype, plain), plain, careful);
});

/**
 * The cross products of vectors of three items. The other axes broadcast.
 *
 * @throws {@link PrecisionError} if an int32 result overflows.
 * @example
 * import { cross } from "@ndkit/linalg";
 * cross([1, 0, 0], [0, 1, 0]).toArray(); // => [0, 0, 1]
 */
export function cross(a: Operand, b: Operand, options?: CrossOptions): NDArray {
  checkArity("cross", arguments, 3);
  const params = paramsOf("cross", options, ["axis"]);
  return new NDArray(apply(crossOp, readInputs("cross", a, b, undefined), params));
}

const kronOp = composite("kron", (factors) => {
  const op = "kron";
  const dtype = resultDType(op, factors);
  const [left, right] = factors;
  const ndim = Math.max(left.ndim, right.ndim);
  const lengthOf = ({ shape }: View, axis: number): number => shape.at(axis - ndim) ?? 1;
  const shape = checkLimits(
    op,
    allAxes(ndim).map((axis) => lengthOf(left, axis) * lengthOf(right, axis)),
  );
  // Each axis is split into one of `a` and one of `b`. Those of length 1 are left out, to stay within the limit.
  const pairs = allAxes(ndim)
    .flatMap((axis) => [
      [lengthOf(left, axis), 1],
      [1, lengthOf(right, axis)],
    ])
    .filter(([first, second]) => first * second !== 1);
  const [x, y] = factors.map((view, side) =>
    reshapeView(
      view,
      pairs.map((pair) => pair[side]),
    ),
  );
  return reshapeView(multiplyItems(op, x, y, dtype), shape);
});

/**
 * The Kronecker product: a copy of `b` for each item of `a`, times that item. The operands may have any number
 * of axes, and the one with fewer gains leading axes of length 1.
 *
 * @throws {@link PrecisionError} if an int32 result overflows.
 * @example
 * import { kron } from "@ndkit/linalg";
 * kron([[1, 2]], [[1], [10]]).toArray(); // => [[1, 2], [10, 20]]
 */
export function kron(a: Operand, b: Operand): NDArray {
  checkArity("kron", arguments, 2);
  return new NDArray(apply(kronOp, readInputs("kron", a, b, undefined), undefined));
}

const matrixPowerOp = composite("matrixPower", ([view], power: number) => {
  const op = "matrixPower";
  const dtype = numericDType(op, view.dtype);
  if (power === 1 || view.size === 0) return copyView(view);
  if (power === 0) {
    const columns = positionsUpTo(view.shape[view.ndim - 1]);
    const identity = mapRow("equal", "int32", reshapeView(columns, [columns.size, 1]), columns);
    return copyView(broadcastView(op, identity, view.shape), dtype);
  }
  let square = contiguous(view);
  let result: View | undefined;
  for (let rest = power; rest > 1; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) result = result === undefined ? square : multiplyMatrices(op, result, square, dtype);
    square = multiplyMatrices(op, square, square, dtype);
  }
  return result === undefined ? square : multiplyMatrices(op, result, square, dtype);
});

/**
 * A square matrix multiplied by itself `n` times, by repeated squaring. A negative `n` gives a power of the
 * inverse. Otherwise the dtype is kept.
 *
 * @throws {@link SingularMatrixError} if `n` is negative and there is no inverse.
 * @throws {@link PrecisionError} if an int32 result overflows, or a lower power on the way to it does.
 * @example
 * import { matrixPower } from "@ndkit/linalg";
 * matrixPower([[1, 1], [1, 0]], 10).toArray(); // => [[89, 55], [55, 34]]
 */
export function matrixPower(x: Operand, n: Integer): NDArray {
  const op = "matrixPower";
  checkArity(op, arguments, 2);
  const view = checkSquare(op, toView(op, x));
  const power = checkInteger(op, "n", n);
  return new NDArray(apply(matrixPowerOp, [power < 0 ? invert(op, view) : view], Math.abs(power)));
}
