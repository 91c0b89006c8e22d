import { apply, broadcastView, castView, type Op, reduce, unlikely, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { conjugate, toView } from "@ndkit/ndarray/internal";
import { checkArity, type NumericDType, realDType } from "@ndkit/primitives";
import { pivotOf } from "../algorithms/lu.ts";
import {
  adjoint,
  asMatrix,
  asRow,
  chain,
  itemwise,
  plus,
  product,
  skew,
  withDiagonal,
} from "../gradients/algebra.ts";
import { fromDiagonal } from "../gradients/spectra.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { type Entry, magnitude, ONE, phase, scalar, scaled, times, ZERO } from "../matrix/scalar.ts";
import { scratchRoutine } from "../matrix/scratch.ts";
import { forEachMatrix, Results, Stack } from "../matrix/stack.ts";
import { Elimination, LARGE_UNIT } from "./elimination.ts";
import { checkSquare, factorDType } from "./operands.ts";
import { thinFactorsOf } from "./singular.ts";
import { invert } from "./systems.ts";

/** A product is kept within this factor of 1, so that the next one cannot overflow or underflow. */
const RANGE = LARGE_UNIT;

/** The number `fraction × RANGE ** exponent`. */
interface Rescaled {
  readonly fraction: Entry;
  readonly exponent: number;
}

function rescale(fraction: Entry, exponent: number): Rescaled {
  const size = Math.max(Math.abs(fraction.re), Math.abs(fraction.im));
  if (size > RANGE && size < Infinity) return rescale(scaled(fraction, 1 / RANGE), exponent + 1);
  if (size < 1 / RANGE && size > 0) return rescale(scaled(fraction, RANGE), exponent - 1);
  return { fraction, exponent };
}

/** From the LU factors of a matrix whose rows were divided by `units`. */
function productOfPivots(a: Matrix, pivots: Matrix, units: readonly number[] = []): Rescaled {
  let product: Rescaled = { fraction: ONE, exponent: 0 };
  for (const unit of units) {
    const { fraction, exponent } = rescale(scalar(unit), product.exponent);
    product = rescale(times(product.fraction, fraction), exponent);
  }
  for (let i = 0; i < a.rows; i++) {
    const { fraction, exponent } = rescale(
      scaled(a.get(i, i), pivotOf(pivots, i) === i ? 1 : -1),
      product.exponent,
    );
    // A complex product would make NaN of an infinite real one.
    product = rescale(
      a.isComplex ? times(product.fraction, fraction) : scalar(product.fraction.re * fraction.re),
      exponent,
    );
  }
  return magnitude(product.fraction) === 0 ? { fraction: ZERO, exponent: 0 } : product;
}

function readStack(op: string, view: View): { a: Stack; determinantOf: (index: number) => Rescaled } {
  const a = Stack.of(checkSquare(op, view), factorDType(op, view.dtype), "rows");
  const elimination = new Elimination(op, a, view);
  return {
    a,
    determinantOf(index) {
      const plain = elimination.plainDeterminantOf(index);
      if (!Number.isNaN(plain)) return { fraction: scalar(plain), exponent: 0 };
      return productOfPivots(a.at(index), elimination.pivotsOf(index), elimination.unitsOf(index));
    },
  };
}

/** The determinant times the inverse. A singular matrix has one too, which its singular values give. */
function adjugateOf(a: View, determinant: View): View {
  const isSingular = itemwise("equal", determinant, 0);
  if (!unlikely(isSingular)) return itemwise("multiply", asMatrix(determinant), invert("det", a));
  const [u, values, vh] = thinFactorsOf(a);
  const table = withDiagonal(broadcastView("det", asRow(values), u.shape), 1);
  const others = reduce("prod", values.dtype as NumericDType, [table], [table.ndim - 1], values.shape);
  const phases = asMatrix(apply(detOp, [product(u, vh)], undefined));
  return itemwise("multiply", phases, fromDiagonal(adjoint(vh), others, adjoint(u)));
}

const detOp: Op<undefined, View> = scratchRoutine(
  "det",
  ([view]) => {
    const op = "det";
    const { a, determinantOf } = readStack(op, view);
    const result = new Results(op, a.shape, 1, 1, a.dtype, []);
    const { all } = result;
    for (let i = 0; i < a.count; i++) {
      let { fraction, exponent } = determinantOf(i);
      for (; exponent !== 0; exponent -= Math.sign(exponent))
        fraction = scaled(fraction, exponent > 0 ? RANGE : 1 / RANGE);
      all.set(i, 0, fraction);
    }
    return result.toView();
  },
  {
    save: ([a], [value]) => [a, value],
    pull: ([g], [a, value]) => [chain(asMatrix(g), adjoint(adjugateOf(a, value)))],
  },
);

/**
 * The determinant. It overflows or underflows only if the result itself does; {@link slogdet} never does.
 * NaN in a matrix gives NaN.
 *
 * @example
 * import { det } from "@ndkit/linalg";
 * det([[1, 2], [3, 4]]).item(); // => -2
 */
export function det(x: Operand): NDArray {
  checkArity("det", arguments, 1);
  return new NDArray(apply(detOp, [toView("det", x)], undefined));
}

/** What {@link slogdet} gives. */
export interface SlogdetResult {
  /** 1, -1 or a complex number of magnitude 1; or 0 for a singular matrix. */
  readonly sign: NDArray;
  /** The natural logarithm of the determinant's magnitude. */
  readonly logabsdet: NDArray;
}

const slogdetOp = scratchRoutine(
  "slogdet",
  ([view]) => {
    const op = "slogdet";
    const { a, determinantOf } = readStack(op, view);
    const sign = new Results(op, a.shape, 1, 1, a.dtype, []);
    const logarithm = new Results(op, a.shape, 1, 1, realDType(a.dtype), []);
    forEachMatrix(op, [sign], (i) => {
      const { fraction, exponent } = determinantOf(i);
      const size = magnitude(fraction);
      sign.at(i).set(0, 0, size > 0 ? phase(fraction) : fraction);
      logarithm.at(i).setReal(0, 0, Math.log(size) + exponent * Math.log(RANGE));
    });
    return [sign.toView(), logarithm.toView()];
  },
  {
    save: ([a], [sign]) => [a, sign],
    pull([ofSign, ofLogarithm], [a, sign]) {
      // A complex sign turns with the imaginary part of the logarithm.
      const turn = chain(skew(asMatrix(chain(ofSign, conjugate(sign)))), 0.5);
      const inverse = itemwise(
        "where",
        asMatrix(castView(sign, "bool")),
        invert("slogdet", a, true),
        Number.NaN,
      );
      return [chain(plus(asMatrix(ofLogarithm), turn), adjoint(inverse))];
    },
  },
);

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
  checkArity("slogdet", arguments, 1);
  const [sign, logarithm] = apply(slogdetOp, [toView("slogdet", x)], undefined);
  return { sign: new NDArray(sign), logabsdet: new NDArray(logarithm) };
}
