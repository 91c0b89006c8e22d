import { along, castView, immediate, scatter, type View, zerosView } from "@ndkit/engine";
import type { DType } from "@ndkit/primitives";
import { allAxes, type Dims, sizeOf, span } from "@ndkit/shape";

/** Items are placed a block at a time, so that the temporary arrays are small and stay in the cache. */
const MIN_BLOCK_ITEMS = 2 ** 15;
/** The addon adds only floats. With this many items for each total, counting in those and converting is quicker. */
const MIN_ITEMS_PER_FLOAT_TOTAL = 4;
/** This bounds the length of a plan. */
const MAX_BLOCKS = 256;

/** What decides the places along one axis of the totals. */
interface Coordinate {
  /** A vector, as long as those of the other axes. */
  readonly items: View;
  /** The positions of a block of items, all in range. */
  place(block: View): View;
}

/**
 * New totals, with each item added at its place.
 *
 * @param weights What each item adds in place of 1.
 */
export function tally(
  op: string,
  dtype: DType,
  shape: Dims,
  coordinates: readonly Coordinate[],
  weights: View | undefined,
): View {
  const { size } = coordinates[0].items;
  const usesFloats = dtype === "int32" && size >= MIN_ITEMS_PER_FLOAT_TOTAL * sizeOf(shape);
  const totals = zerosView(usesFloats ? "float64" : dtype, shape);
  // Placing a block may read an edge for every total along an axis.
  const step = Math.max(MIN_BLOCK_ITEMS, Math.ceil(size / MAX_BLOCKS), ...totals.shape);
  for (let start = 0; start < size; start += step) {
    const block = span(start, start + step);
    const addends = castView(weights ? along(weights, 0, block) : immediate("int32", 1), totals.dtype);
    const positions = coordinates.map(({ items, place }) => place(along(items, 0, block)));
    scatter(totals, addends, positions, { op, axes: allAxes(totals.ndim), place: 0, action: "add" });
  }
  return castView(totals, dtype);
}
