import { layouts, listed, ordinary, pick, realDTypes, sample, spread, uniform } from "../../src/index.ts";
import { reductionCalls } from "../reduction-calls.ts";

// SciPy and PyTorch define these functions. They are written out here so that NumPy is all that the tests need.
export const python = `
def in_long_double(function):
    """Real items only. Integers give float64."""
    def run(x, *arguments, **options):
        dtype = x.dtype if x.dtype.kind == "f" else np.float64
        wide = x.astype(np.longdouble, casting="safe")
        return np.asarray(function(wide, *arguments, **options)).astype(dtype)
    return run

def peaks_along(x, axis):
    return x.max(axis, keepdims=True, initial=-np.inf)

def softmax(x, axis=-1):
    axis = None if x.ndim == 0 else axis
    weights = np.exp(x - peaks_along(x, axis))
    return weights / weights.sum(axis, keepdims=True)

def log_softmax(x, axis=-1):
    axis = None if x.ndim == 0 else axis
    shifted = x - np.nan_to_num(peaks_along(x, axis), nan=0, posinf=0, neginf=0)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))

def layer_norm(x, axis=-1, weight=None, bias=None, eps=1e-5):
    axis = None if x.ndim == 0 else axis
    axes = np.lib.array_utils.normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
    others = [i for i in range(x.ndim) if i not in axes]
    result = (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + eps)
    result = result if weight is None else result * np.expand_dims(weight, others)
    return result if bias is None else result + np.expand_dims(bias, others)

def rms_norm(x, axis=-1, eps=None):
    return x / np.sqrt((x * x).mean(None if x.ndim == 0 else axis, keepdims=True) + eps)

def softplus(x, beta=1, threshold=20):
    return np.where(x * beta > threshold, x, np.logaddexp(0, x * beta) / beta)

def lp_normalize(x, p=2, axis=-1, eps=1e-12):
    axis = None if x.ndim == 0 else axis
    if p == np.inf:
        return x / np.maximum(peaks_along(abs(x), axis), eps)
    return x / np.maximum((abs(x) ** p).sum(axis, keepdims=True) ** (1 / np.longdouble(p)), eps)

def one_hot(labels, classes=None, dtype="int32", axis=-1):
    labels = labels.astype(int)
    rows = np.eye(labels.max(initial=-1) + 1 if classes is None else classes, dtype=dtype)
    return np.moveaxis(rows[labels], -1, axis)

def resampling_matrix(old, new, align_corners, antialias):
    i, j = np.arange(new), np.arange(old)
    scale = old / new if not align_corners else (old - 1) / (new - 1) if new > 1 else 0
    if antialias:
        weights = np.maximum(1 - abs(j + 0.5 - scale * (i[:, None] + 0.5)) / max(scale, 1), 0)
        return weights / weights.sum(1, keepdims=True)
    source = scale * i if align_corners else np.maximum(scale * (i + 0.5) - 0.5, 0)
    low = source.astype(int)
    weights = np.zeros((new, old))
    weights[i, low] += 1 - (source - low)
    weights[i, np.minimum(low + 1, old - 1)] += source - low
    return weights

def resize_image(x, size, mode="nearest", axes=None, align_corners=False, antialias=False):
    result = x
    for axis, new in zip(axes or range(-len(size), 0), size, strict=True):
        old = x.shape[axis]
        if mode != "bilinear":
            starts = np.arange(new, dtype=np.float32) + (0.5 if mode == "nearest-exact" else 0)
            result = result.take(np.minimum((starts * (np.float32(old) / new)).astype(int), old - 1), axis)
        elif new != old:
            matrix = resampling_matrix(old, new, align_corners, antialias)
            result = np.moveaxis(np.moveaxis(result, axis, -1) @ matrix.T, -1, axis)
    return (np.floor(result + 0.5) if mode == "bilinear" and x.dtype.kind in "iu" else result).astype(x.dtype)
`;

const someDTypes = ["uint8", "int64", "float16", "bfloat16", "float32", "float64"];
const specials = [-Infinity, Infinity, 1000, Number.NaN];
const scores = (dtype, i) =>
  dtype.includes("float") && uniform() < 0.003 ? pick(specials) : ordinary(dtype, i);

