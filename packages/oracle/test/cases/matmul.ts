import { awkward, layouts, numericDTypes, ordinary, partner, pick, sample, spread } from "../../src/index.ts";
import { mixedCalls } from "../elementwise-calls.ts";
import { productLimitCalls, vecdotLimitCalls } from "../int32-calls.ts";
import { narrowSample, outSample, widenedInPython, widerFloats, widerIntegers } from "../wider-calls.ts";

export const python = `${widenedInPython}
def precise_matmul(a, b):
    """BLAS errs as much as we may, and otherwise on each processor. So it gives the dtype, and long doubles the items."""
    plain = np.matmul(a, b)
    if plain.dtype.kind not in "fc" or np.finfo(np.longdouble).nmant <= 52:
        return plain
    return widened(np.matmul)(np.asarray(a, plain.dtype), np.asarray(b, plain.dtype), dtype=plain.dtype)
`;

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
  [19, 2100, 1],
  [1, 1030, 35],
  [2051, 67, 1],
  [259, 130, 261],
];

const values = (dtype, i) => (dtype.includes("int") ? awkward(dtype, i) : ordinary(dtype, i));
const pair = (dtype, shapes) => shapes.map((shape) => sample(dtype, shape, pick(layouts), values));

/** Rounding errors mostly cancel, and grow as the root of the terms. Repeated items round alike, and theirs do not. */
function allowedFor(a, b, terms) {
  const repeats = [a, b].some(({ label }) => label.startsWith("broadcast"));
  return { ulps: repeats ? 96 : 48, floor: 4 * Math.sqrt(terms), roundedOnce: true };
}

/** Small whole numbers multiply exactly, so these show where NaN and infinity spread. */
const special = () =>
  pick([...Array(60).keys()]) === 0 ? pick([Number.NaN, Infinity]) : pick([-2, 0, 1, 3]);

const contractions = [
  [[2, 3, 4], [3, 4, 5], undefined],
  [[2, 3], [3, 4], 1],
  [[2, 3], [4], 0],
  [[], [], 0],
  [[2, 3], [2, 3], 2],
  [
    [3, 4, 5],
    [4, 3, 2],
    [
      [1, 0],
      [0, 1],
    ],
  ],
  [
    [3, 4, 5],
    [5, 2, 3],
    [
      [-1, 0],
      [-3, -1],
    ],
  ],
  [
    [3, 4],
    [2, 3],
    [0, 1],
  ],
  [[3], [2], [[], []]],
  [[2, 0], [0, 3], 1],
  [[0, 2], [2, 3], 1],
  [[2, 3], [1, 3], 2],
  [
    [2, 3],
    [2, 3],
    [[0, 1], [0]],
  ],
  [
    [2, 2],
    [2, 2],
    [
      [0, 0],
      [0, 1],
    ],
  ],
  [[2], [2], 2],
];

const vectorPairs = [
  [[4, 3], [3], -1],
  [[3], [2, 5, 3], -1],
  [[4, 1, 40], [5, 40], -1],
  [[3, 4], [2, 3, 1], -2],
  [[3], [3, 4], 0],
  [[3, 4], [3], 0],
  [[4, 3], [2, 3, 4], 1],
  [[2, 0], [0], -1],
  [[2, 3], [1], -1],
  [[2, 3], [4, 3], -1],
  [[2, 3], [3], -2],
];

/** Each of `shapes` lists those of the factors and of the result. */
const accumulatingWider = (name, shapes, { takesOut = true, ...options } = {}) => ({
  numpy: `widened(np.${name})`,
  *calls() {
    for (const dtypes of [...widerFloats, ...widerIntegers]) {
      for (const [left, right, result] of shapes) {
        const factors = [left, right].map((shape) => narrowSample(dtypes, shape));
        yield [...factors, { ...options, dtype: dtypes[1] }];
        if (takesOut) yield [...factors, { ...options, out: outSample(dtypes, result) }];
      }
    }
    // The option also counts bools, and narrows floats.
    for (const dtypes of [
      ["bool", "int32"],
      ["float64", "float32"],
    ]) {
      yield [
        ...shapes[0].slice(0, 2).map((shape) => narrowSample(dtypes, shape)),
        { ...options, dtype: dtypes[1] },
      ];
    }
  },
  tolerance: (a, b) => ({ ...allowedFor(a, b, a.shape.at(-1)), roundedOnce: false }),
});

