// Blocks of memory, and the free lists on which they wait to be used again.
import { limits } from "@ndkit/kernels";
import type { Addon } from "@ndkit/native";
import { canAllocate, outOfMemory, roundUp } from "@ndkit/primitives/internal";
import { collectEverything } from "./collector.ts";

export interface Block {
  readonly buffer: ArrayBuffer;
  /** Where the usable bytes begin. */
  readonly offset: number;
  readonly capacity: number;
  /** The addon that prepared it. */
  readonly addon: Addon | undefined;
  /** The round in which it was last freed, or NEVER_USED, in which case it holds zeros. */
  freedIn: number;
}

export const NEVER_USED = -1;

const CLASSES_PER_DOUBLING = 4;
const { CACHE_LINE, HUGE_PAGE } = limits;
const MAX_FREE_BYTES = 256 * 2 ** 20;
const MAX_EMPTIED_BYTES = 64 * 2 ** 20;
/** Only whole pages can be given back, so much of a smaller block would stay. */
const LEAST_EMPTIED_CAPACITY = 32 * 1024;
/** For how many rounds a free block is kept: at first, and at most. */
const LEAST_PATIENCE = 8;
const MAX_PATIENCE = 512;

/** Free blocks by size class, with the most recently used last. */
const freeLists: Block[][] = [];
/**
 * By size class too. A program that has moved on to other sizes soon gets the old ones' pages back. One that returns to
 * a size has its blocks kept twice as long each time, so a cycle pays for new ones only a few times.
 */
const patiences: number[] = [];
const expiredClasses = new Set<number>();
let freeBytes = 0;
let round = 0;

/** Classes are spaced evenly within each doubling, and a size belongs to the first that holds it. */
function classOf(bytes: number): number {
  const doubling = 31 - Math.clz32(bytes - 1);
  return doubling * CLASSES_PER_DOUBLING + Math.ceil((bytes / (1 << doubling) - 1) * CLASSES_PER_DOUBLING);
}

function capacityOf(sizeClass: number): number {
  const doubling = Math.floor(sizeClass / CLASSES_PER_DOUBLING);
  return (1 << doubling) * (1 + (sizeClass % CLASSES_PER_DOUBLING) / CLASSES_PER_DOUBLING);
}

const patienceOf = (sizeClass: number) => patiences[sizeClass] ?? LEAST_PATIENCE;

function makeRoom(): void {
  dropFreeBlocks();
  collectEverything();
}

/** @throws {@link LimitError} if the machine would grant `bytes`, and then kill the process for using them. */
export function checkCanAllocate(op: string, bytes: number): void {
  if (!canAllocate(bytes, makeRoom)) throw outOfMemory(op, bytes);
}

/** @throws {@link LimitError} if the runtime or the machine has no room for it. */
export function newBuffer(bytes: number): ArrayBuffer {
  checkCanAllocate("allocate", bytes);
  try {
    return new ArrayBuffer(bytes);
  } catch (cause) {
    throw outOfMemory("allocate", bytes, cause);
  }
}

/** An uninitialised block of up to twice the size. */
export function takeFreeBlock(bytes: number): Block | undefined {
  if (bytes > MAX_FREE_BYTES) return undefined;
  const smallest = classOf(bytes);
  for (let sizeClass = smallest; sizeClass <= smallest + CLASSES_PER_DOUBLING; sizeClass++) {
    const block = freeLists[sizeClass]?.pop();
    if (block === undefined) continue;
    freeBytes -= block.capacity;
    return block;
  }
  return undefined;
}

/** Notes that a block of this class had to be made, and so that those which would have served were dropped too soon. */
function regretExpired(smallest: number): void {
  for (let sizeClass = smallest; sizeClass <= smallest + CLASSES_PER_DOUBLING; sizeClass++) {
    if (expiredClasses.delete(sizeClass))
      patiences[sizeClass] = Math.min(2 * patienceOf(sizeClass), MAX_PATIENCE);
  }
}

export function newBlock(bytes: number, addon: Addon | undefined): Block {
  if (bytes <= MAX_FREE_BYTES) regretExpired(classOf(bytes));
  const capacity = bytes > MAX_FREE_BYTES ? roundUp(bytes, CACHE_LINE) : capacityOf(classOf(bytes));
  // The slack lets the addon align the block. Only whole, aligned huge pages spare the page faults.
  const buffer = newBuffer(capacity + (addon && capacity >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE));
  return { buffer, offset: addon?.prepareBlock(buffer) ?? 0, capacity, addon, freedIn: NEVER_USED };
}

/** A dropped buffer goes only at the next major collection, but its pages can go now. */
function releasePages({ addon, buffer }: Block): void {
  addon?.releasePages(buffer);
}

function dropFirst(list: Block[]): void {
  const block = list.shift() as Block;
  freeBytes -= block.capacity;
  releasePages(block);
}

/** Drops the free blocks that were freed before round `oldest`. */
function dropOlderThan(oldest: number): void {
  freeLists.forEach((list) => {
    while (list[0]?.freedIn < oldest) dropFirst(list);
  });
}

/** Drops the blocks that have been free the longest, until at most `limit` bytes are. */
export function trimFreeBlocks(limit: number): void {
  const age = (list: Block[]) => list[0]?.freedIn ?? Infinity;
  while (freeBytes > Math.max(limit, 0))
    dropFirst(freeLists.reduce((best, list) => (age(list) <= age(best) ? list : best)));
}

/** Keeps a block that nothing uses any longer, if there is room. Those from earlier rounds make way for it. */
export function freeBlock(block: Block, headroom: number): void {
  const fits = () =>
    block.capacity <= MAX_FREE_BYTES && freeBytes + block.capacity <= Math.max(headroom, MAX_FREE_BYTES);
  if (!fits() && block.capacity <= MAX_FREE_BYTES) dropOlderThan(round);
  if (!fits()) {
    releasePages(block);
    return;
  }
  const sizeClass = classOf(block.capacity);
  block.freedIn = round;
  freeLists[sizeClass] ??= [];
  freeLists[sizeClass].push(block);
  freeBytes += block.capacity;
}

export function beginRound(): void {
  round++;
  freeLists.forEach((list, sizeClass) => {
    while (list[0]?.freedIn < round - patienceOf(sizeClass)) {
      dropFirst(list);
      expiredClasses.add(sizeClass);
    }
  });
}

export function dropFreeBlocks(): void {
  dropOlderThan(Infinity);
}

/**
 * Gives back the pages of all free blocks, but keeps the latest large buffers. V8 would answer new ones with major
 * collections, and so the first work after each idle spell would stall.
 */
export function emptyFreeBlocks(): void {
  freeLists.forEach((list) => {
    while (list[0]?.capacity < LEAST_EMPTIED_CAPACITY) dropFirst(list);
  });
  trimFreeBlocks(MAX_EMPTIED_BYTES);
  for (const block of freeLists.flat()) releasePages(block);
}
