// Closes an input that nobody else will: one whose signal aborts, or whose reader is dropped.
import type { Input } from "./input.ts";

/** It also keeps each file handle reachable. Node warns if it collects an open one, and Node 26 throws. */
const dropped = new FinalizationRegistry<() => unknown>((close) => close());

/** Many reads may share a signal, and Node 20 warns of a leak if it has more than ten listeners. */
const listeners = new WeakMap<AbortSignal, Set<() => void>>();

function listenersOf(signal: AbortSignal): Set<() => void> {
  const known = listeners.get(signal);
  if (known) return known;
  const callbacks = new Set<() => void>();
  listeners.set(signal, callbacks);
  signal.addEventListener("abort", () => {
    for (const callback of [...callbacks]) callback();
  });
  return callbacks;
}

/** Settles as `promise` does, or rejects with the signal's reason if that comes first. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (signal === undefined) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    listenersOf(signal).add(abort);
    promise.then(resolve, reject).finally(() => listenersOf(signal).delete(abort));
  });
}

/** The same input, which closes itself on an abort or when it is garbage collected. */
export function selfClosing(input: Input, signal: AbortSignal | undefined): Input {
  let closing: Promise<unknown> | undefined;
  // No closure here may mention `outer`, which could then never be collected.
  function close() {
    dropped.unregister(close);
    if (signal) listenersOf(signal).delete(close);
    closing ??= input.close().catch(() => {});
    // A read of a pipe may never end, and closing waits for it.
    return unlessAborted(closing, signal).catch(() => {});
  }
  const outer: Input = {
    ...input,
    signal,
    // Not `readInto`, which would go on writing to memory that the caller has given up.
    chunkAt: (position, scratch, wanted) => unlessAborted(input.chunkAt(position, scratch, wanted), signal),
    close,
  };
  dropped.register(outer, close, close);
  if (signal) listenersOf(signal).add(close);
  return outer;
}
