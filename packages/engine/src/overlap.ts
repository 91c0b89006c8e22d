// Finds out whether writing one view could change another.
import { extentOf } from "@ndkit/shape";
import type { View } from "./view.ts";

/** Two SharedArrayBuffer objects can be the same memory, and there is no way to ask. */
function maybeSameBuffer(a: unknown, b: unknown): boolean {
  return a === b || !(a instanceof ArrayBuffer || b instanceof ArrayBuffer);
}

function byteAt({ descriptor, storage }: View, position: number): number {
  return storage.byteOffset + position * descriptor.unit;
}

/** Two buffers can lie over the same memory of C's, where their offsets say nothing of each other. */
function mayAliasInC({ storage: a }: View, { storage: b }: View): boolean {
  const eitherIsShared = a.isSharedWithC || b.isSharedWithC;
  return eitherIsShared && a.isExposed && b.isExposed && a.buffer !== b.buffer;
}

/** Whether the two lie in one storage, or in two that may wrap the same bytes. */
export function mayShareMemory(x: View, y: View): boolean {
  const a = x.storage;
  const b = y.storage;
  return (
    a === b || (a.isExposed && b.isExposed && (maybeSameBuffer(a.buffer, b.buffer) || mayAliasInC(x, y)))
  );
}

/** Whether writing `output` item by item might change an item of `input` before it is read. */
export function clobbers(output: View, input: View): boolean {
  return output !== input && mayShareMemory(output, input) && overlapsAskew(output, input);
}

function overlapsAskew(output: View, input: View): boolean {
  if (mayAliasInC(output, input)) return true;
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
