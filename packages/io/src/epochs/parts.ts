// Which rows belong to one of several readers. This counts rows and knows nothing of their source.
import { ArgumentError, checkInteger } from "@ndkit/primitives";
import { type LastBatchHandle, readsEveryRow } from "./last-batch.ts";

/** The options that share rows out among several readers. */
export interface PartOptions {
  /**
   * Cuts the rows into this many parts, before any shuffling. Every part gives the same number of
   * batches in each epoch, so that processes that exchange gradients stay in step. The default is 1.
   */
  readonly numParts?: number;
  /** The part to read, from 0. */
  readonly partIndex?: number;
}

/** Checked {@link PartOptions}. */
export type Part = Required<PartOptions>;

/** @throws {@link ArgumentError} unless `partIndex` is one of `numParts` parts. */
export function checkPart(op: string, options: PartOptions): Part {
  const numParts = checkInteger(op, "numParts", options.numParts ?? 1, 1);
  const partIndex = checkInteger(op, "partIndex", options.partIndex ?? 0, 0);
  if (partIndex < numParts) return { numParts, partIndex };
  throw new ArgumentError(`${op}: partIndex must be below numParts, ${numParts}, received ${partIndex}`);
}

export interface Run {
  readonly first: number;
  readonly count: number;
}

/** A part's rows, where they are counted in advance and so can be cut into contiguous runs. */
export function runOf(rows: number, { numParts, partIndex }: Part): Run {
  // The product can pass 2^53.
  const startOf = (part: number) => Number((BigInt(rows) * BigInt(part)) / BigInt(numParts));
  const first = startOf(partIndex);
  return { first, count: startOf(partIndex + 1) - first };
}

/**
 * The pace is the number of rows by which an epoch's batches are counted. Parts may differ by a row, but all use the
 * same pace, so that workers which train in step get the same number of batches.
 */
export function paceOf(rows: number, numParts: number, handle: LastBatchHandle): number {
  // Where every row is read in each epoch, the longest part sets the pace. Elsewhere the shortest does.
  return (readsEveryRow(handle) ? Math.ceil : Math.floor)(rows / numParts);
}
