import {
  along,
  apply,
  castView,
  composite,
  contiguous,
  immediate,
  mapAuxiliary,
  mapRow,
  unlikely,
  type View,
} from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  type DTypeOf,
  lastAtOrBefore,
  numericDType,
  type Result,
  type ShapeOf,
  toView,
  viewOf,
} from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkOptions, isComplexDType } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { type Promote, ShapeError } from "@ndkit/shape";
import { checkAxes, checkReals, checkShapeIs } from "./arguments.ts";

const op = "interp";
const OPTIONS = ["left", "right", "period"];

/** The options of {@link interp}. */
export interface InterpOptions {
  /** The value before the first point. The default is that point's own. */
  readonly left?: Operand | null;
  /** The value after the last point. The default is that point's own. */
  readonly right?: Operand | null;
  /** Makes the points repeat at this distance, as angles do. They may then be in any order, and have no ends. */
  readonly period?: number | null;
}

function checkOperands([x, xp, fp]: readonly View[]): void {
  checkAxes(op, "xp", checkReals(op, "xp", xp), 1);
  numericDType(op, fp.dtype);
  checkShapeIs(op, "fp", fp, xp.shape);
  if (xp.size === 0) throw new ShapeError(`${op}: xp must have at least one point, received none`);
  checkReals(op, "x", x);
}

function checkAscending(points: View): void {
  const isOutOfOrder = mapAuxiliary("isOutOfOrder", "float64", points, points);
  if (!unlikely(isOutOfOrder)) return;
  const at = new NDArray(isOutOfOrder).argmax().toNumber();
  const pointAt = (position: number) => new NDArray(points).get(position);
  const found = Number.isNaN(pointAt(at)) ? "it holds NaN" : `${pointAt(at)} follows ${pointAt(at - 1)}`;
  throw new ArgumentError(`${op}: xp must ascend, but ${found}`);
}

function interpolate(x: View, xp: View, fp: View, left = along(fp, 0, 0), right = along(fp, 0, -1)): View {
  const isComplex = isComplexDType(fp.dtype);
  for (const [side, value] of Object.entries({ left, right })) {
    if (isComplex) numericDType(op, value.dtype);
    checkAxes(op, side, isComplex ? value : checkReals(op, side, value), 0);
  }
  const points = contiguous(castView(xp, "float64"));
  checkAscending(points);
  const starts = lastAtOrBefore(points, x);
  const read = (partOf: (view: View) => View) =>
    mapAuxiliary("interpolate", "float64", x, starts, partOf(left), partOf(right), points, partOf(fp));
  if (!isComplex) return read((view) => view);
  const parts = (["real", "imag"] as const).map((part) => read((view) => mapRow(part, "complex128", view)));
  return mapRow("complex", "float64", ...parts);
}

/** Its inputs are `x`, `xp` and `fp`, and then those of `left` and `right` that it says were given. */
const interpOp = composite(op, (inputs, { hasLeft, hasRight }: { hasLeft: boolean; hasRight: boolean }) => {
  checkOperands(inputs);
  const [x, xp, fp, left] = inputs;
  return interpolate(x, xp, fp, hasLeft ? left : undefined, hasRight ? inputs.at(-1) : undefined);
});

/** Solves the same problem within one period, its last input, with a point from the next period at each end. */
const periodicOp = composite("interpPeriodic", (inputs) => {
  checkOperands(inputs);
  const [x, xp, fp, period] = inputs.map((view): NDArray => new NDArray(view));
  const wrap = (items: NDArray): NDArray => nd.remainder(items, period, { dtype: "float64" });
  const wrapped = wrap(xp);
  const order = nd.argsort(wrapped);
  const [points, values] = [wrapped.take(order), fp.take(order)];
  return interpolate(
    viewOf(wrap(x)),
    viewOf(nd.concat([points.slice("-1:").subtract(period), points, points.slice(":1").add(period)])),
    viewOf(nd.concat([values.slice("-1:"), values, values.slice(":1")])),
  );
});

/**
 * The values at `x` of the straight lines that join the points `(xp, fp)`. The result has the shape of `x`, and is
 * float64, or complex128 if `fp` is complex.
 *
 * @throws {@link ArgumentError} if `xp` does not ascend and there is no `period`.
 * @example
 * import { interp } from "@ndkit/stats";
 * interp([0, 1.5, 9], [1, 2], [10, 20], { right: NaN }).toArray(); // => [10, 15, NaN]
 * interp(0, [90, 270], [1, 3], { period: 360 }).item(); // => 2
 */
export function interp<const X extends Operand, const F extends Operand>(
  x: X,
  xp: Operand,
  fp: F,
  options?: InterpOptions,
): Result<Promote<DTypeOf<F>, "float64">, ShapeOf<X>> {
  checkArity("interp", arguments, 4);
  checkOptions(op, options, OPTIONS);
  const { left = null, right = null, period = null } = options ?? {};
  const inputs = [toView(op, x), toView(op, xp), toView(op, fp)];
  if (period === null) {
    if (left !== null) inputs.push(toView(op, left));
    if (right !== null) inputs.push(toView(op, right));
    return new NDArray(apply(interpOp, inputs, { hasLeft: left !== null, hasRight: right !== null }));
  }
  checkNumber(op, "period", period, "nonzero");
  if (left !== null || right !== null) {
    throw new ArgumentError(`${op}: points with a period have no ends, but received left or right`);
  }
  return new NDArray(apply(periodicOp, [...inputs, immediate("float64", Math.abs(period))], undefined));
}
