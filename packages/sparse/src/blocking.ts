// Cache blocking for a wide float64 matrix that multiplies vector after vector, as in training or an iterative solver.
// Row by row, nearly every entry misses the cache in the long vector. A copy of the entries that is grouped into
// blocks of columns stays within a short stretch of it, which is fetched first. Each sum keeps its order, so the
// bits are the same.
import { host, type View } from "@ndkit/engine";
import type { Pattern } from "./pattern.ts";

/** A block's stretch of the vector takes 256 KiB. */
const BLOCK_SHIFT = 15;
const BLOCK_COLUMNS = 1 << BLOCK_SHIFT;
const COLUMN_MASK = BLOCK_COLUMNS - 1;
const ITEMS_PER_CACHE_LINE = 8;
const MIN_COLUMNS = 2 ** 18;
/** With fewer entries than this share of the columns, few of them meet on a cache line. */
const MIN_ENTRIES_PER_COLUMN = 1 / 4;
/** A row must fit beside a column in one word. Each block sweeps a vector of rows, which then stays in the cache too. */
const MAX_ROWS = 2 ** (32 - BLOCK_SHIFT);
/** The copy takes 12 bytes for each entry. */
const MAX_ENTRIES = 2 ** 24;
/** Making the copy costs about as much as this many products. */
const PRODUCTS_BEFORE_BLOCKING = 2;

interface Blocked {
  /** Where each block ends among the entries. */
  readonly ends: Int32Array;
  /** For each entry, its row in the high bits and its column within the block in the low ones. */
  readonly places: View;
  readonly values: View;
}

/** The values that a pattern was last multiplied with. */
interface Usage {
  readonly values: View;
  readonly version: number;
  products: number;
  blocked?: Blocked;
}

const usages = new WeakMap<Pattern, Usage>();

/** A counting sort by block. */
function block(pattern: Pattern, givenValues: View): Blocked {
  const { nnz, rows } = pattern;
  const blocked = {
    places: host.allocate("int32", [nnz]),
    values: host.allocate("float64", [nnz]),
  };
  const starts = host.read(pattern.indptr, "int32");
  const columns = host.read(pattern.indices, "int32");
  const values = host.read(givenValues, "float64");
  const places = host.write(blocked.places, "int32");
  const newValues = host.write(blocked.values, "float64");
  const next = new Int32Array((pattern.columns >> BLOCK_SHIFT) + 2);
  for (let at = 0; at < nnz; at++) next[(columns[at] >> BLOCK_SHIFT) + 1]++;
  for (let i = 1; i < next.length; i++) next[i] += next[i - 1];
  for (let row = 0, at = 0; row < rows; row++) {
    for (const end = starts[row + 1]; at < end; at++) {
      const to = next[columns[at] >> BLOCK_SHIFT]++;
      places[to] = (row << BLOCK_SHIFT) | (columns[at] & COLUMN_MASK);
      newValues[to] = values[at];
    }
  }
  return { ...blocked, ends: next.subarray(0, -1) };
}

/** Counts a product with a vector, and gives the blocked copy once that pays. `values` must begin their storage. */
export function blockedFor(pattern: Pattern, values: View): Blocked | undefined {
  const { rows, columns, nnz } = pattern;
  const suits = columns >= MIN_COLUMNS && rows <= MAX_ROWS && nnz >= columns * MIN_ENTRIES_PER_COLUMN;
  // A cotangent can stand in for the values, and that may be a user's array, which can change.
  const { version, isExposed } = values.storage;
  if (!suits || nnz > MAX_ENTRIES || values.dtype !== "float64" || isExposed) return undefined;
  let usage = usages.get(pattern);
  if (usage?.values !== values || usage.version !== version) {
    usage = { values, version, products: 0 };
    usages.set(pattern, usage);
  }
  if (usage.products++ >= PRODUCTS_BEFORE_BLOCKING) usage.blocked ??= block(pattern, values);
  return usage.blocked;
}

/** Adds the product to `result`. `x` is a contiguous column that begins its storage. */
export function multiplyBlocked(blocked: Blocked, isTransposed: boolean, x: View, result: View): void {
  const places = host.read(blocked.places, "int32");
  const values = host.read(blocked.values, "float64");
  const items = host.read(x, "float64");
  const out = host.write(result, "float64");
  const { size } = isTransposed ? result : x;
  const loop = isTransposed ? scatter : gather;
  for (let i = 0, { ends } = blocked; i < ends.length; i++) {
    const first = i << BLOCK_SHIFT;
    prefetch(isTransposed ? out : items, first, Math.min(size, first + BLOCK_COLUMNS));
    loop(i === 0 ? 0 : ends[i - 1], ends[i], first, places, values, items, out);
  }
}

/** Keeps the reads from being optimised away. */
const sink = new Float64Array(1);

/** Reading in order goes at the full speed of memory, where the bounds checks let few random misses overlap. */
function prefetch(items: Float64Array, start: number, end: number): void {
  let sum = 0;
  for (let at = start; at < end; at += ITEMS_PER_CACHE_LINE) sum += items[at];
  sink[0] = sum;
}

/** Adds the entries from `start` up to `end`, of a block whose columns begin at `first`. */
type BlockLoop = (
  start: number,
  end: number,
  first: number,
  places: Int32Array,
  values: Float64Array,
  x: Float64Array,
  out: Float64Array,
) => void;

const gather: BlockLoop = (start, end, first, places, values, x, out) => {
  for (let at = start | 0; at < end; at++) {
    const place = places[at];
    out[place >>> BLOCK_SHIFT] += values[at] * x[first | (place & COLUMN_MASK)];
  }
};

const scatter: BlockLoop = (start, end, first, places, values, x, out) => {
  for (let at = start | 0; at < end; at++) {
    const place = places[at];
    out[first | (place & COLUMN_MASK)] += values[at] * x[place >>> BLOCK_SHIFT];
  }
};
