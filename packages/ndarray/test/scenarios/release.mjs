// Fills the pool, on this thread or in a worker that then ends, and watches the process shrink.
// V8 collects an idle process in its own time, which under --expose-gc this does not wait for.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread, Worker } from "node:worker_threads";
import { full } from "@ndkit/ndarray";
import { peakMiB } from "./measure.mjs";

const residentMiB = () => Math.round(process.memoryUsage.rss() / 2 ** 20);

function work() {
  const recent = [];
  for (let i = 0; i < 300; i++)
    recent[i % 20] = full(900_000 + ((i * 7919) % 200_000), i, { dtype: "float32" });
}

if (isMainThread) {
  const before = residentMiB();
  if (process.argv[2] === "worker") await once(new Worker(import.meta.filename), "exit");
  else work();
  const grown = peakMiB() - before;
  let seconds = 0;
  for (; seconds < 60 && residentMiB() - before > grown / 4; seconds += 0.25) {
    await sleep(250);
    globalThis.gc?.();
  }
  console.log(JSON.stringify({ grown, left: residentMiB() - before, seconds }));
} else {
  work();
}
