// For ndkit's other packages, whose loops read and fill arrays directly. It changes without notice.

export { type ActivationName, activationRows, elementwiseKernel, foldKernel } from "@ndkit/kernels";
export type { TilePlan } from "./backends/backend.ts";
export { currentAddon, currentBackend } from "./backends/select.ts";
export {
  aroundAxes,
  castView,
  copyInto,
  copyView,
  multiplyInto,
  reshapeView,
} from "./engine/compute.ts";
export { intercept, isIntercepted } from "./engine/dispatch.ts";
export type { MapOperation, Operation, Update } from "./engine/operations.ts";
export { mayShareMemory } from "./engine/overlap.ts";
export { planMap, reduceRun } from "./engine/plan.ts";
export { Program } from "./engine/program.ts";
export { allocate, denseLayout, View } from "./engine/view.ts";
export { applyRow } from "./functions/elementwise/apply.ts";
export { readFactors } from "./functions/products/stacks.ts";
export { type Reduction, readReduction, sumTerms } from "./functions/reductions/reduction.ts";
export { sortRows } from "./functions/sorting/rows.ts";
export { withoutReclaiming } from "./memory/pool.ts";
export { hasRoomFor } from "./memory/room.ts";
export { type Pending, Storage } from "./memory/storage.ts";
export { storageOf, viewOf } from "./ndarray.ts";
export type * from "./typing.ts";
export { numericDType } from "./values/checks.ts";
export { convertExactly } from "./values/exact.ts";
export { readPositions } from "./values/indices.ts";
export { commonDType, isRecord, readyFor, toSource, toView } from "./values/operands.ts";
export { deliver } from "./values/output.ts";
