// Tasks read shared memory where it lies. Any number of storages may wrap it, so one fence on one of them would not do.
import { guardSharedWrites, type Storage } from "../memory/storage.ts";
import { finish } from "./scheduler.ts";
import type { Task } from "./task.ts";

const WASM_PAGE = 65536;

const reads = new Map<Task, readonly Storage[]>();

/**
 * Two SharedArrayBuffer objects can be the same memory, and there is no way to ask. But then they have one length,
 * unless they are a WebAssembly memory's from before and after it grew.
 */
function mayOverlap(a: Storage, b: Storage): boolean {
  const [x, y] = [a, b].map(({ buffer }) => (buffer as ArrayBufferLike).byteLength);
  if (x !== y && (x % WASM_PAGE !== 0 || y % WASM_PAGE !== 0)) return false;
  return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
}

function beforeWrite(written: Storage): void {
  finish([...reads].filter(([, read]) => read.some((own) => mayOverlap(own, written))).map(([task]) => task));
}

/** Makes ndkit's writes to this memory wait until the task has ended. */
export function noteSharedReads(task: Task, storages: readonly Storage[]): void {
  if (storages.length === 0) return;
  reads.set(task, storages);
  guardSharedWrites(beforeWrite);
  task.onEnd.push(() => {
    reads.delete(task);
    if (reads.size === 0) guardSharedWrites(undefined);
  });
}

export function readsSharedMemory(task: Task): boolean {
  return reads.has(task);
}
