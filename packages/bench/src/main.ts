// Times ndkit and NumPy side by side. Arguments, if any, choose the rows whose names contain them.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { difference, hasNumPy, NumPy, RawArray } from "@ndkit/oracle";
import * as nd from "ndkit";
import { measure, timerFor } from "./measure.ts";
import { type Row, rows } from "./rows.ts";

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
    `${name.padEnd(18)}${ours.padStart(10)}${theirs.padStart(10)}${ratio.padStart(8)}  ${note}`.trimEnd(),
  );
}

/** Prints a row's times, and returns whether the two results agree. */
async function compare(numpy: NumPy, row: Row): Promise<boolean> {
  const inputs = await row.inputs();
  const expected = await numpy.call("prepare", row.numpy, ...inputs.map(RawArray.of));
  const job = row.ndkit.bind(undefined, ...inputs);
  const problem = difference(job(), expected, row.tolerance);
  if (problem !== undefined) {
    printLine(row.name, "", "", "", `WRONG: ${problem}`);
    return false;
  }
  const [ours, theirs] = await measure([timerFor(job), (calls) => numpy.call("seconds_for", calls)]);
  const ratio = ours / theirs;
  const verdict =
    row.target === undefined ? "" : `≤ ${row.target}, ${ratio <= row.target ? "met" : "MISSED"}`;
  printLine(row.name, formatTime(ours), formatTime(theirs), ratio.toFixed(2), verdict);
  return true;
}

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

const wanted = process.argv.slice(2);
const chosen = rows.filter(({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)));
if (chosen.length === 0)
  stop(`No row has such a name. The rows are: ${rows.map(({ name }) => name).join("; ")}`);
if (!hasNumPy()) stop("The benchmark needs Python with NumPy 2, as python3 or named by the variable PYTHON.");

const { name, isa, threads } = nd.backend();
const numpy = await startNumPy(threads);
console.log(`ndkit ${name} (${isa}), threads: ${threads}, Node ${process.versions.node}`);
console.log(`NumPy ${await numpy.call("lambda: np.__version__")}, ${cpus()[0]?.model}\n`);
printLine("float32", "ndkit", "NumPy", "ratio", "target");
for (const row of chosen) {
  if (!(await compare(numpy, row))) process.exitCode = 1;
}
numpy.close();
