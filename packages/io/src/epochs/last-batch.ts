// What becomes of the rows that do not fill a batch. This counts rows and knows nothing of their source.
import { ArgumentError, checkChoice } from "@ndkit/primitives";

const HANDLES = ["keep", "pad", "discard", "roll_over"] as const;

/**
 * What becomes of the rows that do not fill a batch.
 *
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
  /** How many of the unread rows the batch takes. */
  readonly count: number;
  /** How many filler rows follow them. */
  readonly pad: number;
  /** The rows that are still due afterwards. */
  readonly due: number;
}

/**
 * The next batch of an epoch, or undefined if the epoch is over.
 *
 * @param due The rows left of the pace (see `paceOf`), which all parts share. This decides whether there is a batch.
 * @param unread The rows that this part really has left.
 */
export function planBatch(
  handle: LastBatchHandle,
  batchSize: number,
  due: number,
  unread: number,
): BatchPlan | undefined {
  if (!hasBatch(handle, batchSize, due)) return undefined;
  const count = Math.min(batchSize, due, unread);
  return { count, pad: handle === "pad" ? batchSize - count : 0, due: Math.max(0, due - batchSize) };
}

/** Whether every row is read within its own epoch. */
export function readsEveryRow(handle: LastBatchHandle): boolean {
  return handle === "keep" || handle === "pad";
}

export function hasBatch(handle: LastBatchHandle, batchSize: number, due: number): boolean {
  return due >= (readsEveryRow(handle) ? 1 : batchSize);
}

/** Whether the unread rows open the next epoch, if this one is left with `due` of them. */
export function carriesRows(handle: LastBatchHandle, batchSize: number, due: number): boolean {
  return handle === "roll_over" && due < batchSize;
}

/** @throws {@link ArgumentError} if `discard` would leave no batch of the `pace` rows in a part. */
export function checkDiscard(
  op: string,
  handle: LastBatchHandle,
  batchSize: number,
  pace: number,
  numParts: number,
): void {
  if (handle !== "discard" || batchSize <= pace) return;
  const where = numParts === 1 ? "" : " of the shortest part";
  throw new ArgumentError(
    `${op}: with "discard", batchSize must be at most the ${pace} rows${where}, received ${batchSize}`,
  );
}
