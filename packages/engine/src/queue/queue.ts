// The calls that are waiting, and the moments at which they run: at a read, when there are too many or they hold too
// much memory, and before the event loop moves on.
//
// JavaScript does not say which arrays are still in use. So a run stores what is being read, what no other call has
// read yet, and what it has learned will be read later. The rest keep their recipes.
import { LimitError } from "@ndkit/primitives";
import { DisposedError } from "../errors.ts";
import { bytesAllocated, holdRound } from "../memory/pool.ts";
import { thresholds } from "../thresholds.ts";
import { keptRecipes } from "./audit.ts";
import { compute } from "./compute.ts";
import { addAncestors, isHeavy, isLazy, type Node } from "./node.ts";

/** New arrays that the queue may be keeping alive, and results that it would allocate all at once. */
const MAX_HELD_BYTES = 10 * 2 ** 20;
const MAX_LARGE_RESULTS = 6;

/** A broadcast is this many times larger than its sources. It may be computed again, for so many steps in all. */
const MIN_EXPANSION = 4;
const MAX_REPEATED_STEPS = 64;

/** Why the queue runs: something is being read, a `fuse` has ended, or everything is wanted. */
type Occasion = "read" | "fused" | "all";

/** It is never replaced. V8 would see each new list survive, make the next ones old, and so keep their dead nodes alive. */
const queue: Node[] = [];
let allocatedAtStart = 0;
/** The bytes of the nodes that no other reads, and of the largest node. */
let resultBytes = 0;
let largestBytes = 0;
let hasMicrotask = false;
let isRunning = false;

/** Runs code that calls `apply` for the queue itself. It is set by `apply`, which this file cannot import. */
let isolate: (run: () => void) => void = (run) => run();

export function isolateQueueWith(isolator: typeof isolate): void {
  isolate = isolator;
}

export function isQueueEmpty(): boolean {
  return queue.length === 0;
}

export function isQueueRunning(): boolean {
  return isRunning;
}

function isBroadcast({ storage, sourceBytes }: Node): boolean {
  return storage.byteLength > MIN_EXPANSION * sourceBytes;
}

function isBetterRepeated(node: Node): boolean {
  return isBroadcast(node) && node.steps * (1 + node.reuses) <= MAX_REPEATED_STEPS;
}

/** Whether it may be left lazy without ever having been in a batch, where its cost would be looked after. */
function isLight(node: Node): boolean {
  const all = [node, ...addAncestors(node, new Set())];
  const pinned = all.filter(({ recipe }) => recipe === undefined).map(({ storage }) => storage);
  if (pinned.some(({ fence }) => fence !== undefined)) return false;
  return all.every(({ recipe, storage }) => recipe === undefined || !isHeavy(pinned, storage.byteLength));
}

function resultBytesOf(node: Node): number {
  return node.lastReader >= 0 ? 0 : node.storage.byteLength;
}

function finishBeforeNextTask(): void {
  hasMicrotask = false;
  evaluateQueue();
}

function push(node: Node): void {
  if (queue.length === 0) [allocatedAtStart, resultBytes, largestBytes] = [bytesAllocated(), 0, 0];
  node.position = queue.push(node) - 1;
  resultBytes += resultBytesOf(node);
  largestBytes = Math.max(largestBytes, node.storage.byteLength);
  if (hasMicrotask) return;
  hasMicrotask = true;
  queueMicrotask(finishBeforeNextTask);
}

/** Notes that a new node reads a lazy one. */
export function noteReader(source: Node): void {
  if (source.position >= 0) resultBytes -= resultBytesOf(source);
  else if (isBetterRepeated(source)) {
    source.reuses++;
    return;
  } else {
    // It was left out of an earlier run, wrongly.
    source.origin?.noteRead(source.index);
    source.isWanted = true;
    source.lastReader = 0;
    push(source);
  }
  source.lastReader = queue.length;
}

/**
 * Where to end a run of a full queue. The calls after that place show what is still in use there. It is the place with
 * the fewest such bytes, so a loop is cut at the same point of its body each time, and its schedules repeat.
 */
