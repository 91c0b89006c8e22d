// Finds the heavy recipes that users have kept, before those can hold much memory.
//
// The addon holds each weakly. The pool forces a major collection before it grows far past what is alive, and any that
// survive one are real.
import { collectOld, majorCollections } from "../memory/collector.ts";
import { weakSlots } from "../memory/pool.ts";
import { SMALL_BYTES } from "../memory/watcher.ts";
import type { WeakSlots } from "../memory/weak-slots.ts";
import { isMemorySteady, noteHeavyRecipe } from "./growth.ts";
import { addAncestors, isLazy, type Node } from "./node.ts";

const MIN_SWEPT = 256;
const MAX_UNCOUNTED_BYTES = 24 * 2 ** 20;
/** The latest survivors may be only the variables of a function that is still running. */
const SPARED_BATCHES = 2;

let slots: WeakSlots | undefined;
/** In the order of their making. */
let watched: number[] = [];
/** How many of them were there at the last major collection that has been seen, and how many of those there had been. */
let older = 0;
let majorsSeen = 0;
let sweepAt = MIN_SWEPT;

function noteCollections(): void {
  if (majorsSeen !== majorCollections()) [majorsSeen, older] = [majorCollections(), watched.length];
}

/** Whether heavy recipes may be left, since they would not go unnoticed. */
export function canAudit(isOnHost: boolean): boolean {
  return weakSlots() !== undefined || (isOnHost && isMemorySteady());
}

export function watchRecipe(node: Node): void {
  if (weakSlots() === undefined) {
    noteHeavyRecipe();
    return;
  }
  slots = weakSlots() as WeakSlots;
  noteCollections();
  if (watched.push(slots.hold(node)) < sweepAt || older > 0) return;
  const alive: number[] = [];
  const pinned = new Set<Node>();
  for (const slot of watched) {
    const held = slots.get(slot) as Node | undefined;
    if (isLazy(held)) {
      alive.push(slot);
      addAncestors(held, pinned);
    } else slots.release(slot);
  }
  // The pool loses count of small blocks that live long, and would force no collection for them.
  let uncounted = 0;
  for (const { recipe, storage } of pinned) {
    if (recipe === undefined && storage.byteLength < SMALL_BYTES) uncounted += storage.byteLength;
  }
  if (uncounted > MAX_UNCOUNTED_BYTES) collectOld();
  watched = alive;
  sweepAt = 2 * watched.length + MIN_SWEPT;
}

/** Those that have survived a major collection since the last call, unless only as part of another's recipe. */
export function keptRecipes(): Node[] | undefined {
  noteCollections();
  if (older === 0 || slots === undefined) return undefined;
  const [kept, spared]: Node[][] = [[], []];
  const ancestors = new Set<Node>();
  const batches = new Set<number>();
  for (const slot of watched.splice(0, older).reverse()) {
    const node = slots.get(slot) as Node | undefined;
    slots.release(slot);
    if (!isLazy(node) || !node.isOwned || node.isLost || ancestors.has(node)) continue;
    (batches.add(node.batch).size > SPARED_BATCHES ? kept : spared).push(node);
    addAncestors(node, ancestors);
  }
  older = 0;
  watched.unshift(...spared.reverse().map((node) => (slots as WeakSlots).hold(node)));
  return kept;
}
