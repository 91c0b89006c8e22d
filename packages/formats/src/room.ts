// Running out of memory ends the process, and a file can get there in many small steps. So readers
// announce what they are about to keep, and are refused while there is still room to say so.

import { LimitError } from "@ndkit/primitives";
import { canAllocate } from "@ndkit/primitives/internal";

const MIB = 2 ** 20;
/** Asking the system is slow, so it is done once in this many bytes. */
const BYTES_PER_CHECK = 64 * MIB;
const HEAP_BYTES_PER_CHECK = 4 * MIB;
/** V8's limit includes up to this much for new objects, which cannot hold what is kept. */
const YOUNG_HEAP_BYTES = 192 * MIB;
/** V8 gives up before the heap is quite full. */
const USABLE_HEAP = 0.8;

let uncheckedBytes = 0;
let uncheckedHeapBytes = 0;

function noRoom(label: string, bytes: number, cause?: unknown): LimitError {
  return new LimitError(`${label}: memory cannot hold another ${bytes} bytes`, { cause });
}

/** @throws {@link LimitError} if the machine cannot hold `bytes` more. */
export function checkRoom(label: string, bytes: number): void {
  uncheckedBytes += bytes;
  if (uncheckedBytes < BYTES_PER_CHECK) return;
  uncheckedBytes = 0;
  if (!canAllocate(Math.max(bytes, BYTES_PER_CHECK))) throw noRoom(label, bytes);
}

/** @throws {@link LimitError} if the JavaScript heap, where text lives, cannot hold `bytes` more. */
export function checkHeapRoom(label: string, bytes: number): void {
  uncheckedHeapBytes += bytes;
  if (uncheckedHeapBytes < HEAP_BYTES_PER_CHECK) return;
  uncheckedHeapBytes = 0;
  const heap = globalThis.process?.getBuiltinModule?.("node:v8")?.getHeapStatistics();
  if (heap === undefined) return;
  const limit = Math.max(heap.heap_size_limit - YOUNG_HEAP_BYTES, heap.heap_size_limit / 4);
  if (heap.used_heap_size + bytes <= USABLE_HEAP * limit) return;
  throw new LimitError(
    `${label}: the JavaScript heap cannot hold this much text; raise --max-old-space-size`,
  );
}

/** @throws {@link LimitError} if the machine or the runtime cannot hold them. */
export function newBytes(label: string, count: number): Uint8Array<ArrayBuffer> {
  checkRoom(label, count);
  try {
    return new Uint8Array(count);
  } catch (cause) {
    throw noRoom(label, count, cause);
  }
}
