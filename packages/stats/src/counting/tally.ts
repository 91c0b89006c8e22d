import { along, castView, immediate, scatter, type View } from "@ndkit/engine";
import { span } from "@ndkit/shape";

/** Items are placed a block at a time, so that the temporary arrays are small and stay in the cache. */
const MIN_BLOCK_ITEMS = 2 ** 15;
/** This bounds the length of a plan. */
const MAX_BLOCKS = 256;

interface Tally {
  readonly items: View;
  /** What each item adds in place of 1. */
  readonly weights: View | undefined;
  /** The positions among the totals of a block of items, all in range. */
  place(block: View): View;
}

/** Adds the weight of each item of a vector to the total at its place, and returns the totals. */
export function tally(op: string, totals: View, { items, weights, place }: Tally): View {
  // Placing a block may read an edge for every total.
  const step = Math.max(MIN_BLOCK_ITEMS, Math.ceil(items.size / MAX_BLOCKS), totals.size);
  for (let start = 0; start < items.size; start += step) {
    const block = span(start, start + step);
    const addends = castView(weights ? along(weights, 0, block) : immediate("int32", 1), totals.dtype);
    scatter(totals, addends, [place(along(items, 0, block))], { op, axes: [0], place: 0, action: "add" });
  }
  return totals;
}
