// Decides whether a call waits, and makes its node.
import { canAllocate } from "@ndkit/primitives/internal";
import { endRoundIfOver } from "../memory/pool.ts";
import { MAX_IMMEDIATE_BYTES, Storage } from "../memory/storage.ts";
import { activeRecorder, type Plan } from "../plan.ts";
import { thresholds } from "../thresholds.ts";
import { View } from "../view.ts";
import { type Effect, Node, Recipe } from "./node.ts";
import { isUsuallyAlone } from "./profit.ts";
import { enqueue, evaluateFused, evaluateNodes, isQueueEmpty, noteReader, runAtOnce } from "./queue.ts";

/** Each update of a lazy array cuts the loop that makes it into more regions. */
const MAX_UPDATES = 8;
/** A write to less than this share of a stored array is not worth a new copy of the rest. */
const MIN_UPDATED_SHARE = 1 / 4;

const MAX_COUNTED_STEPS = 1024;

let isFusing = false;

export function lazyNodeOf({ storage }: View): Node | undefined {
  const node = storage.pending as Node | undefined;
  return node?.recipe === undefined ? undefined : node;
}

function lazyNodesOf(views: readonly View[]): Node[] {
  const nodes: Node[] = [];
  for (let i = 0; i < views.length; i++) {
    const node = lazyNodeOf(views[i]);
    if (node !== undefined) nodes.push(node);
  }
  return nodes;
}

function isLarge({ items, place }: Plan): boolean {
  if (place?.hasCostlyJobs) return items > 0;
  return items >= (isFusing ? thresholds.fusedItems : thresholds.deferredItems);
}

/** Whether a call is worth its waiting, even if its inputs are ready. */
export function beginsChain(plan: Plan): boolean {
  return isLarge(plan) && (isFusing || !isUsuallyAlone(plan));
}

/** Finishes these arrays, in one run with all else that is queued. */
export function evaluateViews(views: readonly View[]): void {
  const nodes = lazyNodesOf(views);
  if (nodes.length > 0 || !isQueueEmpty()) evaluateNodes(nodes);
}

/** Calls `f`, and then finishes only the arrays that `viewsOf` finds in its result, and those that it wrote to. */
export function runFused<Result>(f: () => Result, viewsOf: (result: Result) => View[]): Result {
  if (isFusing) return f();
  isFusing = true;
  let result: Result;
  try {
    result = f();
  } finally {
    isFusing = false;
  }
  evaluateFused(lazyNodesOf(viewsOf(result)));
  return result;
}

/**
 * A node for the call, which holds the items that its inputs have now.
 *
 * @param waits If not, nothing can happen to its stored inputs before it runs.
 * @param skipped How many of the first inputs it does not read.
 */
function nodeFor(
  plan: Plan,
  given: readonly View[],
  storage: Storage,
  effect: Effect,
  waits: boolean,
  skipped = 0,
): Node {
  const recipe = new Recipe(plan, effect, given);
  const { inputs, sources } = recipe;
  const node = new Node(storage, recipe, evaluateNodes);
  node.isTransient = isFusing;
  node.steps = plan.trace.operations.length;
  for (let i = skipped; i < inputs.length; i++) {
    const { descriptor, storage: read, offset } = inputs[i];
    let source = read.pending as Node | undefined;
    if (source?.recipe !== undefined) {
      noteReader(source);
      node.steps = Math.min(node.steps + source.steps, MAX_COUNTED_STEPS);
      node.sourceBytes = Math.max(node.sourceBytes, source.sourceBytes);
    } else {
      node.sourceBytes = Math.max(node.sourceBytes, read.byteLength);
      if (!waits && source === undefined) continue;
      if (read.isImmediate && read.fence === undefined && !(i === 0 && effect === "update")) {
        inputs[i] = new View(descriptor, read.copyOfImmediate(), offset);
        continue;
      }
      source = read.pending = source ?? new Node(read, undefined, evaluateNodes);
    }
    source.holders++;
    sources[i] = source;
  }
  // It is going to be stored, so its readers begin afresh.
  if (plan.shrinks) [node.steps, node.sourceBytes] = [0, storage.byteLength];
  return node;
}

/** A write becomes a new version of the target's storage, if the old one is still needed or has yet to be computed. */
function deferUpdate(plan: Plan, inputs: readonly View[]): boolean {
  const [{ storage, descriptor }] = inputs;
  const { byteLength } = storage;
  const written = descriptor.size * descriptor.unit;
  const replacesAll = descriptor.isContiguous && written === byteLength;
  const before = lazyNodeOf(inputs[0]);
  const isMajor = written >= MIN_UPDATED_SHARE * byteLength;
  const isWorthwhile = (isMajor && isLarge(plan)) || before?.recipe?.plan.makesZeros === false;
  if (!isWorthwhile || (storage.pending === undefined && !(isFusing && replacesAll))) return false;
  if (byteLength <= MAX_IMMEDIATE_BYTES || byteLength % descriptor.unit !== 0 || !canAllocate(byteLength))
    return false;
  const node = nodeFor(plan, inputs, storage, "update", true, +replacesAll);
  // Only small writes count, since each step of a stencil replaces the regions of the one before.
  node.updates = isMajor ? 0 : (before?.updates ?? 0) + 1;
  node.wasStored = before?.wasStored ?? true;
  storage.discard();
  storage.pending = node;
  if (node.updates > MAX_UPDATES) runAtOnce(node);
  else enqueue(node);
  return true;
}

/** The result of a call that has joined the queue. Otherwise it gives undefined, and the inputs are ready. */
export function defer(plan: Plan, inputs: readonly View[], mayBegin: boolean): View | undefined {
  let hasLazyInput = false;
  // An error comes from the call that causes it. And users can change exposed memory unseen, or take it away.
  let waits = !plan.mayThrow;
  for (let i = 0; i < inputs.length; i++) {
    const { storage } = inputs[i];
    if (lazyNodeOf(inputs[i])?.isLost) storage.dispose();
    if (storage.isDisposed) return undefined;
    hasLazyInput ||= lazyNodeOf(inputs[i]) !== undefined;
    if (!storage.isExposed) continue;
    storage.prepareToRead();
    waits = false;
  }
  if (!hasLazyInput && !(waits && mayBegin)) return undefined;

  // The queue does not collect while it runs, so that is done before there is a node to survive it.
  endRoundIfOver();
  const result = plan.results as View;
  if (plan.items > 0 && plan.trace.written.length > 0) {
    const [target] = inputs;
    if (waits && deferUpdate(plan, inputs)) return target;
    if (hasLazyInput && target.storage.pending === undefined) {
      runAtOnce(nodeFor(plan, inputs, target.storage, "overwrite", false));
      return target;
    }
  } else if (plan.items > 0 && canAllocate(result.storage.byteLength)) {
    const storage = Storage.withoutMemory(result.storage.byteLength, plan.place);
    const node = nodeFor(plan, inputs, storage, "new", waits);
    storage.pending = node;
    activeRecorder()?.noteQueued(storage);
    if (waits) enqueue(node);
    else {
      try {
        runAtOnce(node);
      } catch (error) {
        storage.dispose();
        throw error;
      }
    }
    return new View(result.descriptor, storage, result.offset);
  }
  if (hasLazyInput && plan.trace.operations.length > 0) evaluateViews(inputs);
  return undefined;
}
