// Arrays in a SharedArrayBuffer, which other threads can see.
import { type DType, DTypeError, isNumeric } from "@ndkit/primitives";
import { outOfMemory } from "@ndkit/primitives/internal";
import type { Dims } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { type Descriptor, describeDense } from "../descriptor.ts";
import { BackendError } from "../errors.ts";
import { checkCanAllocate } from "../memory/blocks.ts";
import { Storage } from "../memory/storage.ts";
import { typedOver } from "../memory/typed-arrays.ts";
import { routine } from "../op.ts";
import { View } from "../view.ts";
import { copyInto } from "./map.ts";

function newSharedBuffer(op: string, bytes: number): SharedArrayBuffer {
  if (typeof SharedArrayBuffer === "undefined") {
    throw new BackendError(
      `${op}: shared needs SharedArrayBuffer, which a browser gives only to a page that is cross-origin isolated`,
    );
  }
  checkCanAllocate(op, bytes);
  try {
    return new SharedArrayBuffer(bytes);
  } catch (cause) {
    throw outOfMemory(op, bytes, cause);
  }
}

const sharedOp = routine("shared", (_, { op, descriptor }: { op: string; descriptor: Descriptor }) => {
  const { dtype, size, unit } = descriptor;
  if (!isNumeric(dtype)) throw new DTypeError(`${op}: only numbers can be shared, received ${dtype}`);
  const memory = typedOver(dtype, newSharedBuffer(op, size * unit), 0, size * unit);
  return new View(descriptor, Storage.wrap(memory), 0);
});

/** A new row-major array of zeros, alone in its SharedArrayBuffer. */
export function sharedZeros(op: string, dtype: DType, shape: Dims): View {
  return apply(sharedOp, [], { op, descriptor: describeDense(dtype, shape) });
}

/** The same, with the items of `view`. */
export function sharedCopy(op: string, view: View, dtype = view.dtype): View {
  return copyInto(sharedZeros(op, dtype, view.shape), view);
}

/** Whether the items lie in a SharedArrayBuffer. */
export function isShared({ storage }: View): boolean {
  return storage.isExposed && storage.buffer?.[Symbol.toStringTag] === "SharedArrayBuffer";
}
