import { copyView, type View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { type DTypeOf, type Result, type ShapeOf, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkOptions, describe } from "@ndkit/primitives";
import { type Promote, ShapeError } from "@ndkit/shape";
import { checkAxes, checkShapeIs, doublesOf, isComplex, readNumbers, readReals } from "./arguments.ts";
import { lastAtOrBefore, lerp } from "./intervals.ts";

const op = "interp";
const LEAST_NORMAL = 2 ** -1022;

/** The options of {@link interp}. */
export interface InterpOptions {
  /** The value before the first point. The default is that point's own. */
  readonly left?: Operand | null;
  /** The value after the last point. The default is that point's own. */
  readonly right?: Operand | null;
  /** Makes the points repeat at this distance, as angles do. They may then be in any order, and have no ends. */
  readonly period?: number | null;
}

/** The value at `x` on the line from point `at` to the next. */
function between(points: Float64Array, values: Float64Array, at: number, x: number): number {
  if (points[at] === x || values[at] === values[at + 1]) return values[at];
  const slope = (values[at + 1] - values[at]) / (points[at + 1] - points[at]);
  const value = slope * (x - points[at]) + values[at];
  const isInRange = Math.abs(value) < Infinity && Math.abs(slope) >= LEAST_NORMAL;
  return isInRange ? value : betweenExtremes(points, values, at, x);
}

/** As {@link between}, where the slope overflows or underflows, or an end is not finite. */
function betweenExtremes(points: Float64Array, values: Float64Array, at: number, x: number): number {
  const [start, end] = [points[at], points[at + 1]];
  if ([start, end, values[at], values[at + 1]].every(Number.isFinite)) {
    // Halving keeps the width of any interval finite.
    const unit = Number.isFinite(end - start) ? 1 : 2;
    return lerp(values[at], values[at + 1], (x / unit - start / unit) / (end / unit - start / unit));
  }
  const slope = (values[at + 1] - values[at]) / (end - start);
  const value = slope * (x - start) + values[at];
  // An infinite end gives NaN when the line is drawn from it, but not when it is drawn from the other.
  return Number.isNaN(value) ? slope * (x - end) + values[at + 1] : value;
}

/** @param padded The value at each point, followed by those to the left and to the right of them all. */
function interpolate(x: View, points: Float64Array, padded: NDArray): NDArray {
  const result = copyView(x, "float64");
  const items = result.storage.write("float64");
  const values = doublesOf(viewOf(padded));
  const { length } = points;
  for (let i = 0, at = 0; i < items.length; i++) {
    const item = items[i];
    if (item < points[0]) items[i] = values[length];
    else if (item > points[length - 1]) items[i] = values[length + 1];
    else if (!Number.isNaN(item)) {
      // Items that come in order mostly share their neighbour's interval.
      if (!(at + 1 < length && points[at] <= item && item < points[at + 1]))
        at = lastAtOrBefore(points, length, item);
      items[i] = between(points, values, at, item);
    }
  }
  return new NDArray(result);
}

/** The same problem within one period, with a point from the next period at each end. */
function withinPeriod(x: NDArray, points: NDArray, values: NDArray, period: number): NDArray[] {
  const wrap = (items: NDArray): NDArray => nd.remainder(items, period, { dtype: "float64" });
  const order = nd.argsort(wrap(points));
  const around = nd.concat([order.slice("-1:"), order, order.slice(":1")]);
  const wrapped: NDArray<"float64"> = wrap(points).take(around);
  wrapped.set([0], wrapped.get(0) - period);
  wrapped.set([-1], wrapped.get(-1) + period);
  return [wrap(x), wrapped, values.take(around)];
}

function checkAscending(points: Float64Array): Float64Array {
  const at = points.findIndex((point, i) => !(points[Math.max(i - 1, 0)] <= point));
  if (at < 0) return points;
  const found = Number.isNaN(points[at]) ? "it holds NaN" : `${points[at]} follows ${points[at - 1]}`;
  throw new ArgumentError(`${op}: xp must ascend, but ${found}`);
}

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
  checkOptions(op, options, ["left", "right", "period"]);
  const places = checkAxes(op, "xp", readReals(op, "xp", xp), 1);
  const heights = checkShapeIs(op, "fp", readNumbers(op, fp), places.shape);
  if (places.size === 0) throw new ShapeError(`${op}: xp must have at least one point, received none`);
  const dtype = isComplex(heights.dtype) ? "complex128" : "float64";
  let arrays = [readReals(op, "x", x), places, heights].map((view): NDArray => new NDArray(view));

  const { period = null } = options ?? {};
  if (period !== null) {
    if (!Number.isFinite(period) || period === 0) {
      throw new ArgumentError(
        `${op}: period must be a finite number other than 0, received ${describe(period)}`,
      );
    }
    if ((options?.left ?? options?.right ?? null) !== null) {
      throw new ArgumentError(`${op}: points with a period have no ends, but received left or right`);
    }
    arrays = withinPeriod(arrays[0], arrays[1], arrays[2], Math.abs(period));
  }
  const [items, points, values] = arrays;
  const outside = (["left", "right"] as const).map((side) => {
    const given = options?.[side] ?? values.at(side === "left" ? 0 : -1);
    const view = dtype === "float64" ? readReals(op, side, given) : readNumbers(op, given);
    return new NDArray(copyView(checkAxes(op, side, view, 0), dtype)).reshape([1]);
  });
  const padded = nd.concat([values, ...outside]);
  const ascending = checkAscending(doublesOf(viewOf(points)));
  const along = (part: NDArray) => interpolate(viewOf(items), ascending, part);
  if (dtype === "float64") return along(padded);
  const [real, imag] = [nd.real(padded), nd.imag(padded)].map(along);
  const result: NDArray = nd.complex(real, imag);
  return result;
}
