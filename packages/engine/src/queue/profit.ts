// Keeps the queue from costing more than it saves. Costs count items that are computed one call at a time.
import type { Plan } from "../plan.ts";
import { thresholds } from "../thresholds.ts";
import type { Batch } from "./batch.ts";
import type { Recipe } from "./node.ts";

/** Fusing one call, and one that cuts its loop into regions, each of which is compiled. */
const CALL_COST = 50_000;
const PIECEWISE_CALL_COST = 2_000_000;
/** An array this large is worth a loop of its own to avoid. */
const MAX_UNFUSED_BYTES = 16 * 2 ** 20;

const MIN_LONE_CALLS = 8;
const MAX_CALLS_PER_TRY = 4096;
const MAX_IMPATIENT_ITEMS = 2 ** 16;

/**
 * Fusing waits until running a batch's calls one by one has cost about as much. So a loop whose calls never repeat, as
 * when its slices move, loses little. `work` is the items of all the batch's runs.
 */
export function isWorthFusing({ nodes }: Batch, work: number): boolean {
  const { workBeforeFusing } = thresholds;
  if (work < workBeforeFusing) return false;
  let cost = 0;
  for (const { recipe, storage } of nodes) {
    if (storage.byteLength > MAX_UNFUSED_BYTES) return true;
    const { plan, effect } = recipe as Recipe;
    cost += effect === "update" || plan.isPiecewise ? PIECEWISE_CALL_COST : CALL_COST;
  }
  return work >= cost || workBeforeFusing === 0;
}

/** Waiting adds a little to a short call. So one that has gained nothing by it lately tries ever more seldom. */
export function isUsuallyAlone(plan: Plan): boolean {
  if (plan.loneCalls < MIN_LONE_CALLS || plan.items > MAX_IMPATIENT_ITEMS) return false;
  const calls = ++plan.loneCalls;
  return (calls & (calls - 1)) !== 0 && calls % MAX_CALLS_PER_TRY !== 0;
}
