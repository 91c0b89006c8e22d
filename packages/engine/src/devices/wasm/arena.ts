// Copies of the arrays that are read again and again, in WebAssembly's memory past the scratch, where kernels read them
// in place. It is only a cache: the storage keeps its own bytes, and nothing here keeps it alive.
import { limits } from "@ndkit/kernels";
import type { Storage } from "../../memory/storage.ts";
import { isInRoutine } from "../../routine-depth.ts";
import type { Word } from "../words.ts";
import { dropScratch, isKept, MAX_KEPT_BYTES, type Scratch, wholeLines } from "./scratch.ts";

/** It grows past this only for one array that is larger. */
export const ARENA_BYTES = 32 * 2 ** 20;
const MAX_RESIDENT_BYTES = 128 * 2 ** 20;
/** A smaller array is copied about as quickly as it is looked up. */
export const MIN_RESIDENT_BYTES = 8 * 1024;
/** A copy costs more than a read through the scratch, so one is made only after this many times the array's bytes. */
const READS_BEFORE_COPY = 2;
/** Pages that have never been used cost this many times more. */
const FRESH_PAGE_COST = 4;
const IDLE_MILLISECONDS = 2000;

interface Entry {
  version: number;
  /** The bytes that jobs have read since the last write, or since the last copy was made. */
  bytesRead: number;
  /** How many times its bytes that must come to. It doubles with each copy, so that too many arrays do not thrash. */
  patience: number;
  isCurrent: boolean;
  /** Its place, which it has for as long as the generation lasts. */
  address: number;
  generation: number;
}

const entries = new WeakMap<Storage, Entry>();
/** When the arena is full it begins again, and what is still in use earns a new place. */
let generation = 0;
let used = 0;
/** The most that has been used, which the system has had to provide. */
let touched = 0;
let largest = 0;
let hasBeenRead = false;

/** A memory cannot shrink, so the only way to give its pages back is to start another. */
function releaseIfIdle(): void {
  if (hasBeenRead) watchForIdleness();
  else {
    [generation, used, touched, largest] = [generation + 1, 0, 0, 0];
    dropScratch();
  }
}

function watchForIdleness(): void {
  hasBeenRead = false;
  // A browser's timer is a plain number, and holds nothing open.
  setTimeout(releaseIfIdle, IDLE_MILLISECONDS).unref?.();
}

/** Exposed memory can change unseen. */
function isCacheable({ byteLength, isExposed }: Storage, scratch: Scratch): boolean {
  return (
    byteLength >= MIN_RESIDENT_BYTES && byteLength <= MAX_RESIDENT_BYTES && !isExposed && isKept(scratch)
  );
}

/** Where a storage's bytes lie in the scratch's memory, or 0. It holds until the next {@link noteRead} or pause. */
export function residence(storage: Storage, scratch: Scratch): number {
  const entry = isCacheable(storage, scratch) ? entries.get(storage) : undefined;
  if (!entry?.isCurrent || entry.version !== storage.version || entry.generation !== generation) return 0;
  hasBeenRead = true;
  return entry.address;
}

/** Counts a job's read of `bytes`, and copies the storage in if that has come to pay. */
export function noteRead(storage: Storage, bytes: number, word: Word, scratch: Scratch): void {
  // A routine goes on writing through a typed array that it has, and the version does not show that.
  if (!isCacheable(storage, scratch) || isInRoutine() || residence(storage, scratch) !== 0) return;
  const { version, byteLength } = storage;
  let entry = entries.get(storage);
  if (entry === undefined) {
    entry = {
      version,
      bytesRead: 0,
      patience: READS_BEFORE_COPY,
      isCurrent: false,
      address: 0,
      generation: -1,
    };
    entries.set(storage, entry);
  } else if (entry.version !== version) {
    forget(storage);
    entry.version = version;
  }
  // Beside such an array, there is still room for a few of the usual ones.
  const capacity = Math.max(ARENA_BYTES, largest + ARENA_BYTES / 4);
  const hasPlace = entry.generation === generation;
  const start = used + byteLength > capacity ? 0 : used;
  const isFresh = !hasPlace && start + byteLength > touched;
  if (entry.bytesRead < entry.patience * byteLength * (isFresh ? FRESH_PAGE_COST : 1)) {
    entry.bytesRead += Math.min(bytes, byteLength);
    return;
  }
  if (!hasPlace) {
    try {
      // Kernels may read a little past the end.
      scratch.growTo(MAX_KEPT_BYTES + start + byteLength + limits.CACHE_LINE);
    } catch {
      // The job can do without.
      entry.patience = Infinity;
      return;
    }
    if (touched === 0) watchForIdleness();
    if (start < used) generation++;
    [entry.address, entry.generation] = [MAX_KEPT_BYTES + start, generation];
    used = start + wholeLines(byteLength);
    touched = Math.max(touched, used);
    largest = Math.max(largest, byteLength);
  }
  // Another job may read the bytes that make no whole word.
  const carrier = byteLength % 4 === 0 ? word : "uint8";
  const words = storage.read(carrier);
  scratch.words[carrier].set(words, entry.address / words.BYTES_PER_ELEMENT);
  [entry.isCurrent, entry.bytesRead, entry.patience] = [true, 0, 2 * entry.patience];
}

/** Follows each job's writes. The version counts only once for all the jobs of a plan. */
export function forget(storage: Storage): void {
  const entry = storage.byteLength >= MIN_RESIDENT_BYTES ? entries.get(storage) : undefined;
  if (entry !== undefined) [entry.isCurrent, entry.bytesRead, entry.patience] = [false, 0, READS_BEFORE_COPY];
}
