import { apply, castView, composite, immediate, mapRow, reduce } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  commonDType,
  inexactDType,
  isWideInteger,
  lyingAlong,
  numericDType,
  toSource,
  toView,
} from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, type DType, promoteTypes } from "@ndkit/primitives";
import { broadcastPair, formatShape, normalizeAxis, ShapeError } from "@ndkit/shape";
import { checkAxes } from "../arguments.ts";
import { neighbours, readSpacing } from "./spacing.ts";

const op = "trapezoid";
const OPTIONS = ["dx", "axis"];

/** The options of {@link trapezoid}. */
export interface TrapezoidOptions {
  /** The distance between samples, where there is no `x`. The default is 1. */
  readonly dx?: Operand;
  /** The axis to integrate along. The default is the last. */
  readonly axis?: number;
}

interface Params {
  readonly axis: number;
  readonly dtype: DType;
  /** The second input is `dx`, and not `x`. */
  readonly isEven: boolean;
}

const trapezoidOp = composite(op, ([y, spacing], params: Params) => {
  const dtype = inexactDType(numericDType(op, params.dtype));
  const working = workingDType(dtype);
  const axis = normalizeAxis(op, params.axis, y.ndim);
  const fromEnd = axis - y.ndim;
  let areas = neighbours("add", working, y, axis);
  if (params.isEven) {
    areas = mapRow("multiply", working, areas, checkAxes(op, "dx", spacing, 0));
  } else {
    const x = spacing.ndim === 1 ? lyingAlong(spacing, axis, y.ndim) : spacing;
    if (x.shape.at(fromEnd) !== y.shape[axis]) {
      throw new ShapeError(
        `${op}: x must have an item for each along axis ${axis} of ${formatShape(y.shape)}, received ${formatShape(spacing.shape)}`,
      );
    }
    broadcastPair(op, y.shape, x.shape);
    // Close coordinates may differ only in digits that the result's dtype lacks.
    const exact = isWideInteger(x.dtype) ? "int64" : inexactDType(promoteTypes(op, working, x.dtype));
    areas = mapRow("multiply", working, areas, neighbours("subtract", exact, x, x.ndim + fromEnd));
  }
  const summed = areas.ndim + fromEnd;
  const shape = areas.shape.toSpliced(summed, 1);
  const totals = reduce("sum", working, [areas], [summed], shape);
  return castView(mapRow("multiply", working, totals, immediate("float32", 0.5)), dtype);
});

/**
 * The integral along an axis by the trapezoidal rule, for samples that are `dx` apart. Integers give float64.
 *
 * @example
 * import { trapezoid } from "@ndkit/stats";
 * trapezoid([1, 2, 3], { dx: 0.5 }).item(); // => 2
 */
export function trapezoid(y: Operand, options?: TrapezoidOptions): NDArray;
/**
 * The same for samples at the points `x`: a vector, or an array that broadcasts with `y`.
 *
 * @example
 * import { trapezoid } from "@ndkit/stats";
 * trapezoid([1, 1, 3], [0, 10, 11]).item(); // => 12
 */
export function trapezoid(y: Operand, x: Operand | null, options?: Omit<TrapezoidOptions, "dx">): NDArray;
export function trapezoid(y: Operand, second?: unknown, third?: unknown): NDArray {
  checkArity(op, arguments, 3);
  const { spacing: x, options } = readSpacing<TrapezoidOptions>(op, second, third, OPTIONS);
  const { dx, axis = -1 } = options;
  if (x !== undefined && dx !== undefined)
    throw new ArgumentError(`${op}: expected x or dx, but received both`);
  const samples = toView(op, y);
  const spacing = x ?? dx ?? 1;
  const dtype = commonDType(op, [samples, toSource(op, spacing)]);
  return new NDArray(
    apply(trapezoidOp, [samples, toView(op, spacing)], { axis, dtype, isEven: x === undefined }),
  );
}
