import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { loadAddon } from "@ndkit/native";
import { countWrongSums } from "../jobs.mjs";

const WORKERS = 3;

function sumWithTheOthers({ id, arrived }) {
  const addon = loadAddon();
  addon.configure(addon.isas().at(id % addon.isas().length), 2 + id);
  Atomics.add(arrived, 0, 1);
  while (Atomics.load(arrived, 0) <= WORKERS) Atomics.wait(arrived, 1, 0, 1);
  return countWrongSums(addon, id, 1000);
}

if (isMainThread) {
  const arrived = new Int32Array(new SharedArrayBuffer(8));
  const replies = Array.from({ length: WORKERS }, (_, id) =>
    once(new Worker(new URL(import.meta.url), { workerData: { id, arrived } }), "message"),
  );
  const own = sumWithTheOthers({ id: WORKERS, arrived });
  console.log(JSON.stringify([own, ...(await Promise.all(replies)).flat()]));
} else {
  parentPort.postMessage(sumWithTheOthers(workerData));
}
