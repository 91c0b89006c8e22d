// Keeps the queue from costing more than it saves. Costs and gains count items that are computed one call at a time.
import type { Plan } from "../plan.ts";
import type { Batch } from "./batch.ts";
import type { Recipe } from "./node.ts";
import { thresholds } from "./thresholds.ts";

/** Fusing one call, and one that cuts its loop into regions, each of which is compiled. */
const CALL_COST = 50_000;
const PIECEWISE_CALL_COST = 1_000_000;
/** Unfused, all of a batch's results are in memory at once. */
const MAX_UNFUSED_BYTES = 32 * 2 ** 20;

/** With more debt than this, calls run at once until they have paid half of it, each with this share of its items. */
const MAX_DEBT = 40_000_000;
const REPAID_SHARE = 1 / 16;
/** A call this large gains from fusing even if its loop is never used again. */
const ALWAYS_WORTHWHILE_ITEMS = 2 ** 21;

const MIN_LONE_CALLS = 8;
const LONE_CALLS_PER_TRY = 32;
const MAX_IMPATIENT_ITEMS = 2 ** 16;

/** What batches that were seen only once have cost, less what fusing has saved. It grows in a loop whose calls never repeat. */
let debt = 0;
let isRepaying = false;

export function costOfFusing({ nodes }: Batch): number {
  let cost = 0;
  for (let i = 0; i < nodes.length; i++) {
    const { plan, effect } = nodes[i].recipe as Recipe;
    cost += effect === "update" || plan.isPiecewise ? PIECEWISE_CALL_COST : CALL_COST;
  }
  return cost;
}

/** Fusing waits until running a batch's calls one by one has cost about as much. `work` is all its runs' items. */
export function isWorthFusing(batch: Batch, work: number): boolean {
  const { workBeforeFusing } = thresholds;
  if (workBeforeFusing === 0 || batch.bytes > MAX_UNFUSED_BYTES) return true;
  return work >= workBeforeFusing && work >= costOfFusing(batch);
}

export function noteCost(items: number): void {
  debt = Math.min(Math.max(debt + items, 0), 2 * MAX_DEBT);
  isRepaying = debt > (isRepaying ? MAX_DEBT / 2 : MAX_DEBT);
}

export function noteGain(items: number): void {
  noteCost(-items);
}

/** Whether a call that could begin a chain had better run at once, since such calls have gained nothing lately. */
export function isBetterAtOnce(plan: Plan): boolean {
  if (thresholds.workBeforeFusing === 0) return false;
  if (isRepaying && plan.items < ALWAYS_WORTHWHILE_ITEMS) {
    noteGain(REPAID_SHARE * plan.items);
    return true;
  }
  if (plan.loneCalls < MIN_LONE_CALLS || plan.items > MAX_IMPATIENT_ITEMS) return false;
  return ++plan.loneCalls % LONE_CALLS_PER_TRY !== 0;
}
