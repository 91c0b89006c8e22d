// Running out of memory ends the process, so large requests are weighed first, while there is room to refuse them.
// A browser refuses by itself.
import { LimitError } from "../errors.ts";
import { readSetting, tightestLimit } from "./cgroups.ts";

const MIB = 2 ** 20;
/** Asking the system takes microseconds, so it is done once in this many bytes. */
const BYTES_PER_CHECK = 64 * MIB;
const HEAP_BYTES_PER_CHECK = 4 * MIB;
/** V8's limit includes up to this much for new objects, which cannot hold what is kept. */
const YOUNG_HEAP_BYTES = 192 * MIB;
/** V8 gives up before the heap is quite full. */
const USABLE_HEAP = 0.8;

let limit: number | undefined;
let uncheckedHeapBytes = 0;

/** The limit past which a container's process is killed. `process.constrainedMemory` gives a soft one too. */
export function hardMemoryLimit(root?: string): number {
  const limitOf = (folder: string) =>
    Number(readSetting(`${folder}/memory.max`) || readSetting(`${folder}/memory.limit_in_bytes`)) || Infinity;
  return tightestLimit("memory", limitOf, root);
}

/** The bytes that this process may hold. Only Linux grants more, and kills the process when they are written to. */
export function memoryLimit(): number {
  try {
    const isLinux = process.platform === "linux";
    limit ??= isLinux
      ? Math.min(process.getBuiltinModule("node:os").totalmem(), hardMemoryLimit())
      : Infinity;
  } catch {
    // There is no `process`, or no permission to ask.
    limit = Infinity;
  }
  return limit;
}

/** Whether the machine, or its container, can hold `bytes` more, if need be after `makeRoom`. */
export function canAllocate(bytes: number, makeRoom?: () => void): boolean {
  if (bytes < BYTES_PER_CHECK || memoryLimit() === Infinity) return true;
  if (bytes > memoryLimit()) return false;
  const fits = () => bytes + process.memoryUsage.rss() <= memoryLimit();
  if (fits()) return true;
  makeRoom?.();
  return fits();
}

export function outOfMemory(op: string, bytes: number, cause?: unknown): LimitError {
  return new LimitError(`${op}: cannot allocate ${bytes} bytes: that is more than memory can hold`, {
    cause,
  });
}

/** Whether the JavaScript heap can hold `bytes` more, if need be after `makeRoom`. Small requests add up. */
export function canGrowHeap(bytes: number, makeRoom?: () => void): boolean {
  uncheckedHeapBytes += bytes;
  if (uncheckedHeapBytes < HEAP_BYTES_PER_CHECK) return true;
  uncheckedHeapBytes = 0;
  const v8 = globalThis.process?.getBuiltinModule?.("node:v8");
  if (v8 === undefined) return true;
  const fits = () => {
    const { heap_size_limit: whole, used_heap_size: used } = v8.getHeapStatistics();
    return used + bytes <= USABLE_HEAP * Math.max(whole - YOUNG_HEAP_BYTES, whole / 4);
  };
  if (fits()) return true;
  makeRoom?.();
  return fits();
}
