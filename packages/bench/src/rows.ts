// What is timed. Every call allocates its result, and nothing is disposed.
import * as nd from "ndkit";
import { batchRows } from "./batches.ts";
import { trainingEpoch } from "./epoch.ts";
import { linalgRows } from "./linalg.ts";
import type { Group, Row } from "./row.ts";
import { signalRows } from "./signals.ts";

export type { Row };

const rng = nd.random.defaultRng(1);

/** float32 arrays of these shapes, uniform in [0, 1). */
function floats(...shapes: number[][]): () => nd.NDArray[] {
  return () => shapes.map((shape) => rng.random({ shape, dtype: "float32" }));
}

const add = (label: string, size: number) => ({
  name: `add, ${label}`,
  inputs: floats([size], [size]),
  ndkit: (a: nd.NDArray, b: nd.NDArray) => nd.add(a, b),
  numpy: "np.add",
});

const numerics: Group = { name: "linalg, fft, random", target: 1.5 };

export const rows: Row[] = [
  add("16", 16),
  add("10k", 10_000),
  { ...add("1M", 1_000_000), target: 1 },
  { ...add("10M", 10_000_000), target: 1 },
  {
    name: "exp, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.exp(x),
    numpy: "np.exp",
    tolerance: { ulps: 4 },
    target: 1,
  },
  {
    name: "sin, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.sin(x),
    numpy: "np.sin",
    tolerance: { ulps: 2 },
  },
  { name: "pow 2, 1M", inputs: floats([1_000_000]), ndkit: (x) => nd.pow(x, 2), numpy: "lambda x: x ** 2" },
  {
    name: "sum, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.sum(x),
    numpy: "np.sum",
    tolerance: { ulps: 8 },
    target: 1,
  },
  {
    name: "cumulativeSum, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.cumulativeSum(x),
    numpy: "np.cumulative_sum",
    // NumPy's float32 total drifts.
    tolerance: { ulps: 4096 },
    target: 1,
  },
  {
    name: "std along axis 0, 1000²",
    inputs: floats([1000, 1000]),
    ndkit: (x) => nd.std(x, { axis: 0 }),
    numpy: "lambda x: np.std(x, axis=0)",
    tolerance: { ulps: 64 },
    target: 1,
  },
  {
    name: "argmax along axis 1, 1000²",
    inputs: floats([1000, 1000]),
    ndkit: (x) => nd.argmax(x, { axis: 1 }),
    numpy: "lambda x: np.argmax(x, axis=1).astype(np.int32)",
    target: 1,
  },
  {
    name: "matmul, 1024²",
    inputs: floats([1024, 1024], [1024, 1024]),
    ndkit: (a, b) => nd.matmul(a, b),
    numpy: "np.matmul",
    tolerance: { ulps: 64 },
    target: 1.3,
  },
  {
    name: "sort, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.sort(x),
    numpy: "np.sort",
    target: 1.5,
  },
  {
    name: "argsort, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.argsort(x),
    numpy: "lambda x: np.argsort(x, stable=True).astype(np.int32)",
  },
  {
    name: "top 10, 32 × 100k",
    inputs: floats([32, 100_000]),
    ndkit: (x) => nd.topk(x, 10).values,
    numpy: "lambda x: np.sort(np.partition(x, -10)[:, -10:])[:, ::-1]",
  },
  ...[...linalgRows, ...signalRows].map((row) => (row.target ? { ...row, group: numerics } : row)),
  ...batchRows,
  trainingEpoch,
];
