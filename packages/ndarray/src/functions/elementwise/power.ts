import { type ElementwiseName, elementwiseRows } from "@ndkit/kernels";
import { ArgumentError, checkOptions, type DType, isComplexDType, isInteger } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import { View } from "../../engine/view.ts";
import type { BinaryFunction } from "../../typing.ts";
import { scalarView } from "../../values/constants.ts";
import { findItem } from "../../values/exact.ts";
import { itemReader } from "../../values/items.ts";
import { readyFor, type Source, toSource } from "../../values/operands.ts";
import { readOut } from "../../values/output.ts";
import { applyRow, chooseDType, ELEMENTWISE_OPTIONS } from "./apply.ts";

/** The value of an operand that is one real number, and otherwise NaN. */
function scalarOf(source: Source): number {
  if (source.shape.length > 0) return Number.NaN;
  const value = source instanceof View ? itemReader(source)(source.offset) : source.values[0];
  return typeof value === "object" ? Number.NaN : Number(value);
}

/** The unary row that gives this power more quickly, if there is one. */
function shortcutFor(exponent: number, dtype: DType): ElementwiseName | undefined {
  if (exponent === 0.5) return isComplexDType(dtype) ? "sqrt" : "powHalf";
  if (exponent === 3 && isInteger(dtype)) return "powThree";
  return (["reciprocal", "powZero", "positive", "square"] as const).find((_, i) => i - 1 === exponent);
}

/**
 * `a` to the power `b`. Integers wrap. Floats have C's special cases, not JavaScript's: `pow(1, NaN)` is 1.
 * A negative real `a` gives NaN unless `b` is whole.
 *
 * @throws {@link ArgumentError} if the result is an integer and an exponent is negative.
 * @example
 * import { array, pow } from "@ndkit/ndarray";
 * pow([2, 10], [-1, 3]).toArray(); // => [0.5, 1000]
 * pow(array([2, 3], { dtype: "int32" }), 4n).toArray(); // => [16, 81]
 */
export const pow: BinaryFunction<"pow"> = (a, b, options) => {
  checkOptions("pow", options, ELEMENTWISE_OPTIONS);
  const sources = [toSource("pow", a), toSource("pow", b)];
  const [base, exponent] = sources;
  const dtype = chooseDType(
    "pow",
    elementwiseRows.pow,
    sources,
    options?.dtype,
    readOut("pow", options?.out),
  );
  const scalar = scalarOf(exponent);
  if (isInteger(dtype) && !(Number.isInteger(scalar) && scalar >= 0)) {
    const negative = findItem(readyFor("pow", exponent, dtype), "less", scalarView("pow", dtype, 0));
    if (negative !== undefined && sizeOf(base.shape) > 0) {
      throw new ArgumentError(
        `pow: expected exponents of 0 or more for ${dtype}, received ${negative}; pass { dtype: "float64" } for fractions`,
      );
    }
  }
  const shortcut = shortcutFor(scalar, dtype);
  if (shortcut === undefined) return applyRow("pow", "pow", sources, options);
  return applyRow("pow", shortcut, [base], { out: options?.out, dtype });
};
