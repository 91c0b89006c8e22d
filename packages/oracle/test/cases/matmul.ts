import { awkward, layouts, ordinary, pick, realDTypes, sample } from "../../src/index.ts";
import { mixedCalls } from "../elementwise-calls.ts";

const stacks = [
  [[3], [3]],
  [[3], [3, 4]],
  [[2, 5, 3], [3]],
  [[5], [2, 5, 3]],
  [
    [2, 1, 4, 3],
    [5, 3, 2],
  ],
  [
    [0, 3],
    [3, 2],
  ],
  [
    [2, 0],
    [0, 3],
  ],
  [
    [0, 2, 3],
    [3, 2],
  ],
  [
    [2, 3],
    [4, 5],
  ],
  [[], [3]],
  [
    [2, 2, 3],
    [3, 3, 2],
  ],
];

/** Rows, depth and columns on either side of the register tiles, slabs and blocks. */
const boundaries = [
  [1, 300, 1],
  [5, 7, 15],
  [6, 256, 64],
  [7, 257, 65],
  [49, 33, 129],
  [515, 20, 33],
  [13, 600, 270],
  [1, 70, 700],
  [700, 70, 1],
  [259, 130, 261],
];

const values = (dtype, i) => (dtype.includes("int") ? awkward(dtype, i) : ordinary(dtype, i));
const pair = (dtype, shapes) => shapes.map((shape) => sample(dtype, shape, pick(layouts), values));

export const cases = {
  matmul: [
    {
      numpy: "lambda a, b: np.matmul(a, b)",
      *calls() {
        for (const dtype of realDTypes) for (const shapes of stacks) yield pair(dtype, shapes);
        for (const [rows, depth, columns] of boundaries) {
          const shapes = [
            [rows, depth],
            [depth, columns],
          ];
          for (const dtype of ["float32", "float64", pick(realDTypes), pick(["int32", "uint64"])])
            yield pair(dtype, shapes);
          yield shapes.map((shape) => sample("float32", shape, "transposed", values));
          yield shapes.map((shape) => sample("float32", shape, "dense", values));
        }
        yield* mixedCalls(realDTypes, ordinary, []);
      },
      // Repeated items round alike, so the bound is that of the sum of magnitudes.
      tolerance: (a, b) =>
        a.dtype === b.dtype && a.dtype.endsWith("float16")
          ? { ulps: 16, floor: 1 }
          : { ulps: 32, floor: 16 * a.shape.at(-1) },
    },
    {
      // Small whole numbers multiply exactly, so this also shows where NaN and infinity spread.
      calls: () => {
        const special = () =>
          pick([...Array(60).keys()]) === 0 ? pick([Number.NaN, Infinity]) : pick([-2, 0, 1, 3]);
        return [[sample("float32", [23, 9], "dense", special), sample("float32", [9, 71], "dense", special)]];
      },
      tolerance: { anyZero: true },
    },
  ],
};
