// Which nodes of a batch to store, and the plan that does it. Schedules are cached by the structure of their batch.
import { sameShape } from "@ndkit/shape";
import { describeDense } from "../descriptor.ts";
import { fuse } from "../fusion/fuse.ts";
import type { Storage } from "../memory/storage.ts";
import { storagesWritten } from "../operation.ts";
import { Plan } from "../plan.ts";
import { View } from "../view.ts";
import type { Batch } from "./batch.ts";
import { isHeavy, type Origin, type Recipe } from "./node.ts";
import { splice } from "./splice.ts";

/** A node is stored once it has been read later in one run out of so many. */
const RUNS_PER_READ = 8;
/** Reads of a stored node go unseen. So what was learned is forgotten now and then, each time this much later. */
const FORGETTING = 8;
/** The cache is emptied when its keys are this long in all. */
const MAX_KEY_NUMBERS = 2 ** 17;

export interface Policy {
  /** Whether a heavy recipe may be left, since it will be found if it was kept. */
  readonly audits: boolean;
  /** Whether to keep whatever has to lie in memory for a while anyway. */
  readonly keepsTemporaries: boolean;
}

/** What a schedule does, until it learns better. */
export interface Choice {
  /** For each node, whether it gets memory. */
  readonly isStored: boolean[];
  /** The heavy nodes that it leaves lazy. */
  readonly heavy: readonly number[];
  /** The fused loops, once there are some. Their inputs are the leaves, and their results the stored nodes. */
  plan: Plan | undefined;
}

export class Schedule implements Origin {
  readonly #key: readonly number[];
  readonly #links: readonly number[];
  readonly #policy: Policy;
  /** The items of all its runs so far. */
  work = 0;
  /** For how many more runs its checks are expected to fail. */
  distrust = 0;
  #runs = 0;
  #forgetsAt = FORGETTING ** 2;
  readonly #reads = new Map<number, number>();
  readonly #learned = new Set<number>();
  readonly #kept = new Set<number>();
  #choice: Choice | undefined;

  constructor({ key, links }: Batch, policy: Policy) {
    this.#key = key;
    this.#links = links;
    this.#policy = policy;
  }

  suits({ key, links }: Batch): boolean {
    return sameShape(key, this.#key) && sameShape(links, this.#links);
  }

  noteRead(index: number): void {
    const reads = 1 + (this.#reads.get(index) ?? 0);
    this.#reads.set(index, reads);
    if (reads * RUNS_PER_READ < this.#runs || this.#learned.has(index)) return;
    this.#learned.add(index);
    this.#choice = undefined;
  }

  noteKept(index: number): void {
    if (!this.#kept.has(index)) this.#choice = undefined;
    this.#kept.add(index);
  }

  /** Counts a run, and says what to do in it. */
  begin(batch: Batch): Choice {
    this.work += batch.items;
    if (++this.#runs === this.#forgetsAt) {
      if (this.#learned.size > 0) this.#choice = undefined;
      this.#learned.clear();
      this.#reads.clear();
      [this.#runs, this.#forgetsAt] = [1, FORGETTING * this.#forgetsAt];
    }
    this.#choice ??= this.#choose(batch);
    return this.#choice;
  }

  #choose({ nodes, leaves, links }: Batch): Choice {
    const heavy: number[] = [];
    const pins: Set<Storage>[] = [];
    let link = 0;
    const isStored = nodes.map(({ recipe, storage, isOwned, isWanted }, index) => {
      const { plan, effect, sources } = recipe as Recipe;
      const pinned = new Set<Storage>();
      for (const source of sources) {
        const from = links[link++];
        if (source === undefined) continue;
        for (const own of from < 0 ? [leaves[~from].storage] : pins[from]) pinned.add(own);
      }
      const pinsMuch = isOwned && isHeavy(pinned, storage.byteLength);
      const isExpected = isWanted || this.#learned.has(index) || this.#kept.has(index);
      const stores = isExpected || (isOwned && plan.shrinks) || (pinsMuch && !this.#policy.audits);
      if (pinsMuch && !stores) heavy.push(index);
      pins.push(stores ? new Set([storage]) : pinned);
      return stores && effect !== "overwrite";
    });
    return { isStored, heavy, plan: undefined };
  }

  /** The plan for the run that has begun. */
  fuse(batch: Batch): Plan {
    const choice = this.#choice as Choice;
    if (choice.plan !== undefined) return choice.plan;
    const { isStored } = choice;
    const { trace, results, versions } = splice(batch);
    const stored = () => results.filter((_, index) => isStored[index]);
    const launches = fuse(trace, { wanted: stored(), materialized: versions, inputsMayOverlap: false });
    if (this.#policy.keepsTemporaries) {
      const written = new Set(launches.flatMap(storagesWritten));
      for (const [index, { isOwned, recipe }] of batch.nodes.entries()) {
        isStored[index] ||= isOwned && recipe?.effect !== "overwrite" && written.has(results[index]);
      }
    }
    const outputs = stored().map((storage) => new View(describeDense("uint8", []), storage, 0));
    choice.plan = new Plan(trace, outputs, undefined, launches);
    return choice.plan;
  }
}

const schedules = new Map<number, Schedule>();
let keyNumbers = 0;

export function scheduleFor(batch: Batch, policy: Policy): Schedule {
  batch.key.push(2 * +policy.audits + +policy.keepsTemporaries);
  const { hash } = batch;
  let schedule = schedules.get(hash);
  if (schedule?.suits(batch)) return schedule;
  keyNumbers += batch.key.length;
  if (keyNumbers > MAX_KEY_NUMBERS) {
    schedules.clear();
    keyNumbers = batch.key.length;
  }
  schedule = new Schedule(batch, policy);
  schedules.set(hash, schedule);
  return schedule;
}
