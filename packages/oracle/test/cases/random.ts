import * as nd from "ndkit";
import { sample } from "../../src/index.ts";

const seeds = [0, 1, 42, 2 ** 40, 2n ** 100n, [3, 4]];

/** Draws twice, so that the state that the first draw leaves behind is compared too. */
const drawing = (method, python, variants) => ({
  numpy: `lambda seed, *arguments, **options: (lambda rng: [(${python})(rng, *arguments, **options) for _ in range(2)])(np.random.default_rng(seed))`,
  ndkit: (seed, ...rest) => {
    const rng = nd.random.defaultRng(seed);
    return [rng[method](...rest), rng[method](...rest)];
  },
  calls: () => seeds.flatMap((seed) => variants().map((variant) => [seed, variant])),
});

const shaped = (method, variants) =>
  drawing(method, `lambda rng, shape, **options: rng.${method}(size=shape, **options)`, () => variants);

export const cases = {
  "random.defaultRng": [
    shaped("random", [{ shape: [2, 3] }, { shape: [33], dtype: "float32" }]),
    shaped("uniform", [{ shape: [99], low: -1.5, high: 7 }]),
    {
      ...shaped("normal", [{ shape: [20_000] }, { shape: [5], loc: 3, scale: 0.5 }]),
      tolerance: { ulps: 1 },
    },
    shaped("integers", [
      { shape: [99], low: -5, high: 2 ** 40 },
      ...["int8", "uint16", "int32", "uint64"].map((dtype) => ({ shape: [99], low: 3, high: 100, dtype })),
    ]),
    drawing("permutation", "lambda rng, n: rng.permutation(n).astype(np.int32)", () => [0, 1, 1000]),
    drawing("permutation", "lambda rng, x: rng.permutation(x)", () => [
      sample("float32", [9, 2], "transposed"),
    ]),
  ],
};
