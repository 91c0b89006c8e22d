// Computes lazy nodes: as fused loops where that pays, and otherwise one call at a time.
import type { Storage } from "../memory/storage.ts";
import { mapLoop } from "../operation.ts";
import { activeRecorder, Plan } from "../plan.ts";
import { Trace } from "../trace.ts";
import { View } from "../view.ts";
import { canAudit, watchRecipe } from "./audit.ts";
import { Batch } from "./batch.ts";
import { Node, type Recipe } from "./node.ts";
import { costOfFusing, isWorthFusing, noteCost, noteGain } from "./profit.ts";
import { scheduleFor } from "./schedule.ts";

/** After a check has failed in a fused loop, so many runs do without fusing it. */
const DISTRUSTED_RUNS = 16;

/** Puts the result of an op's slower path where its plan would have put it. */
function deliver(result: View, plan: Plan, storage: Storage): void {
  const { descriptor, offset } = plan.results as View;
  const views = [result, new View(descriptor, storage, offset)];
  const trace = new Trace(plan.trace.device, views, true);
  trace.record(mapLoop(undefined, [trace.inputs[0]], trace.inputs[1]));
  new Plan(trace, []).run(views);
}

/** Gives an update's storage the items that it begins with: their memory itself, if nothing else needs that. */
function takeOldItems(storage: Storage, old: Node | undefined): void {
  const isLastUse = old?.holders === 1 && !old.isOwned && old.storage.fence === undefined;
  if (isLastUse && storage.buffer === undefined) {
    old.storage.prepareToRead();
    storage.adopt(old.storage.handOver());
    return;
  }
  storage.reserve();
  if (old !== undefined) storage.copyFrom(old.storage);
}

/** Runs a node's own plan. What it reads has been stored. */
function computeAlone(node: Node): void {
  const recipe = node.recipe as Recipe;
  const { plan, effect, sources } = recipe;
  const inputs = new Array<View>(sources.length);
  for (let i = 0; i < inputs.length; i++) inputs[i] = Node.inputOf(recipe, i);
  const { storage } = node;
  node.isBeingStored = true;
  try {
    if (effect === "update") {
      takeOldItems(storage, sources[0]);
      inputs[0] = new View(inputs[0].descriptor, storage, inputs[0].offset);
    }
    if (plan.run(inputs, [storage]) === undefined) deliver(plan.recover(inputs) as View, plan, storage);
  } finally {
    node.isBeingStored = false;
  }
  node.markStored();
}

function runInto(plan: Plan, leaves: readonly View[], nodes: readonly Node[]): boolean {
  const targets = new Array<Storage>(nodes.length);
  for (let i = 0; i < nodes.length; i++) {
    nodes[i].isBeingStored = true;
    targets[i] = nodes[i].storage;
  }
  try {
    return plan.run(leaves, targets) !== undefined;
  } finally {
    for (let i = 0; i < nodes.length; i++) nodes[i].isBeingStored = false;
  }
}

function isLazy(node: Node | undefined): node is Node {
  return node?.recipe !== undefined;
}

function makesZeros({ recipe }: Node): boolean {
  return recipe?.plan.makesZeros === true;
}

/** Gives false if a check has failed. */
function computeFused(batch: Batch, keepsTemporaries: boolean, isEager: boolean): boolean {
  const { nodes, leaves, items } = batch;
  // A check that fails later can be made good only by its own plan.
  const isRecording = activeRecorder() !== undefined;
  if (isRecording && nodes.some(({ recipe }) => recipe?.plan.trace.failure !== undefined)) return false;
  const policy = { audits: canAudit() && !batch.hasVolatileLeaf, keepsTemporaries };
  const schedule = scheduleFor(batch, policy);
  const isNew = schedule.work === 0;
  schedule.work += items;
  const fuses = isEager || isRecording || schedule.isFused || isWorthFusing(batch, schedule.work);
  // Unfused, its results are all out of the cache at once. Either cost is forgiven if the batch comes round again.
  noteGain(schedule.debt);
  schedule.debt = isNew ? (fuses ? costOfFusing(batch) : items) : 0;
  noteCost(schedule.debt);
  if (!fuses) {
    for (let i = 0; i < nodes.length; i++) if (isLazy(nodes[i])) computeAlone(nodes[i]);
    return true;
  }
  if (schedule.distrust > 0) {
    schedule.distrust--;
    return false;
  }
  const { plan, stored, heavy } = schedule.fusedFor(batch, policy);
  const made = stored.map((index) => nodes[index]);
  if (!runInto(plan, leaves, made)) {
    schedule.distrust = DISTRUSTED_RUNS;
    return false;
  }
  noteGain(items);
  for (let i = 0; i < nodes.length; i++) nodes[i].origin = schedule;
  for (let i = 0; i < made.length; i++) made[i].markStored();
  const last = nodes[nodes.length - 1];
  if (last.recipe?.effect === "overwrite") last.markStored();
  for (let i = 0; i < heavy.length; i++) watchRecipe(nodes[heavy[i]]);
  return true;
}

/**
 * Stores these lazy nodes. The others that they are computed from may stay lazy.
 *
 * @param keepsTemporaries For recipes that turn out to have been kept, whose neighbours may have been too.
 * @param isEager Whether to fuse even a batch that has never been seen.
 */
export function compute(wanted: readonly Node[], keepsTemporaries: boolean, isEager: boolean): void {
  // Zeros that are wanted as they are need no loop.
  if (wanted.length > 1 && wanted.some(makesZeros)) {
    for (const node of wanted) if (makesZeros(node)) computeAlone(node);
    compute(wanted.filter(isLazy), keepsTemporaries, isEager);
    return;
  }
  if (wanted.length === 0) return;
  const { plan, effect, sources } = wanted[0].recipe as Recipe;
  if (wanted.length === 1 && effect === "new" && !sources.some(isLazy)) {
    plan.loneCalls++;
    computeAlone(wanted[0]);
    return;
  }
  for (let i = 0; i < wanted.length; i++) wanted[i].isWanted = true;
  const batch = new Batch(wanted);
  if (computeFused(batch, keepsTemporaries, isEager)) return;
  // A fused loop cannot say which check failed. So each call that has one runs alone, and the rest fuse around it.
  for (const node of batch.nodes) {
    if (node.recipe?.plan.trace.failure === undefined) continue;
    compute(node.recipe.sources.filter(isLazy), keepsTemporaries, isEager);
    computeAlone(node);
  }
  compute(wanted.filter(isLazy), keepsTemporaries, isEager);
}
