// One synchronous loop of 4 MB results that are never disposed. A few are kept, each in a different way.
import { isMainThread, Worker } from "node:worker_threads";
import { asarray, backend, zeros } from "@ndkit/ndarray";
import { countBuffers, holdsOnly, peakMiB } from "./measure.mjs";

const KEPT = 9;
const keepers = [(array) => array, (array) => array.slice("::-3"), (array) => array.data.subarray(1)];

function loop(count) {
  const buffers = countBuffers();
  const base = zeros(1_000_000, { dtype: "float32" });
  const kept = new Map();
  const peaks = [];
  for (let i = 0; i < count; i++) {
    const result = base.add(i);
    if (i % Math.ceil(count / KEPT) !== 0) continue;
    kept.set(i, keepers[kept.size % keepers.length](result));
    peaks.push(peakMiB());
  }
  peaks.push(peakMiB());
  const intact = [...kept].filter(([value, items]) => holdsOnly(asarray(items), value)).length;
  return { backend: backend().name, intact, peaks, buffers: buffers.count, leaksGc: "gc" in globalThis };
}

const [count, place] = process.argv.slice(2);
// With its own execArgv, a worker cannot tell from that which flags the process has.
if (isMainThread && place === "worker") new Worker(new URL(import.meta.url), { argv: [count], execArgv: [] });
else console.log(JSON.stringify(loop(Number(count))));