const matrixShapes = [
  [7, 257, 65],
  [19, 2100, 1],
  [5, 3, 4],
].map(([rows, depth, columns]) => [
  [rows, depth],
  [depth, columns],
  [rows, columns],
]);

export const cases = {
  matmul: [
    {
      numpy: "precise_matmul",
      *calls() {
        for (const dtype of numericDTypes) for (const shapes of stacks) yield pair(dtype, shapes);
        for (const [rows, depth, columns] of boundaries) {
          const shapes = [
            [rows, depth],
            [depth, columns],
          ];
          for (const dtype of [
            "float32",
            "float64",
            pick(numericDTypes),
            pick(["int32", "uint64"]),
            pick(["complex64", "complex128"]),
          ])
            yield pair(dtype, shapes);
          yield shapes.map((shape) => sample("float32", shape, "transposed", values));
          yield shapes.map((shape) => sample("float32", shape, "dense", values));
        }
        for (const dtype of ["float16", "bfloat16"]) {
          for (const [rows, depth, columns] of [
            [1, 300, 1],
            [7, 257, 65],
            [19, 2100, 1],
          ])
            yield pair(dtype, [
              [rows, depth],
              [depth, columns],
            ]);
        }
        yield* mixedCalls(numericDTypes, ordinary, []);
        yield* productLimitCalls(boundaries);
      },
      int32: { canWrap: true },
      tolerance: (a, b) => allowedFor(a, b, a.shape.at(-1)),
    },
    {
      calls: () => [
        [sample("float32", [23, 9], "dense", special), sample("float32", [9, 71], "dense", special)],
      ],
      tolerance: { anyZero: true },
    },
    {
      // NumPy's BLAS scales a complex product by 1 + 0i, which turns each infinite part into two NaNs.
      numpy: "lambda a, b: (a[:, :, None] * b).sum(axis=1)",
      calls: () => [
        [sample("complex64", [23, 9], "dense", special), sample("complex64", [9, 71], "dense", special)],
      ],
      tolerance: { anyZero: true },
    },
    accumulatingWider("matmul", matrixShapes),
  ],
  tensordot: [
    {
      *calls() {
        for (const dtype of numericDTypes) {
          for (const [a, b, axes] of contractions)
            yield [...pair(dtype, [a, b]), axes === undefined ? {} : { axes }];
        }
        for (const dtype of ["float32", "complex128", "int16"]) {
          yield [
            ...pair(dtype, [
              [30, 70, 9],
              [9, 50, 30],
            ]),
            {
              axes: [
                [0, 2],
                [2, 0],
              ],
            },
          ];
          yield [
            sample(dtype, [4, 5], "dense", values),
            sample("uint8", [5, 3], "dense", ordinary),
            { axes: 1 },
          ];
        }
        for (const factors of productLimitCalls(boundaries.slice(0, 5))) yield [...factors, { axes: 1 }];
      },
      int32: { canWrap: true },
      tolerance: (a, b) => allowedFor(a, b, Math.max(4, ...a.shape) * 4),
    },
    accumulatingWider("tensordot", matrixShapes, { axes: 1, takesOut: false }),
  ],
  vecdot: [
    {
      *calls() {
        for (const a of spread(numericDTypes, values)) yield [a, partner(a, values), { axis: pick([0, -1]) }];
        for (const [a, b, axis] of vectorPairs) {
          for (const dtype of ["float32", "complex128", pick(numericDTypes)])
            yield [...pair(dtype, [a, b]), { axis }];
        }
        for (const shape of [
          [3000, 3],
          [67, 45],
          [3, 4100],
        ]) {
          for (const dtype of ["float64", "complex64", "int32"]) yield pair(dtype, [shape, shape]);
        }
        for (const dtype of numericDTypes)
          yield [dtype, "int8"].map((one) => sample(one, [2, 3], "dense", ordinary));
        yield* vecdotLimitCalls();
      },
      int32: { canWrap: true },
      tolerance: (a, b, { axis = -1 } = {}) => allowedFor(a, b, a.shape.at(axis) || 1),
    },
    {
      calls: () => [
        [sample("float32", [70, 45], "dense", special), sample("float32", [45], "dense", () => 2)],
      ],
      tolerance: { anyZero: true },
    },
    accumulatingWider("vecdot", [
      [[67, 45], [45], [67]],
      [[3, 4100], [3, 4100], [3]],
      [[257], [257], []],
    ]),
  ],
};
