// Sorts rows in TypeScript. The addon's sort.c works in much the same way.
//
// An item is known by its key, an integer in the same order. A 64-bit item's key has two words, and the
// low one is read only to break ties.
import { dtypeInfo } from "@ndkit/primitives";
import { Storage } from "../../memory/storage.ts";
import type { View } from "../../view.ts";
import type { Job, SortGeometry } from "../device.ts";
import { HostJob, type IsDue, ITEMS_PER_CHECK, type Pieces } from "../host-job.ts";
import { sortCapacity } from "../sort-capacity.ts";
import { CHUNK, sortPairs } from "./radix.ts";

const SIGN = 1 << 31;

interface Order {
  readonly words: Int32Array;
  readonly isWide: boolean;
  /** The high word of infinity, or 0 if the items are integers. */
  readonly infinity: number;
  /** The bits to flip in the high word of a key. */
  readonly flip: number;
  readonly nanKey: number;
  /** If so, a pair holds the item itself in place of its index, which spares fetching it afterwards. */
  readonly carriesItems: boolean;
}

/** The high or the low word of the key of the item at `position`. Both zeros have one key, and so have all NaNs. */
function keyOf(order: Order, position: number, isLow: boolean): number {
  const { words, isWide, infinity, flip } = order;
  const high = words[isWide ? 2 * position + 1 : position];
  const low = isWide ? words[2 * position] : 0;
  // All ones if the bits are to be turned over, as are those of a negative float.
  let negative = 0;
  let key = high;
  if (infinity !== 0) {
    const magnitude = (high & ~SIGN) | +(low !== 0);
    if (magnitude > infinity) return order.nanKey;
    negative = (high & -magnitude) >> 31;
    key = (high & ~SIGN) ^ negative;
  }
  // A descending order flips every bit, and nothing else flips the lowest.
  return isLow ? low ^ SIGN ^ negative ^ -(flip & 1) : key ^ flip;
}

/** The row that is being sorted, and its pairs of a high word and an index. */
interface Row {
  readonly order: Order;
  readonly pairs: Int32Array;
  readonly spare: Int32Array;
  readonly isDue: IsDue;
  /** The position of its first item. */
  first: number;
  /** The elements of `pairs` that are in use. */
  end: number;
  /** An item whose key is past this is behind all that are kept. */
  bound: number;
}

/** The first pair from `start` up to `limit` whose key is that of the next. Otherwise `limit`. */
function findTie(pairs: Int32Array, start: number, limit: number): number {
  let at = start;
  while (at < limit && pairs[at] !== pairs[at + 2]) at += 2;
  return at;
}

/** Sorts each run of equal high words by its low words, once `sorting` has made those runs. */
function* breakTies({ order, pairs, spare, isDue, first, end }: Row, sorting: Pieces | undefined): Pieces {
  if (sorting !== undefined) yield* sorting;
  const last = end - 2;
  for (let start = 0, asked = 0; start < last; ) {
    const limit = Math.min(start + CHUNK, last);
    start = findTie(pairs, start, limit);
    if (start < limit) {
      const key = pairs[start];
      let stop = start;
      for (; stop < end && pairs[stop] === key; stop += 2) {
        pairs[stop] = keyOf(order, first + pairs[stop + 1], true);
        if (stop % CHUNK === 0 && isDue()) yield;
      }
      const rest = sortPairs(pairs, spare, start, stop, isDue);
      if (rest !== undefined) yield* rest;
      for (; start < stop; start += 2) pairs[start] = key;
    }
    if (start - asked < CHUNK) continue;
    asked = start;
    if (isDue()) yield;
  }
}

/** Sorts a row's pairs, or gives the work that is left. */
function putInOrder(row: Row): Pieces | undefined {
  const { order, pairs, spare, end, isDue } = row;
  const sorting = sortPairs(pairs, spare, 0, end, isDue);
  const mayTie = order.isWide && (sorting !== undefined || findTie(pairs, 0, end - 2) < end - 2);
  return mayTie ? breakTies(row, sorting) : sorting;
}

/** Adds a pair for each item that is within the bound, from `start` until `limit` or until there is no room. Gives where it stopped. */
function collect(row: Row, start: number, limit: number): number {
  const { order, pairs, first, bound } = row;
  let { end } = row;
  let index = start;
  for (; index < limit; index++) {
    const key = keyOf(order, first + index, false);
    if (key > bound) continue;
    if (end === pairs.length) break;
    pairs[end++] = key;
    pairs[end++] = order.carriesItems ? order.words[first + index] : index;
  }
  row.end = end;
  return index;
}

/** Writes the payloads of the pairs from `start` up to `limit`, or the wide items that they stand for, from word `to` on. */
function deliver(
  { order, pairs, first }: Row,
  start: number,
  limit: number,
  isWide: boolean,
  result: Int32Array,
  to: number,
): number {
  for (let i = start; i < limit; i++) {
    const payload = pairs[2 * i + 1];
    if (!isWide) result[to++] = payload;
    else {
      result[to++] = order.words[2 * (first + payload)];
      result[to++] = order.words[2 * (first + payload) + 1];
    }
  }
  return to;
}

/** Whenever a row's pairs are full they are sorted and cut back to those that are kept, which tightens its bound. */
function* sortRows(geometry: SortGeometry, input: View, output: View, isDue: IsDue): Pieces {
  const { dtype, rows, length, kept, descending, nanFirst, givesIndices } = geometry;
  const { kind, itemSize } = dtypeInfo[dtype];
  const isWide = itemSize === 8;
  const words = input.storage.read("int32");
  const order: Order = {
    words,
    isWide,
    infinity: kind !== "float" ? 0 : isWide ? 0x7ff00000 : 0x7f800000,
    flip: (kind === "unsigned" ? SIGN : 0) ^ (descending ? -1 : 0),
    nanKey: nanFirst ? SIGN : ~SIGN,
    carriesItems: !isWide && !givesIndices,
  };
  const lists = [0, 1].map(() => Storage.allocateTemporary(8 * sortCapacity(length, kept)));
  const [pairs, spare] = lists.map((list) => list.read("int32"));
  const row: Row = { order, pairs, spare, isDue, first: input.offset, end: 0, bound: ~SIGN };
  const result = output.storage.read("int32");
  for (
    let left = rows, to = (output.offset * output.descriptor.unit) / 4;
    left > 0;
    left--, row.first += length
  ) {
    row.end = 0;
    row.bound = ~SIGN;
    for (let index = 0; index < length; ) {
      const limit = Math.min(index + ITEMS_PER_CHECK, length);
      index = collect(row, index, limit);
      if (index < limit || index === length) {
        const rest = putInOrder(row);
        if (rest !== undefined) yield* rest;
        row.end = 2 * kept;
        row.bound = pairs[row.end - 2];
      }
      if (isDue()) yield;
    }
    for (let i = 0; i < kept; i += ITEMS_PER_CHECK) {
      to = deliver(row, i, Math.min(i + ITEMS_PER_CHECK, kept), isWide && !givesIndices, result, to);
      if (isDue()) yield;
    }
  }
  for (const list of lists) list.dispose();
}

export function sortJob(geometry: SortGeometry): Job {
  return new HostJob((views: readonly View[], isDue: IsDue) => sortRows(geometry, views[0], views[1], isDue));
}
