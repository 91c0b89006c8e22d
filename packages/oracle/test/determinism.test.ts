// Results depend on the items alone: not on their layout, nor on the number of threads.
import * as fc from "fast-check";
import * as nd from "ndkit";
import { expect, test } from "vitest";
import {
  difference,
  everyBackend,
  layouts,
  numericDTypes,
  ordinary,
  RawArray,
  sample,
  seed,
} from "../src/index.ts";

const length = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 200, max: 5000 }));
const arrays = fc
  .record({
    dtype: fc.oneof(fc.constant("float32"), fc.constantFrom(...numericDTypes)),
    shape: fc
      .array(length, { minLength: 2, maxLength: 3 })
      .filter((shape) => shape.reduce((a, b) => a * b) < 2e5),
    layout: fc.constantFrom(...layouts),
    axis: fc.constantFrom(undefined, 0, 1, -1, [-1, 0]),
  })
  .map(({ dtype, shape, layout, axis }) => {
    seed(`${dtype}${shape}`);
    return { x: sample(dtype, shape, layout, ordinary).forNdkit(), axis };
  });

const realOf = (x) => (x.dtype.startsWith("complex") ? x.abs() : x);
const oneOf = (axes) => [axes].flat()[0];

/** These have no step that an instruction set may fuse, so even backends agree to the bit. */
const exactEverywhere = {
  add: (x) => x.add(x.slice("::-1")),
  sum: (x, axis) => x.sum({ axis }),
  mean: (x, axis) => x.mean({ axis }),
  prod: (x, axis) => nd.prod(x, { axis }),
  std: (x, axis) => nd.std(x, { axis }),
  max: (x, axis) => x.max({ axis }),
  argmax: (x, axis) => x.argmax({ axis: oneOf(axis) }),
  countNonzero: (x, axis) => nd.countNonzero(x, { axis }),
  cumulativeSum: (x, axis) => nd.cumulativeSum(x, { axis: oneOf(axis) ?? 0 }),
  cumulativeProd: (x, axis) => nd.cumulativeProd(x, { axis: oneOf(axis) ?? 0, includeInitial: true }),
  diff: (x, axis) => nd.diff(x, { axis: oneOf(axis), n: 2 }),
  vecdot: (x, axis) => nd.vecdot(x, x.slice("::-1"), { axis: oneOf(axis) }),
};

const exactOnEachBackend = {
  tanh: (x) => realOf(x).tanh(),
  softmax: (x, axis) => nd.softmax(realOf(x), { axis }),
  tensordot: (x) => nd.tensordot(x.slice(":300", ":20"), x.slice(":300", ":2").T, { axes: [0, -1] }),
  matmul: (x) => x.slice("...", ":70", ":").matmul(x.mT.slice("...", ":90")),
  "a matrix times a vector": (x) => x.matmul(x.mT.slice("...", ":1")),
  "a vector times a matrix": (x) => x.mT.slice("...", ":1", ":").matmul(x),
};

async function holdsFor(run, groupsOfSettings) {
  const property = fc.property(arrays, ({ x, axis }) => {
    for (const group of groupsOfSettings) {
      nd.configure({ ...group[0], threads: 1 });
      const expected = RawArray.of(run(x.copy(), axis));
      for (const settings of group) {
        nd.configure(settings);
        expect(difference(run(x, axis), expected)).toBeUndefined();
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
}

test.each(Object.entries(exactEverywhere))(
  "%s depends on neither layout, threads nor backend",
  async (_, run) => {
    await holdsFor(run, [everyBackend()]);
  },
);

test.each(Object.entries(exactOnEachBackend))("%s depends on neither layout nor threads", async (_, run) => {
  await holdsFor(
    run,
    everyBackend().map((settings) => [settings, { ...settings, threads: 8 }]),
  );
});

// Above 2^22 items a reduction is done in halves, and only the strides decide which of those are copied.
test.each([
  [[2100, 2050], undefined],
  [[2100, 2050], 0],
  [[3, 1_400_000], 0],
  [
    [130, 3, 11_000],
    [0, 2],
  ],
])("large reductions of %j along %j depend on neither layout, threads nor backend", (shape, axis) => {
  const x = nd.random.defaultRng(1).random({ shape: shape.toReversed(), dtype: "float32" }).T;
  const run = (array) => [nd.std(array, { axis }), nd.argmax(array, { axis: oneOf(axis) })];
  const backends = everyBackend();
  nd.configure({ ...backends[0], threads: 1 });
  const expected = run(x.copy()).map(RawArray.of);
  for (const settings of [backends[0], backends.at(-1)]) {
    nd.configure(settings);
    expect(difference(run(x), expected)).toBeUndefined();
  }
});
