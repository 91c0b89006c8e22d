// Only workers load the addon here, so Node tries to unload it each time that one of them ends.
import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { loadAddon } from "@ndkit/native";
import { settledHelpers } from "../helper-threads.mjs";
import { addJob, countWrongSums, programJob } from "../jobs.mjs";

function work({ ending, threads }) {
  const addon = loadAddon();
  addon.configure(addon.isas()[0], threads);
  const items = new Float32Array(2 ** 20);
  const job = programJob(addon, addJob(addon, items.length));
  addon.watch(0, items);
  parentPort.postMessage(countWrongSums(addon, threads, 10));
  // The helpers are still awake when the thread ends.
  do addon.runProgram(job, items, items, items);
  while (ending === "never");
  if (ending === "exit") process.exit();
}

async function startWorker(ending, threads) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { ending, threads } });
  const ended = once(worker, "exit");
  const [wrong] = await once(worker, "message");
  return { worker, ended, wrong };
}

if (isMainThread) {
  const wrongSums = [];
  for (let round = 0; round < 3; round++) {
    for (const ending of ["return", "exit", "never"]) {
      const { worker, ended, wrong } = await startWorker(ending, 3);
      if (ending === "never") worker.terminate();
      await ended;
      wrongSums.push(wrong);
    }
  }
  // The pool grows only for a thread that has it, which shows that no dead worker still does.
  await (await startWorker("return", 5)).ended;
  const helpers = process.platform === "linux" ? (await settledHelpers(4)).length : undefined;
  // Last, the whole process ends in the middle of a job.
  (await startWorker("never", 5)).worker.unref();
  console.log(JSON.stringify({ wrongSums, helpers }));
} else {
  work(workerData);
}
