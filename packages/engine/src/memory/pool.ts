// Allocates blocks from the free lists, since a fresh ArrayBuffer costs more than most arithmetic on it. A block is
// freed when its array is disposed or, with the addon's watcher, when its owner dies.
import type { Addon } from "@ndkit/native";
import {
  type Block,
  beginRound,
  dropFreeBlocks,
  emptyFreeBlocks,
  freeBlock,
  newBlock,
  takeFreeBlock,
  trimFreeBlocks,
} from "./blocks.ts";
import { collectYoung, heapInUse } from "./collector.ts";
import { type Watched, Watcher } from "./watcher.ts";
import { WeakSlots } from "./weak-slots.ts";

export interface Allocation extends Watched {
  readonly block: Block;
  /** Called once, when the pool has no more to do with it: either it is free again, or it is left to V8. */
  readonly onEnd: ((block: Block, isFree: boolean) => void) | undefined;
}

/** The object that the watcher holds weakly. The block is not reused for as long as this is reachable. */
export interface Owner {
  readonly allocation: Allocation;
}

/** Memory of another device's, whose owner is watched as a block's is. */
export interface Foreign extends Watched {
  /** Its owner has died. */
  end(): void;
  /** It is not being watched, though its owner may be alive. */
  leaveTo(owner: object): void;
}

/** The bytes allocated in one round, unless the watcher asks for more. */
const LEAST_BUDGET = 12 * 2 ** 20;
/** Small blocks lie on small pages, and do better in shorter rounds, so each counts for this much more. */
const SURCHARGE = 40_000;
/** About what a buffer and the arrays in it take on the heap. */
const PLAIN_SURCHARGE = 2048;
const SLOW_COLLECTION_MILLISECONDS = 40;
/** Beside a smaller heap, a collection is slow only because the machine is busy. */
const LARGE_HEAP_BYTES = 64 * 2 ** 20;
const IDLE_MILLISECONDS = 1000;

let mayCollect = false;
let roundsOfRest = 0;
let slots: WeakSlots | undefined;
let watcher: Watcher<Allocation | Foreign> | undefined;
let allocatedThisRound = 0;
let isRoundHeld = false;
let allocatedEver = 0;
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
  freeBlock(allocation.block, watcher?.headroom ?? 0);
  noteUse();
}

function abandonForeign(foreign: Foreign): void {
  const owner = slots?.get(foreign.slot as number);
  watcher?.forget(foreign);
  if (owner === undefined) foreign.end();
  else foreign.leaveTo(owner);
}

/** @param addon It finds the dead arrays. Without it, their memory is left to V8. */
export function setRecycling(isOn: boolean, addon?: Addon): void {
  mayCollect = isOn;
  if (isOn && addon !== undefined) {
    slots ??= new WeakSlots(addon);
    watcher ??= new Watcher<Allocation | Foreign>(slots, LEAST_BUDGET, {
      free: (watched) => ("end" in watched ? watched.end() : free(watched)),
      abandon: (watched) => ("end" in watched ? abandonForeign(watched) : abandon(watched)),
    });
  } else {
    watcher?.abandonAll();
    watcher = undefined;
  }
}

/** Whether the blocks of dead arrays are found and reused. */
export function isRecycling(): boolean {
  return watcher !== undefined;
}

export function isCollecting(): boolean {
  return mayCollect;
}

/** They are there while dead arrays are being found. */
export function weakSlots(): WeakSlots | undefined {
  return watcher?.slots;
}

/** The bytes of all the blocks that arrays have been given. */
export function bytesAllocated(): number {
  return allocatedEver;
}

function releaseIfIdle(): void {
  const wasUsed = usedSinceTimer;
  // Freeing counts as a use, but sets no timer while this one is still noted.
  if (!wasUsed) releaseAll();
  idleTimer = undefined;
  if (wasUsed) noteUse();
  usedSinceTimer = false;
}

function releaseAll(): void {
  if (watcher === undefined) {
    dropFreeBlocks();
    return;
  }
  watcher.freeAllDead();
  watcher.abandonAll();
  emptyFreeBlocks();
  allocatedThisRound = 0;
}

function noteUse(): void {
  usedSinceTimer = true;
  if (idleTimer !== undefined) return;
  idleTimer = setTimeout(releaseIfIdle, IDLE_MILLISECONDS);
  // A browser's timer is a plain number, and holds nothing open.
  idleTimer.unref?.();
}

function growBy(bytes: number): Block {
  if (watcher === undefined || allocatedThisRound < 0) return newBlock(bytes, watcher?.slots.addon);
  watcher.makeRoom(bytes);
  const block = takeFreeBlock(bytes);
  if (block !== undefined) return block;
  trimFreeBlocks(watcher.headroom - bytes);
  return newBlock(bytes, watcher.slots.addon);
}

