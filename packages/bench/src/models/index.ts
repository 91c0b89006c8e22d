// The table of a language model's prompt and decoding, against node-llama-cpp with the same threads.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createLlama } from "@ndkit/examples/llama";
import * as nd from "ndkit";
import { measure, type Pace, timerFor } from "../measure.ts";
import { rounds } from "../options.ts";
import { judge, printLine } from "../report/print.ts";
import { FORMATS, MAKER, modelFile } from "./files.ts";
import { CONTEXT, checkAgreement, PROMPT, type Runner, runnerOf, STEPS, timerOf } from "./runner.ts";

/** llama.cpp's threads spin for a while after their work. */
const PACE: Pace = { roundSeconds: 0, pauseMilliseconds: 50, average: "median" };
/** Far more than any cache holds. */
const BANDWIDTH_BYTES = 2 ** 30;

/** The targets are for our time over the peer's: 1.25 times its speed in decoding, and 0.8 times on a prompt. */
export const modelRows = FORMATS.flatMap((format) => [
  { name: `decode ${STEPS} tokens, ${format}`, format, decodes: true, target: 0.8 },
  { name: `prompt of ${PROMPT.length} tokens, ${format}`, format, decodes: false, target: 1.25 },
]);

interface Peer {
  openRunners(
    path: string,
    threads: number,
    context: number,
  ): Promise<{ runners: Runner[]; close(): Promise<void> }>;
}

async function importPeer(): Promise<Peer | undefined> {
  const folder = new URL("../../peers/llama/", import.meta.url);
  return existsSync(new URL("node_modules/node-llama-cpp", folder))
    ? import(new URL("index.js", folder).href)
    : undefined;
}

/** The bytes a second that these threads can read, in the quicker of a sum and a product with a vector. */
async function measureBandwidth(): Promise<number> {
  using x = nd.ones([BANDWIDTH_BYTES / 4 / 1024, 1024], { dtype: "float32" });
  nd.evaluate(x);
  const jobs = [() => x.sum(), () => x.matmul(x.at(0))];
  const times = await measure(
    jobs.map((job) => timerFor(() => nd.evaluate(job()))),
    PACE,
  );
  return BANDWIDTH_BYTES / Math.min(...times);
}

/** A step reads every weight but the embeddings, of which it needs one row. */
function bytesPerStep({ tensors }: nd.GgufFile): number {
  let bytes = 0;
  for (const [name, tensor] of tensors)
    if (name !== "token_embd.weight")
      bytes += (tensor instanceof nd.QuantizedMatrix ? tensor.data : tensor).nbytes;
  return bytes;
}

export async function runModels(chosen: typeof modelRows, threads: number): Promise<void> {
  const peer = await importPeer();
  const advice = "is absent. docs/performance.md says how to install it.";
  if (peer === undefined) console.log(`node-llama-cpp ${advice}`);
  const bandwidth = await measureBandwidth();
  const heading = `memory is read at ${(bandwidth / 1e9).toFixed(1)} GB/s`;
  printLine("\nmodels", ["ndkit", "node-llama-cpp", "time ÷ its", "of bandwidth"], heading);
  for (const format of new Set(chosen.map((row) => row.format))) {
    const rows = chosen.filter((row) => row.format === format);
    const path = modelFile(format);
    if (path === undefined) {
      for (const { name } of rows) printLine(name, ["SKIPPED"], `${MAKER} ${advice}`);
      continue;
    }
    const file = await nd.loadGguf(path, { mmap: true });
    const model = createLlama(file);
    const theirs = await peer?.openRunners(path, threads, CONTEXT);
    for (const runner of theirs?.runners ?? []) await checkAgreement(model, runner);
    for (const { name, decodes, target } of rows) {
      const timers = [runnerOf(model), ...(theirs?.runners ?? [])].map((runner) => timerOf(runner, decodes));
      for (const warmUp of timers) await warmUp(1);
      const [ours, ...others] = await measure(timers, PACE);
      const rate = (seconds: number) => `${Math.round((decodes ? STEPS : PROMPT.length) / seconds)} tokens/s`;
      const best = Math.min(...others);
      printLine(name, [
        rate(ours),
        ...(theirs ? [rate(best), judge(ours / best, target)] : ["SKIPPED", ""]),
        decodes ? `${Math.round((100 * STEPS * bytesPerStep(file)) / ours / bandwidth)}%` : "",
      ]);
    }
    await theirs?.close();
  }
}

/**
 * Runs the table in a process whose libuv pool has one thread. node-llama-cpp decodes on whichever of those is free, and
 * each gets a team of its own, whose waiting members spin. With the usual four it is half as fast.
 */
export function runModelsApart(chosen: typeof modelRows): void {
  const program = fileURLToPath(new URL("main.ts", import.meta.url));
  execFileSync(process.execPath, [program, "--rounds", String(rounds), ...chosen.map(({ name }) => name)], {
    env: { ...process.env, UV_THREADPOOL_SIZE: "1" },
    stdio: "inherit",
  });
}
