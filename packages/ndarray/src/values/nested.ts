// An array's items as JavaScript lists.

import { isComplexDType, LimitError } from "@ndkit/primitives";
import { formatShape } from "@ndkit/shape";
import type { View } from "../engine/view.ts";
import { MAX_LIST_LENGTH } from "../memory/storage.ts";
import { isWideInteger } from "./exact.ts";
import { itemReader } from "./items.ts";

// Running out of heap ends the process, so lists are weighed first. These are bytes on V8's heap.
const MAX_HEAP_BYTES = 800e6;
const LIST_BYTES = 56;

function heapBytesOfItem({ dtype }: View): number {
  if (dtype === "bytes") return 200;
  if (isComplexDType(dtype)) return 80;
  return isWideInteger(dtype) ? 32 : 8;
}

/** The items as nested lists, or the item itself for a 0-d view. `convert` may change each item. */
export function toNested(op: string, view: View, convert?: (item: unknown) => unknown): unknown {
  const { shape, strides } = view;
  const lists = shape.reduceRight((below, length) => 1 + length * below, 0);
  // A converted number no longer lies unboxed in its list.
  const itemBytes = heapBytesOfItem(view) + (convert ? 16 : 0);
  if (lists * LIST_BYTES + view.size * itemBytes > MAX_HEAP_BYTES) {
    throw new LimitError(
      `${op}: the lists for ${view.dtype} ${formatShape(shape)} would take more than ${MAX_HEAP_BYTES / 1e6} MB ` +
        "of the JavaScript heap; use toTypedArray(), or a part of the array",
    );
  }
  const read = itemReader(view);
  const walk = (axis: number, position: number): unknown => {
    if (axis === shape.length) return convert ? convert(read(position)) : read(position);
    const list = shape[axis] <= MAX_LIST_LENGTH ? new Array(shape[axis]) : [];
    for (let i = 0; i < shape[axis]; i++) list[i] = walk(axis + 1, position + i * strides[axis]);
    return list;
  };
  return walk(0, view.offset);
}
