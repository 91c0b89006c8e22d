// Finds out which borrowers of memory have died, even inside a synchronous loop, where finalizers never run.
//
// The addon holds each borrower weakly. After every `budget` bytes lent, the pool has the watcher look for the
// dead ones, and it forces a minor collection if too few have gone.
import type { Addon } from "./addon.ts";
import { collectYoung } from "./collector.ts";

export interface Watched {
  readonly block: { readonly capacity: number };
  /** The addon's slot that holds the borrower. */
  slot?: number;
  collectionsSurvived?: number;
}

const MIB = 2 ** 20;
const MAX_BUDGET = 128 * MIB;
/** Milliseconds for each MiB of budget, above which collections cost more than a larger budget would. */
const COSTLY = 0.1;

export class Watcher<Loan extends Watched> {
  readonly addon: Addon;
  budget: number;
  readonly #leastBudget: number;
  readonly #watched = new Set<Loan>();
  readonly #freeSlots: number[] = [];
  #costlyInARow = 0;
  #easyInARow = 0;

  constructor(addon: Addon, leastBudget: number) {
    this.addon = addon;
    this.budget = leastBudget;
    this.#leastBudget = leastBudget;
  }

  watch(loan: Loan, borrower: object): void {
    loan.slot = this.#freeSlots.pop() ?? this.#watched.size;
    loan.collectionsSurvived = 0;
    this.addon.watch(loan.slot, borrower);
    this.#watched.add(loan);
  }

  forget(loan: Loan): void {
    if (!this.#watched.delete(loan)) return;
    this.addon.watch(loan.slot as number);
    this.#freeSlots.push(loan.slot as number);
  }

  forgetAll(): void {
    for (const loan of this.#watched) this.forget(loan);
  }

  /** Passes each loan whose borrower has died to `repay`. It returns false if collections cannot be forced here. */
  reclaim(lentBytes: number, repay: (loan: Loan) => void): boolean {
    if (this.#watched.size === 0 || this.#reclaimDead(repay) >= lentBytes / 2) return true;
    const start = performance.now();
    if (!collectYoung()) return false;
    const milliseconds = performance.now() - start;
    this.#reclaimDead(repay);
    this.#adaptBudget(milliseconds);
    return true;
  }

  #reclaimDead(repay: (loan: Loan) => void): number {
    let bytes = 0;
    for (const loan of this.#watched) {
      if (!this.addon.isCollected(loan.slot as number)) continue;
      bytes += loan.block.capacity;
      this.forget(loan);
      repay(loan);
    }
    return bytes;
  }

  /** A small budget keeps blocks in the cache. A large one gives arrays time to die young. */
  #adaptBudget(milliseconds: number): void {
    const { budget } = this;
    let surviving = 0;
    let promoted = 0;
    for (const loan of this.#watched) {
      surviving += loan.block.capacity;
      loan.collectionsSurvived = (loan.collectionsSurvived ?? 0) + 1;
      if (loan.collectionsSurvived < 2) continue;
      // V8 has moved it to the old generation, where no minor collection will find it dead.
      promoted += loan.block.capacity;
      this.forget(loan);
    }
    const cost = milliseconds / (budget / MIB);
    const isEasy = promoted === 0 && surviving <= budget / 4 && cost <= COSTLY / 2;
    this.#costlyInARow = cost > COSTLY ? this.#costlyInARow + 1 : 0;
    this.#easyInARow = isEasy ? this.#easyInARow + 1 : 0;
    if (promoted > budget / 16 || this.#costlyInARow === 2) this.budget = Math.min(2 * budget, MAX_BUDGET);
    else if (this.#easyInARow === 2) this.budget = Math.max(budget / 2, this.#leastBudget);
    else return;
    this.#costlyInARow = 0;
    this.#easyInARow = 0;
  }
}