/** At least `bytes` that the caller will `free` itself, so that nothing has to watch them. */
export function allocateUnwatched(bytes: number, onEnd?: Allocation["onEnd"]): Owner {
  const block = takeFreeBlock(bytes) ?? growBy(bytes);
  return { allocation: { block, bytes, slot: undefined, collectionsSurvived: 0, onEnd } };
}

export function endRoundIfOver(): void {
  if (isRoundHeld || allocatedThisRound < (watcher?.budget ?? LEAST_BUDGET) || watcher?.isWaitingForStep)
    return;
  endRound();
}

/**
 * Runs a step of training, whose arrays live until it ends and then die together. A collection meanwhile would only
 * make them old, so rounds end between steps.
 */
export function asOneStep<T>(run: () => T): T {
  const own = watcher;
  if (own === undefined || own.isInStep) return run();
  endRoundIfOver();
  own.beginStep();
  try {
    return run();
  } finally {
    own.endStep();
  }
}

/** While it is held, the round does not end. A collection then would only age objects that are about to die. */
export function holdRound(isHeld: boolean): void {
  isRoundHeld = isHeld;
}

/** Ends the round if it is over, and counts an allocation towards the next. */
function charge(bytes: number, isSmall: boolean): void {
  endRoundIfOver();
  const budget = watcher?.budget ?? LEAST_BUDGET;
  // Small arrays fill V8's young generation too, so their rounds stay short however large the budget grows.
  allocatedThisRound += isSmall ? (bytes * budget) / LEAST_BUDGET : bytes;
}

/** Even unwatched, buffers that die young are better freed before they add up to a major collection. */
function collectUnwatched(): boolean {
  if (roundsOfRest-- > 0) return true;
  const start = performance.now();
  const canCollect = collectYoung();
  const milliseconds = performance.now() - start;
  // It also finishes a major one that V8 has begun, and beside a large heap each of those would bring on the next.
  const isCostly =
    canCollect && milliseconds > SLOW_COLLECTION_MILLISECONDS && heapInUse() > LARGE_HEAP_BYTES;
  roundsOfRest = isCostly ? 4 * milliseconds : 0;
  return canCollect;
}

function endRound(): void {
  beginRound();
  if (mayCollect && !(watcher?.reclaim(allocatedThisRound) ?? collectUnwatched())) setRecycling(false);
  allocatedThisRound = 0;
}

/**
 * At least `bytes`, uninitialised, for as long as the result is reachable.
 *
 * @param onEnd Only a slab has this.
 */
export function allocateBlock(bytes: number, onEnd?: Allocation["onEnd"]): Owner {
  allocatedEver += bytes;
  charge(bytes + SURCHARGE, onEnd !== undefined);
  const owner = allocateUnwatched(bytes, onEnd);
  if (watcher === undefined) {
    onEnd?.(owner.allocation.block, false);
  } else {
    watcher.watch(owner.allocation, owner);
    noteUse();
  }
  return owner;
}

/** Counts it towards the round, and ends it when `owner` is found dead. */
export function watchForeign(foreign: Foreign, owner: object): void {
  if (watcher !== undefined) charge(foreign.bytes, false);
  // The round that has just ended may have been the watcher's last.
  if (watcher === undefined) foreign.leaveTo(owner);
  else watcher.watch(foreign, owner);
  noteUse();
}

export function forgetForeign(foreign: Foreign): void {
  watcher?.forget(foreign);
}

/** Looks for dead owners, if another device is about to grow by `bytes` and that would pass the ceiling. */
export function makeRoomForForeign(bytes: number): void {
  watcher?.makeRoom(bytes);
}

/** A buffer of zeros that is left to V8. It counts towards the round, since dead ones pile up until a collection. */
export function allocatePlain(bytes: number): ArrayBuffer {
  charge(bytes + PLAIN_SURCHARGE, true);
  return new ArrayBuffer(bytes);
}

/** Counts garbage on the heap towards the round. V8 would let its young generation grow to 128 MiB first. */
export function noteGarbage(bytes: number): void {
  charge(bytes, true);
}

/** Runs code whose arrays, of so many bytes, are all going to be kept. Dead ones are looked for only once, beforehand. */
export function asOneAllocation<T>(bytes: number, run: () => T): T {
  charge(bytes, false);
  watcher?.makeRoom(bytes);
  const before = allocatedThisRound;
  allocatedThisRound = -Infinity;
  try {
    return run();
  } finally {
    allocatedThisRound = before;
  }
}
