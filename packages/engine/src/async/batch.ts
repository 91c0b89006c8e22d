// The work of one call of `evaluateAsync`: what it made, what it waits for, and what an abort takes away.
import type { Storage } from "../memory/storage.ts";
import { evaluateQueue } from "../queue/queue.ts";
import { cancelUnclaimed, start } from "./scheduler.ts";
import { readsSharedMemory } from "./shared-reads.ts";
import type { Task } from "./task.ts";

export class AsyncBatch {
  readonly #tasks = new Set<Task>();
  readonly #made = new WeakSet<Storage>();
  #failure: Task["failure"];
  #onDrained: (() => void) | undefined;

  /** Notes a new array, which need not be computed after an abort. */
  noteMade(storage: Storage): void {
    this.#made.add(storage);
  }

  hasMade(storage: Storage): boolean {
    return this.#made.has(storage);
  }

  waitFor(task: Task): void {
    if (this.#tasks.has(task)) return;
    this.#tasks.add(task);
    task.claims++;
    task.onEnd.push(({ failure }) => {
      this.#tasks.delete(task);
      this.#failure ??= failure;
      if (this.#tasks.size === 0) this.#onDrained?.();
    });
  }

  #abort(reason: unknown): void {
    this.#failure = { error: reason };
    try {
      // A call that was made before the abort must give its result.
      evaluateQueue();
    } catch {
      // What was not computed stays lazy, and throws if it is read.
    }
    for (const task of this.#tasks) task.claims--;
    cancelUnclaimed();
    // The user is free to change shared memory once the promise has settled.
    if (![...this.#tasks].some((task) => !task.isCancelled && readsSharedMemory(task))) this.#onDrained?.();
  }

  async run(signal: AbortSignal | undefined): Promise<void> {
    if (this.#tasks.size > 0) {
      const abort = () => this.#abort(signal?.reason);
      await new Promise<void>((resolve) => {
        this.#onDrained = () => {
          signal?.removeEventListener("abort", abort);
          resolve();
        };
        signal?.addEventListener("abort", abort);
        if (signal?.aborted) abort();
        start();
      });
    } else if (signal?.aborted) throw signal.reason;
    if (this.#failure !== undefined) throw this.#failure.error;
  }
}
