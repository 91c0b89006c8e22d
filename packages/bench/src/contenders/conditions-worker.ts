// The other end of conditions.ts. Every request gets a number of seconds in reply.
import { parentPort, workerData } from "node:worker_threads";
import * as nd from "ndkit";
import { evaluated, evaluating } from "../evaluation.ts";
import { jobRows } from "../jobs.ts";
import { kernelRows } from "../kernels.ts";
import { type Timer, timerFor } from "../measure.ts";
import type { Row } from "../rows/row.ts";
import type { Conditions, Request } from "./conditions.ts";

const { threads, liveObjects = 0 } = workerData as Conditions;
nd.configure({ threads });

/** Exported only so that it stays alive. */
export const crowd = Array.from({ length: liveObjects }, (_, id) => ({ id, name: `object ${id}` }));

let timer: Timer;

async function answer(request: Request): Promise<number> {
  if ("calls" in request) return timer(request.calls);
  if ("spin" in request) {
    while (Atomics.load(request.spin, 0) === 1);
  } else {
    const row = [...kernelRows, ...jobRows].find(({ name }) => name === request.row) as Row;
    // Copies, so that they lie in ndkit's own memory as they do on the main thread.
    const inputs = evaluated(request.inputs.map((message) => nd.fromMessage(message).copy()));
    const call = row.ndkit.bind(undefined, ...inputs);
    timer = timerFor(evaluating(call, evaluated(call())));
  }
  return 0;
}

parentPort?.on("message", async (request) => parentPort?.postMessage(await answer(request)));