function bestCut(): number {
  const changes = new Float64Array(queue.length + 1);
  for (const { position, lastReader, storage, recipe } of queue) {
    if (recipe === undefined || lastReader <= position) continue;
    changes[position + 1] += storage.byteLength;
    changes[Math.min(lastReader + 1, queue.length)] -= storage.byteLength;
  }
  let [best, leastBytes, leastPlan, bytes] = [queue.length, Infinity, 0, 0];
  for (let cut = 1; cut < 0.8 * queue.length; cut++) {
    bytes += changes[cut];
    const plan = queue[cut].recipe?.plan.id ?? Infinity;
    if (cut < 0.3 * queue.length || bytes > leastBytes || (bytes === leastBytes && plan > leastPlan))
      continue;
    [best, leastBytes, leastPlan] = [cut, bytes, plan];
  }
  return best;
}

function run(count: number, demanded: readonly Node[], occasion: Occasion): void {
  const wanted: Node[] = [];
  let hasLeftovers = false;
  let isEager = false;
  for (let i = 0; i < demanded.length; i++) {
    const node = demanded[i];
    if (node.recipe === undefined) continue;
    node.isWanted = true;
    if (node.position >= 0 && node.position < count) continue;
    node.origin?.noteRead(node.index);
    hasLeftovers = true;
    wanted.push(node);
  }
  const waiting = queue.splice(0);
  for (let i = 0; i < waiting.length; i++) {
    const node = waiting[i];
    const { recipe, lastReader } = node;
    node.position = node.lastReader = -1;
    if (recipe === undefined) continue;
    isEager ||= node.isTransient;
    // Its readers may have been disposed of.
    const isResult = lastReader < 0 || node.holders === 0;
    if (i >= count || (isResult && occasion === "read" && !node.isWanted && isBroadcast(node))) {
      node.lastReader = isResult ? -1 : lastReader - i + queue.length;
      push(node);
    } else if (node.isWanted || (node.wasStored && node.isOwned)) wanted.push(node);
    else if (
      isResult
        ? !(occasion === "fused" && node.isTransient && isLight(node))
        : lastReader >= count && !isBetterRepeated(node)
    ) {
      wanted.push(node);
    }
  }
  if (wanted.length === 0) return;
  isRunning = true;
  holdRound(true);
  try {
    isolate(() => computeOrSpare(wanted, demanded, hasLeftovers, isEager));
  } finally {
    isRunning = false;
    holdRound(false);
    allocatedAtStart = bytesAllocated();
  }
}

/**
 * If memory runs out or a mapped file is cut short, only the nodes that are being read may throw. The others stay lazy,
 * and throw if they are.
 */
function computeOrSpare(
  wanted: readonly Node[],
  demanded: readonly Node[],
  hasLeftovers: boolean,
  isEager: boolean,
): void {
  try {
    compute(wanted, hasLeftovers, isEager);
    for (const node of keptRecipes() ?? []) {
      node.origin?.noteKept(node.index);
      if (node.recipe !== undefined) compute([node], false, false);
    }
  } catch (error) {
    if (!(error instanceof LimitError || error instanceof DisposedError)) throw error;
    compute(demanded.filter(isLazy), false, isEager);
  }
}

/** Runs the queue, and stores these nodes whether or not they are in it. */
export function evaluateNodes(nodes: readonly Node[]): void {
  run(queue.length, nodes, "read");
}

/** Runs the queue as a `fuse` ends, whose results are these. */
export function evaluateFused(nodes: readonly Node[]): void {
  run(queue.length, nodes, "fused");
}

/** Finishes all that is queued. */
export function evaluateQueue(): void {
  if (queue.length > 0) run(queue.length, [], "all");
}

/** Where to end a run that leaves the later half of the results waiting, since those may yet be read. */
function cutAfterOlderResults(): number {
  const results = queue.filter(({ lastReader }) => lastReader < 0);
  return 1 + (results[(results.length - 1) >> 1]?.position ?? queue.length - 1);
}

export function enqueue(node: Node): void {
  push(node);
  if (queue.length >= thresholds.queueLength) run(bestCut(), [], "all");
  else if (bytesAllocated() - allocatedAtStart > MAX_HELD_BYTES) evaluateNodes([]);
  else if (resultBytes > Math.max(MAX_HELD_BYTES, MAX_LARGE_RESULTS * largestBytes))
    run(cutAfterOlderResults(), [], "all");
}

/** Runs the queue with this node as its last call. */
export function runAtOnce(node: Node): void {
  node.position = queue.push(node) - 1;
  evaluateNodes([node]);
}
