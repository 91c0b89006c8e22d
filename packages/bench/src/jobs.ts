// Pieces of real programs, written plainly: no `fuse`, no `out`. contenders/peer.py has the longer ones in NumPy.
import * as nd from "ndkit";
import { floats, rng, scaled, square } from "./rows/inputs.ts";
import type { Row } from "./rows/row.ts";

const dtype = "float32";

function normals(scale: number, ...shapes: number[][]): nd.NDArray[] {
  return shapes.map((shape) => rng.normal({ scale, shape, dtype }));
}

function trainingStep(...[x, target, w1, b1, w2, b2]: nd.NDArray[]): nd.NDArray[] {
  const hidden = x.matmul(w1).add(b1).maximum(0);
  const outputError = nd.softmax(hidden.matmul(w2).add(b2)).subtract(target).divide(x.shape[0]);
  const hiddenError = outputError.matmul(w2.T).multiply(hidden.greater(0));
  return [
    w1.subtract(x.T.matmul(hiddenError).multiply(0.1)),
    b1.subtract(hiddenError.sum({ axis: 0 }).multiply(0.1)),
    w2.subtract(hidden.T.matmul(outputError).multiply(0.1)),
    b2.subtract(outputError.sum({ axis: 0 }).multiply(0.1)),
  ];
}

/** NumPy's indices are int64, and narrowing them must not count in its time. */
const wideIndices = { ndkit: (indices: nd.NDArray) => indices.astype("int64"), numpy: "lambda x: x" };

const BATCH = scaled(100);
const HEADS = [12, scaled(197), 64];

export const jobRows: Row[] = [
  {
    name: "training step, 784-128-10",
    inputs: () => [
      ...floats([BATCH, 784])(),
      nd.oneHot(rng.integers({ high: 10, shape: [BATCH] }), 10).astype(dtype),
      ...normals(0.05, [784, 128], [128], [128, 10], [10]),
    ],
    ndkit: trainingStep,
    numpy: "training_step",
    tolerance: { ulps: 64, floor: 1 },
  },
  {
    name: "top 10, 37 queries in 100k × 384",
    inputs: () => normals(1, [37, 384], [scaled(100_000), 384]),
    ndkit: (queries, embeddings) => nd.topk(queries.matmul(embeddings.T), 10).indices,
    numpy: "lambda queries, embeddings: top(queries @ embeddings.T, 10)",
  },
  {
    name: "a token through 12 of 768 × 3072",
    inputs: () => normals(1, [1, 768], ...Array.from({ length: 12 }, () => [768, scaled(3072)])),
    ndkit: (token, ...matrices) => matrices.map((matrix) => token.matmul(matrix)),
    numpy: "lambda token, *matrices: [token @ matrix for matrix in matrices]",
    tolerance: { ulps: 64, floor: 32 },
  },
  {
    name: "attention, 12 × 197 × 64",
    inputs: () => normals(1, HEADS, HEADS, HEADS),
    ndkit: (q, k, v) => nd.softmax(q.matmul(k.mT).divide(8)).matmul(v),
    numpy: "lambda q, k, v: softmax(q @ k.mT / 8) @ v",
    tolerance: { ulps: 64, floor: 1 },
  },
  {
    name: "uint8 HWC to CHW, 719 × 1279",
    inputs: () => [
      rng.integers({ high: 256, shape: [scaled(719), 1279, 3], dtype: "uint8" }),
      ...floats([3], [3])(),
    ],
    ndkit: (image, mean, std) =>
      image.astype(dtype).divide(255).subtract(mean).divide(std).permuteDims([2, 0, 1]).copy(),
    numpy:
      "lambda image, mean, std: ((image.astype(np.float32) / 255 - mean) / std).transpose(2, 0, 1).copy()",
  },
  {
    name: "broadcast multiply, 1999 × 517",
    inputs: floats([scaled(1999), 517], [517]),
    ndkit: (a, b) => a.multiply(b),
    numpy: "np.multiply",
  },
  {
    name: "std along axis 0, 1999 × 517",
    inputs: floats([scaled(1999), 517]),
    ndkit: (x) => nd.std(x, { axis: 0 }),
    numpy: "lambda x: x.std(axis=0)",
    target: 1,
    tolerance: { ulps: 128 },
  },
  {
    name: "argmax along axis 1, 1999 × 517",
    inputs: floats([scaled(1999), 517]),
    ndkit: (x) => nd.argmax(x, { axis: 1 }),
    numpy: "lambda x: x.argmax(axis=1)",
    target: 1,
    digest: wideIndices,
  },
  {
    name: "selection by mask, 1M",
    inputs: floats([scaled(1_000_003)]),
    ndkit: (x) => x.index(x.greater(0.5)),
    numpy: "lambda x: x[x > 0.5]",
  },
  {
    name: "4099 rows of 50k × 129",
    inputs: () => [
      ...floats([50_000, 129])(),
      rng.integers({ high: 50_000, shape: [scaled(4099)], dtype: "int32" }),
    ],
    ndkit: (table, rows) => table.index(rows),
    numpy: "lambda table, rows: table[rows]",
  },
  {
    name: "cumulativeSum, 1M",
    inputs: floats([scaled(1_000_003)]),
    ndkit: (x) => nd.cumulativeSum(x),
    numpy: "np.cumulative_sum",
    target: 1,
    // NumPy's float32 total drifts.
    tolerance: { ulps: 4096 },
  },
  {
    name: "stable argsort, 1M",
    inputs: floats([scaled(1_000_003)]),
    ndkit: (x) => nd.argsort(x),
    numpy: "lambda x: np.argsort(x, stable=True)",
    digest: wideIndices,
  },
  {
    name: "matmul, f64 777²",
    inputs: () => [square(777), square(777)].map((shape) => rng.random({ shape })),
    ndkit: (a, b) => nd.matmul(a, b),
    numpy: "np.matmul",
    tolerance: { ulps: 64 },
  },
  {
    name: "log, f64 1M",
    inputs: () => [rng.random({ shape: [scaled(1_000_003)] })],
    ndkit: (x) => nd.log(x),
    numpy: "np.log",
    tolerance: { ulps: 2 },
  },
];
