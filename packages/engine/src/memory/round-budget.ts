// Adapts the bytes that are allocated in a round, between two searches for dead arrays, to how the collections go.
// A small budget keeps blocks in the cache. A large one gives arrays time to die young.

/** V8 then moves an object to the old generation, where no minor collection will find it dead. */
export const PROMOTED_AFTER = 2;

const MIB = 2 ** 20;
const MAX_BUDGET = 128 * MIB;
/** Milliseconds for each MiB of budget, above which collections cost more than a larger budget would. */
const COSTLY = 0.1;
/** After the largest budget has proved too small, so many collections pass before a large one is tried again. */
const RESIGNED = 1024;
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

/** How a forced minor collection went. */
export interface Collection {
  readonly milliseconds: number;
  readonly mayHaveBeenMajor: boolean;
  /** The bytes of the young blocks that outlived it, and of those among them that it promoted. */
  readonly surviving: number;
  readonly promoted: number;
}

export class RoundBudget {
  #bytes: number;
  readonly #least: number;
  #costlyInARow = 0;
  #easyInARow = 0;
  /** How many easy collections in a row halve the budget. */
  #patience = QUICK;
  #lastChange: "grew" | "shrank" | undefined;
  #collectionsSinceChange = 0;
  #collectionsSinceMajor = Infinity;
  /** The collections, counted from the last change, in which arrays were promoted. */
  #strikes: number[] = [];
  /** For how many more collections the budget does not grow. */
  #resignation = 0;

  constructor(least: number) {
    this.#bytes = least;
    this.#least = least;
  }

  /** The budget, cut to `most` unless that is below the least. */
  within(most: number): number {
    return Math.max(this.#least, Math.min(this.#bytes, most));
  }

  limitTo(most: number): void {
    this.#bytes = Math.min(this.#bytes, most);
  }

  /** @param most It does not grow past this. */
  adapt({ milliseconds, mayHaveBeenMajor, surviving, promoted }: Collection, most: number): void {
    const budget = this.#bytes;
    this.#collectionsSinceMajor = mayHaveBeenMajor ? 0 : this.#collectionsSinceMajor + 1;
    const cost = milliseconds / (budget / MIB);
    const isEasy = promoted === 0 && surviving <= budget / 4 && cost <= COSTLY / 2;
    this.#costlyInARow = cost > COSTLY ? this.#costlyInARow + 1 : 0;
    this.#easyInARow = isEasy ? this.#easyInARow + 1 : 0;
    const now = ++this.#collectionsSinceChange;
    // What is promoted just after it grew was allocated before it, and a major collection promotes even the dead.
    const isTelling =
      (now > PROMOTED_AFTER || this.#lastChange !== "grew") && this.#collectionsSinceMajor >= PROMOTED_AFTER;
    if (promoted > budget / 16 && isTelling) {
      this.#strikes = [...this.#strikes.filter((then) => now - then < STRIKE_MEMORY), now];
    }
    if (this.#resignation > 0) this.#resignation--;
    const outlivesRounds = this.#strikes.length >= STRIKES;
    if (outlivesRounds && (this.#resignation > 0 || budget === MAX_BUDGET)) {
      // Arrays that are kept for long grow old whatever the budget, and the room is better spent on them.
      this.#resignation ||= RESIGNED;
      this.#change("shrank", Math.max(budget / 4, this.#least), QUICK);
    } else if (outlivesRounds || this.#costlyInARow === COSTLY_STREAK) {
      // If whole rounds outlive two collections, twice the budget would still be too little.
      const factor = promoted > 0.75 * budget ? 4 : 2;
      const undoesHalving = this.#lastChange === "shrank" && now <= STRIKE_MEMORY;
      this.#change("grew", Math.min(factor * budget, MAX_BUDGET, most), undoesHalving ? WARY : QUICK);
    } else if (this.#easyInARow >= this.#patience && budget > this.#least) {
      this.#change("shrank", Math.max(budget / 2, this.#least), QUICK);
    }
  }

  #change(change: "grew" | "shrank", budget: number, patience: number): void {
    this.#bytes = budget;
    this.#patience = patience;
    this.#lastChange = change;
    this.#collectionsSinceChange = 0;
    this.#strikes = [];
    this.#costlyInARow = 0;
    this.#easyInARow = 0;
  }
}
