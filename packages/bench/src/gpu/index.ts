// The table `gpu`: times and dispatches on WebGPU, against jax-js and TensorFlow.js.
import * as nd from "ndkit";
import { asyncTimerFor, geometricMean, measure } from "../measure.ts";
import { scale } from "../options.ts";
import { formatTime, judge, printLine } from "../report/print.ts";
import { GPU_PEERS, installWebGpu, type Library, ndkitOn, type Run, startGpuPeer } from "./libraries.ts";
import { type GpuRow, gpuRows } from "./rows.ts";

const MEAN = 0.5;
const WORST = 1;

/** So many results of a row that has a state must agree, which checks gradients, optimisers and caches too. */
const CHECKED_CALLS = 4;
/** As a share of the largest item. */
const MAX_ERROR = 2e-3;
/** At full size, a processor would take hours. */
const SOFTWARE_SCALE = 1 / 16;

/** The results of the first calls, and how many dispatches the last of those made. */
async function firstCalls({ kind }: GpuRow, { next }: Run, countDispatches: () => number) {
  const results: nd.NDArray[] = [];
  let before = 0;
  while (results.length < (kind === "kernel" ? 1 : CHECKED_CALLS)) {
    before = countDispatches();
    results.push(nd.asarray(Float32Array.from(await next(true))));
  }
  return { results: nd.stack(results), dispatches: countDispatches() - before };
}

/**
 * For each library, its dispatches and its seconds for a call. A peer whose results are not those of our cpu is not timed,
 * and if ours are not, the run ends.
 */
async function runRow(row: GpuRow, libraries: Library[], countDispatches: () => number, isSoftware: boolean) {
  const work = row.prepare(isSoftware ? scale * SOFTWARE_SCALE : scale);
  const { results: expected } = await firstCalls(row, ndkitOn("cpu").start(work), countDispatches);
  const entries = [];
  for (const { name, start } of libraries) {
    const run = start(work);
    const { results, dispatches } = await firstCalls(row, run, countDispatches);
    const error = results.subtract(expected).abs().max().divide(expected.abs().max()).toNumber();
    const isRight = error <= MAX_ERROR;
    if (!isRight && entries.length === 0)
      throw new Error(`${row.name}: the GPU gives ${results.flatten()}, and the cpu ${expected.flatten()}`);
    entries.push({
      run,
      dispatches,
      isRight,
      note: isRight ? [] : `${name} is off by ${error.toPrecision(1)}`,
    });
  }
  const timed = entries.filter(({ isRight }) => isRight && !isSoftware);
  const times = await measure(timed.map(({ run }) => asyncTimerFor(() => run.next(row.kind !== "kernel"))));
  for (const { run } of entries) run.release?.();
  return {
    dispatches: entries.map(({ dispatches }) => dispatches),
    times: entries.map((entry) => times[timed.indexOf(entry)] as number | undefined),
    note: entries.flatMap(({ note }) => note).join("; "),
  };
}

export async function runGpu(chosen: readonly GpuRow[]): Promise<void> {
  const countDispatches = await installWebGpu();
  let gpu: nd.WebGpu;
  try {
    gpu = await nd.webgpu();
  } catch (error) {
    if (!(error instanceof nd.BackendError)) throw error;
    return console.log(`\nThe gpu table is SKIPPED: ${error.message}`);
  }
  console.log(`\nThe adapter is ${gpu.description}.`);
  if (gpu.isSoftware)
    console.log(
      `It is software, which cannot rank speed: nothing is timed, and sizes are × ${scale * SOFTWARE_SCALE}.`,
    );
  const libraries = [ndkitOn(gpu)];
  for (const [name, packageName] of Object.entries(GPU_PEERS)) {
    const peer = await startGpuPeer(name, packageName);
    if (peer === undefined) console.log(`${name} is absent. docs/performance.md says how to install it.`);
    else libraries.push(peer);
  }
  const names = libraries.map(({ name }) => name);
  const jax = names.findIndex((name) => name.startsWith("jax-js"));

  printLine("gpu: dispatches", [...names, "÷ jax-js"]);
  const timed = new Map<string, (number | undefined)[]>();
  for (const row of chosen) {
    const { dispatches, times, note } = await runRow(row, libraries, countDispatches, gpu.isSoftware);
    const verdict =
      jax < 0 ? "" : judge(dispatches[0] / dispatches[jax], row.kind === "training" ? 1 : undefined);
    printLine(row.name, [...dispatches.map(String), verdict], note);
    timed.set(row.name, times);
  }
  if (gpu.isSoftware) return;

  printLine("\ngpu: times", [...names, "÷ faster"]);
  const ratios: number[] = [];
  for (const [name, times] of timed) {
    const [ours, ...theirs] = times.filter((time) => time !== undefined);
    const ratio = ours / Math.min(...theirs);
    if (theirs.length > 0) ratios.push(ratio);
    printLine(name, [...times.map(formatTime), theirs.length > 0 ? judge(ratio, WORST) : ""]);
  }
  if (ratios.length === gpuRows.length && libraries.length > Object.keys(GPU_PEERS).length)
    printLine("geometric mean", [...names.map(() => ""), judge(geometricMean(ratios), MEAN)]);
}
