// The addon has its own loops for draws and sparse matrices. They must give the bits that TypeScript's give, on any threads.
import * as nd from "ndkit";
import { describe, expect, test } from "vitest";
import { difference, everyBackend, RawArray } from "../src/index.ts";

/** Each of the arrays that `run` gives must be the same under all the settings. */
function expectSame(allSettings, run) {
  nd.configure(allSettings[0]);
  const expected = run().map(RawArray.of);
  for (const settings of allSettings.slice(1)) {
    nd.configure(settings);
    for (const [i, array] of run().entries())
      expect(difference(array, expected[i]), `result ${i} with ${JSON.stringify(settings)}`).toBeUndefined();
  }
}

const expectSameEverywhere = (run) =>
  expectSame([{ backend: "wasm", isa: undefined }, ...everyBackend(), { backend: "auto", threads: 1 }], run);

describe("draws", () => {
  const ramp = (low, high, length) => nd.linspace(low, high, length);
  const methods = {
    random: (rng, shape) => rng.random({ shape }),
    "random, float32": (rng, shape) => rng.random({ shape, dtype: "float32" }),
    uniform: (rng, shape) => rng.uniform({ low: -1, high: 2.3, shape }),
    "uniform, arrays": (rng, shape) => rng.uniform({ low: ramp(-1, 1, shape), high: 2.3 }),
    "uniform, huge": (rng, shape) => rng.uniform({ low: ramp(-1e308, 0, shape), high: 1.7e308 }),
    normal: (rng, shape) => rng.normal({ loc: 0.1, scale: 3, shape }),
    "normal, float32": (rng, shape) => rng.normal({ loc: 0.1, scale: 3, shape, dtype: "float32" }),
    "normal, arrays": (rng, shape) => rng.normal({ loc: ramp(-1, 1, shape), scale: ramp(0, 2, shape) }),
    "normal, huge": (rng, shape) => rng.normal({ loc: -1.7e308, scale: 1e308, shape }),
    exponential: (rng, shape) => rng.exponential({ scale: 0.7, shape }),
    "exponential, arrays": (rng, shape) => rng.exponential({ scale: ramp(0, 2, shape) }),
    gamma: (rng, shape) => rng.gamma({ alpha: 2.5, scale: 0.3, shape }),
    "gamma, on both sides of 1": (rng, shape) => rng.gamma({ alpha: [0, 0.5, 1, 1.01], shape: [shape, 4] }),
    beta: (rng, shape) => rng.beta({ a: 2, b: 3, shape }),
    "beta, on both sides of 1": (rng, shape) => rng.beta({ a: ramp(0.1, 3, shape), b: 1 }),
    binomial: (rng, shape) => rng.binomial({ n: 20, p: 0.7, shape }),
    poisson: (rng, shape) => rng.poisson({ lam: 4, shape }),
    "poisson, on both sides of 10": (rng, shape) => rng.poisson({ lam: ramp(0, 12, shape) }),
    bernoulli: (rng, shape) => rng.bernoulli({ p: 0.3, shape }),
    "bernoulli, arrays": (rng, shape) => rng.bernoulli({ p: ramp(0, 1, shape) }),
    integers: (rng, shape) => rng.integers({ low: -5, high: 1000, shape }),
    "integers, often rejected": (rng, shape) => rng.integers({ high: 1.5e9, shape, dtype: "int32" }),
    dirichlet: (rng, shape) => rng.dirichlet({ alpha: [1, 2, 0.5], shape }),
    multinomial: (rng, shape) => rng.multinomial({ n: 20, p: [0.1, 0, 0.5, 0.4], shape }),
    "choice of one": (rng, shape) => rng.choice(1, { shape }),
    "choice, often rejected": (rng, shape) => rng.choice(1.5e9, { shape }),
    "choice of a few": (rng, shape) => rng.choice(100 * shape, { shape, replace: false }),
    "choice of all": (rng, shape) => rng.choice(shape, { shape, replace: false }),
    permutation: (rng, shape) => rng.permutation(shape),
  };

  test.each(Object.entries(methods))("%s gives the same items and leaves the same state", (_, draw) => {
    expectSameEverywhere(() => {
      const rng = nd.random.defaultRng(7);
      return [63, 64, 65, 1023, 1026, 70_001].flatMap((length) => [
        draw(rng, length),
        nd.array([JSON.stringify(rng)]),
        // This leaves half of a draw over, or takes it.
        rng.integers({ high: 9, shape: 1 }),
      ]);
    });
  });
});

describe.each(["float64", "float32"])("a sparse matrix of %s", (dtype) => {
  test.each([
    [37, 61, 0.3],
    [1003, 257, 0.02],
    [301, 1201, 0.4],
  ])("of %i × %i gives the same products, rows and dense form", (rows, columns, density) => {
    expectSameEverywhere(() => {
      const rng = nd.random.defaultRng(rows);
      const noise = (...shape) => rng.normal({ shape, dtype });
      const dense = noise(rows, columns).multiply(rng.bernoulli({ p: density, shape: [rows, columns] }));
      const matrix = nd.sparse.fromDense(dense);
      return [matrix, matrix.T].flatMap((a) => {
        const [height, depth] = a.shape;
        const picked = a.index(rng.integers({ high: height, shape: 2 * height }));
        const operands = [
          noise(depth),
          noise(2 * depth).slice("::-2"),
          noise(depth, 9).slice("::-1", "2:"),
          ...[2, 4, 8, 45].map((width) => noise(depth, width)),
        ];
        const sums = [0, 1].map((axis) => a.sum({ axis }));
        return [...operands.map((x) => a.matmul(x)), ...sums, a.toDense(), picked.indices, picked.data];
      });
    });
  });
});

test.each([[[701, 96]], [[67, 501]], [[5, 167 * 60]], [[1, 2 ** 17]], [[1, 30_011]]])(
  "transforms of %j do not depend on the threads",
  (shape) => {
    const x = nd.random.defaultRng(1).normal({ shape });
    for (const settings of everyBackend().filter(({ backend }) => backend === "native")) {
      const run = () => [nd.fft.fftn(x), nd.fft.rfft(x), nd.fft.irfft(x)];
      expectSame(
        [1, 2, 7].map((threads) => ({ ...settings, threads })),
        run,
      );
    }
  },
);
