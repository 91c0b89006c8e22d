// koffi's callbacks, of which the process has a fixed number. With the addon, each thread needs only one.
import { LimitError } from "@ndkit/primitives";
import { koffi } from "../koffi.ts";
import type { AnyFunction } from "./marshal.ts";

const SLOTS = 8192;

const isMainThread = () => process.getBuiltinModule("node:worker_threads").isMainThread;

/**
 * Closed slots stay registered for a while, oldest first. koffi would reuse one at once, so that C's stale pointer
 * called some other function, and it aborts if another thread calls one that is not in use.
 */
const retired: bigint[] = [];
/** How to give back each slot that is in use. */
const registered = new Map<bigint, () => void>();
let mostRetired: number | undefined;

function unregister(address: bigint): void {
  registered.get(address)?.();
  registered.delete(address);
}

function giveSlotsBack(): void {
  // A later listener may still call C, and be called back.
  if (process.listeners("exit").at(-1) === giveSlotsBack)
    for (const address of registered.keys()) unregister(address);
}

function prepareThread(): number {
  if (isMainThread()) return 1024;
  // koffi does not take back a worker's slots when it ends. One that is terminated loses them, so it holds few.
  process.on("exit", giveSlotsBack);
  return 16;
}

/**
 * The address of code that calls `relay`. `prototype` is a type of `library`'s, which is an instance of koffi.
 * `onEnd` runs before the slot is given back.
 */
export function takeSlot(
  op: string,
  relay: AnyFunction,
  prototype: never,
  { library = koffi(), onEnd = () => {} } = {},
): bigint {
  mostRetired ??= prepareThread();
  const type = library.pointer(prototype);
  for (;;) {
    try {
      const address = library.register(relay, type);
      registered.set(address, () => {
        onEnd();
        library.unregister(address);
      });
      return address;
    } catch (cause) {
      // The type and the function are sound, so it can only have run out of slots.
      const oldest = retired.shift();
      if (oldest === undefined) {
        throw new LimitError(`${op}: a process may have ${SLOTS} callbacks, and all are in use; close some`, {
          cause,
        });
      }
      unregister(oldest);
    }
  }
}

export function retireSlot(address: bigint): void {
  retired.push(address);
  if (retired.length > (mostRetired as number)) unregister(retired.shift() as bigint);
}
