// The allocations that are waiting to be freed: their totals, and what happens to those that are dropped.
import { warnOf } from "../errors.ts";

/** What is owed for one allocation. It must not refer to its owner, which could then never be collected. */
export interface Cleanup {
  readonly bytes: number;
  readonly action: (() => void) | undefined;
}

export const totals = { bytes: 0, count: 0 };

function count({ bytes }: Cleanup, sign: 1 | -1): void {
  totals.bytes += sign * bytes;
  totals.count += sign;
}

/** Runs a step of freeing at a time when the code that asked for it, if any did, has moved on. */
export function runUnattended(step: (() => void) | undefined): void {
  try {
    step?.();
  } catch (error) {
    warnOf("a deallocator", error);
  }
}

const collected = new FinalizationRegistry<Cleanup>((cleanup) => {
  count(cleanup, -1);
  runUnattended(cleanup.action);
});

/** Counts an allocation, and runs its cleanup if `owner` is collected. */
export function track(owner: object, cleanup: Cleanup): void {
  collected.register(owner, cleanup, cleanup);
  count(cleanup, 1);
}

export function untrack(cleanup: Cleanup): void {
  if (collected.unregister(cleanup)) count(cleanup, -1);
}
