// Large blocks of memory, and the shelves on which the free ones wait.
import type { Addon } from "@ndkit/native";
import { noRoomFor } from "../errors.ts";
import { hasRoomFor } from "./room.ts";

export interface Block {
  readonly buffer: ArrayBuffer;
  /** Where the usable bytes begin. */
  readonly offset: number;
  readonly capacity: number;
  /** The round in which it was last shelved. */
  shelvedIn: number;
}

const CLASSES_PER_DOUBLING = 4;
const CACHE_LINE = 64;
const HUGE_PAGE = 2 * 2 ** 20;
const MAX_FREE_BYTES = 256 * 2 ** 20;
const MAX_ROUNDS_UNUSED = 32;

/** Free blocks by size class, with the most recently used last. */
let shelves: Block[][] = [];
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

/** @throws {@link LimitError} if the runtime or the machine has no room for it. */
export function newBuffer(bytes: number): ArrayBuffer {
  if (!hasRoomFor(bytes, emptyShelves)) throw noRoomFor(`${bytes} bytes`);
  try {
    return new ArrayBuffer(bytes);
  } catch (cause) {
    throw noRoomFor(`${bytes} bytes`, { cause });
  }
}

/** A free block of up to twice the size, or else a new one. Its contents are stale. */
export function takeBlock(bytes: number, addon: Addon | undefined): Block {
  let capacity = Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
  if (bytes <= MAX_FREE_BYTES) {
    const smallest = classOf(bytes);
    for (let sizeClass = smallest; sizeClass <= smallest + CLASSES_PER_DOUBLING; sizeClass++) {
      const block = shelves[sizeClass]?.pop();
      if (block === undefined) continue;
      freeBytes -= block.capacity;
      return block;
    }
    capacity = capacityOf(smallest);
  }
  // The slack lets the addon align the block. Only whole, aligned huge pages spare the page faults.
  const buffer = newBuffer(capacity + (addon && capacity >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE));
  return { buffer, offset: addon?.prepareBlock(buffer) ?? 0, capacity, shelvedIn: 0 };
}

/** Drops the free blocks that were shelved before round `oldest`. */
function dropOlderThan(oldest: number): void {
  shelves.forEach((shelf) => {
    const kept = shelf.findIndex((block) => block.shelvedIn >= oldest);
    for (const { capacity } of shelf.splice(0, kept < 0 ? shelf.length : kept)) freeBytes -= capacity;
  });
}

/** Keeps a block that nothing uses any longer, if there is room. Those from earlier rounds make way for it. */
export function shelve(block: Block): void {
  if (block.capacity > MAX_FREE_BYTES) return;
  if (freeBytes + block.capacity > MAX_FREE_BYTES) dropOlderThan(round);
  if (freeBytes + block.capacity > MAX_FREE_BYTES) return;
  const sizeClass = classOf(block.capacity);
  block.shelvedIn = round;
  shelves[sizeClass] ??= [];
  shelves[sizeClass].push(block);
  freeBytes += block.capacity;
}

export function beginRound(): void {
  round++;
  dropOlderThan(round - MAX_ROUNDS_UNUSED);
}

export function emptyShelves(): void {
  shelves = [];
  freeBytes = 0;
}
