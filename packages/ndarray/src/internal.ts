// For ndkit's other packages: how arguments are read, and how results are typed. It changes without notice.
import "./methods.ts";

export { applyRow } from "./functions/elementwise/call.ts";
export { readFactors } from "./functions/products/factors.ts";
export { defineReduction, describeReduction, type Reduction } from "./functions/reductions/reduction.ts";
export { sortRows } from "./functions/sorting/rows.ts";
export { uncheckedViewOf, viewOf } from "./ndarray.ts";
export type * from "./typing.ts";
export { numericDType } from "./values/checks.ts";
export { deliver } from "./values/deliver.ts";
export { convertExactly } from "./values/exact.ts";
export { readNumbers, readPositions } from "./values/indices.ts";
export { scalarView } from "./values/items.ts";
export { inSafeUnits } from "./values/norms.ts";
export { commonDType, isRecord, readyFor, toSource, toView } from "./values/operands.ts";
export { paramsOf } from "./values/options.ts";

// TEMPORARY: remove when nn and stats use defineReduction.
import { reduce, type View } from "@ndkit/engine";
import { checkOptions, type NumericDType } from "@ndkit/primitives";
import {
  describeReduction as describeIt,
  type Reduction as R,
  type ReduceOptions,
} from "./functions/reductions/reduction.ts";
import { type Operand, toView as toViewNow } from "./values/operands.ts";
export function readReduction(
  op: string,
  x: Operand,
  options: ReduceOptions | undefined,
  extra: string[] = [],
): R {
  checkOptions(op, options, ["axis", "keepdims", "out", ...extra]);
  return describeIt(op, toViewNow(op, x), options);
}
export function sumTerms(
  name: "dot",
  { view, axes, shape }: R,
  working: NumericDType,
  others: View[] = [],
): View {
  return reduce(name, working, [view, ...others], axes, shape);
}
