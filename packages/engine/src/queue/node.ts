// The items that a storage has at one moment, as the queue knows them. They never change: a write makes another node.
//
// A lazy node has a recipe in place of memory. Nothing points to it but its storage and the recipes that read it, so one
// in the middle of a chain simply dies with its array, and one that was kept is computed when it is read.
import { MAX_PIECE_BYTES } from "../memory/slabs.ts";
import type { Pending, Storage } from "../memory/storage.ts";
import type { Plan } from "../plan.ts";
import { View } from "../view.ts";

/**
 * What a plan does with its result: makes it anew, makes it from the storage of the first input with part of that
 * replaced, or writes it to the first input in place.
 */
export type Effect = "new" | "update" | "overwrite";

/** It is built without literals. V8 would make those old once a few had been kept, and dead ones would then hold their sources. */
export class Recipe {
  readonly plan: Plan;
  readonly effect: Effect;
  /** They give the layout of each input, and its items too if it has no source. */
  readonly inputs: View[];
  readonly sources: (Node | undefined)[];

  constructor(plan: Plan, effect: Effect, inputs: readonly View[]) {
    this.plan = plan;
    this.effect = effect;
    this.inputs = inputs.slice();
    this.sources = (inputs.slice() as unknown[]).fill(undefined) as undefined[];
  }
}

/** Where a node was left lazy, which would like to hear if that was a mistake. */
export interface Origin {
  noteRead(index: number): void;
  noteKept(index: number): void;
}

let losses = 0;

/** Disposes of an array whose items will never be right. The recipes that read it do not inherit them, and are lost too. */
export function disposeAsLost(storage: Storage): void {
  storage.pending = undefined;
  storage.dispose();
  losses++;
}

export function isLazy(node: Node | undefined): node is Node {
  return node?.recipe !== undefined;
}

/** A recipe is heavy if it keeps more than this many times its own bytes alive. */
const MAX_PINNED_RATIO = 2;

export function isHeavy(pinned: Iterable<Storage>, ownBytes: number): boolean {
  let bytes = 0;
  for (const { byteLength } of pinned) bytes += byteLength;
  return bytes > MAX_PINNED_RATIO * ownBytes + MAX_PIECE_BYTES;
}

/** Adds all that a node's recipe reads, however indirectly, to `found`. */
export function addAncestors({ recipe }: Node, found: Set<Node>): Set<Node> {
  for (const source of recipe?.sources ?? []) {
    if (source !== undefined && !found.has(source)) addAncestors(source, found.add(source));
  }
  return found;
}

export class Node implements Pending {
  /** Where the items lie, or will. */
  storage: Storage;
  recipe: Recipe | undefined;
  /** Whether jobs are filling the storage, which they touch as they would any other. */
  isBeingStored = false;
  /** Whether the storage is still that of an array, which a user may have kept. */
  isOwned = true;
  /** How many recipes read it. Those that have died still count. */
  holders = 0;

  /** Its place in the queue, or -1, and that of the last node there that reads it. */
  position = -1;
  lastReader = -1;
  /** Whether it is known to be read again, so that it had better be stored. */
  isWanted = false;
  /** Whether `fuse` has said that it is not wanted, unless it is a result. */
  isTransient = false;
  /** The bytes of the largest stored array that it is computed from, and about how many recipes lie between. */
  sourceBytes = 0;
  steps = 0;
  /** How many times its recipe has been needed again, after a run had left it lazy. */
  reuses = 0;
  /** A bound on its items, read as int32, once something has asked. */
  magnitude: number | undefined;
  /** Whether it updates an array that had been stored, and so is likely to outlive the chain. */
  wasStored = false;
  /** How many updates in a row it is. */
  updates = 0;

  origin: Origin | undefined;
  /** Its number in the last batch that it was part of, and which batch that was. */
  index = 0;
  batch = 0;
  /** The count of losses at which it was last known to be spared. */
  #sparedAt = losses;
  readonly #compute: (nodes: readonly Node[]) => void;

  /** @param compute Runs the queue, and stores the nodes that it is given. */
  constructor(storage: Storage, recipe: Recipe | undefined, compute: (nodes: readonly Node[]) => void) {
    this.storage = storage;
    this.recipe = recipe;
    this.#compute = compute;
  }

  /** A recipe's input, with the items that it had when the recipe was made. */
  static inputOf({ inputs, sources }: Recipe, i: number): View {
    const view = inputs[i];
    const storage = sources[i]?.storage;
    return storage === undefined || storage === view.storage
      ? view
      : new View(view.descriptor, storage, view.offset);
  }

  /** Whether its items, or any that it is computed from, have been lost. */
  get isLost(): boolean {
    if (this.#sparedAt === losses) return false;
    if (this.storage.isDisposed || this.recipe?.sources.some((source) => source?.isLost)) return true;
    this.#sparedAt = losses;
    return false;
  }

  beforeRead(): void {
    if (this.recipe !== undefined && !this.isBeingStored) this.#compute([this]);
  }

  beforeWrite(): void {
    if (this.isBeingStored) return;
    const { storage } = this;
    // The recipes that read it may be about to run, which would spare a copy.
    if (this.recipe !== undefined || storage.byteLength > MAX_PIECE_BYTES) this.#compute([this]);
    if (storage.pending !== this) return;
    this.storage = storage.copyOnWrite();
    this.isOwned = false;
    storage.pending = undefined;
  }

  beforeRelease(): void {
    const { storage } = this;
    this.isOwned = false;
    storage.pending = undefined;
    if (this.holders > 0) this.storage = storage.handOver();
    else this.#dropRecipe();
  }

  /** Its storage has its items now. */
  markStored(): void {
    this.#dropRecipe();
    this.origin = undefined;
    if (this.holders === 0) this.#retire();
  }

  /** One of its holders lets go. */
  release(): void {
    if (--this.holders === 0) this.#retire();
  }

  #dropRecipe(): void {
    const sources = this.recipe?.sources;
    this.recipe = undefined;
    for (let i = 0; sources !== undefined && i < sources.length; i++) sources[i]?.release();
  }

  /** No recipe reads it any more. */
  #retire(): void {
    if (!this.isOwned) {
      this.#dropRecipe();
      this.storage.dispose();
    } else if (this.recipe === undefined && this.storage.pending === this) {
      this.storage.pending = undefined;
    }
  }
}
