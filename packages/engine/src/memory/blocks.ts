// Blocks of memory, and the free lists on which they wait to be used again.
import { limits } from "@ndkit/kernels";
import type { Addon } from "@ndkit/native";
import { canAllocate, outOfMemory } from "@ndkit/primitives/internal";
import { collectEverything } from "./collector.ts";

export interface Block {
  readonly buffer: ArrayBuffer;
  /** Where the usable bytes begin. */
  readonly offset: number;
  readonly capacity: number;
  /** The round in which it was last freed, or NEVER_USED, in which case it holds zeros. */
  freedIn: number;
}

export const NEVER_USED = -1;

const CLASSES_PER_DOUBLING = 4;
const { CACHE_LINE, HUGE_PAGE } = limits;
const MAX_FREE_BYTES = 256 * 2 ** 20;
const MAX_ROUNDS_UNUSED = 32;

/** Free blocks by size class, with the most recently used last. */
let freeLists: Block[][] = [];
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

/** A free block of up to twice the size, or else a new one. It is uninitialised. */
export function takeBlock(bytes: number, addon: Addon | undefined): Block {
  let capacity = Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
  if (bytes <= MAX_FREE_BYTES) {
    const smallest = classOf(bytes);
    for (let sizeClass = smallest; sizeClass <= smallest + CLASSES_PER_DOUBLING; sizeClass++) {
      const block = freeLists[sizeClass]?.pop();
      if (block === undefined) continue;
      freeBytes -= block.capacity;
      return block;
    }
    capacity = capacityOf(smallest);
  }
  // The slack lets the addon align the block. Only whole, aligned huge pages spare the page faults.
  const buffer = newBuffer(capacity + (addon && capacity >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE));
  return { buffer, offset: addon?.prepareBlock(buffer) ?? 0, capacity, freedIn: NEVER_USED };
}

/** Drops the free blocks that were freed before round `oldest`. */
function dropOlderThan(oldest: number): void {
  freeLists.forEach((list) => {
    const kept = list.findIndex((block) => block.freedIn >= oldest);
    for (const { capacity } of list.splice(0, kept < 0 ? list.length : kept)) freeBytes -= capacity;
  });
}

/** Keeps a block that nothing uses any longer, if there is room. Those from earlier rounds make way for it. */
export function freeBlock(block: Block): void {
  if (block.capacity > MAX_FREE_BYTES) return;
  if (freeBytes + block.capacity > MAX_FREE_BYTES) dropOlderThan(round);
  if (freeBytes + block.capacity > MAX_FREE_BYTES) return;
  const sizeClass = classOf(block.capacity);
  block.freedIn = round;
  freeLists[sizeClass] ??= [];
  freeLists[sizeClass].push(block);
  freeBytes += block.capacity;
}

export function beginRound(): void {
  round++;
  dropOlderThan(round - MAX_ROUNDS_UNUSED);
}

export function dropFreeBlocks(): void {
  freeLists = [];
  freeBytes = 0;
}
