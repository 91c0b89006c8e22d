// Single operations, which every peer has.
import * as nd from "ndkit";
import { floats, scaled, square } from "./rows/inputs.ts";
import type { Row } from "./rows/row.ts";

const MILLION = [scaled(1_000_000)];

const add = (label: string, size: number): Row => ({
  name: `add, ${label}`,
  inputs: floats([scaled(size)], [scaled(size)]),
  ndkit: (a, b) => nd.add(a, b),
  numpy: "np.add",
  torch: "torch.add",
  js: "add",
});

export const kernelRows: Row[] = [
  add("16", 16),
  add("10k", 10_000),
  add("100k", 100_000),
  { ...add("1M", 1_000_000), target: 1 },
  { ...add("10M", 10_000_000), target: 1 },
  {
    name: "exp, 1M",
    inputs: floats(MILLION),
    ndkit: (x) => nd.exp(x),
    numpy: "np.exp",
    torch: "torch.exp",
    js: "exp",
    target: 1,
    tolerance: { ulps: 4 },
  },
  {
    name: "sum, 1M",
    inputs: floats(MILLION),
    ndkit: (x) => nd.sum(x),
    numpy: "np.sum",
    torch: "torch.sum",
    js: "sum",
    target: 1,
    tolerance: { ulps: 8 },
  },
  {
    name: "fused tanh(a*b+c)*a, 1M",
    inputs: floats(MILLION, MILLION, MILLION),
    ndkit: nd.fuse((a: nd.NDArray, b: nd.NDArray, c: nd.NDArray) => a.multiply(b).add(c).tanh().multiply(a)),
    numpy: "lambda a, b, c: np.tanh(a * b + c) * a",
    torch: "lambda a, b, c: torch.tanh(a * b + c) * a",
    js: "fused",
    tolerance: { ulps: 8 },
  },
  {
    name: "sum along axis 0, 1000²",
    inputs: floats(square(1000)),
    ndkit: (x) => nd.sum(x, { axis: 0 }),
    numpy: "lambda x: x.sum(axis=0)",
    torch: "lambda x: x.sum(0)",
    js: "sumColumns",
    tolerance: { ulps: 64 },
  },
  {
    name: "softmax along axis 1, 1000²",
    inputs: floats(square(1000)),
    ndkit: (x) => nd.softmax(x, { axis: 1 }),
    numpy: "softmax",
    torch: "lambda x: torch.softmax(x, 1)",
    js: "softmax",
    tolerance: { ulps: 16 },
  },
  {
    // Not a power of two, at which NumPy's copy thrashes the cache.
    name: "transposed copy, 1000²",
    inputs: floats(square(1000)),
    ndkit: (x) => x.T.copy(),
    numpy: "lambda x: x.T.copy()",
    torch: "lambda x: x.T.contiguous()",
    js: "transpose",
  },
  {
    name: "matmul, 1024²",
    inputs: floats(square(1024), square(1024)),
    ndkit: (a, b) => nd.matmul(a, b),
    numpy: "np.matmul",
    torch: "torch.matmul",
    js: "matmul",
    target: 1.3,
    tolerance: { ulps: 64 },
  },
  {
    name: "matrix × vector, 50k × 384",
    inputs: floats([scaled(50_000), 384], [384]),
    ndkit: (a, x) => nd.matmul(a, x),
    numpy: "np.matmul",
    torch: "torch.matmul",
    js: "matvec",
    tolerance: { ulps: 32 },
  },
  {
    name: "sort, 1M",
    inputs: floats(MILLION),
    ndkit: (x) => nd.sort(x),
    numpy: "np.sort",
    torch: "lambda x: torch.sort(x).values",
    js: "sort",
  },
];
