// For ndkit's other packages. It changes without notice.
export { DESCRIBE } from "./describe.ts";
export { checkNumber } from "./ranges.ts";
export * from "./replay.ts";
export { roundUp } from "./round-up.ts";
export { Semaphore } from "./semaphore.ts";
export * from "./system/cgroups.ts";
export * from "./system/memory.ts";
