// Lends blocks to large arrays, since a fresh ArrayBuffer costs more than most arithmetic on it. A block comes
// back when its array is disposed or, with the addon's watcher, when the array dies.
import type { Watched, Watcher } from "@ndkit/native";
import { type Block, beginRound, emptyShelves, shelve, takeBlock } from "./blocks.ts";

export interface Loan extends Watched {
  readonly block: Block;
}

/** The bytes lent in one round, unless the watcher asks for more. */
export const LEAST_BUDGET = 12 * 2 ** 20;
/** Small blocks lie on small pages, and do better in shorter rounds, so each loan counts for this much more. */
const SURCHARGE = 40_000;
const IDLE_MILLISECONDS = 1000;

let watcher: Watcher<Loan> | undefined;
let lentThisRound = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
let usedSinceTimer = false;

/** Stops watching a loan. Its buffer is then an ordinary one, which goes when its array does. */
export function forget(loan: Loan): void {
  watcher?.forget(loan);
}

/** Takes back a block whose borrower will never touch it again. */
export function repay(loan: Loan): void {
  forget(loan);
  shelve(loan.block);
  noteUse();
}

export function setWatcher(next: Watcher<Loan> | undefined): void {
  if (next !== watcher) watcher?.forgetAll();
  watcher = next;
}

function releaseIfIdle(): void {
  idleTimer = undefined;
  if (usedSinceTimer) {
    noteUse();
    usedSinceTimer = false;
  } else {
    watcher?.forgetAll();
    emptyShelves();
  }
}

function noteUse(): void {
  usedSinceTimer = true;
  if (idleTimer !== undefined) return;
  idleTimer = setTimeout(releaseIfIdle, IDLE_MILLISECONDS);
  // A browser's timer is a plain number, and holds nothing open.
  idleTimer.unref?.();
}

/** At least `bytes` of stale memory. It stays the borrower's for as long as `memory` itself is reachable. */
export function borrow(bytes: number): { memory: Float64Array; loan: Loan } {
  if (lentThisRound >= (watcher?.budget ?? LEAST_BUDGET)) {
    beginRound();
    if (watcher?.reclaim(lentThisRound, repay) === false) setWatcher(undefined);
    lentThisRound = 0;
  }
  const block = takeBlock(bytes, watcher?.addon);
  // Eight-byte elements reach furthest where a typed array's length is limited, as in Node 20.
  const memory = new Float64Array(block.buffer, block.offset, Math.ceil(bytes / 8));
  const loan = { block, slot: undefined, collectionsSurvived: 0 };
  lentThisRound += block.capacity + SURCHARGE;
  if (watcher !== undefined) {
    watcher.watch(loan, memory);
    noteUse();
  }
  return { memory, loan };
}

/** Runs code whose arrays are all going to be kept, so that looking for dead ones meanwhile would be a waste. */
export function withoutReclaiming<T>(run: () => T): T {
  const lentBefore = lentThisRound;
  lentThisRound = -Infinity;
  try {
    return run();
  } finally {
    lentThisRound = lentBefore;
  }
}
