// For ndkit's other packages, whose loops read and fill arrays directly. It changes without notice.
export { aroundAxes, castView, contiguous, copyInto, copyView, reshapeView } from "./engine/compute.ts";
export { allocate, denseLayout, numericDType, View } from "./engine/view.ts";
export { applyElementwise } from "./functions/elementwise/apply.ts";
export { sortRows } from "./functions/sorting/rows.ts";
export { hasRoomFor } from "./memory/room.ts";
export { Storage } from "./memory/storage.ts";
export { viewOf } from "./ndarray.ts";
export { convertExactly } from "./values/exact.ts";
export { toView } from "./values/operands.ts";
