// Which rows belong to one of several readers. This counts rows and knows nothing of their source.
import { ArgumentError, checkInteger } from "@ndkit/primitives";
import type { LastBatchHandle } from "./last-batch.ts";

export interface PartOptions {
  /**
   * Cuts the rows into this many contiguous parts, before any shuffling. Every part gives the same number of
   * batches in each epoch, so that processes that exchange gradients stay in step. The default is 1.
   */
  readonly numParts?: number;
  /** The part to read, from 0. */
  readonly partIndex?: number;
}

export interface Part {
  readonly first: number;
  readonly count: number;
  /** The rows by which an epoch's batches are counted. Parts may differ by a row, but all have one pace. */
  readonly pace: number;
}

/** @throws {@link ArgumentError} unless `partIndex` is one of `numParts` parts. */
export function partOf(op: string, rows: number, handle: LastBatchHandle, options: PartOptions): Part {
  const numParts = checkInteger(op, "numParts", options.numParts ?? 1, 1);
  const partIndex = checkInteger(op, "partIndex", options.partIndex ?? 0, 0);
  if (partIndex >= numParts) {
    throw new ArgumentError(`${op}: partIndex must be below numParts, ${numParts}, received ${partIndex}`);
  }
  // The product can pass 2^53.
  const startOf = (part: number) => Number((BigInt(rows) * BigInt(part)) / BigInt(numParts));
  const first = startOf(partIndex);
  // Where every row is read in each epoch, the longest part sets the pace. Elsewhere the shortest does.
  const round = handle === "keep" || handle === "pad" ? Math.ceil : Math.floor;
  return { first, count: startOf(partIndex + 1) - first, pace: round(rows / numParts) };
}
