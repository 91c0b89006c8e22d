// For ndkit's other packages. It changes without notice.

export { checkFunction } from "./check-function.ts";
export { checkNumber } from "./check-number.ts";
export { checkSignal } from "./check-signal.ts";
export { DESCRIBE } from "./describe.ts";
export { invalidArgument } from "./invalid-argument.ts";
export * from "./replay.ts";
export { roundUp } from "./round-up.ts";
export { Semaphore } from "./semaphore.ts";
export * from "./system/cgroups.ts";
export * from "./system/memory.ts";
