import { dtypeInfo } from "@ndkit/primitives";
import { extentOf } from "@ndkit/shape";
import type { View } from "./view.ts";

/** Two SharedArrayBuffer objects can be the same memory, and there is no way to ask. */
function maybeSameBuffer(a: ArrayBufferLike, b: ArrayBufferLike): boolean {
  return a === b || !(a instanceof ArrayBuffer || b instanceof ArrayBuffer);
}

function byteAt({ dtype, storage }: View, position: number): number {
  return storage.memory.byteOffset + storage.byteOffset + position * dtypeInfo[dtype].itemSize;
}

/** Whether the two lie in one storage, or in two that wrap one buffer. */
export function mayShareMemory({ storage: a }: View, { storage: b }: View): boolean {
  return a === b || (a.isExposed && b.isExposed && maybeSameBuffer(a.memory.buffer, b.memory.buffer));
}

/** Whether writing `output` item by item might change an item of `input` before it is read. */
export function clobbers(output: View, input: View): boolean {
  if (!mayShareMemory(output, input)) return false;
  const [written, read] = [extentOf(output), extentOf(input)];
  const apart =
    byteAt(output, written.last + 1) <= byteAt(input, read.first) ||
    byteAt(input, read.last + 1) <= byteAt(output, written.first);
  // An item may replace the very one it was computed from.
  const aligned =
    output.dtype === input.dtype &&
    byteAt(output, output.offset) === byteAt(input, input.offset) &&
    output.ndim === input.ndim &&
    output.shape.every(
      (length, axis) =>
        length === input.shape[axis] && (length === 1 || output.strides[axis] === input.strides[axis]),
    );
  return !apart && !aligned;
}
