import { castView, copyView } from "@ndkit/engine";
import {
  all,
  broadcastTo,
  divide,
  eye,
  isfinite,
  matmul,
  moveaxis,
  multiply,
  NDArray,
  type Operand,
  stack,
  subtract,
  where,
} from "@ndkit/ndarray";
import { numericDType, readFactors } from "@ndkit/ndarray/internal";
import {
  checkInteger,
  checkOptions,
  DTypeError,
  isInexact,
  promoteTypes,
  realDType,
} from "@ndkit/primitives";
import { allAxes, broadcastPair, checkLimits, formatShape, normalizeAxis, ShapeError } from "@ndkit/shape";
import { readSquare } from "./operands.ts";
import { invert } from "./systems.ts";

/** Two operands, in their common dtype. */
function readPair(op: string, a: Operand, b: Operand): NDArray[] {
  const [left, right, dtype] = readFactors(op, a, b);
  return [left, right].map((view) => new NDArray(castView(view, dtype)));
}

const formatShapes = (arrays: NDArray[]) => arrays.map(({ shape }) => formatShape(shape)).join(" and ");

/**
 * The matrix of the products of each item of one vector with each of another. Nothing is conjugated.
 *
 * @throws {@link ShapeError} unless both are 1-d.
 * @example
 * import { outer } from "@ndkit/linalg";
 * outer([1, 2], [10, 100]).toArray(); // => [[10, 100], [20, 200]]
 */
export function outer(a: Operand, b: Operand): NDArray {
  const [left, right] = readPair("outer", a, b);
  if (left.ndim !== 1 || right.ndim !== 1) {
    throw new ShapeError(`outer: expected two vectors, received shapes ${formatShapes([left, right])}`);
  }
  return multiply(left.reshape([left.size, 1]), right);
}

function crossAlongFirst(x: NDArray, y: NDArray, resultAxis: number): NDArray {
  const component = (i: number, j: number) =>
    subtract(multiply(x.at(i), y.at(j)), multiply(x.at(j), y.at(i)));
  return stack([component(1, 2), component(2, 0), component(0, 1)], { axis: resultAxis });
}

/** The options of {@link cross}. */
export interface CrossOptions {
  /** The axis of each operand, and of the result, along which the vectors lie. The default is the last. */
  readonly axis?: number;
}

/**
 * The cross products of vectors of three items. The other axes broadcast.
 *
 * @example
 * import { cross } from "@ndkit/linalg";
 * cross([1, 0, 0], [0, 1, 0]).toArray(); // => [0, 0, 1]
 */
export function cross(a: Operand, b: Operand, options?: CrossOptions): NDArray {
  const op = "cross";
  checkOptions(op, options, ["axis"]);
  const axis = options?.axis ?? -1;
  const operands = readPair(op, a, b);
  const [x, y] = operands.map((operand) => moveaxis(operand, normalizeAxis(op, axis, operand.ndim), 0));
  if (x.shape[0] !== 3 || y.shape[0] !== 3) {
    throw new ShapeError(
      `${op}: expected 3 items along axis ${axis}, received shapes ${formatShapes(operands)}`,
    );
  }
  if (x.dtype === "bool") throw new DTypeError(`${op}: is not defined for bool`);
  broadcastPair(op, x.shape.slice(1), y.shape.slice(1));
  const plain = crossAlongFirst(x, y, axis);
  // Their sum is finite only if they all are.
  if (!isInexact(plain.dtype) || all(isfinite(plain.sum()))) return plain;
  // Two products can overflow where their difference does not. Those of narrower floats fit in a double as they are.
  const unit = realDType(plain.dtype) === "float64" ? 2 ** 520 : 1;
  const [u, v] = [x, y].map((vectors) =>
    divide(vectors, unit, { dtype: promoteTypes(op, plain.dtype, "float64") }),
  );
  const careful = crossAlongFirst(u, v, axis).multiply(unit).multiply(unit);
  return where(isfinite(plain), plain, careful.astype(plain.dtype));
}

/**
 * The Kronecker product: a copy of `b` for each item of `a`, times that item. The operands may have any number
 * of axes, and the one with fewer gains leading axes of length 1.
 *
 * @example
 * import { kron } from "@ndkit/linalg";
 * kron([[1, 2]], [[1], [10]]).toArray(); // => [[1, 2], [10, 20]]
 */
export function kron(a: Operand, b: Operand): NDArray {
  const op = "kron";
  const [left, right] = readPair(op, a, b);
  const ndim = Math.max(left.ndim, right.ndim);
  const lengthOf = ({ shape }: NDArray, axis: number): number => shape.at(axis - ndim) ?? 1;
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
  const [x, y] = [left, right].map((operand, side) => operand.reshape(pairs.map((pair) => pair[side])));
  return multiply(x, y).reshape(shape);
}

/**
 * A square matrix multiplied by itself `n` times, by repeated squaring. A negative `n` gives a power of the
 * inverse. Otherwise the dtype is kept, and integers wrap.
 *
 * @throws {@link SingularMatrixError} if `n` is negative and there is no inverse.
 * @example
 * import { matrixPower } from "@ndkit/linalg";
 * matrixPower([[1, 1], [1, 0]], 10).toArray(); // => [[89, 55], [55, 34]]
 */
export function matrixPower(x: Operand, n: number | bigint): NDArray {
  const op = "matrixPower";
  const view = readSquare(op, x);
  const dtype = numericDType(op, view.dtype);
  const power = checkInteger(op, "n", typeof n === "bigint" ? Number(n) : n);
  if (power === 0 && view.size > 0)
    return broadcastTo(eye(view.shape[view.ndim - 1], { dtype }), view.shape).copy();
  let square = power < 0 ? invert(op, view) : new NDArray(copyView(view));
  let result: NDArray | undefined;
  for (let rest = Math.abs(power); rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) result = result === undefined ? square : matmul(result, square);
    if (rest > 1) square = matmul(square, square);
  }
  return result ?? square;
}
