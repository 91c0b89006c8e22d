import { apply, composite, reshapeView, scan } from "@ndkit/engine";
import { checkFlag, type DType } from "@ndkit/primitives";
import { AxisError, checkLimits, formatShape, normalizeAxis, type Unknown, type Widened } from "@ndkit/shape";
import type { NDArray } from "../../ndarray.ts";
import type { DTypeOf, Or, Result, Typed } from "../../typing.ts";
import { deliver } from "../../values/deliver.ts";
import { convertExactly } from "../../values/exact.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { type Params, paramsOf } from "../../values/options.ts";
import { totalDType } from "./reduction.ts";

/** The options of {@link cumulativeSum} and {@link cumulativeProd}. */
export interface CumulativeOptions {
  /** The axis to run along. It may be left out only if there is no other. */
  readonly axis?: number | null;
  /** The dtype of the result, to which the items are first converted. */
  readonly dtype?: DType;
  /** Begins with the total of no items, which makes the axis one longer. */
  readonly includeInitial?: boolean;
  /** An array of the result's shape to hold it. It may overlap the input. */
  readonly out?: NDArray;
}

function defineScan(op: string, name: "sum" | "prod") {
  const planned = composite(op, ([given], options: Params<CumulativeOptions> | undefined = {}) => {
    const view = given.ndim === 0 ? reshapeView(given, [1]) : given;
    if (view.ndim > 1 && options.axis == null) {
      throw new AxisError(`${op}: an array of shape ${formatShape(view.shape)} needs an axis`);
    }
    const axis = normalizeAxis(op, options.axis ?? 0, view.ndim);
    const dtype = totalDType(op, view, options);
    const includeInitial = checkFlag(op, "includeInitial", options.includeInitial);
    checkLimits(op, view.shape.with(axis, +includeInitial + view.shape[axis]));
    return scan(convertExactly(op, view, dtype), { name, dtype, axis, includeInitial });
  });
  return (x: Operand, options?: CumulativeOptions): NDArray => {
    const params = paramsOf(op, options, ["axis", "dtype", "includeInitial", "out"]);
    return deliver(op, apply(planned, [toView(op, x)], params), options?.out);
  };
}

const runningSums = defineScan("cumulativeSum", "sum");
const runningProducts = defineScan("cumulativeProd", "prod");

/**
 * The running sums along an axis, with the dtype that {@link sum} gives. Floats of every width are added one
 * by one in double precision, so that float32 sums neither drift nor stall.
 *
 * @throws {@link AxisError} if `x` has several axes and none is given.
 * @example
 * import { cumulativeSum } from "@ndkit/ndarray";
 * cumulativeSum([1, 2, 3], { includeInitial: true }).toArray(); // => [0, 1, 3, 6]
 */
export function cumulativeSum<const X extends Operand, D extends DType = never, Out extends NDArray = never>(
  x: X,
  options?: Typed<CumulativeOptions, D, Out>,
): Result<Or<D, Widened<DTypeOf<X>>>, Unknown, Out> {
  return runningSums(x, options);
}

/**
 * The running products along an axis, with the dtype that {@link prod} gives.
 *
 * @throws {@link AxisError} if `x` has several axes and none is given.
 * @example
 * import { cumulativeProd } from "@ndkit/ndarray";
 * cumulativeProd([[1, 2], [3, 4]], { axis: 0 }).toArray(); // => [[1, 2], [3, 8]]
 */
export function cumulativeProd<const X extends Operand, D extends DType = never, Out extends NDArray = never>(
  x: X,
  options?: Typed<CumulativeOptions, D, Out>,
): Result<Or<D, Widened<DTypeOf<X>>>, Unknown, Out> {
  return runningProducts(x, options);
}
