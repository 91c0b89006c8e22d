// The pieces of machine code through which C reaches JavaScript. The process has a fixed number of them.
import { LimitError } from "@ndkit/primitives";
import { koffi } from "../koffi.ts";

const SLOTS = 8192;

/**
 * Closed slots stay registered for a while, oldest first. koffi would reuse one at once, so that C's stale pointer
 * called some other function, and it aborts if another thread calls one that is not in use.
 */
const retired: bigint[] = [];
const registered = new Set<bigint>();
let mostRetired: number | undefined;

function unregister(address: bigint): void {
  if (registered.delete(address)) koffi().unregister(address);
}

function prepareThread(): number {
  if (process.getBuiltinModule("node:worker_threads").isMainThread) return 1024;
  // koffi does not take back a worker's slots when it ends. One that is terminated loses them, so it holds few.
  process.once("exit", () => registered.forEach(unregister));
  return 16;
}

/** The address of code that calls `relay`. `prototype` is a type of koffi's. */
export function takeSlot(op: string, relay: (...args: unknown[]) => unknown, prototype: never): bigint {
  mostRetired ??= prepareThread();
  const type = koffi().pointer(prototype);
  for (;;) {
    try {
      const address = koffi().register(relay, type);
      registered.add(address);
      return address;
    } catch (cause) {
      if (!String(cause).includes("Too many callbacks")) throw cause;
      if (retired.length === 0) {
        throw new LimitError(`${op}: a process may have ${SLOTS} callbacks, and all are in use; close some`, {
          cause,
        });
      }
      unregister(retired.shift() as bigint);
    }
  }
}

export function retireSlot(address: bigint): void {
  retired.push(address);
  if (retired.length > (mostRetired as number)) unregister(retired.shift() as bigint);
}
