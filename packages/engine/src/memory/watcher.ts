// Finds out which owners of memory have died, even inside a synchronous loop, where finalizers never run.
//
// The addon holds each owner weakly. After every `budget` bytes allocated, the pool has the watcher look for the
// dead ones, and it forces a minor collection if too few have gone. Owners that outlive two of those are old, and
// only a major collection finds them dead. One is forced when the pool would otherwise grow past its `ceiling`.
import { collectOld, collectYoung, heapInUse } from "./collector.ts";
import { type Collection, PROMOTED_AFTER, RoundBudget } from "./round-budget.ts";
import type { WeakSlots } from "./weak-slots.ts";

export interface Watched {
  readonly block: { readonly capacity: number };
  /** How much of the block was asked for. */
  readonly bytes: number;
  /** The addon's slot that holds the owner. */
  slot: number | undefined;
  collectionsSurvived: number;
}

/** What becomes of an allocation whose owner has died, and of one that is no longer worth watching. */
interface Fates<Allocation> {
  free(allocation: Allocation): void;
  abandon(allocation: Allocation): void;
}

const MIB = 2 ** 20;

/**
 * A major collection promotes dead arrays too, and only the next one frees them. Replacing their blocks can set
 * that off, and so on without end. So the old are still watched: small ones for a while, and the others for good.
 */
export const SMALL_BYTES = 64 * 1024;
const SMALL_FORGOTTEN_AFTER = 8;
/**
 * The ceiling is so many times the bytes that are known to be alive, on the heap too, and the slack. That leaves room
 * for what the system's allocator wastes, within twice those bytes.
 */
const GROWTH = 1.8;
const SLACK = 48 * MIB;
/** A forced minor collection also finishes a major one that V8 has begun, and then takes longer than this. */
const MAJOR_MILLISECONDS = 2;
/** Less than this is not worth a major collection. */
const MIN_OLD_BYTES = 32 * MIB;
const MAX_ARRAYS_AT_ONCE = 3;
/** A step of training has no collection until it holds this much more than after the last one. */
const MAX_STEP_BYTES = 128 * MIB;
/** The share of the time that major collections between steps may take. */
const MAX_MAJOR_SHARE = 1 / 8;
const HEAP_GROWTH = 1.25;
const ROUNDS_PER_HEAP_CHECK = 16;

export class Watcher<Allocation extends Watched> {
  readonly slots: WeakSlots;
  readonly #budget: RoundBudget;
  /** The capacity of all the blocks that are watched. */
  #watchedBytes = 0;
  /** What those and the free blocks should add up to at most. */
  #ceiling = SLACK;
  readonly #fates: Fates<Allocation>;
  /** The allocations that are looked at in every round. */
  readonly #young = new Set<Allocation>();
  #oldBytes = 0;
  /** The bytes that were allocated in the last round. */
  #lastRound = 0;
  /** The bytes of new blocks since the old ones were last looked at. */
  #freshBytes = 0;
  /** The allocation in each slot. */
  readonly #watched: (Allocation | undefined)[] = [];
  /** The watched bytes after the last round, and the old ones as the last step began. */
  #watchedAfterRound = 0;
  #oldBeforeStep = Infinity;
  /** What steps lately needed, and will again. It is room beyond the ceiling. */
  #stepBytes = 0;
  /** Whether a step has begun since the last round that ended between steps. */
  #hasStepped = false;
  /** The least that has been watched between steps since the last major collection there, and when the next may come. */
  #keptBetweenSteps = 0;
  #nextMajorAt = 0;
  #leastHeap = Infinity;
  #stepRounds = 0;
  isInStep = false;

  constructor(slots: WeakSlots, leastBudget: number, fates: Fates<Allocation>) {
    this.slots = slots;
    this.#budget = new RoundBudget(leastBudget);
    this.#fates = fates;
  }

  /**
   * The bytes to allocate in a round. A few rounds must fit under the ceiling beside the old blocks. Otherwise each major
   * collection would promote enough to bring on the next.
   */
  get budget(): number {
    return this.#budget.within((this.#ceiling - this.#oldBytes) / 3);
  }

  /** The bytes that are left for free blocks and new ones. */
  get headroom(): number {
    return this.#ceiling + this.#stepBytes - this.#watchedBytes;
  }

  get isWaitingForStep(): boolean {
    return this.isInStep && this.#watchedBytes - this.#watchedAfterRound < MAX_STEP_BYTES;
  }

