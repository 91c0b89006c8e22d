// What becomes of the rows that do not fill a batch. This counts rows and knows nothing of their source.
import { checkChoice } from "@ndkit/primitives";

const HANDLES = ["keep", "pad", "discard", "roll_over"] as const;

/**
 * - `keep`: they make a short batch.
 * - `pad`: rows from the start of the epoch fill the batch, and `pad` counts them.
 * - `discard`: they are left out.
 * - `roll_over`: they open the next epoch.
 */
export type LastBatchHandle = (typeof HANDLES)[number];

export function checkLastBatchHandle(op: string, value: unknown): LastBatchHandle {
  return checkChoice(op, "lastBatchHandle", value, HANDLES);
}

export interface BatchPlan {
  /** How many of the remaining rows the batch takes. */
  readonly count: number;
  /** How many filler rows follow them. */
  readonly pad: number;
}

/** The next batch of an epoch with `remaining` rows left, or undefined if the epoch is over. */
export function planBatch(
  handle: LastBatchHandle,
  batchSize: number,
  remaining: number,
): BatchPlan | undefined {
  if (remaining >= batchSize) return { count: batchSize, pad: 0 };
  if (remaining === 0 || handle === "discard" || handle === "roll_over") return undefined;
  return { count: remaining, pad: handle === "pad" ? batchSize - remaining : 0 };
}

/** Whether the unread rows open the next epoch, if this one is left with `remaining` of them. */
export function carriesRows(handle: LastBatchHandle, batchSize: number, remaining: number): boolean {
  return handle === "roll_over" && remaining < batchSize;
}
