// Times ndkit and its peers side by side. A word chooses the table of that title, or else the rows whose
// names contain it.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { hasNumPy } from "@ndkit/oracle";
import * as nd from "ndkit";
import { startNumPy } from "./contenders/python.ts";
import { drawSize, functionRows } from "./functions/index.ts";
import { runFunctions } from "./functions/run.ts";
import { runGpu } from "./gpu/index.ts";
import { gpuRows } from "./gpu/rows.ts";
import { modelRows, runModelsApart } from "./models/index.ts";
import { modelProcessRows } from "./models/process.ts";
import { weightRows } from "./models/weights.ts";
import { chartPath, scale, seed, sizeNames, stop, threadCounts, words } from "./options.ts";
import { drawChart } from "./report/chart.ts";
import { csvMemoryRows } from "./rows/csv.ts";
import { fileMemoryRows } from "./rows/files.ts";
import { processRows } from "./rows/process.ts";
import { logisticRows } from "./rows/sparse.ts";
import { type Ratios, runSoloRows, runTable } from "./table.ts";
import { tables } from "./targets.ts";
import { runTraining, runTrainingMemory } from "./training/index.ts";
import { models } from "./training/models.ts";

const FUNCTIONS_TITLE = "functions";
const MODELS_TITLE = "models";
const GPU_TITLE = "gpu";
const CHARTED = ["kernels", "jobs"];

const trainingTables = { training: runTraining, "training-memory": runTrainingMemory };
const soloTables = {
  weights: weightRows,
  process: [...processRows, ...fileMemoryRows, ...modelProcessRows, ...csvMemoryRows, ...logisticRows],
};

const titles = [
  ...Object.keys({ ...tables, ...trainingTables, ...soloTables }),
  FUNCTIONS_TITLE,
  MODELS_TITLE,
  GPU_TITLE,
];
const titleWords = words.filter((word) => titles.includes(word));
const rowWords = words.filter((word) => !titles.includes(word));

function choose<Row extends { name: string }>(title: string, rows: readonly Row[]): Row[] {
  if (titleWords.length > 0 && !titleWords.includes(title)) return [];
  return rows.filter(({ name }) => rowWords.length === 0 || rowWords.some((word) => name.includes(word)));
}

/** It is removed when the process ends, even by Ctrl-C, since it may hold gigabytes. */
function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  return folder;
}

const chosenSolos = Object.entries(soloTables).filter(([title, rows]) => choose(title, rows).length > 0);
const chosenFunctions = choose(FUNCTIONS_TITLE, functionRows);
const chosenModels = choose(MODELS_TITLE, modelRows);
const chosenGpu = choose(GPU_TITLE, gpuRows);
const chosenTables = Object.entries(tables).filter(([title, { rows }]) => choose(title, rows).length > 0);
const chosenTraining = Object.entries(trainingTables).filter(([title]) => choose(title, models).length > 0);
if (
  [chosenTables, chosenTraining, chosenFunctions, chosenModels, chosenGpu, chosenSolos].every(
    ({ length }) => length === 0,
  )
)
  stop(`No row has such a name. The tables are: ${titles.join(", ")}`);
if (!hasNumPy())
  stop("The benchmark needs Python with NumPy 2.1 or later, as python3 or named by the variable PYTHON.");

const { name, isa, threads } = nd.backend();
const numpy = await startNumPy(threads);
const folder = temporaryFolder();
const setting = `${cpus()[0]?.model}, ${isa}, ${threads} threads, Node ${process.versions.node}`;
console.log(`ndkit ${name}: ${setting}, ${numpy.name}. Sizes × ${scale}, seed ${seed}.`);

const charted = new Map<string, Ratios>();
for (const [title, { rows, start }] of chosenTables) {
  const table = { title, rows, ...(await start(numpy, threads)) };
  const ratios = await runTable(table, choose(title, rows), numpy, folder);
  if (CHARTED.includes(title)) charted.set(title, ratios);
  for (const contender of table.contenders) if (contender !== numpy) contender.close?.();
}
numpy.close?.();
if (chartPath) writeFileSync(chartPath, drawChart(`Speed against ${numpy.name} (${setting})`, charted));

if (chosenFunctions.length > 0) {
  const sizes = sizeNames.map((name) => drawSize(name, seed));
  await runFunctions(chosenFunctions, sizes, [...new Set(threadCounts ?? [threads, 1])]);
}

nd.configure({ backend: undefined, threads: undefined, defer: undefined });
for (const [title, run] of chosenTraining) {
  if (!(await run(choose(title, models), threads)))
    console.log(`The ${title} table needs PyTorch. docs/performance.md says how to install it.`);
}
if (chosenModels.length > 0) runModelsApart(chosenModels);
if (chosenGpu.length > 0) await runGpu(chosenGpu);
for (const [title, rows] of chosenSolos) await runSoloRows(title, choose(title, rows), folder);
