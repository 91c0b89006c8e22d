import type { NDArray, Operand } from "@ndkit/ndarray";
import { realDType } from "@ndkit/primitives";
import type { Matrix } from "../matrix/matrix.ts";
import { magnitude, ONE, phase, type Scalar, scalar, scaled, times, ZERO } from "../matrix/scalar.ts";
import { forEachMatrix, Stack } from "../matrix/stack.ts";
import { eliminator, LARGE_UNIT, type RowUnits } from "./elimination.ts";
import { factorDType, readSquare } from "./operands.ts";

/** A product is kept within this factor of 1, so that the next one cannot overflow or underflow. */
const RANGE = LARGE_UNIT;

/** The number `fraction × RANGE ** exponent`. */
interface Wide {
  readonly fraction: Scalar;
  readonly exponent: number;
}

function widen(fraction: Scalar, exponent: number): Wide {
  const size = Math.max(Math.abs(fraction.re), Math.abs(fraction.im));
  if (size > RANGE && size < Infinity) return widen(scaled(fraction, 1 / RANGE), exponent + 1);
  if (size < 1 / RANGE && size > 0) return widen(scaled(fraction, RANGE), exponent - 1);
  return { fraction, exponent };
}

/** From the LU factors of a matrix whose rows were divided by `units`. */
function productOfPivots(a: Matrix, pivots: Int32Array, units: RowUnits): Wide {
  let product: Wide = { fraction: ONE, exponent: 0 };
  for (const unit of units ?? []) {
    const { fraction, exponent } = widen(scalar(unit), product.exponent);
    product = widen(times(product.fraction, fraction), exponent);
  }
  for (let i = 0; i < a.rows; i++) {
    const { fraction, exponent } = widen(scaled(a.get(i, i), pivots[i] === i ? 1 : -1), product.exponent);
    // A complex product would make NaN of an infinite real one.
    product = widen(
      a.isComplex ? times(product.fraction, fraction) : scalar(product.fraction.re * fraction.re),
      exponent,
    );
  }
  return magnitude(product.fraction) === 0 ? { fraction: ZERO, exponent: 0 } : product;
}

function readStack(op: string, x: Operand): { a: Stack; determinantOf: (index: number) => Wide } {
  const view = readSquare(op, x);
  const a = Stack.of(op, view, factorDType(op, view.dtype), "rows");
  const factorize = eliminator(op, a, view);
  const pivots = new Int32Array(a.isEmpty ? 0 : a.rows);
  return { a, determinantOf: (index) => productOfPivots(a.at(index), pivots, factorize(index, pivots)) };
}

/**
 * The determinant. It overflows or underflows only if the result itself does; {@link slogdet} never does.
 * NaN in a matrix gives NaN.
 *
 * @example
 * import { det } from "@ndkit/linalg";
 * det([[1, 2], [3, 4]]).item(); // => -2
 */
export function det(x: Operand): NDArray {
  const op = "det";
  const { a, determinantOf } = readStack(op, x);
  const result = new Stack(op, a.shape, 1, 1, a.dtype);
  forEachMatrix(op, [result], (i) => {
    let { fraction, exponent } = determinantOf(i);
    for (; exponent !== 0; exponent -= Math.sign(exponent))
      fraction = scaled(fraction, exponent > 0 ? RANGE : 1 / RANGE);
    result.at(i).set(0, 0, fraction);
  });
  a.dispose();
  return result.toArray([]);
}

/** What {@link slogdet} gives. */
export interface SlogdetResult {
  /** 1, -1 or a complex number of magnitude 1; or 0 for a singular matrix. */
  readonly sign: NDArray;
  /** The natural logarithm of the determinant's magnitude. */
  readonly logabsdet: NDArray;
}

/**
 * The determinant, as `sign × exp(logabsdet)`.
 *
 * @example
 * import { slogdet } from "@ndkit/linalg";
 * const { sign, logabsdet } = slogdet([[1e200, 0], [0, -1e200]]);
 * sign.item(); // => -1
 * Math.round(logabsdet.item() / Math.LN10); // => 400
 */
export function slogdet(x: Operand): SlogdetResult {
  const op = "slogdet";
  const { a, determinantOf } = readStack(op, x);
  const [sign, logarithm] = [
    new Stack(op, a.shape, 1, 1, a.dtype),
    new Stack(op, a.shape, 1, 1, realDType(a.dtype)),
  ];
  forEachMatrix(op, [sign], (i) => {
    const { fraction, exponent } = determinantOf(i);
    const size = magnitude(fraction);
    sign.at(i).set(0, 0, size > 0 ? phase(fraction) : fraction);
    logarithm.at(i).setReal(0, 0, Math.log(size) + exponent * Math.log(RANGE));
  });
  a.dispose();
  return { sign: sign.toArray([]), logabsdet: logarithm.toArray([]) };
}
