// For @ndkit/interop, whose arrays hold references to pointers' memory. It changes without notice.
export { openCallback } from "./calls/callbacks.ts";
export { prototypeOf } from "./calls/prototypes.ts";
export type { Memory } from "./memory/memory.ts";
export { pointerClassOf } from "./pointers/classes.ts";
export { adopt, checkDeallocator } from "./pointers/deallocators.ts";
export type { Place } from "./pointers/place.ts";
export { checkPointer, holdReference, placeOf } from "./pointers/pointer.ts";
export { bytesWithin } from "./structs/members.ts";
export { deferredStruct } from "./structs/struct.ts";
