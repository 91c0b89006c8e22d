// For the functions that take several elementwise steps.
import { mapRow, type View } from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import { isComplexDType, type NumericDType } from "@ndkit/primitives";
import { scalarView } from "../../values/items.ts";
import type { Source } from "../../values/operands.ts";
import { elementwise } from "./call.ts";

/** Applies the row `name` as a step of `op`, which is what errors will name. */
export function evaluateRow(op: string, name: ElementwiseName, ...sources: Source[]): View {
  return elementwise(op, name).evaluate(sources);
}

/** `mapRow` in one dtype, for writing formulas. A number among the operands becomes an immediate of that dtype. */
export function mapRowIn(
  dtype: NumericDType,
): (name: ElementwiseName, ...operands: (View | number)[]) => View {
  const toView = (operand: View | number) =>
    typeof operand === "number" ? scalarView("map", dtype, operand) : operand;
  return (name, ...operands) => mapRow(name, dtype, ...operands.map(toView));
}

/** Transforms a real array, or each of the two parts of a complex one. */
export function byParts(op: string, view: View, transform: (part: View) => View): View {
  if (!isComplexDType(view.dtype)) return transform(view);
  return evaluateRow(
    op,
    "complex",
    transform(evaluateRow(op, "real", view)),
    transform(evaluateRow(op, "imag", view)),
  );
}

/** A real array is its own conjugate, and is not copied. */
export function conjugate(view: View): View {
  return isComplexDType(view.dtype) ? mapRow("conj", view.dtype, view) : view;
}
