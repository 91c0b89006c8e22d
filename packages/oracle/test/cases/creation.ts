import { Complex, dtypes } from "ndkit";
import { layouts, numericDTypes, ordinary, pick, realDTypes, sample, spread, weak } from "../../src/index.ts";

export const notInNumPy = [
  "backend",
  "configure",
  "evaluate",
  "evaluateAsync",
  "load",
  "fromJSON",
  "toMessage",
  "fromMessage",
];

export const python = `
def saturating(x, dtype):
    """NumPy leaves a float that is out of an integer's range to the processor. ndkit saturates, with NaN as 0."""
    if x.dtype.kind == "c" and np.dtype(dtype).kind not in "cb":
        raise TypeError("the imaginary parts would be lost")
    if x.dtype.kind != "f" or np.dtype(dtype).kind not in "iu":
        return x.astype(dtype)
    limits = np.iinfo(dtype)
    items = [0 if item != item else int(min(max(item, limits.min), limits.max)) for item in x.ravel().tolist()]
    return np.array(items, dtype).reshape(x.shape)

def triangle(function):
    """Applied to each item's position, which serves every dtype alike."""
    def call(x, k=0):
        zero = np.full(1, {"T": "", "O": b""}.get(x.dtype.kind, 0), x.dtype)
        return np.concatenate([zero, x.ravel()])[function(np.arange(1, x.size + 1).reshape(x.shape), k)]
    return call

def to_bfloat16(x):
    """The nearest bfloat16, as a float64."""
    x = x.astype(np.float64)
    unit = np.ldexp(1.0, np.maximum(np.frexp(x)[1], -125) - 8)
    rounded = np.rint(x / unit) * unit
    return np.where(np.abs(rounded) >= 2.0**128, np.copysign(np.inf, x), rounded)
`;

const inNumPy = numericDTypes.filter((dtype) => dtype !== "bfloat16");
const shapes = [[], [0], [3], [2, 3], [70, 70]];

const ofShape = (numpy, ...rest) => ({
  numpy,
  calls: () => [
    [4, ...rest],
    [[-1], ...rest],
    ...inNumPy.flatMap((dtype) => shapes.map((shape) => [shape, ...rest, { dtype }])),
  ],
});

const like = (numpy, ...rest) => ({
  numpy,
  calls: () => [
    ...[...spread(numericDTypes)].map((x) => [x, ...rest]),
    [sample("int8", [3]), ...rest, { dtype: "float32" }],
  ],
});

const copying = { calls: () => [...spread(numericDTypes)].map((x) => [x]) };

const converting = {
  calls: () => [
    ...copying.calls(),
    [
      [
        [weak(1), weak(2.5)],
        [weak(-0), weak(Number.NaN)],
      ],
    ],
    [[1n, -(2n ** 63n)]],
    [[true, false]],
    [[true, 2n, weak(0.5)]],
    [[[], []]],
    [weak(3)],
    [[[1n], [2n, 3n]]],
    [[sample("int8", [3]), sample("float32", [3], "reversed")]],
    ...[undefined, ...inNumPy].map((dtype) => [
      Array.from({ length: 40 }, (_, i) => Array.from({ length: 7 }, (_, j) => weak(i + j))),
      dtype ? { dtype } : {},
    ]),
    [[300n], { dtype: "uint8" }],
    ...inNumPy.map((dtype) => [[0, 1, 100], { dtype }]),
    ...["float16", "float32"].map((dtype) => [
      Array.from({ length: 99 }, () => weak(ordinary(dtype, 0) ** 9)),
      { dtype },
    ]),
  ],
};

const triangle = (name) => ({
  numpy: `triangle(np.${name})`,
  calls: () =>
    [...spread(dtypes)]
      .filter(({ shape }) => shape.length !== 1 || shape[0] < 100)
      .map((x) => [x, ...pick([[], [{ k: pick([-99, -2, -1, 1, 3, 99]) }]])]),
});

