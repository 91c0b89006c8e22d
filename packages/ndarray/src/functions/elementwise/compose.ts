// For the functions that take several elementwise steps.
import type { View } from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import { isComplexDType } from "@ndkit/primitives";
import type { Source } from "../../values/operands.ts";
import { elementwise } from "./call.ts";

/** Applies the row `name` as a step of `op`, which is what errors will name. */
export function evaluate(op: string, name: ElementwiseName, ...sources: Source[]): View {
  return elementwise(op, name).evaluate(sources);
}

/** Transforms a real array, or each of the two parts of a complex one. */
export function byParts(op: string, view: View, transform: (part: View) => View): View {
  if (!isComplexDType(view.dtype)) return transform(view);
  return evaluate(
    op,
    "complex",
    transform(evaluate(op, "real", view)),
    transform(evaluate(op, "imag", view)),
  );
}
