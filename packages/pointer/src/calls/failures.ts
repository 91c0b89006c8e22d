// Where a callback's exception goes. It cannot unwind through C, so C gets 0 and the call that led there throws it.
import { warnOf } from "../errors.ts";
import type { Memory } from "../memory/memory.ts";
import type { Pins } from "../memory/pins.ts";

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

export function reportFailure(callback: Memory, failure: Failure): void {
  if (calls.depth > 0) {
    calls.failure ??= failure;
    return;
  }
  // It came from another thread. The only calls known to be involved are those that were given the callback.
  const involved = [...calls.running].filter(({ pins }) => pins.has(callback));
  for (const call of involved) call.failure ??= failure;
  if (involved.length === 0) warnOf("a callback", failure.error);
}
