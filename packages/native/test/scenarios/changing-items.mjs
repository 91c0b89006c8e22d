// Sorts shared memory that a worker keeps rewriting. The order is then arbitrary, but nothing may go astray.
import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { loadAddon } from "@ndkit/native";

const LENGTH = 70_000;

if (!isMainThread) {
  parentPort.postMessage("started");
  for (let state = 1; ; ) {
    state = (state * 48271) % (2 ** 31 - 1);
    workerData[state % workerData.length] = Math.imul(state, 0x9e3779b9) >> (state % 32);
  }
}

const words = new Int32Array(new SharedArrayBuffer(8 * LENGTH));
const worker = new Worker(new URL(import.meta.url), { workerData: words });
await once(worker, "message");

const addon = loadAddon();
let sorts = 0;
let badIndices = 0;
for (const threads of [1, 3]) {
  addon.configure(addon.isas()[0], threads);
  for (const itemSize of [4, 8]) {
    for (const kind of [1, 2]) {
      for (const kept of [10, 17_000, LENGTH]) {
        const indices = new Int32Array(kept).fill(-1);
        const job = Float64Array.of(itemSize, kind, 0, 0, 1, 1, LENGTH, kept, 0, LENGTH, 1, 0, kept, 1);
        addon.runSort(job, words, indices);
        badIndices += kept - new Set(indices.filter((index) => index >= 0 && index < LENGTH)).size;
        sorts++;
      }
    }
  }
}
await worker.terminate();
console.log(JSON.stringify({ sorts, badIndices }));
