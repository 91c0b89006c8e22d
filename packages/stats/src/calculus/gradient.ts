// Derivatives of sampled functions. Each estimate is the slope of the parabola through three samples, written in the
// slopes between neighbours, which do not cancel as the samples themselves would.
import { along, apply, castView, composite, concatViews, mapRow, type View } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  type AxisOption,
  type DTypeOf,
  inexactDType,
  lyingAlong,
  numericDType,
  type Option,
  type Result,
  type ShapeOf,
  toView,
} from "@ndkit/ndarray/internal";
import { checkArity, checkChoice, type NumericDType, realDType } from "@ndkit/primitives";
import {
  formatShape,
  type Inexact,
  type IsUnknown,
  normalizeAxes,
  ShapeError,
  span,
  type Unknown,
} from "@ndkit/shape";
import { checkReals, checkShapeIs } from "../arguments.ts";
import { neighbours, readSpacing } from "./spacing.ts";

const op = "gradient";
const OPTIONS = ["axis", "edgeOrder"];

/** The options of {@link gradient}. */
export interface GradientOptions {
  /** The axis or axes to differentiate along. The default is all of them. */
  readonly axis?: number | readonly number[] | null;
  /** The order of accuracy at the two ends, which take one more sample than this. The default is 1. */
  readonly edgeOrder?: 1 | 2;
}

/** One array for one axis, and a list for a list of them. */
type Derivatives<X, Axis, One = Result<Inexact<DTypeOf<X>>, ShapeOf<X>>> = Axis extends number
  ? One
  : Axis extends readonly number[]
    ? One[]
    : IsUnknown<ShapeOf<X>> extends true
      ? Unknown
      : ShapeOf<X> extends readonly [unknown]
        ? One
        : One[];

/** The widths between samples: 0-d if they are even, and otherwise lying along the axis. */
function widthsOf(f: View, spacing: View, axis: number, real: NumericDType): View {
  checkReals(op, "spacing", spacing);
  if (spacing.ndim === 0) return castView(spacing, real);
  const points = lyingAlong(checkShapeIs(op, "the coordinates", spacing, [f.shape[axis]]), axis, f.ndim);
  return castView(neighbours("subtract", "float64", points, axis), real);
}

const gradientOp = composite(op, ([f, spacing], { axis, edgeOrder }: { axis: number; edgeOrder: number }) => {
  checkChoice(op, "edgeOrder", edgeOrder, [1, 2]);
  const length = f.shape[axis];
  if (length <= edgeOrder) {
    throw new ShapeError(
      `${op}: expected at least ${edgeOrder + 1} items along axis ${axis}, received shape ${formatShape(f.shape)}`,
    );
  }
  const dtype = inexactDType(numericDType(op, f.dtype));
  const working = workingDType(dtype);
  const real = realDType(working);
  const widths = widthsOf(f, spacing, axis, real);
  const compute = (row: "add" | "subtract" | "multiply" | "divide", a: View, b: View) =>
    mapRow(row, working, a, b);
  /** `count` items from `start` on. */
  const part = (view: View, start: number, count: number) =>
    view.ndim === 0 ? view : along(view, axis, span(start, start + count));
  const slopes = (start: number, count: number) =>
    compute(
      "divide",
      neighbours("subtract", working, part(f, start, count + 1), axis),
      part(widths, start, count),
    );
  /** The slope of each of some intervals, moved towards or away from that of the `other` beside it. */
  const blend = (row: "add" | "subtract", own: number, other: number, count: number) => {
    const [width, slope] = [part(widths, own, count), slopes(own, count)];
    const share = mapRow("divide", real, width, mapRow("add", real, width, part(widths, other, count)));
    return compute(row, slope, compute("multiply", share, compute("subtract", slopes(other, count), slope)));
  };
  const end = (own: number, other: number) =>
    edgeOrder === 1 ? slopes(own, 1) : blend("subtract", own, other, 1);

  const inner = length - 2;
  const middle =
    widths.ndim === 0
      ? compute(
          "divide",
          compute("subtract", part(f, 2, inner), part(f, 0, inner)),
          mapRow("add", real, widths, widths),
        )
      : blend("add", 0, 1, inner);
  return concatViews(op, [end(0, 1), middle, end(inner, inner - 1)], axis, dtype);
});

/**
 * The derivative of sampled values along each axis, by central differences, and by one-sided ones at the ends. It is
 * one array for a vector or where `axis` is a number, and otherwise a list. Integers give float64. To differentiate
 * a function, use `grad`.
 *
 * @throws {@link ShapeError} if an axis has too few items.
 * @example
 * import { gradient } from "@ndkit/stats";
 * gradient([0, 1, 4, 9], { edgeOrder: 2 }).toArray(); // => [0, 2, 4, 6]
 * const [down, across] = gradient([[1, 2], [5, 8]]);
 * down.toArray(); // => [[4, 6], [4, 6]]
 * across.toArray(); // => [[1, 1], [3, 3]]
 */
export function gradient<const X extends Operand, const Axis extends AxisOption = undefined>(
  f: X,
  options?: GradientOptions & Option<"axis", Axis>,
): Derivatives<X, Axis>;
/**
 * The same with a `spacing`: the distance between samples, or a vector of their coordinates. Where the result is a
 * list, it is one distance for all axes, or a list with a distance or a vector for each.
 *
 * @example
 * import { gradient } from "@ndkit/stats";
 * gradient([0, 1, 16], [0, 1, 4]).toArray(); // => [1, 2, 5]
 */
export function gradient<const X extends Operand, const Axis extends AxisOption = undefined>(
  f: X,
  spacing: Operand | null,
  options?: GradientOptions & Option<"axis", Axis>,
): Derivatives<X, Axis>;
export function gradient(f: Operand, second?: unknown, third?: unknown): NDArray | NDArray[] {
  checkArity(op, arguments, 3);
  const { spacing = 1, options } = readSpacing<GradientOptions>(op, second, third, OPTIONS);
  const { axis = null, edgeOrder = 1 } = options;
  const view = toView(op, f);
  const axes = normalizeAxes(op, axis, view.ndim);
  const derivative = (one: number, own: Operand) =>
    new NDArray(apply(gradientOp, [view, toView(op, own)], { axis: one, edgeOrder }));
  if (axis === null ? view.ndim === 1 : !Array.isArray(axis)) return derivative(axes[0], spacing);

  const isList = Array.isArray(spacing);
  if (isList ? spacing.length !== axes.length : toView(op, spacing).ndim > 0) {
    const received = isList
      ? `a list of ${spacing.length}`
      : `shape ${formatShape(toView(op, spacing).shape)}`;
    throw new ShapeError(
      `${op}: spacing must be one distance, or a list with an entry for each of ${axes.length} axes, received ${received}`,
    );
  }
  return axes.map((one, i) => derivative(one, isList ? spacing[i] : spacing));
}
