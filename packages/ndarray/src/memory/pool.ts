// Lends blocks to large arrays, and takes them back when the arrays die.
//
// A fresh ArrayBuffer costs more than most arithmetic on it, and finalizers never run inside a synchronous
// loop. So the addon watches each borrower's typed array through a weak reference, and after every
// `budget` bytes the pool looks for the dead ones, forcing a minor collection if too few have gone.
import type { Addon } from "@ndkit/native";
import { type Block, beginRound, emptyShelves, shelve, takeBlock } from "./blocks.ts";
import { collectYoung } from "./collector.ts";

export interface Loan {
  readonly block: Block;
  /** The addon's slot that watches the borrower, or -1 if none does. */
  slot: number;
  collectionsSurvived: number;
}

const MIB = 2 ** 20;
const MIN_BUDGET = 12 * MIB;
const MAX_BUDGET = 128 * MIB;
/** Milliseconds for each MiB of budget, above which collections cost more than a larger budget would. */
const COSTLY = 0.1;
const IDLE_MILLISECONDS = 1000;

let watcher: Addon | undefined;
const watched = new Set<Loan>();
const freeSlots: number[] = [];

let budget = MIN_BUDGET;
let lentThisRound = 0;
let costlyInARow = 0;
let easyInARow = 0;

let idleTimer: ReturnType<typeof setTimeout> | undefined;
let usedSinceTimer = false;

/** Stops watching a loan. Its buffer is then an ordinary one, which goes when its array does. */
export function forget(loan: Loan): void {
  if (!watched.delete(loan)) return;
  watcher?.watch(loan.slot);
  freeSlots.push(loan.slot);
}

/** Takes back a block whose borrower will never touch it again. */
export function repay(loan: Loan): void {
  forget(loan);
  shelve(loan.block);
  noteUse();
}

/** Sets the addon that watches borrowers. Without one, blocks come back only when arrays are disposed. */
export function setWatcher(addon: Addon | undefined): void {
  watched.forEach(forget);
  watcher = addon;
}

function reclaimDead(addon: Addon): number {
  let bytes = 0;
  for (const loan of watched) {
    if (!addon.isCollected(loan.slot)) continue;
    bytes += loan.block.capacity;
    repay(loan);
  }
  return bytes;
}

/** A small budget keeps blocks in the cache. A large one gives arrays time to die young. */
function adaptBudget(milliseconds: number): void {
  let surviving = 0;
  let promoted = 0;
  for (const loan of watched) {
    surviving += loan.block.capacity;
    if (++loan.collectionsSurvived < 2) continue;
    // V8 has moved it to the old generation, where no minor collection will find it dead.
    promoted += loan.block.capacity;
    forget(loan);
  }
  const cost = milliseconds / (budget / MIB);
  costlyInARow = cost > COSTLY ? costlyInARow + 1 : 0;
  easyInARow = promoted === 0 && surviving <= budget / 4 && cost <= COSTLY / 2 ? easyInARow + 1 : 0;
  if (promoted > budget / 16 || costlyInARow === 2) budget = Math.min(2 * budget, MAX_BUDGET);
  else if (easyInARow === 2) budget = Math.max(budget / 2, MIN_BUDGET);
  else return;
  costlyInARow = 0;
  easyInARow = 0;
}

function endRound(): void {
  beginRound();
  if (watcher !== undefined && watched.size > 0 && reclaimDead(watcher) < lentThisRound / 2) {
    const start = performance.now();
    if (collectYoung()) {
      const milliseconds = performance.now() - start;
      reclaimDead(watcher);
      adaptBudget(milliseconds);
    } else {
      setWatcher(undefined);
    }
  }
  lentThisRound = 0;
}

function releaseIfIdle(): void {
  idleTimer = undefined;
  if (usedSinceTimer) {
    noteUse();
    usedSinceTimer = false;
  } else {
    watched.forEach(forget);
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
  if (lentThisRound >= budget) endRound();
  const block = takeBlock(bytes, watcher);
  // Eight-byte elements reach furthest where a typed array's length is limited, as in Node 20.
  const memory = new Float64Array(block.buffer, block.offset, Math.ceil(bytes / 8));
  const loan = { block, slot: -1, collectionsSurvived: 0 };
  lentThisRound += block.capacity;
  if (watcher !== undefined) {
    loan.slot = freeSlots.pop() ?? watched.size;
    watcher.watch(loan.slot, memory);
    watched.add(loan);
    noteUse();
  }
  return { memory, loan };
}
