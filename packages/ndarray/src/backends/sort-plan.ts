// What both backends are asked to sort, and the room that they take for it.
import type { View } from "../engine/view.ts";

/** Sort each row stably, with -0 equal to 0, and give as many of the first items as the output has room for. */
export interface SortPlan {
  /** A row-major matrix of real items of 4 or 8 bytes. It is not empty. */
  readonly input: View;
  /** A new matrix with as many rows, and at least one column. */
  readonly output: View;
  readonly descending: boolean;
  /** NaN comes first or last whichever way the numbers run. */
  readonly nanFirst: boolean;
  /** If so, the output has the items' int32 positions in their rows. */
  readonly givesIndices: boolean;
}

const MIN_CANDIDATES = 32;

/**
 * How many of a row's items are held at once, as 16 bytes each. It is all of them, unless so few are kept
 * that most can be passed over.
 */
export function sortCapacity(length: number, kept: number): number {
  const capacity = kept + Math.max(kept, MIN_CANDIDATES);
  return 2 * capacity > length ? length : capacity;
}
