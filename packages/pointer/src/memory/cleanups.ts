// The allocations that are waiting to be freed: their totals, and what happens to those that are dropped.
import type { Hold } from "@ndkit/native/ffi";
import { addon } from "../addon.ts";
import { warnOf } from "../errors.ts";
import { MemoryPressure } from "./pressure.ts";

/** How one allocation is freed. It must not refer to its owner, which could then never be collected. */
export interface Cleanup {
  /** 0 if that is not known. */
  readonly bytes: number;
  readonly action: (() => void) | undefined;
  isTracked: boolean;
  /** The bytes of the buffers that lie over it. A byte stream can move those to a buffer that is unknown here. */
  readonly holds: Hold[];
}

export const totals = { bytes: 0, count: 0 };

function count({ bytes }: Cleanup, sign: 1 | -1): void {
  totals.bytes += sign * bytes;
  totals.count += sign;
}

/** Runs a step of freeing at a time when the code that asked for it, if any did, has moved on. */
export function runUnattended(step: () => void): void {
  try {
    step();
  } catch (error) {
    warnOf("a deallocator", error);
  }
}

/** The cleanups whose memory a buffer can still reach. Nothing announces the end of a buffer's bytes, so they are polled. */
const postponed = new Set<Cleanup>();
const LONGEST_POLL_MS = 1000;
let poll: NodeJS.Timeout | undefined;

function retryPostponed(): void {
  for (const cleanup of [...postponed]) if (postponed.delete(cleanup)) runUnattended(() => attempt(cleanup));
}

function pollAfter(milliseconds: number): void {
  clearTimeout(poll);
  poll = setTimeout(() => {
    retryPostponed();
    if (postponed.size > 0) pollAfter(Math.min(2 * milliseconds, LONGEST_POLL_MS));
  }, milliseconds).unref();
}

function attempt(cleanup: Cleanup): void {
  const { action, holds } = cleanup;
  if (holds.some((hold) => addon()?.isShared(hold))) return void postponed.add(cleanup);
  for (const hold of holds) addon()?.release(hold);
  action?.();
}

/** Runs the action now or, if a buffer can still reach the memory, once that buffer has been collected. */
export function runCleanup(cleanup: Cleanup): void {
  attempt(cleanup);
  if (postponed.has(cleanup)) pollAfter(1);
}

function finalize(cleanup: Cleanup): void {
  untrack(cleanup);
  runUnattended(() => runCleanup(cleanup));
}

const collected = new FinalizationRegistry(finalize);
const pressure = new MemoryPressure<Cleanup>((dead) => {
  // One deallocator may allocate, and so finalize the others first.
  for (const cleanup of dead) if (cleanup.isTracked) finalize(cleanup);
  retryPostponed();
});

/** Counts an allocation, and runs its cleanup if `owner` is collected. */
export function track(owner: object, cleanup: Cleanup): void {
  collected.register(owner, cleanup, cleanup);
  cleanup.isTracked = true;
  count(cleanup, 1);
}

/** For a tracked owner that may be dropped. It may run the cleanups of others that have been. */
export function trackPressure(owner: { readonly address: bigint }, cleanup: Cleanup): void {
  // Without an action it is a buffer, which V8 counts and frees itself.
  pressure.add(owner, cleanup, cleanup.action === undefined ? 0 : cleanup.bytes || undefined);
}

export function untrack(cleanup: Cleanup): void {
  if (!cleanup.isTracked) return;
  cleanup.isTracked = false;
  collected.unregister(cleanup);
  pressure.remove(cleanup);
  count(cleanup, -1);
}
