// ndkit in hard conditions. Each runs in workers of its own, so that one's heap is not another's.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import * as nd from "ndkit";
import type { Contender } from "./contender.ts";

export interface Conditions {
  readonly threads?: number;
  /** How many small objects the heap holds. */
  readonly liveObjects?: number;
  /** How many workers do the row at once. The slowest one's time counts. */
  readonly workers?: number;
  /** How many more threads do nothing but keep a core busy. */
  readonly spinners?: number;
}

export type Request =
  | { readonly row: string; readonly inputs: nd.ArrayMessage[] }
  | { readonly calls: number }
  /** Keep busy while this holds 1. */
  | { readonly spin: Int32Array };

async function ask(worker: Worker, request: Request): Promise<number> {
  worker.postMessage(request);
  return (await once(worker, "message"))[0];
}

export function ndkitUnder(name: string, conditions: Conditions): Contender {
  const start = (length = 0) =>
    Array.from({ length }, () => {
      const options = { workerData: conditions, argv: process.argv.slice(2) };
      return new Worker(new URL("conditions-worker.ts", import.meta.url), options);
    });
  const spin = new Int32Array(new SharedArrayBuffer(4));
  const workers = start(conditions.workers ?? 1);
  const spinners = start(conditions.spinners);
  return {
    name,
    async enter(row, arrays) {
      const inputs = arrays.map((array) => nd.toMessage(array as nd.NDArray).message);
      await Promise.all(workers.map((worker) => ask(worker, { row: row.name, inputs })));
      return {
        async timer(calls) {
          Atomics.store(spin, 0, 1);
          const spun = spinners.map((worker) => ask(worker, { spin }));
          const times = await Promise.all(workers.map((worker) => ask(worker, { calls })));
          Atomics.store(spin, 0, 0);
          await Promise.all(spun);
          return Math.max(...times);
        },
      };
    },
    close() {
      for (const worker of [...workers, ...spinners]) worker.terminate();
    },
  };
}