/** Every row of three special or plain scores. */
function specialRows(dtype) {
  const choices = [...specials, -40, 0];
  const digit = (i) => Math.floor(Math.floor(i / 3) / choices.length ** (i % 3)) % choices.length;
  return sample(dtype, [choices.length ** 3, 3], "dense", (_, i) => choices[digit(i)]);
}

function* alongCalls(dtypes, values) {
  for (const [x, options] of reductionCalls(dtypes, values))
    yield [x, { ...(options && { axis: options.axis }) }];
  yield [sample("complex64", [2]), {}];
}

const scoreCalls = (dtypes) => () => [
  ...alongCalls(dtypes, scores),
  ...["float16", "float32", "float64"].map((dtype) => [specialRows(dtype), { axis: 1 }]),
];

const within = (ulps, floor?) => ({ ulps, floor, roundedOnce: true });

/** The rows themselves are swept with the other transcendental functions, whose references these are. */
const curve = (exact, ulps, options = {}) => ({
  numpy: `in_long_double(lambda x, **options: ${exact}(x))`,
  *calls() {
    for (const dtype of [...realDTypes, "complex64"]) {
      for (const shape of [[], [0, 2], [5, 13]]) yield [sample(dtype, shape, pick(layouts), scores), options];
    }
  },
  tolerance: within(ulps),
});

/** Rows whose squares, or even sums, are out of range. */
function* extremeRows() {
  const magnitudes = {
    float32: [8e37, 1e30, 1e-30, 1e-42, 1, 0],
    float64: [4e307, 1e200, 1e-200, 1e-320, 1, 0],
  };
  for (const [dtype, scales] of Object.entries(magnitudes)) {
    yield sample(
      dtype,
      [scales.length, 9],
      "dense",
      (_, i) => scales[Math.floor(i / 9)] * ordinary(dtype, i),
    );
  }
}

function* layerNormCalls() {
  for (const [x, options] of alongCalls(someDTypes, scores)) {
    const axes = [options.axis ?? -1].flat().map((axis) => (axis + x.shape.length) % x.shape.length);
    const lengths = x.shape.filter((_, axis) => axes.includes(axis));
    const parameter = () => pick([null, sample(pick(["float32", "int8"]), lengths, pick(layouts), ordinary)]);
    yield [x, { ...options, weight: parameter(), bias: parameter(), eps: pick([1e-5, 0.5]) }];
  }
  yield [sample("float32", [40, 77], "dense", (_, i) => 1000.1 * Math.floor(i / 77))];
  yield [sample("float32", [3, 768], "dense", (dtype, i) => 1e5 + ordinary(dtype, i))];
  yield [sample("float16", [2, 4096], "dense", (dtype, i) => 1e4 * ordinary(dtype, i))];
  for (const rows of extremeRows()) yield* [0, 1e-5].map((eps) => [rows, { eps }]);
}

function* normalizeCalls() {
  for (const [x, options] of alongCalls(someDTypes, scores)) {
    yield [x, { ...options, p: pick([2, 2, 1, 3, 0.5, Infinity]), eps: pick([1e-12, 3]) }];
  }
  for (const p of [0.5, 1, 2, 3, Infinity]) {
    for (const rows of extremeRows()) yield* [0, 1e-12].map((eps) => [rows, { p, eps }]);
    yield [specialRows("float64"), { p }];
  }
}

function* oneHotCalls() {
  for (const x of spread(["uint8", "int32", "int64", "float32"], () => Math.floor(5 * uniform()))) {
    yield [
      x,
      pick([null, 5, 7]),
      { axis: pick([0, -1]), dtype: pick(["int32", "bool", "float16", "int64"]) },
    ];
  }
  yield [listed("int32", [0, 3])];
  yield [listed("int32", [0, 3]), 3];
}

const length = () => pick([1, 2, 3, 7, 14, 16, 23, 46, 49]);

function* resizeCalls(dtypes, settings, values?) {
  for (const dtype of dtypes) {
    for (const layout of layouts) {
      const make = (shape) => sample(dtype, shape, layout, values);
      yield [make([2, length(), length()]), [length(), length()], settings()];
      yield [
        make([length(), length(), 3]),
        [length(), length()],
        {
          ...settings(),
          axes: pick([
            [0, 1],
            [1, -3],
          ]),
        },
      ];
    }
    yield [sample(dtype, [length()], "dense", values), [length()], settings()];
    yield [sample(dtype, [5, 4, 6], "dense", values), [3, 9, 4], settings()];
    yield [sample(dtype, [0, 4, 6], "dense", values), [2, 2], settings()];
  }
  yield [sample("float32", [3, 200, 301], "dense", values), [75, 420], settings()];
}

