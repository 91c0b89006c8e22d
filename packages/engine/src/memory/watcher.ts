// Finds out which owners of memory have died, even inside a synchronous loop, where finalizers never run.
//
// The addon holds each owner weakly. After every `budget` bytes allocated, the pool has the watcher look for the
// dead ones, and it forces a minor collection if too few have gone.
import type { Addon } from "@ndkit/native";
import { collectYoung } from "./collector.ts";

export interface Watched {
  readonly block: { readonly capacity: number };
  /** The addon's slot that holds the owner. */
  slot: number | undefined;
  collectionsSurvived: number;
}

const MIB = 2 ** 20;
const MAX_BUDGET = 128 * MIB;
/** Milliseconds for each MiB of budget, above which collections cost more than a larger budget would. */
const COSTLY = 0.1;

/** V8 then moves an object to the old generation, where no minor collection will find it dead. */
const PROMOTED_AFTER = 2;
/**
 * A major collection promotes dead arrays too, and only the next one frees them. Replacing their blocks can set
 * that off, and so on without end. So the old are watched for longer, as far as their size pays for the polling.
 */
const forgottenAfter = (bytes: number) => 8 + bytes / 2 ** 16;
/**
 * The budget grows when arrays are promoted in this many of the last 16 collections. Fewer would not do, since a
 * major collection promotes a whole round, and the fresh blocks of a larger budget would set off the next one.
 */
const STRIKES = 3;
const STRIKE_MEMORY = 16;
/** It also grows after this many costly collections in a row. */
const COSTLY_STREAK = 8;
/** It halves after this many easy ones: usually, and after a halving that proved wrong. */
const QUICK = 2;
const WARY = 32;

export class Watcher<Allocation extends Watched> {
  readonly addon: Addon;
  budget: number;
  readonly #leastBudget: number;
  /** The allocation in each slot. */
  readonly #watched: (Allocation | undefined)[] = [];
  readonly #freeSlots: number[] = [];
  #costlyInARow = 0;
  #easyInARow = 0;
  /** How many easy collections in a row halve the budget. */
  #patience = QUICK;
  #lastChange: "grew" | "shrank" | undefined;
  #collectionsSinceChange = 0;
  /** The collections, counted from the last change, in which arrays were promoted. */
  #strikes: number[] = [];

  constructor(addon: Addon, leastBudget: number) {
    this.addon = addon;
    this.budget = leastBudget;
    this.#leastBudget = leastBudget;
  }

  watch(allocation: Allocation, owner: object): void {
    allocation.slot = this.#freeSlots.pop() ?? this.#watched.length;
    this.addon.watch(allocation.slot, owner);
    this.#watched[allocation.slot] = allocation;
  }

  forget(allocation: Allocation): void {
    // The slot's weak reference keeps nothing alive, so it stays until the slot is used again.
    const { slot } = allocation;
    if (slot === undefined) return;
    allocation.slot = undefined;
    this.#watched[slot] = undefined;
    this.#freeSlots.push(slot);
  }

  forEach(visit: (allocation: Allocation) => void): void {
    for (const allocation of this.#watched) if (allocation !== undefined) visit(allocation);
  }

  /**
   * Passes each allocation whose owner has died to `free`, and each that is no longer worth watching to `abandon`.
   * Both must forget it. It returns false if collections cannot be forced here.
   */
  reclaim(
    allocatedBytes: number,
    free: (allocation: Allocation) => void,
    abandon: (allocation: Allocation) => void,
  ): boolean {
    if (this.#watched.length === this.#freeSlots.length || this.#reclaimDead(free) >= allocatedBytes / 2)
      return true;
    const start = performance.now();
    if (!collectYoung()) return false;
    const milliseconds = performance.now() - start;
    this.#reclaimDead(free);
    this.#adaptBudget(milliseconds, abandon);
    return true;
  }

  #reclaimDead(free: (allocation: Allocation) => void): number {
    let bytes = 0;
    for (const allocation of this.#watched) {
      if (allocation === undefined || !this.addon.isCollected(allocation.slot as number)) continue;
      bytes += allocation.block.capacity;
      free(allocation);
    }
    return bytes;
  }

  /** A small budget keeps blocks in the cache. A large one gives arrays time to die young. */
  #adaptBudget(milliseconds: number, abandon: (allocation: Allocation) => void): void {
    const { budget } = this;
    let surviving = 0;
    let promoted = 0;
    for (const allocation of this.#watched) {
      if (allocation === undefined) continue;
      const survived = ++allocation.collectionsSurvived;
      if (survived <= PROMOTED_AFTER) surviving += allocation.block.capacity;
      if (survived === PROMOTED_AFTER) promoted += allocation.block.capacity;
      if (survived >= forgottenAfter(allocation.block.capacity)) abandon(allocation);
    }
    const cost = milliseconds / (budget / MIB);
    const isEasy = promoted === 0 && surviving <= budget / 4 && cost <= COSTLY / 2;
    this.#costlyInARow = cost > COSTLY ? this.#costlyInARow + 1 : 0;
    this.#easyInARow = isEasy ? this.#easyInARow + 1 : 0;
    const now = ++this.#collectionsSinceChange;
    // What is promoted just after it grew was allocated before it.
    if (promoted > budget / 16 && (now > PROMOTED_AFTER || this.#lastChange !== "grew")) {
      this.#strikes = [...this.#strikes.filter((then) => now - then < STRIKE_MEMORY), now];
    }
    if (this.#strikes.length === STRIKES || this.#costlyInARow === COSTLY_STREAK) {
      // If whole rounds outlive two collections, twice the budget would still be too little.
      const factor = promoted > 0.75 * budget ? 4 : 2;
      const undoesHalving = this.#lastChange === "shrank" && now <= STRIKE_MEMORY;
      this.#change("grew", Math.min(factor * budget, MAX_BUDGET), undoesHalving ? WARY : QUICK);
    } else if (this.#easyInARow >= this.#patience && budget > this.#leastBudget) {
      this.#change("shrank", Math.max(budget / 2, this.#leastBudget), QUICK);
    }
  }

  #change(change: "grew" | "shrank", budget: number, patience: number): void {
    this.budget = budget;
    this.#patience = patience;
    this.#lastChange = change;
    this.#collectionsSinceChange = 0;
    this.#strikes = [];
    this.#costlyInARow = 0;
    this.#easyInARow = 0;
  }
}
