// Copies of the arrays that are read again and again, in WebAssembly's memory past the scratch, where kernels read them
// in place. It is only a cache: the storage keeps its own bytes, and nothing here keeps it alive.
import { limits } from "@ndkit/kernels";
import type { Storage } from "../../memory/storage.ts";
import { isInRoutine } from "../../routine-depth.ts";
import type { Word } from "../words.ts";
import { isKept, MAX_KEPT_BYTES, roundUp, type Scratch } from "./scratch.ts";

export const ARENA_BYTES = 32 * 2 ** 20;
/** A smaller array is copied about as quickly as it is looked up. */
export const MIN_RESIDENT_BYTES = 8 * 1024;
/** A copy costs more than a read through the scratch, so one is made only after this many times the array's bytes. */
const READS_BEFORE_COPY = 2;

interface Entry {
  version: number;
  /** The bytes that jobs have read since the last write, or since the last copy was made. */
  bytesRead: number;
  isCurrent: boolean;
  /** Its place, which it has for as long as the generation lasts. */
  address: number;
  generation: number;
}

const entries = new WeakMap<Storage, Entry>();
/** When the arena is full it begins again, and what is still in use earns a new place. */
let generation = 0;
let used = 0;

/** Exposed memory can change unseen. */
function isCacheable(storage: Storage): boolean {
  return storage.byteLength >= MIN_RESIDENT_BYTES && storage.byteLength <= ARENA_BYTES && !storage.isExposed;
}

/** Where a storage's bytes lie in the scratch's memory, or 0. It holds until the next {@link noteRead}. */
export function residence(storage: Storage, scratch: Scratch): number {
  const entry = isCacheable(storage) && isKept(scratch) ? entries.get(storage) : undefined;
  const isValid = entry?.isCurrent && entry.version === storage.version && entry.generation === generation;
  return isValid ? entry.address : 0;
}

/** Counts a job's read of `bytes`, and copies the storage in if that has come to pay. */
export function noteRead(storage: Storage, bytes: number, word: Word, scratch: Scratch): void {
  // A routine goes on writing through a typed array that it has, and the version does not show that.
  if (!isCacheable(storage) || !isKept(scratch) || isInRoutine() || residence(storage, scratch) !== 0) return;
  const { version, byteLength } = storage;
  let entry = entries.get(storage);
  if (entry === undefined) {
    entry = { version, bytesRead: 0, isCurrent: false, address: 0, generation: -1 };
    entries.set(storage, entry);
  } else if (entry.version !== version) {
    forget(storage);
    entry.version = version;
  }
  if (entry.bytesRead < READS_BEFORE_COPY * byteLength) {
    entry.bytesRead += Math.min(bytes, byteLength);
    return;
  }
  if (entry.generation !== generation) {
    if (used + byteLength > ARENA_BYTES) [generation, used] = [generation + 1, 0];
    // Kernels may read a little past the end.
    scratch.growTo(MAX_KEPT_BYTES + used + byteLength + limits.CACHE_LINE);
    [entry.address, entry.generation] = [MAX_KEPT_BYTES + used, generation];
    used += roundUp(byteLength);
  }
  // Another job may read the bytes that make no whole word.
  const carrier = byteLength % 4 === 0 ? word : "uint8";
  const words = storage.read(carrier);
  scratch.words[carrier].set(words, entry.address / words.BYTES_PER_ELEMENT);
  [entry.isCurrent, entry.bytesRead] = [true, 0];
}

/** Follows each job's writes. The version counts only once for all the jobs of a plan. */
export function forget(storage: Storage): void {
  const entry = storage.byteLength >= MIN_RESIDENT_BYTES ? entries.get(storage) : undefined;
  if (entry !== undefined) [entry.isCurrent, entry.bytesRead] = [false, 0];
}