const blending = () => ({
  mode: "bilinear",
  alignCorners: pick([true, false]),
  antialias: pick([true, false]),
});

export const cases = {
  softmax: { numpy: "in_long_double(softmax)", calls: scoreCalls(someDTypes), tolerance: within(32) },
  logSoftmax: {
    numpy: "in_long_double(log_softmax)",
    calls: scoreCalls(someDTypes),
    tolerance: within(8, 1),
  },
  logsumexp: [
    {
      numpy:
        "in_long_double(lambda x, axis=None, **options: np.logaddexp.reduce(np.array(x), axis, **options))",
      calls: () => [[listed("float32", [0, -40])], [listed("float64", [-50, 0, -45])]],
      tolerance: { ulps: 4 },
    },
    {
      // A long double holds exp(1000).
      numpy: "in_long_double(lambda x, **options: np.log(np.exp(x).sum(**options)))",
      calls: () => [...reductionCalls(someDTypes, scores), [specialRows("float32"), { axis: 1 }]],
      tolerance: within(8, 1),
    },
  ],

  relu: {
    numpy: "lambda x: np.maximum(x, np.zeros_like(x))",
    calls: () => [...spread(realDTypes)].map((x) => [x]),
    tolerance: { anyZero: true },
  },
  sigmoid: curve("exact_sigmoid", 2),
  silu: curve("(lambda x: np.maximum(x, -2000) * exact_sigmoid(x))", 3),
  softplus: [curve("softplus", 2), curve("(lambda x: softplus(x, 4, 3))", 2, { beta: 4, threshold: 3 })],
  leakyRelu: curve("(lambda x: np.where(x > 0, x, x * 0.01))", 1),
  erf: curve("exact_erf", 2),
  gelu: [curve("exact_gelu", 6), curve("exact_gelu_tanh", 32, { approximate: "tanh" })],

  layerNorm: { numpy: "in_long_double(layer_norm)", calls: layerNormCalls, tolerance: within(8, 4) },
  rmsNorm: {
    numpy: "in_long_double(rms_norm)",
    calls: () => [
      ...Array.from(alongCalls(someDTypes, scores), ([x, options]) => [x, { ...options, eps: 1e-6 }]),
      ...Array.from(extremeRows()).flatMap((rows) => [0, 1e-5].map((eps) => [rows, { eps }])),
    ],
    tolerance: within(8),
  },
  normalize: { numpy: "in_long_double(lp_normalize)", calls: normalizeCalls, tolerance: within(24) },
  oneHot: { numpy: "one_hot", calls: oneHotCalls },

  resize: [
    {
      numpy: "resize_image",
      calls: () =>
        resizeCalls(["bool", "uint8", "int64", "bfloat16", "complex64", "string"], () => ({
          mode: pick(["nearest", "nearest-exact"]),
        })),
    },
    {
      numpy: "resize_image",
      calls: () => resizeCalls(["float16", "bfloat16", "float32", "float64"], blending, ordinary),
      // In float64, the rounding of a position shows.
      tolerance: (x) => within(x.dtype === "float64" ? 64 : 4, 4),
    },
    {
      // These weights are exact in binary, so that halves round the same way on both sides.
      numpy: "resize_image",
      *calls() {
        for (const dtype of ["uint8", "int8", "uint16", "int32"]) {
          const image = sample(dtype, [16, 8, 3], pick(layouts));
          yield [image, [8, 16], { mode: "bilinear", axes: [0, 1] }];
          yield [image, [31, 15], { mode: "bilinear", axes: [0, 1], alignCorners: true }];
        }
        // Large enough for the addon's own loop, with a last few lines, and slabs longer than its runs.
        for (const dtype of ["uint8", "int16"]) {
          const image = sample(dtype, [66, 400, 3], pick(layouts));
          yield [image, [33, 800], { mode: "bilinear", axes: [0, 1] }];
          yield [image, [200], { mode: "bilinear", axes: [1] }];
          yield [image, [6], { mode: "bilinear" }];
        }
      },
    },
  ],
};
