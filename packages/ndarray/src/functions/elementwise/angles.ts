// Functions of angles and phases.

import { along, apply, castView, composite, concatViews, copyView, scan, type View } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { checkArity, checkFlag, DTypeError, isComplexDType } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { type Inexact, normalizeAxis, type RealOf, span } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { DTypeOf, Result, RowDType, ShapeOf } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { inexactDType } from "../../values/dtypes.ts";
import { type Operand, toSource, toView } from "../../values/operands.ts";
import { paramsOf } from "../../values/options.ts";
import { evaluateRow, mapRowIn } from "./compose.ts";
import { unary } from "./define.ts";

/**
 * Degrees as radians.
 *
 * @example
 * import { deg2rad } from "@ndkit/ndarray";
 * deg2rad(180).item(); // => Math.PI
 */
export const deg2rad = unary("deg2rad");
/** Radians as degrees. */
export const rad2deg = unary("rad2deg");

/** The options of {@link angle}. */
export interface AngleOptions {
  /** Gives degrees in place of radians. */
  readonly deg?: boolean;
}

const angleOp = composite("angle", ([z], options?: AngleOptions) => {
  const op = "angle";
  const radians = isComplexDType(z.dtype)
    ? evaluateRow(op, "atan2", evaluateRow(op, "imag", z), evaluateRow(op, "real", z))
    : evaluateRow(op, "atan2", toSource(op, false), z);
  return checkFlag(op, "deg", options?.deg) ? evaluateRow(op, "rad2deg", radians) : radians;
});

/**
 * The angle of each complex item from the positive real axis, in [−π, π]. That of a real item is 0 or π.
 *
 * @example
 * import { angle, complex } from "@ndkit/ndarray";
 * angle(complex([0, -1], [1, 0]), { deg: true }).toArray(); // => [90, 180]
 */
export function angle<const X extends Operand>(
  z: X,
  options?: AngleOptions,
): Result<RowDType<"atan2", RealOf<DTypeOf<X>>, RealOf<DTypeOf<X>>>, ShapeOf<X>> {
  const op = "angle";
  checkArity(op, arguments, 2);
  const params = paramsOf(op, options, ["deg"]);
  return new NDArray(apply(angleOp, [toView(op, z)], params));
}

/** The dtype of a float result for `view`, and the means to compute it without rounding each step to 16 bits. */
function inFloats(op: string, view: View) {
  const dtype = inexactDType(numericDType(op, view.dtype));
  const working = workingDType(dtype);
  return { dtype, working, row: mapRowIn(working) };
}

/** The options of {@link unwrap}. */
export interface UnwrapOptions {
  /** The default is the last. */
  readonly axis?: number;
  /** The length of a whole turn. The default is 2π. */
  readonly period?: number;
  /** Smaller jumps than this are left alone, as are all those up to half a period. */
  readonly discont?: number;
}

const unwrapOp = composite("unwrap", ([view], options: UnwrapOptions | undefined = {}) => {
  const op = "unwrap";
  const { period = 2 * Math.PI, discont = 0 } = options;
  checkNumber(op, "period", period, "positive");
  checkNumber(op, "discont", discont, "ordered");
  if (isComplexDType(view.dtype)) throw new DTypeError(`${op}: expected real items, received ${view.dtype}`);
  const { dtype, working, row } = inFloats(op, view);
  const axis = normalizeAxis(op, options.axis ?? -1, view.ndim);
  if (view.shape[axis] < 2) return copyView(view, dtype);
  const later = along(view, axis, span(1));
  const jumps = row("subtract", later, along(view, axis, span(0, -1)));
  // The nearest number of whole turns, or for a tie, the fewer.
  const sizes = row("abs", jumps);
  const turns = row("copysign", row("ceil", row("subtract", row("divide", sizes, period), 0.5)), jumps);
  const counted = row("where", row("less", sizes, discont), 0, turns);
  // Counting the turns, and not their lengths, keeps rounding errors from piling up.
  const totals = scan(counted, { name: "sum", dtype: working, axis, includeInitial: false });
  const unwrapped = row("subtract", later, row("multiply", totals, period));
  return concatViews(op, [along(view, axis, span(0, 1)), unwrapped], axis, dtype);
});

/**
 * Adds whole periods to the items along an axis, so that none is more than half a period from the one before.
 * Integers give float64.
 *
 * @example
 * import { unwrap } from "@ndkit/ndarray";
 * unwrap([340, 355, 10, 30], { period: 360 }).toArray(); // => [340, 355, 370, 390]
 */
export function unwrap<const X extends Operand>(
  phases: X,
  options?: UnwrapOptions,
): Result<Inexact<DTypeOf<X>>, ShapeOf<X>> {
  const op = "unwrap";
  checkArity(op, arguments, 2);
  const params = paramsOf(op, options, ["axis", "period", "discont"]);
  return new NDArray(apply(unwrapOp, [toView(op, phases)], params));
}

/** Nearer to 0 than this, the derivatives of a quotient would cancel, and those of the Taylor series do not. */
const SERIES_RADIUS = 0.1;
/** The series of sin(y) / y in y², from its highest term, which is exact to rounding within that radius. */
const SERIES = [1 / 362_880, -1 / 5040, 1 / 120, -1 / 6, 1];

const sincOp = composite("sinc", ([x]) => {
  const { dtype, row } = inFloats("sinc", x);
  const y = row("multiply", x, Math.PI);
  const isNear = row("less", row("abs", y), SERIES_RADIUS);
  const squared = row("square", y);
  let series: View | number = SERIES[0];
  for (const term of SERIES.slice(1)) series = row("add", row("multiply", series, squared), term);
  return castView(row("where", isNear, series, row("divide", row("sin", y), y)), dtype);
});

/**
 * `sin(πx) / (πx)`, which is 1 at 0. Integers give float64.
 *
 * @example
 * import { sinc } from "@ndkit/ndarray";
 * sinc([0, 0.5]).toArray(); // => [1, 2 / Math.PI]
 */
export function sinc<const X extends Operand>(x: X): Result<Inexact<DTypeOf<X>>, ShapeOf<X>> {
  checkArity("sinc", arguments, 1);
  return new NDArray(apply(sincOp, [toView("sinc", x)], undefined));
}
