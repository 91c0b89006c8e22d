// For ndkit's other packages: how arguments are read, and how results are typed. It changes without notice.
import "./methods.ts";

export { applyRow } from "./functions/elementwise/call.ts";
export { conjugate, mapRowIn } from "./functions/elementwise/compose.ts";
export { accumulate, readInputs } from "./functions/products/factors.ts";
export {
  checkHasItems,
  defineReduction,
  describeReduction,
  type Reduction,
  reductionRule,
} from "./functions/reductions/reduction.ts";
export { lastAtOrBefore } from "./functions/sorting/bisect.ts";
export { sortRows } from "./functions/sorting/rows.ts";
export { registerDevice } from "./interchange/devices.ts";
export { formatItem } from "./interchange/print.ts";
export { uncheckedViewOf, viewOf } from "./ndarray.ts";
export type * from "./typing.ts";
export { asOneRow, lyingAlong } from "./values/axes.ts";
export { numericDType } from "./values/checks.ts";
export { type CorrectionOptions, readCorrection } from "./values/correction.ts";
export { deliver } from "./values/deliver.ts";
export { diagonalView } from "./values/diagonal.ts";
export { inexactDType, isWideInteger, widestOfKind } from "./values/dtypes.ts";
export { checkCastable, convertExactly, firstWhere } from "./values/exact.ts";
export { readNumbers, readPositions } from "./values/indices.ts";
export { scalarView } from "./values/items.ts";
export { inSafeUnits, unitsOf } from "./values/norms.ts";
export { commonDType, isRecord, readyFor, toSource, toView } from "./values/operands.ts";
export { type Params, paramsOf } from "./values/options.ts";
export { readOnly, readOut, widenedFor } from "./values/output.ts";
export { overflowError } from "./values/overflow.ts";
export { maySelfOverlap } from "./values/overlap.ts";
