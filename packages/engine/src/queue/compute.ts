// Computes lazy nodes: as fused loops where that pays, and otherwise one call at a time.
import { activeRecorder } from "../plan.ts";
import type { View } from "../view.ts";
import { canAudit, watchRecipe } from "./audit.ts";
import { Batch } from "./batch.ts";
import { isLazy, Node, type Recipe } from "./node.ts";
import { isWorthFusing } from "./profit.ts";
import { scheduleFor } from "./schedule.ts";
import { runInto, runUnfused } from "./unfused.ts";

/** After a check has failed in a fused loop, so many runs do without fusing it. */
const DISTRUSTED_RUNS = 16;

function makesZeros({ recipe }: Node): boolean {
  return recipe?.plan.makesZeros === true;
}

/** Computes a new array from stored ones. */
function computeAlone(node: Node): void {
  const recipe = node.recipe as Recipe;
  recipe.plan.loneCalls++;
  const inputs = new Array<View>(recipe.inputs.length);
  for (let i = 0; i < inputs.length; i++) inputs[i] = Node.inputOf(recipe, i);
  node.isBeingStored = true;
  try {
    runInto(recipe.plan, inputs, node.storage);
  } finally {
    node.isBeingStored = false;
  }
  node.markStored();
}

function computeBatch(batch: Batch, keepsTemporaries: boolean, isEager: boolean): void {
  const { nodes, leaves } = batch;
  const { place } = (nodes[0].recipe as Recipe).plan;
  const audits = canAudit(place === undefined) && !batch.hasVolatileLeaf;
  const schedule = scheduleFor(batch, { audits, keepsTemporaries });
  const isRecording = place === undefined && activeRecorder() !== undefined;
  const isSteady = place?.hasCostlyJobs === true;
  const choice = schedule.begin(batch);
  let fuses =
    isEager || isSteady || isRecording || choice.plan !== undefined || isWorthFusing(batch, schedule.work);
  // A fused loop cannot say which check failed, and so cannot be made good later.
  if (isRecording && nodes.some(({ recipe }) => recipe?.plan.trace.failure !== undefined)) fuses = false;
  if (schedule.distrust > 0 && --schedule.distrust > 0) fuses = false;
  const plan = fuses ? schedule.fuse(batch) : undefined;

  const made = nodes.filter((_, index) => choice.isStored[index]);
  for (let i = 0; i < made.length; i++) made[i].isBeingStored = true;
  try {
    const targets = made.map(({ storage }) => storage);
    if (plan?.run(leaves, targets) === undefined) {
      if (plan !== undefined) schedule.distrust = DISTRUSTED_RUNS;
      runUnfused(batch, choice.isStored);
    }
  } finally {
    for (let i = 0; i < made.length; i++) made[i].isBeingStored = false;
  }
  for (let i = 0; !isSteady && i < nodes.length; i++) nodes[i].origin = schedule;
  for (let i = 0; i < made.length; i++) made[i].markStored();
  const last = nodes[nodes.length - 1];
  if (last.recipe?.effect === "overwrite") last.markStored();
  for (let i = 0; i < choice.heavy.length; i++) watchRecipe(nodes[choice.heavy[i]]);
}

/**
 * Stores these lazy nodes. The others that they are computed from may stay lazy.
 *
 * @param keepsTemporaries For recipes that turn out to have been kept, whose neighbours may have been too.
 * @param isEager Whether to fuse even a batch that has never been seen.
 */
export function compute(given: readonly Node[], keepsTemporaries: boolean, isEager: boolean): void {
  let wanted = given;
  // Zeros that are wanted as they are need no loop.
  if (wanted.some(makesZeros)) {
    for (const node of wanted) if (makesZeros(node)) computeAlone(node);
    wanted = wanted.filter(isLazy);
  }
  if (wanted.length === 0) return;
  // No recipe reads an array of another device.
  const { device } = wanted[0].storage;
  if (wanted.some(({ storage }) => storage.device !== device)) {
    compute(
      wanted.filter(({ storage }) => storage.device !== device),
      keepsTemporaries,
      isEager,
    );
    wanted = wanted.filter(({ storage }) => storage.device === device);
  }
  const { effect, sources } = wanted[0].recipe as Recipe;
  if (wanted.length === 1 && effect === "new" && !sources.some(isLazy)) {
    computeAlone(wanted[0]);
    return;
  }
  for (let i = 0; i < wanted.length; i++) wanted[i].isWanted = true;
  computeBatch(new Batch(wanted), keepsTemporaries, isEager);
}
