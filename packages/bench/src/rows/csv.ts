// Reading CSV: whole against NumPy, and in batches at two sizes.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import * as nd from "ndkit";
import { peakMemory } from "../measure.ts";
import type { Row, SoloRow } from "./row.ts";

const COLUMNS = 20;
/** About 10 MB, at six decimals. */
const PIECE_ROWS = 53_000;

async function csvFile(folder: string, megabytes: number): Promise<string> {
  const path = join(folder, `${megabytes}.csv`);
  if (!existsSync(path)) {
    const normal = nd.random.defaultRng(1).normal({ shape: [PIECE_ROWS, COLUMNS] });
    const piece = await nd.writeCsvToBytes(nd.divide(nd.round(nd.multiply(normal, 1e6)), 1e6));
    for (let written = 0; written < megabytes; written += 10) appendFileSync(path, piece);
  }
  return path;
}

export const csvRows: Row<string>[] = [
  {
    name: "readCsv, 100 MB",
    inputs: async (folder) => [await csvFile(folder, 100)],
    ndkit: async (path) => (await nd.readCsv(path)).data,
    numpy: "lambda path: np.loadtxt(path, delimiter=',')",
    digest: { ndkit: (x: nd.NDArray) => x.slice("::97"), numpy: "lambda x: x[::97]" },
    target: 3,
  },
];

function peakOfEpoch(path: string): Promise<number> {
  return peakMemory(
    async (nd, dataCsv, columns) => {
      const batches = new nd.CSVIter({ dataCsv, dataShape: [Number(columns)], batchSize: 256 });
      for await (const { data } of batches) nd.evaluate(data[0].sum());
    },
    path,
    String(COLUMNS),
  );
}

export const csvMemoryRows: SoloRow[] = [
  {
    name: "CSVIter, 1 GB against 100 MB",
    measure: async (folder) => ({
      value: await peakOfEpoch(await csvFile(folder, 1000)),
      reference: await peakOfEpoch(await csvFile(folder, 100)),
    }),
    // The same, but for when the collector happens to run.
    target: 1.1,
  },
];
