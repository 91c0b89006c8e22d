// The things that can free a pointer's memory, and how each is called.
import { ArgumentError, describe } from "@ndkit/primitives";
import { Place } from "./place.ts";

/** `P` is the class of pointers. */
export type DeallocatorOf<P> =
  ((pointer: P) => unknown) | (P & { call(pointer: P): unknown }) | { deallocate(): unknown };

/** A deallocator that has been checked. */
export interface Disposal {
  readonly deallocator: unknown;
  /** Where the function is, if the deallocator is a function pointer. */
  readonly code: Place | undefined;
  run(memory: Place): void;
}

/** `place` is the deallocator's own, if it is a pointer. `pointerAt` makes what it receives. */
export function checkDisposal<P>(
  op: string,
  deallocator: DeallocatorOf<P>,
  place: Place | undefined,
  pointerAt: (place: Place) => P,
): Disposal {
  if (typeof deallocator === "function")
    return { deallocator, code: undefined, run: (memory) => deallocator(pointerAt(memory)) };
  const methods = (deallocator ?? {}) as { call(pointer: P): unknown; deallocate(): unknown };
  if (place !== undefined && typeof methods.call === "function") {
    // A closed callback is refused now, since later it would leave the memory unfreed.
    place.locate(op, 0, 0);
    return { deallocator, code: place, run: (memory) => methods.call(pointerAt(memory)) };
  }
  if (typeof methods.deallocate === "function")
    return { deallocator, code: undefined, run: () => methods.deallocate() };
  throw new ArgumentError(
    `${op}: expected a function, a FunctionPointer or an object with deallocate(), received ${describe(deallocator)}`,
  );
}

export function describeDeallocator(deallocator: unknown): string {
  return typeof deallocator === "function" ? deallocator.name || "anonymous" : String(deallocator);
}

function actionFor({ code, run }: Disposal, state: Place): () => void {
  // A callback has to last until it has been called, even if its maker closes it first.
  const callback = code?.owned;
  callback?.retain();
  return () => {
    try {
      run(state);
    } finally {
      state.memory.expire();
      callback?.release();
    }
  };
}

/** Gives the memory at `place` its first reference, which is the caller's. `used` is counted where the capacity is unknown. */
export function adopt(op: string, place: Place, disposal: Disposal, used = 0): void {
  const { memory, offset, capacity, elementSize } = place;
  if (memory.references > 0) {
    throw new ArgumentError(
      `${op}: expected memory with no owner, but this is to be freed by ${describeDeallocator(memory.deallocator)}`,
    );
  }
  const bytes = capacity > 0 && elementSize > 0 ? capacity * elementSize : used;
  place.isBorrowed = false;
  memory.own(disposal.deallocator, bytes, actionFor(disposal, new Place(memory.twin(), offset)));
  memory.addPressure();
}
