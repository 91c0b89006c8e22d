// An array's items as JavaScript lists.

import { apply, checkHeap, host, MAX_LIST_LENGTH, routine, type View } from "@ndkit/engine";
import { isComplexDType, LimitError } from "@ndkit/primitives";
import { formatShape } from "@ndkit/shape";
import { isWideInteger } from "./dtypes.ts";
import { itemReader } from "./items.ts";

// Running out of heap ends the process, so lists are weighed first. These are bytes on V8's heap. A browser does not
// say how many it has left.
const MAX_HEAP_BYTES = 800e6;
const LIST_BYTES = 56;

function heapBytesOfItem({ dtype }: View): number {
  if (dtype === "bytes") return 200;
  if (isComplexDType(dtype)) return 80;
  return isWideInteger(dtype) ? 32 : 8;
}

const REMEDY = "use toTypedArray(), or a part of the array";

type Convert = ((item: unknown) => unknown) | undefined;

const PLAIN_DTYPES = ["float64", "float32", "int32"] as const;

/** V8 keeps a loop quick, and its numbers unboxed, only while it has met few classes of typed array. */
function listNumbers(
  elements: ArrayLike<number>,
  position: number,
  length: number,
  stride: number,
): number[] {
  const list = new Array<number>(length);
  for (let i = 0; i < length; i++) list[i] = elements[position + i * stride];
  return list;
}

const toNestedOp = routine(
  "toArray",
  ([view], convert: Convert): unknown => {
    const { shape, strides } = view;
    const read = itemReader(view);
    const itemAt = convert ? (position: number) => convert(read(position)) : read;
    const plain = convert ? undefined : PLAIN_DTYPES.find((dtype) => dtype === view.dtype);
    const numbers = plain && host.read(view, plain);
    const walk = (axis: number, position: number): unknown[] => {
      const length = shape[axis];
      const stride = strides[axis];
      if (numbers && axis === shape.length - 1 && length <= MAX_LIST_LENGTH)
        return listNumbers(numbers, position, length, stride);
      const list = length <= MAX_LIST_LENGTH ? new Array(length) : [];
      if (axis === shape.length - 1) for (let i = 0; i < length; i++) list[i] = itemAt(position + i * stride);
      else for (let i = 0; i < length; i++) list[i] = walk(axis + 1, position + i * stride);
      return list;
    };
    return shape.length === 0 ? itemAt(view.offset) : walk(0, view.offset);
  },
  { gradient: "constant" },
);

/** The items as nested lists, or the item itself for a 0-d view. `convert` may change each item. */
export function toNested(op: string, view: View, convert?: Convert): unknown {
  const { shape } = view;
  const lists = shape.reduceRight((below, length) => 1 + length * below, 0);
  // A converted number no longer lies unboxed in its list.
  const bytes = lists * LIST_BYTES + view.size * (heapBytesOfItem(view) + (convert ? 16 : 0));
  if (bytes > MAX_HEAP_BYTES) {
    throw new LimitError(
      `${op}: the lists for ${view.dtype} ${formatShape(shape)} would take more than ${MAX_HEAP_BYTES / 1e6} MB ` +
        `of the JavaScript heap; ${REMEDY}`,
    );
  }
  // The longest list is copied when it grows, and when it first takes an item that is no small integer.
  const longest = shape.at(-1) ?? 0;
  checkHeap(op, bytes + longest * (longest > MAX_LIST_LENGTH ? 12 : 8), REMEDY);
  return apply(toNestedOp, [view], convert);
}
