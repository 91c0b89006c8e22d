// Allocates blocks from the free lists, since a fresh ArrayBuffer costs more than most arithmetic on it. A block is
// freed when its array is disposed or, with the addon's watcher, when its owner dies.
import { type Block, beginRound, dropFreeBlocks, freeBlock, takeBlock } from "./blocks.ts";
import type { Watched, Watcher } from "./watcher.ts";

export interface Allocation extends Watched {
  readonly block: Block;
  /** Called once, when the pool has no more to do with it: either it is free again, or it is left to V8. */
  readonly onEnd: ((block: Block, isFree: boolean) => void) | undefined;
}

/** The object that the watcher holds weakly. The block is not reused for as long as this is reachable. */
export interface Owner {
  readonly allocation: Allocation;
}

/** The bytes allocated in one round, unless the watcher asks for more. */
export const LEAST_BUDGET = 12 * 2 ** 20;
/** Small blocks lie on small pages, and do better in shorter rounds, so each counts for this much more. */
const SURCHARGE = 40_000;
const IDLE_MILLISECONDS = 1000;

let watcher: Watcher<Allocation> | undefined;
let allocatedThisRound = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
let usedSinceTimer = false;

/** Stops watching an allocation. Its buffer is then an ordinary one, which goes when its arrays do. */
export function abandon(allocation: Allocation): void {
  watcher?.forget(allocation);
  allocation.onEnd?.(allocation.block, false);
}

/** Takes back a block that will never be touched again. */
export function free(allocation: Allocation): void {
  watcher?.forget(allocation);
  allocation.onEnd?.(allocation.block, true);
  freeBlock(allocation.block);
  noteUse();
}

export function setWatcher(next: Watcher<Allocation> | undefined): void {
  if (next !== watcher) watcher?.forEach(abandon);
  watcher = next;
}

/** Whether the blocks of dead arrays are found and reused. */
export function isRecycling(): boolean {
  return watcher !== undefined;
}

function releaseIfIdle(): void {
  idleTimer = undefined;
  if (usedSinceTimer) {
    noteUse();
    usedSinceTimer = false;
  } else {
    watcher?.forEach(abandon);
    dropFreeBlocks();
  }
}

function noteUse(): void {
  usedSinceTimer = true;
  if (idleTimer !== undefined) return;
  idleTimer = setTimeout(releaseIfIdle, IDLE_MILLISECONDS);
  // A browser's timer is a plain number, and holds nothing open.
  idleTimer.unref?.();
}

/** At least `bytes` that the caller will `free` itself, so that nothing has to watch them. */
export function allocateUnwatched(bytes: number, onEnd?: Allocation["onEnd"]): Owner {
  const block = takeBlock(bytes, watcher?.addon);
  return { allocation: { block, slot: undefined, collectionsSurvived: 0, onEnd } };
}

/** At least `bytes`, uninitialised, for as long as the result is reachable. */
export function allocateBlock(bytes: number, onEnd?: Allocation["onEnd"]): Owner {
  if (allocatedThisRound >= (watcher?.budget ?? LEAST_BUDGET)) {
    beginRound();
    if (watcher?.reclaim(allocatedThisRound, free, abandon) === false) setWatcher(undefined);
    allocatedThisRound = 0;
  }
  const owner = allocateUnwatched(bytes, onEnd);
  allocatedThisRound += owner.allocation.block.capacity + SURCHARGE;
  if (watcher === undefined) {
    onEnd?.(owner.allocation.block, false);
  } else {
    watcher.watch(owner.allocation, owner);
    noteUse();
  }
  return owner;
}

/** Runs code whose arrays are all going to be kept, so that looking for dead ones meanwhile would be a waste. */
export function withoutReclaiming<T>(run: () => T): T {
  const before = allocatedThisRound;
  allocatedThisRound = -Infinity;
  try {
    return run();
  } finally {
    allocatedThisRound = before;
  }
}
