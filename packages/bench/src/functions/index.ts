// Every function that computes, in its common call forms. Calling a row needs no Python:
// `row.call(row.inputs(drawSize("small", seed)))`.
import type { FunctionRow } from "./row.ts";
import { analysisRows } from "./rows/analysis.ts";
import { creationRows } from "./rows/creation.ts";
import { elementwiseRows } from "./rows/elementwise.ts";
import { fftRows } from "./rows/fft.ts";
import { indexingRows } from "./rows/indexing.ts";
import { layerFunctionRows } from "./rows/layer-functions.ts";
import { linalgRows } from "./rows/linalg.ts";
import { manipulationRows } from "./rows/manipulation.ts";
import { nnRows } from "./rows/nn.ts";
import { quantizedRows } from "./rows/quantized.ts";
import { randomRows } from "./rows/random.ts";
import { reductionRows } from "./rows/reductions.ts";
import * as shorthands from "./rows/shorthands.ts";
import { signalRows } from "./rows/signal.ts";
import { sortingRows } from "./rows/sorting.ts";
import { sparseRows } from "./rows/sparse.ts";
import { statsRows } from "./rows/stats.ts";
import { windowRows } from "./rows/windows.ts";

export type { FunctionRow } from "./row.ts";
export { drawSize, type Size } from "./sizes.ts";

export const families: Record<string, readonly FunctionRow[]> = {
  elementwise: [...elementwiseRows, ...shorthands.elementwiseShorthands],
  reductions: [...reductionRows, ...shorthands.reductionShorthands],
  creation: [...creationRows, ...shorthands.creationShorthands],
  manipulation: [...manipulationRows, ...shorthands.manipulationShorthands],
  indexing: [...indexingRows, ...shorthands.indexingShorthands],
  sorting: [...sortingRows, ...shorthands.sortingShorthands],
  linalg: [...linalgRows, ...shorthands.productShorthands],
  fft: fftRows,
  signal: signalRows,
  sparse: sparseRows,
  stats: [...statsRows, ...analysisRows],
  nn: [...nnRows, ...layerFunctionRows, ...windowRows, ...quantizedRows],
  random: randomRows,
};

export const functionRows = Object.values(families).flat();
