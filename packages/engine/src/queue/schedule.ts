// Which nodes of a batch to store, and the plan that does it. Schedules are cached by the structure of their batch.
import { sameShape } from "@ndkit/shape";
import { describeDense } from "../descriptor.ts";
import { fuse } from "../fusion/fuse.ts";
import type { Storage } from "../memory/storage.ts";
import { Plan } from "../plan.ts";
import type { Placeholder } from "../trace.ts";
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

export interface Fused {
  /** Its inputs are the leaves. */
  readonly plan: Plan;
  /** The nodes that it makes, and the heavy ones that it leaves lazy. */
  readonly stored: readonly number[];
  readonly heavy: readonly number[];
}

export class Schedule implements Origin {
  readonly #key: readonly number[];
  readonly #links: readonly number[];
  /** The items of all its runs so far. */
  work = 0;
  /** What its first run cost beyond running each call at once, until it has a second. */
  debt = 0;
  /** For how many more runs its checks are expected to fail. */
  distrust = 0;
  #runs = 0;
  #forgetsAt = FORGETTING ** 2;
  readonly #reads = new Map<number, number>();
  readonly #learned = new Set<number>();
  readonly #kept = new Set<number>();
  #fused: Fused | undefined;

  constructor({ key, links }: Batch) {
    this.#key = key;
    this.#links = links;
  }

  get isFused(): boolean {
    return this.#runs > 0;
  }

  suits({ key, links }: Batch): boolean {
    return sameShape(key, this.#key) && sameShape(links, this.#links);
  }

  noteRead(index: number): void {
    const reads = 1 + (this.#reads.get(index) ?? 0);
    this.#reads.set(index, reads);
    if (reads * RUNS_PER_READ < this.#runs || this.#learned.has(index)) return;
    this.#learned.add(index);
    this.#fused = undefined;
  }

  noteKept(index: number): void {
    if (!this.#kept.has(index)) this.#fused = undefined;
    this.#kept.add(index);
  }

  /** Counts a run. */
  fusedFor(batch: Batch, policy: Policy): Fused {
    if (++this.#runs === this.#forgetsAt) {
      if (this.#learned.size > 0) this.#fused = undefined;
      this.#learned.clear();
      this.#reads.clear();
      [this.#runs, this.#forgetsAt] = [1, FORGETTING * this.#forgetsAt];
    }
    this.#fused ??= this.#fuse(batch, policy);
    return this.#fused;
  }

  #choose({ nodes, leaves, links }: Batch, audits: boolean): { stored: number[]; heavy: number[] } {
    const [stored, heavy]: number[][] = [[], []];
    const pins: Set<Storage>[] = [];
    let link = 0;
    for (const [index, { recipe, storage, isOwned, isWanted }] of nodes.entries()) {
      const { plan, sources } = recipe as Recipe;
      const pinned = new Set<Storage>();
      for (const source of sources) {
        const from = links[link++];
        if (source !== undefined)
          for (const own of from < 0 ? [leaves[~from].storage] : pins[from]) pinned.add(own);
      }
      const pinsMuch = isOwned && isHeavy(pinned, storage.byteLength);
      const isExpected = isWanted || this.#learned.has(index) || this.#kept.has(index);
      const isStored = isExpected || (isOwned && plan.shrinks) || (pinsMuch && !audits);
      if (isStored) stored.push(index);
      else if (pinsMuch) heavy.push(index);
      pins.push(isStored ? new Set([storage]) : pinned);
    }
    return { stored, heavy };
  }

  #fuse(batch: Batch, { audits, keepsTemporaries }: Policy): Fused {
    const { stored: chosen, heavy } = this.#choose(batch, audits);
    const { trace, results, versions } = splice(batch);
    const wanted = chosen.map((index) => results[index]);
    const launches = fuse(trace, { wanted, materialized: versions, inputsMayOverlap: false });
    const written = new Set(launches.flatMap(({ written }) => written.map(({ storage }) => storage)));
    const isMade = (index: number) => (results[index] as Placeholder).input < 0;
    const isKept = (index: number) =>
      keepsTemporaries && batch.nodes[index].isOwned && written.has(results[index]);
    const stored = [...results.keys()].filter(
      (index) => isMade(index) && (chosen.includes(index) || isKept(index)),
    );
    const outputs = stored.map((index) => new View(describeDense("uint8", []), results[index], 0));
    return { plan: new Plan(trace, outputs, undefined, launches), stored, heavy };
  }
}

const schedules = new Map<number, Schedule>();
let keyNumbers = 0;

export function scheduleFor(batch: Batch, { audits, keepsTemporaries }: Policy): Schedule {
  batch.key.push(2 * +audits + +keepsTemporaries);
  const { hash } = batch;
  let schedule = schedules.get(hash);
  if (schedule?.suits(batch)) return schedule;
  keyNumbers += batch.key.length;
  if (keyNumbers > MAX_KEY_NUMBERS) {
    schedules.clear();
    keyNumbers = batch.key.length;
  }
  schedule = new Schedule(batch);
  schedules.set(hash, schedule);
  return schedule;
}
