import { apply, composite, mapRow, routine, unlikely, View } from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import {
  ArgumentError,
  checkArity,
  checkOptions,
  type DType,
  isComplexDType,
  isInteger,
} from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import type { BinaryFunction } from "../../typing.ts";
import { firstWhere } from "../../values/exact.ts";
import { onlyItem, scalarView } from "../../values/items.ts";
import { readyFor, type Source, toSource } from "../../values/operands.ts";
import { readOut } from "../../values/output.ts";
import { applyRow, ELEMENTWISE_OPTIONS, elementwise } from "./call.ts";

const op = "pow";
const power = elementwise(op, op);

const asReal = (value: unknown) => (typeof value === "object" ? Number.NaN : Number(value));

/** A shortcut would leave the exponent out of the gradient, so a tracked one takes none. */
const exponentOp = routine("readExponent", (inputs) => asReal(onlyItem(op, inputs[0])), {
  gradient: { compose: () => Number.NaN },
});

/** The value of an operand that is one real number, and otherwise NaN. */
function scalarOf(source: Source): number {
  if (source.shape.length > 0 || (source instanceof View && source.storage.device)) return Number.NaN;
  return source instanceof View ? apply(exponentOp, [source], undefined) : asReal(source.values[0]);
}

const checkExponents = composite("checkExponents", ([exponents], dtype: DType): View[] => {
  const isNegative = mapRow("less", dtype, exponents, scalarView(op, dtype, 0));
  if (!unlikely(isNegative)) return [];
  throw new ArgumentError(
    `pow: expected exponents of 0 or more for ${dtype}, received ${firstWhere(exponents, isNegative)}; ` +
      'pass { dtype: "float64" } for fractions',
  );
});

const FROM_MINUS_ONE = ["reciprocal", "powZero", "positive", "square"] as const;

/** The unary row that gives this power more quickly, if there is one. */
function shortcutFor(exponent: number, dtype: DType): ElementwiseName | undefined {
  if (exponent === 0.5) return isComplexDType(dtype) ? "sqrt" : "powHalf";
  if (exponent === 3 && isInteger(dtype)) return "powThree";
  return Number.isInteger(exponent) ? FROM_MINUS_ONE[exponent + 1] : undefined;
}

/**
 * `a` to the power `b`. Integers overflow as in {@link add}. Floats have C's special cases, not JavaScript's: `pow(1, NaN)` is 1.
 * A negative real `a` gives NaN unless `b` is whole.
 *
 * @throws {@link ArgumentError} if the result is an integer and an exponent is negative.
 * @example
 * import { array, pow } from "@ndkit/ndarray";
 * pow([2, 10], [-1, 3]).toArray(); // => [0.5, 1000]
 * pow(array([2, 3], { dtype: "int32" }), 4n).toArray(); // => [16, 81]
 */
export const pow: BinaryFunction<"pow"> = function (a, b, options) {
  checkArity("pow", arguments, 3);
  checkOptions(op, options, ELEMENTWISE_OPTIONS);
  const base = toSource(op, a);
  const exponent = toSource(op, b);
  const { dtype } = power.ruleFor([base, exponent], options?.dtype, readOut(op, options?.out));
  const scalar = scalarOf(exponent);
  if (isInteger(dtype) && !(Number.isInteger(scalar) && scalar >= 0)) {
    const exponents = readyFor(op, exponent, dtype);
    if (sizeOf(base.shape) > 0) apply(checkExponents, [exponents], dtype);
  }
  // A shortcut is told its dtype, and an int32 that is asked for by name would not be checked.
  const isChecked = dtype === "int32" && options?.dtype === undefined;
  const shortcut = shortcutFor(scalar, dtype);
  if (shortcut === undefined || (isChecked && !(base instanceof View && base.dtype === dtype))) {
    return power.call([base, exponent], options);
  }
  return applyRow(op, shortcut, [base], { out: options?.out, dtype: isChecked ? undefined : dtype });
};
