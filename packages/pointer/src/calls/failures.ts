// Where a callback's exception goes. It cannot unwind through C, so C gets 0 and the call that led there throws it.
import { FreedError, warnOf } from "../errors.ts";
import type { Memory, Pins } from "../memory/memory.ts";

/** Wrapped, since anything can be thrown, even `undefined`. */
export interface Failure {
  readonly error: unknown;
}

export interface AsyncCall {
  readonly pins: Pins;
  failure: Failure | undefined;
}

export const calls = {
  /** How many synchronous calls are on the stack. */
  depth: 0,
  /** The first failure within the innermost of them. */
  failure: undefined as Failure | undefined,
  running: new Set<AsyncCall>(),
};

export const closedError = (): Error => new FreedError("C called a callback that has been closed");

/** `callback` is undefined for one that has been closed, which no call can have been given. */
export function reportFailure(callback: Memory | undefined, failure: Failure): void {
  if (calls.depth > 0) {
    calls.failure ??= failure;
    return;
  }
  // It came from another thread. The only calls known to be involved are those that were given the callback.
  const involved = [...calls.running].filter(({ pins }) => callback && pins.items.includes(callback));
  for (const call of involved) call.failure ??= failure;
  if (involved.length === 0) warnOf("a callback", failure.error);
}