  /**
   * If the last steps have left much behind, their arrays grew old, as they do in a first or a very large step. Those are
   * best found now, before others take new blocks.
   */
  beginStep(): void {
    if (!this.#hasStepped) {
      const kept = Math.min(this.#keptBetweenSteps, this.#watchedBytes);
      const isMuch = this.#watchedBytes - kept > Math.max(MIN_OLD_BYTES / 2, kept / 4);
      this.#keptBetweenSteps = kept;
      if (performance.now() > this.#nextMajorAt && (isMuch || this.#hasHeapGrown())) {
        const ceiling = this.#ceiling;
        this.#collectOld(0);
        this.#ceiling = Math.max(this.#ceiling, ceiling);
        this.#keptBetweenSteps = this.#watchedAfterRound = this.#watchedBytes;
      }
    }
    this.#oldBeforeStep = this.#oldBytes;
    this.isInStep = this.#hasStepped = true;
  }

  /** Each step leaves a little in the old generation, which V8 would let grow to three times what is alive. */
  #hasHeapGrown(): boolean {
    if (++this.#stepRounds % ROUNDS_PER_HEAP_CHECK !== 0) return false;
    const used = heapInUse();
    this.#leastHeap = Math.min(this.#leastHeap, used);
    return used > HEAP_GROWTH * this.#leastHeap;
  }

  endStep(): void {
    this.isInStep = false;
  }

  watch(allocation: Allocation, owner: object): void {
    allocation.slot = this.slots.hold(owner);
    this.#watched[allocation.slot] = allocation;
    this.#young.add(allocation);
    this.#watchedBytes += allocation.block.capacity;
    if (!this.isInStep) return;
    const needed = Math.min(this.#watchedBytes - this.#oldBeforeStep, PROMOTED_AFTER * MAX_STEP_BYTES);
    this.#stepBytes = Math.max(this.#stepBytes, needed);
  }

  forget(allocation: Allocation): void {
    const { slot } = allocation;
    if (slot === undefined) return;
    allocation.slot = undefined;
    this.#watched[slot] = undefined;
    this.slots.release(slot);
    this.#watchedBytes -= allocation.block.capacity;
    if (!this.#young.delete(allocation)) this.#oldBytes -= allocation.block.capacity;
  }

  /** Frees the blocks of every owner that is dead, short of a major collection. */
  freeAllDead(): void {
    collectYoung();
    this.#freeDead(this.#watched);
  }

  abandonAll(): void {
    for (const allocation of this.#watched) if (allocation !== undefined) this.#fates.abandon(allocation);
    this.#ceiling = SLACK;
    this.#stepBytes = 0;
  }

  /** Frees the young blocks whose owners have died. It returns false if collections cannot be forced here. */
  reclaim(allocatedBytes: number): boolean {
    if (!this.#hasStepped) this.#stepBytes /= 2;
    this.#hasStepped = this.isInStep;
    const canCollect = this.#reclaim(allocatedBytes);
    this.#watchedAfterRound = this.#watchedBytes;
    return canCollect;
  }

  #reclaim(allocatedBytes: number): boolean {
    this.#lastRound = allocatedBytes;
    if (this.#freeDead(this.#young) >= allocatedBytes / 2) return true;
    const start = performance.now();
    if (!collectYoung()) return false;
    const milliseconds = performance.now() - start;
    const mayHaveBeenMajor = milliseconds > MAJOR_MILLISECONDS;
    this.#freeDead(mayHaveBeenMajor ? this.#watched : this.#young);
    this.#budget.adapt({ milliseconds, mayHaveBeenMajor, ...this.#ageYoung() }, this.#ceiling / 2);
    return true;
  }

  /** Frees old blocks whose owners have died, if a new one of `bytes` would pass the ceiling. */
  makeRoom(bytes: number): void {
    this.#ceiling = Math.max(this.#ceiling, 2 * bytes + SLACK);
    this.#freshBytes += bytes;
    const isFull = bytes > this.headroom;
    if (this.#oldBytes < MIN_OLD_BYTES || !(isFull || this.#freshBytes > this.#oldBytes / 8)) return;
    // V8 may have had a major collection of its own.
    this.#freshBytes = 0;
    this.#freeDead(this.#watched);
    if (bytes <= this.headroom) return;
    // A collection takes time in proportion to the heap, and V8's own do not stop the program for all of it.
    this.#ceiling = Math.max(this.#ceiling, 2 * heapInUse());
    if (bytes > this.headroom) this.#collectOld(bytes);
  }

  /** Sets the ceiling by what is alive, with room for a new block of `bytes`. */
  #collectOld(bytes: number): void {
    const start = performance.now();
    collectOld();
    this.#nextMajorAt = start + (performance.now() - start) / MAX_MAJOR_SHARE;
    this.#freeDead(this.#watched);
    this.#leastHeap = heapInUse();
    let live = this.#leastHeap;
    for (const allocation of this.#watched) live += allocation?.bytes ?? 0;
    for (const allocation of this.#young) this.#age(allocation, PROMOTED_AFTER);
    // It has promoted the arrays that are being made. Those that replace them must fit too, or it would never end.
    const turnover = 3 * Math.max(bytes, Math.min(this.#lastRound, MAX_ARRAYS_AT_ONCE * bytes));
    const least =
      Math.max(1.25 * (this.#watchedBytes + bytes), this.#watchedBytes + turnover) + MIN_OLD_BYTES;
    this.#ceiling = Math.max(GROWTH * live + SLACK, least);
    this.#budget.limitTo(this.#ceiling / 2);
  }

  #freeDead(allocations: Iterable<Allocation | undefined>): number {
    let bytes = 0;
    for (const allocation of allocations) {
      if (allocation === undefined || this.slots.get(allocation.slot as number) !== undefined) continue;
      bytes += allocation.block.capacity;
      this.#fates.free(allocation);
    }
    return bytes;
  }

  #age(allocation: Allocation, collections: number): void {
    allocation.collectionsSurvived += collections;
    const { collectionsSurvived, block } = allocation;
    if (block.capacity < SMALL_BYTES) {
      if (collectionsSurvived >= SMALL_FORGOTTEN_AFTER) this.#fates.abandon(allocation);
    } else if (collectionsSurvived >= PROMOTED_AFTER) {
      this.#young.delete(allocation);
      this.#oldBytes += block.capacity;
    }
  }

  /** Counts a minor collection that the young have survived. */
  #ageYoung(): Pick<Collection, "surviving" | "promoted"> {
    let surviving = 0;
    let promoted = 0;
    for (const allocation of this.#young) {
      const survived = allocation.collectionsSurvived + 1;
      if (survived <= PROMOTED_AFTER) surviving += allocation.block.capacity;
      if (survived === PROMOTED_AFTER) promoted += allocation.block.capacity;
      this.#age(allocation, 1);
    }
    return { surviving, promoted };
  }
}
