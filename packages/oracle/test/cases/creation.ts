import { numericDTypes, ordinary, realDTypes, sample, spread, weak } from "../../src/index.ts";

export const notInNumPy = ["backend", "configure", "load", "fromJSON", "toMessage", "fromMessage"];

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
    [[300n], { dtype: "uint8" }],
    ...inNumPy.map((dtype) => [[0, 1, 100], { dtype }]),
    ...["float16", "float32"].map((dtype) => [
      Array.from({ length: 99 }, () => weak(ordinary(dtype, 0) ** 9)),
      { dtype },
    ]),
  ],
};

export const cases = {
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
      ...[-4, -1, 0, 2, 5].map((k) => [3, 4, { k }]),
      ...inNumPy.map((dtype) => [70, 2, { dtype }]),
    ],
  },
  arange: {
    calls: () => [
      ...[[5], [0], [-2], [2, 9], [1, 0, -0.1], [0.3, 7.7, 0.01], [0, 1, 0]].map((bounds) =>
        bounds.map(weak),
      ),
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
