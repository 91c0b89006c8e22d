// Sorts rows in TypeScript. The addon's sort.c works in much the same way.
//
// An item is known by its key, an integer in the same order. A 64-bit item's key has two words, and the
// low one is read only to break ties.
import { dtypeInfo } from "@ndkit/primitives";
import { Storage } from "../../memory/storage.ts";
import type { View } from "../../view.ts";
import type { Job, SortGeometry } from "../device.ts";
import { HostJob } from "../host-job.ts";
import { sortCapacity } from "../sort-capacity.ts";
import { sortPairs } from "./radix.ts";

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

/** Sorts pairs of a high word and an index into the row that starts at `first`. */
function putInOrder(order: Order, first: number, pairs: Int32Array, spare: Int32Array, end: number): void {
  sortPairs(pairs, spare, 0, end);
  if (!order.isWide) return;
  for (let start = 0, stop = 2; start < end; start = stop, stop += 2) {
    const key = pairs[start];
    while (stop < end && pairs[stop] === key) stop += 2;
    if (stop === start + 2) continue;
    for (let at = start; at < stop; at += 2) pairs[at] = keyOf(order, first + pairs[at + 1], true);
    sortPairs(pairs, spare, start, stop);
    for (let at = start; at < stop; at += 2) pairs[at] = key;
  }
}

/**
 * Leaves a row's first `kept` items, in order, at the start of `pairs`. Whenever the pairs are full they are
 * sorted and cut back to those, and from then on an item that is behind them all is passed over.
 */
function sortRow(
  order: Order,
  first: number,
  length: number,
  kept: number,
  pairs: Int32Array,
  spare: Int32Array,
): void {
  let bound = ~SIGN;
  let end = 0;
  for (let index = 0; index < length; index++) {
    const key = keyOf(order, first + index, false);
    if (key > bound) continue;
    if (end === pairs.length) {
      putInOrder(order, first, pairs, spare, end);
      end = 2 * kept;
      bound = pairs[end - 2];
    }
    pairs[end++] = key;
    pairs[end++] = order.carriesItems ? order.words[first + index] : index;
  }
  putInOrder(order, first, pairs, spare, end);
}

function sortRows(geometry: SortGeometry, input: View, output: View): void {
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
  const result = output.storage.read("int32");
  for (let row = 0, to = (output.offset * output.descriptor.unit) / 4; row < rows; row++) {
    const first = input.offset + row * length;
    sortRow(order, first, length, kept, pairs, spare);
    for (let i = 0; i < kept; i++) {
      const payload = pairs[2 * i + 1];
      if (givesIndices || !isWide) result[to++] = payload;
      else {
        result[to++] = words[2 * (first + payload)];
        result[to++] = words[2 * (first + payload) + 1];
      }
    }
  }
  for (const list of lists) list.dispose();
}

export function sortJob(geometry: SortGeometry): Job {
  return new HostJob(([input, output]) => sortRows(geometry, input, output));
}
