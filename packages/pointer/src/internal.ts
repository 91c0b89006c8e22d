// For @ndkit/interop, whose arrays hold references to pointers' memory. It changes without notice.
export { openCallback } from "./calls/callbacks.ts";
export { prototypeOf } from "./calls/marshals.ts";
export type { Memory } from "./memory/memory.ts";
export { type PointerTo, pointerClassOf } from "./pointers/classes.ts";
export { adopt, checkDeallocator } from "./pointers/deallocators.ts";
export { checkPointer, holdReference, placeOf } from "./pointers/pointer.ts";
export { bytesWithin } from "./structs/members.ts";
