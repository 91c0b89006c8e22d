// The things that can free a pointer's memory, and how each is called.
import { ArgumentError, describe } from "@ndkit/primitives";
import { Place } from "./place.ts";
import { Pointer, placeOf, pointerAt } from "./pointer.ts";

type Callable = Pointer & { call(pointer: Pointer): unknown };

/**
 * A function or a `FunctionPointer`, which receives a plain pointer to the memory, or an object with `deallocate`.
 * If it refers to the pointer that it frees, that pointer is never collected.
 */
export type Deallocator = ((pointer: Pointer) => unknown) | Callable | { deallocate(): unknown };

function isFunctionPointer(value: unknown): value is Callable {
  return value instanceof Pointer && typeof (value as Callable).call === "function";
}

export function checkDeallocator(op: string, value: unknown): void {
  // A closed callback is refused now, since later it would leave the memory unfreed.
  if (isFunctionPointer(value)) placeOf(value).locate(op, 0, 0);
  else if (typeof value !== "function" && typeof (value as Pointer | null)?.deallocate !== "function") {
    throw new ArgumentError(
      `${op}: expected a function, a FunctionPointer or an object with deallocate(), received ${describe(value)}`,
    );
  }
}

export function describeDeallocator(deallocator: Deallocator | null): string {
  return typeof deallocator === "function" ? deallocator.name || "anonymous" : String(deallocator);
}

function actionFor(deallocator: Deallocator, state: Pointer): () => void {
  // A callback has to last until it has been called, even if its maker closes it first.
  const callback = isFunctionPointer(deallocator) ? placeOf(deallocator).owned : undefined;
  callback?.retain();
  return () => {
    try {
      if (typeof deallocator === "function") deallocator(state);
      else if (isFunctionPointer(deallocator)) deallocator.call(state);
      else deallocator.deallocate();
    } finally {
      placeOf(state).memory.expire();
      callback?.release();
    }
  };
}

/** Gives the memory at `place` its first reference, which is the caller's. `used` is counted where the capacity is unknown. */
export function adopt(op: string, place: Place, deallocator: Deallocator, used = 0): void {
  const { memory, offset, capacity, elementSize } = place;
  if (memory.references > 0) {
    throw new ArgumentError(
      `${op}: expected memory with no owner, but this is to be freed by ${describeDeallocator(memory.deallocator as Deallocator)}`,
    );
  }
  const action = actionFor(deallocator, pointerAt(new Place(memory.twin(), offset)));
  memory.own(deallocator, { bytes: capacity > 0 && elementSize > 0 ? capacity * elementSize : used, action });
  place.isBorrowed = false;
}
