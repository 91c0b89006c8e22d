// A bigint or a 0-d array stands wherever an index or a length does.
import * as nd from "ndkit";
import { describe, expect, test } from "vitest";

const m = () => nd.arange(12).reshape([3, 4]);
const rng = () => nd.random.defaultRng(1);

const uses = {
  get: (n) => m().get(n, n),
  set(n) {
    const a = m();
    a.set([n, 0], -1);
    return a;
  },
  at: (n) => m().at(n),
  slice: (n) => m().slice(":", n),
  span: (n) => m().slice(nd.span(n), nd.span(0, n, n)),
  index: (n) => m().index(n, [0, 1]),
  put: (n) => m().put([n], 0),
  zeros: (n) => [nd.zeros(n), nd.full([n, 3], 1)],
  reshape: (n) => [m().reshape([n, -1]), nd.array([1, 2], { shape: n })],
  broadcastTo: (n) => [nd.broadcastTo(1, n), nd.broadcastShapes([n, 1], n)],
  eye: (n) => [nd.eye(n, n), nd.eye(4, { k: n }), nd.triu(m(), { k: n }), nd.diag(m(), { k: n })],
  linspace: (n) => [nd.linspace(0, 1, n), nd.geomspace(1, 2, n)],
  tile: (n) => [nd.tile(m(), n), nd.tile(m(), [n, 1]), nd.repeat(m(), n), nd.roll(m(), n), nd.pad(m(), n)],
  split: (n) => [nd.split(m(), n, { axis: 1 }), nd.arraySplit(m(), n)],
  edits: (n) => [
    nd.insert(m(), n, 0),
    nd.delete(m(), n),
    nd.rot90(m(), { k: n }),
    nd.slidingWindowView(m(), [n, n]),
  ],
  diff: (n) => nd.diff(m(), { n }),
  topk: (n) => [nd.topk(m(), n), nd.partition(m(), n)],
  fft: (n) => [nd.fft.fftfreq(n), nd.fft.fft(m(), { n }), nd.fft.fftn(m(), { s: [n] })],
  linalg: (n) => [nd.linalg.matrixPower(nd.ones([2, 2]), n), nd.linalg.diagonal(m(), { offset: n })],
  counts: (n) => [nd.bincount([0], { minlength: n }), nd.oneHot([1], n), nd.resize(m(), [n, n])],
  random: (n) => [rng().normal({ shape: n }), rng().permutation(n), rng().choice(n), rng().spawn(n)],
  schedules: (n) => [nd.optim.linearDecay(1, n)(1), nd.optim.warmup(1, n)(0)],
  layers: (n) => [new nd.layers.Linear(n, n, { rng: rng() }), new nd.layers.BatchNorm1d(n)],
  groups: (n) => [nd.groupNorm(m(), n), nd.conv1d(nd.ones([2, 3]), nd.ones([2, 1, 2]), { groups: n })],
  windows: (n) => [
    nd.maxPool1d(m(), n, { stride: [n] }),
    nd.adaptiveAvgPool1d(m(), n),
    nd.conv1d(m(), nd.ones([1, 3, 2]), { padding: n, stride: n, dilation: n }),
  ],
  batches: (n) => new nd.NDArrayIter({ data: m(), batchSize: n }).batchSize,
};

const twos = {
  "a bigint": 2n,
  "the result of argmax": nd.argmax([0, 1, 5]),
  "a count of bools": nd.sum([true, true]),
  "an item of arange": nd.arange(3).at(2),
};

describe.each(Object.entries(twos))("%s", (_, two) => {
  test.each(Object.keys(uses))("serves in %s", (name) => {
    expect(JSON.stringify(uses[name](two))).toBe(JSON.stringify(uses[name](2)));
  });
});

test("a 0-d integer array bounds a range as a bigint does", () => {
  expect(nd.arange(nd.argmax([0, 1, 5])).toArray()).toEqual([0n, 1n]);
  expect(nd.arange(0.5, nd.sum([true, true])).toArray()).toEqual([0.5, 1.5]);
});

test.each([
  ["a fraction", nd.array(1.5)],
  ["a bool", nd.array(true)],
  ["a vector", nd.array([1n])],
  ["a bigint out of range", 2n ** 64n + 1n],
])("%s is still refused", (_, value) => {
  for (const name of ["get", "at", "slice", "span", "zeros", "topk", "linspace"])
    expect(() => uses[name](value), name).toThrow(nd.NdkitError);
});

test("slice still refuses nothing but integers", () => {
  expect(() => m().slice(0n, nd.argmax([0, 1]))).toThrow("received only integers");
});

test("a 0-d length is read anew on each call", () => {
  const n = nd.array(1n);
  expect(nd.tile([7], [n]).size).toBe(1);
  expect(nd.tile([7], [n.fill(3n)]).size).toBe(3);
});