export const cases = {
  tril: triangle("tril"),
  triu: triangle("triu"),
  linspace: [
    {
      calls: () => [
        ...[
          [0, 1],
          [-3.3, 7.1],
          [5, -0],
          [2, 2],
          [0, 5e-324],
          [0, Infinity],
        ].flatMap((bounds) =>
          [0, 1, 2, 50, 1001].flatMap((num) =>
            [true, false].map((endpoint) => [...bounds.map(weak), num, { endpoint }]),
          ),
        ),
        [1n, 10n, 4],
        [0, 1, -1],
        [sample("int8", []), sample("float64", [], "dense", ordinary), 7],
        ...inNumPy.map((dtype) => [0, 120, 7, { dtype }]),
        ...["float16", "float32"].map((dtype) => [weak(0.1), weak(0.7), 33, { dtype }]),
      ],
    },
    {
      // NumPy multiplies complex distances by a reciprocal, and works in float32 if the bounds are.
      tolerance: { ulps: 4, floor: 4 },
      calls: () => [
        [new Complex(1, -2), new Complex(0.3, 4), 50],
        [weak(1), new Complex(0, 1), 7, { endpoint: false, dtype: "complex64" }],
        ...["float32", "complex64"].map((dtype) => [sample(dtype, [], "dense", ordinary), weak(4), 20]),
      ],
    },
  ],
  meshgrid: {
    calls: () =>
      [0, 1, 2, 2, 3, 3, 4].flatMap((count) =>
        [[], [{ indexing: "ij" }], [{ indexing: "xy" }], [{ indexing: "yx" }]].map((options) => [
          ...Array.from({ length: count }, () =>
            sample(pick([...inNumPy, "string"]), [pick([0, 1, 2, 3, 9])], pick(layouts)),
          ),
          ...options,
        ]),
      ),
  },
  array: converting,
  asarray: converting,
  copy: copying,
  zeros: ofShape("np.zeros"),
  empty: ofShape("np.zeros"),
  ones: ofShape("np.ones"),
  full: [ofShape("np.full", weak(7)), ofShape("np.full", 7n), ofShape("np.full", true)],
  zerosLike: like("np.zeros_like"),
  emptyLike: like("np.zeros_like"),
  onesLike: like("np.ones_like"),
  fullLike: like("np.full_like", 7),
  eye: {
    calls: () => [
      [0],
      [3],
      [3, null, { k: 1 }],
      ...[-4, -1, 0, 2, 5].map((k) => [3, 4, { k }]),
      ...inNumPy.map((dtype) => [70, 2, { dtype }]),
    ],
  },
  arange: {
    calls: () => [
      ...[
        [5],
        [0],
        [-2],
        [2, 9],
        [1, 0, -0.1],
        [0.3, 7.7, 0.01],
        [0, 1, 0],
        [0, 1e-300, 1e300],
        [1e308, 1.5e308, 1e308],
        [-0, 2],
      ].map((bounds) => bounds.map(weak)),
      [5n],
      [10n, -10n, -3n],
      [2n ** 62n, 2n ** 62n + 7n, 2n],
      ...realDTypes
        .filter((dtype) => !["bool", "bfloat16"].includes(dtype))
        .map((dtype) => [2, 100, 7, { dtype }]),
    ],
  },
  astype: [
    {
      numpy: "saturating",
      calls: () => [
        ...inNumPy.flatMap((from) => inNumPy.map((to) => [sample(from, [203]), to])),
        ...inNumPy.filter((to) => to !== "float16").map((to) => [sample("bfloat16", [203]), to]),
        ...[...spread(["uint8", "float64"])].map((x) => [x, "float32"]),
      ],
    },
    {
      numpy: "to_bfloat16",
      ndkit: (x) => x.astype("bfloat16").astype("float64"),
      calls: () => realDTypes.map((dtype) => [sample(dtype, [999])]),
    },
  ],
  view: {
    numpy: "lambda x, dtype: x.view(dtype)",
    calls: () => [
      ...inNumPy.flatMap((from) =>
        inNumPy.slice(1).map((to) => [sample(from, [3, 16], "dense", ordinary), to]),
      ),
      ...[...spread(["int32"])].flatMap((x) => ["uint32", "uint8"].map((to) => [x, to])),
      [sample("uint8", [3]), "int16"],
    ],
  },
};
