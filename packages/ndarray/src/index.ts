// First, so that the functions are defined by the time that the class makes methods of them.

// The rest.
export type { BackendInfo } from "./backends/backend.ts";
export { backend, configure, type Settings } from "./backends/select.ts";
export { BackendError, DisposedError, LayoutError } from "./errors.ts";
export * from "./functions/arranging/index.ts";
export * from "./functions/creation/index.ts";
export * from "./functions/dtypes/index.ts";
export * from "./functions/elementwise/index.ts";
export * from "./functions/indexing/index.ts";
export * from "./functions/products/index.ts";
export * from "./functions/reductions/index.ts";
export * from "./functions/sorting/index.ts";
export { type ArrayJSON, fromJSON } from "./interchange/json.ts";
export * from "./interchange/messages.ts";
export { NDArray } from "./ndarray.ts";
export type * from "./tensor-class.ts";
export type { Operand } from "./values/operands.ts";
