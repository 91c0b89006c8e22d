import { apply, composite, copyView, type View } from "@ndkit/engine";
import { checkArity, isInexact } from "@ndkit/primitives";
import type { NDArray } from "../../ndarray.ts";
import type { KindOf, Result, ShapeOf, Typed } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { deliver } from "../../values/deliver.ts";
import { scalarView } from "../../values/items.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { type Params, paramsOf } from "../../values/options.ts";
import { finfo } from "../dtypes/inspection.ts";
import { byParts, evaluateRow } from "./compose.ts";
import { binary, unary } from "./define.ts";

/** Whether each item is neither infinite nor NaN. A complex item must have two finite parts. */
export const isfinite = unary("isfinite");
/** Whether each item, or either of its parts, is infinite. */
export const isinf = unary("isinf");
/** Whether each item, or either of its parts, is NaN. */
export const isnan = unary("isnan");
/** Whether each item's sign bit is set, as that of −0 is. */
export const signbit = unary("signbit");
/** The magnitude of `a` with the sign of `b`. */
export const copysign = binary("copysign");

/**
 * The float next to `a` in the direction of `b`, or `b` if they are equal.
 *
 * @example
 * import { array, nextafter } from "@ndkit/ndarray";
 * nextafter(array(2048, { dtype: "float16" }), Infinity).item(); // => 2050
 */
export const nextafter = binary("nextafter");

/** A copy of the real parts. */
export const real = unary("real");
/** A copy of the imaginary parts, which are 0 for a real array. */
export const imag = unary("imag");
/** The complex conjugate. */
export const conj = unary("conj");

/**
 * A complex array with the real parts `a` and the imaginary parts `b`.
 *
 * @example
 * import { complex } from "@ndkit/ndarray";
 * String(complex(1, -Infinity).item()); // => "1-Infinityj"
 */
export const complex = binary("complex");

/** The options of {@link nanToNum}. */
export interface NanToNumOptions {
  /** What replaces NaN. The default is 0. */
  readonly nan?: number;
  /** What replaces Infinity. The default is the dtype's greatest finite value. */
  readonly posinf?: number;
  /** What replaces −Infinity. The default is the dtype's least finite value. */
  readonly neginf?: number;
  /** An array of the same shape to hold the result. It may be `x`. */
  readonly out?: NDArray;
}

const nanToNumOp = composite("nanToNum", ([view], options?: Params<NanToNumOptions>) => {
  const op = "nanToNum";
  if (!isInexact(numericDType(op, view.dtype))) return copyView(view);
  const { max, min } = finfo(view.dtype);
  return byParts(op, view, (part) => {
    const scalar = (value: unknown) => scalarView(op, part.dtype, value);
    const replace = (items: View, mask: View, value: unknown) =>
      evaluateRow(op, "where", mask, scalar(value), items);
    const equals = (value: number) => evaluateRow(op, "equal", part, scalar(value));
    const numbers = replace(part, evaluateRow(op, "isnan", part), options?.nan ?? 0);
    const capped = replace(numbers, equals(Infinity), options?.posinf ?? max);
    return replace(capped, equals(-Infinity), options?.neginf ?? min);
  });
});

/**
 * Replaces NaN and the infinities with numbers, in each part of a complex item. The dtype stays.
 *
 * @example
 * import { nanToNum } from "@ndkit/ndarray";
 * nanToNum([NaN, Infinity, 2], { posinf: 99 }).toArray(); // => [0, 99, 2]
 */
export function nanToNum<const X extends Operand, Out extends NDArray = never>(
  x: X,
  options?: Typed<NanToNumOptions, never, Out>,
): Result<KindOf<X>, ShapeOf<X>, Out> {
  const op = "nanToNum";
  checkArity(op, arguments, 2);
  const params = paramsOf<NanToNumOptions>(op, options, ["nan", "posinf", "neginf", "out"]);
  return deliver(op, apply(nanToNumOp, [toView(op, x)], params), options?.out);
}
