// Times ndkit and NumPy side by side. Arguments, if any, choose the rows whose names contain them.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { difference, hasNumPy, NumPy, RawArray } from "@ndkit/oracle";
import * as nd from "ndkit";
import { csvMemoryRows, csvRows } from "./csv.ts";
import { memoryRows as fileMemoryRows, fileRows } from "./files.ts";
import { asyncTimerFor, measure, timerFor } from "./measure.ts";
import type { Row } from "./row.ts";
import { rows } from "./rows.ts";

const timedRows = [...rows, ...fileRows, ...csvRows];
const memoryRows = [...fileMemoryRows, ...csvMemoryRows];
const names = [...new Set([...timedRows, ...memoryRows].map(({ name }) => name))];
const NAME_WIDTH = Math.max(...names.map(({ length }) => length)) + 1;

/** NumPy at its best: free to choose its own BLAS kernels, and with as many threads as we have. */
async function startNumPy(threads: number): Promise<NumPy> {
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  const numpy = new NumPy({ ...env, OPENBLAS_NUM_THREADS: String(threads) });
  await numpy.setup(readFileSync(new URL("peer.py", import.meta.url), "utf8"));
  return numpy;
}

function formatTime(seconds: number): string {
  const [unit, scale] = seconds < 1e-3 ? ["µs", 1e6] : seconds < 1 ? ["ms", 1e3] : ["s", 1];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

function printLine(name: string, ours: string, theirs: string, ratio: string, note: string): void {
  console.log(
    `${name.padEnd(NAME_WIDTH)}${ours.padStart(10)}${theirs.padStart(10)}${ratio.padStart(8)}  ${note}`.trimEnd(),
  );
}

function verdictOn(ratio: number, target: number | undefined): string {
  return target === undefined ? "" : `≤ ${target}, ${ratio <= target ? "met" : "MISSED"}`;
}

function printResult(
  { name, target }: { name: string; target?: number },
  values: number[],
  format: (value: number) => string,
) {
  const [ours, theirs] = values;
  const ratio = ours / theirs;
  printLine(name, format(ours), format(theirs), ratio.toFixed(2), verdictOn(ratio, target));
}

/** Prints the geometric mean of each group whose rows were all timed. */
function printGroups(ratios: Map<unknown, number>): void {
  for (const group of new Set(timedRows.flatMap(({ group }) => group ?? []))) {
    const logs = timedRows
      .filter((row) => row.group === group)
      .map((row) => Math.log(ratios.get(row) ?? Number.NaN));
    const mean = Math.exp(logs.reduce((a, b) => a + b) / logs.length);
    if (Number.isNaN(mean)) continue;
    printLine(group.name, "geometric", "mean", mean.toFixed(2), verdictOn(mean, group.target));
  }
}

/** Prints a row's times, and returns their ratio, or undefined if the two results disagree. */
async function compare(
  numpy: NumPy,
  row: Row<nd.NDArray | string>,
  folder: string,
): Promise<number | undefined> {
  const inputs = await row.inputs(folder);
  const sent = inputs.map((input) => (typeof input === "string" ? input : RawArray.of(input)));
  const expected = await numpy.call("prepare", row.numpy, row.digest?.numpy ?? "lambda x: x", ...sent);
  const job = row.ndkit.bind(undefined, ...inputs);
  const first = job();
  const timer = first instanceof Promise ? asyncTimerFor(job) : timerFor(job);
  const result = row.digest ? row.digest.ndkit((await first) as never) : await first;
  const problem = difference(result, expected, row.tolerance);
  if (problem !== undefined) {
    printLine(row.name, "", "", "", `WRONG: ${problem}`);
    return undefined;
  }
  const times = await measure([timer, (calls) => numpy.call("seconds_for", calls)]);
  printResult(row, times, formatTime);
  return times[0] / times[1];
}

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

/** It is removed when the process ends, even by Ctrl-C, since it may hold gigabytes. */
function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  return folder;
}

const wanted = process.argv.slice(2);
const isChosen = ({ name }: { name: string }) =>
  wanted.length === 0 || wanted.some((part) => name.includes(part));
if (!names.some((name) => isChosen({ name })))
  stop(`No row has such a name. The rows are: ${names.join("; ")}`);
if (!hasNumPy()) stop("The benchmark needs Python with NumPy 2, as python3 or named by the variable PYTHON.");

const { name, isa, threads } = nd.backend();
const numpy = await startNumPy(threads);
const folder = temporaryFolder();
console.log(`ndkit ${name} (${isa}), threads: ${threads}, Node ${process.versions.node}`);
console.log(`NumPy ${await numpy.call("lambda: np.__version__")}, ${cpus()[0]?.model}\n`);
printLine("float32 unless stated", "ndkit", "NumPy", "ratio", "target");
const ratios = new Map<unknown, number>();
for (const row of timedRows.filter(isChosen)) {
  const ratio = await compare(numpy, row, folder);
  if (ratio === undefined) process.exitCode = 1;
  else ratios.set(row, ratio);
}
printGroups(ratios);
numpy.close();

if (memoryRows.some(isChosen)) {
  console.log();
  printLine("memory", "peak", "against", "ratio", "target");
}
for (const row of memoryRows.filter(isChosen)) {
  const { peak, reference } = await row.bytes(folder);
  printResult(row, [peak, reference], (bytes) => `${Math.round(bytes / 1e6)} MB`);
}
