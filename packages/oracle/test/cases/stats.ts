import { isInexact } from "@ndkit/primitives";
import * as nd from "ndkit";
import {
  awkward,
  layouts,
  listed,
  numericDTypes,
  ordinary,
  pick,
  realDTypes,
  sample,
  spelt,
  spread,
  uniform,
  weak,
} from "../../src/index.ts";
import { countOf, reductionCalls } from "../reduction-calls.ts";

export const python = `
def rounded_once(function):
    """NumPy interpolates in the items' own dtype, where integers wrap, and takes a list q as a float64 array."""
    def run(x, *q, **options):
        dtype = np.result_type(x, *[part for part in q if isinstance(part, np.ndarray)], 0.0)
        return np.asarray(function(x.astype(np.float64), *q, **options)).astype(dtype)
    return run

def row_by_row(function):
    """NumPy's NaN-skipping quantiles lose the shape of q for no items, and misplace it for several axes."""
    def run(x, q, axis=None, keepdims=False, **options):
        axes = np.lib.array_utils.normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
        shape = x.sum(axes, keepdims=keepdims).shape
        rows = np.moveaxis(x, axes, range(-len(axes), 0)).reshape(int(np.prod(shape)), -1) if x.size else x
        result = function(rows, q, axis=1, **options) if x.size else np.full(np.shape(q) + shape, np.nan, x.dtype)
        return result.reshape(np.shape(q) + shape)
    return run

def nan_spread(function):
    return lambda x, correction=0, **options: accumulating(function)(x, ddof=correction, **options)

def named_histogram(x, weights=None, **options):
    """Weights are summed in a wide dtype, where NumPy lets narrow integers wrap and float sums drift."""
    wide = None if weights is None else weights.astype({"f": np.longdouble, "c": np.clongdouble}.get(weights.dtype.kind, weights.sum().dtype))
    counts, edges = np.histogram(x, weights=wide, **options)
    if options.get("density"):
        return {"counts": counts.astype(complex if counts.dtype.kind == "c" else float), "edges": edges}
    dtype = np.int32 if weights is None else weights.sum().dtype
    return {"counts": counts.astype(dtype), "edges": edges}

def pair_distances(a, b, metric="euclidean", p=2):
    """SciPy's definitions, in extended precision."""
    a, b = a.astype(np.longdouble, casting="safe"), b.astype(np.longdouble, casting="safe")
    if metric == "correlation":
        a, b = a - a.mean(1, keepdims=True), b - b.mean(1, keepdims=True)
    gaps = abs(a[:, None] - b)
    angular = lambda: 1 - a @ b.T / np.sqrt(np.outer((a * a).sum(1), (b * b).sum(1)))
    return {
        "euclidean": lambda: np.sqrt((gaps * gaps).sum(2)),
        "sqeuclidean": lambda: (gaps * gaps).sum(2),
        "cityblock": lambda: gaps.sum(2),
        "chebyshev": lambda: gaps.max(2, initial=0),
        "minkowski": lambda: (gaps ** p).sum(2) ** (1 / np.longdouble(p)),
        "hamming": lambda: (a[:, None] != b).mean(2),
        "cosine": angular,
        "correlation": angular,
    }[metric]().astype(float)
`;

const someDTypes = ["bool", "int8", "uint64", "float16", "bfloat16", "float32", "float64"];
const withComplex = [...someDTypes, "complex64"];

/** Ordinary values, of which floats are one of `specials` at this rate. */
const sprinkled =
  (rate, specials = [Number.NaN]) =>
  (dtype, i) =>
    isInexact(dtype) && uniform() < rate ? pick(specials) : ordinary(dtype, i);
const patchy = sprinkled(0.3);
const infinities = [Infinity, -Infinity];

const sizeOf = ({ shape }) => shape.reduce((a, b) => a * b, 1);

/** NumPy cannot reduce a list of axes of an empty array. */
const someItems = ([x, options]) => sizeOf(x) > 0 || !Array.isArray(options?.axis);

/** Python visits the rows one by one for some functions, so these calls have few. */
const fewRows = (calls) => [...calls].filter(([x, options]) => sizeOf(x) < (options ? 1500 : 10_000));

const picking = ["inverted_cdf", "closest_observation", "lower", "higher", "nearest"];
const blending = [
  "linear",
  "averaged_inverted_cdf",
  "interpolated_inverted_cdf",
  "hazen",
  "weibull",
  "median_unbiased",
  "normal_unbiased",
  "midpoint",
];

function* quantileCalls(calls, methods, whole) {
  const anyQ = () => whole * uniform();
  for (const [x, options] of calls) {
    const q = pick([
      () => weak(pick([0, whole, whole / 2, anyQ()])),
      () => [whole, anyQ(), 0, whole / 4],
      () => sample("float64", [2, 2], pick(layouts), anyQ),
    ])();
    yield [x, q, { ...options, method: pick(methods) }];
  }
  // Fractions that fall on an item, or halfway between two, up to rounding.
  const grid = sample("float64", [121], "dense", (_, i) => (whole * i) / 120);
  for (const method of methods) {
    for (const count of [1, 2, 5, 6, 20, 21])
      yield [sample("float64", [count], "dense", ordinary), grid, { method }];
  }
  for (const q of [-0.1, whole + 0.1, Number.NaN]) yield [listed("float64", [1]), q, { method: methods[0] }];
}

function quantileCases(name, dtypes) {
  const skips = name.startsWith("nan");
  const whole = name.endsWith("percentile") ? 100 : 1;
  const numpy = skips ? `row_by_row(np.${name})` : `np.${name}`;
  const calls = (values) =>
    fewRows(reductionCalls(dtypes, values)).filter((call) => (skips ? sizeOf(call[0]) > 0 : someItems(call)));
  return [
    {
      numpy: `rounded_once(${numpy})`,
      calls: () => quantileCalls(calls(skips ? patchy : sprinkled(0.005)), blending, whole),
      tolerance: { anyZero: true },
    },
    { numpy, calls: () => quantileCalls(calls(awkward), picking, whole), tolerance: { anyZero: true } },
  ];
}

const holed = sprinkled(0.3, [...Array(100).fill(Number.NaN), ...infinities]);
const sumTolerance = (floor) => ({ ulps: 24, floor, roundedOnce: true });

/** Complex items are never infinite, since which of their parts then turn NaN depends on the order of the steps. */
const nanCalls = () => [
  ...reductionCalls(someDTypes, holed),
  ...fewRows(reductionCalls(["complex128", "complex64"], sprinkled(0.2))),
];

const nanSpread = (name) => ({
  numpy: `nan_spread(np.${name})`,
  // Integers have no NaN, and for those NumPy gives infinity where there are no degrees of freedom.
  calls: () =>
    fewRows(nanCalls()).map(([x, options]) => [
      x,
      { ...options, correction: isInexact(x.dtype) ? pick([0, 1, 1.5]) : 0 },
    ]),
  tolerance: sumTolerance(1),
});

const nanExtreme = (name) => ({
  numpy: `carried(np.${name}, {})`,
  calls: () =>
    fewRows([...reductionCalls(withComplex, patchy), ...reductionCalls(["float32", "int64"], awkward)]),
  tolerance: { anyZero: true },
});

/** NumPy has no bfloat16, whose equal bins have float32 edges. */
const binnedDTypes = realDTypes.filter((dtype) => dtype !== "bfloat16");
const onTenths = () => Math.round(60 * uniform() - 30) / 10;

function* histogramCalls() {
  for (const x of spread(binnedDTypes, onTenths)) {
    const bins = pick([1, 6, 20, 30, 60]);
    yield [x, { bins, range: pick([null, [-3, 3], [-0.7, 2.3], [1, 1]]), density: pick([true, false]) }];
  }
  for (const x of spread(["float16", "float32", "float64", "int64", "uint8"], awkward)) {
    const edges = [-Infinity, -2.5, 0, 0.5, 0.5, 1, 2.5].slice(pick([0, 1]));
    yield [x, pick([{ range: [-2.5, 2.5] }, { bins: listed(pick(["float32", "float64"]), edges) }])];
  }
  const instants = [0n, 1n, 2n, 3n].map((step) => 2n ** 60n + step);
  yield [listed("int64", instants), { bins: listed("int64", instants.slice(1)) }];
  yield [listed("float32", [0.1, 0.2, 0.7]), { bins: spelt([0.1, 0.2, 0.7], "[0.1, 0.2, 0.7]") }];
  yield [sample("float32", [999], "dense", ordinary)];
  yield [listed("float64", [1, Number.NaN])];
  yield [listed("float64", [1]), { bins: [2, 1] }];
}

function* weightedHistogramCalls() {
  const shapes = [[0], [67], [5, 13]];
  for (const dtype of numericDTypes.filter((dtype) => dtype !== "bfloat16")) {
    for (const shape of dtype === "float32" ? [...shapes, [3, 23_000]] : shapes) {
      const weights = sample(dtype, shape, pick(layouts), () => 3 * uniform());
      const bins = pick([7, listed("float64", [-3, -1, 0.5, 3])]);
      yield [
        sample("float64", shape, pick(layouts), onTenths),
        { bins, weights, density: pick([true, false]) },
      ];
    }
  }
}

function* bincountCalls() {
  for (const dtype of ["bool", "int8", "uint8", "int32", "uint32", "int64"]) {
    for (const length of [0, 1, 67, 5000]) {
      const x = sample(dtype, [length], pick(layouts), () => uniform() * (dtype === "bool" ? 2 : 100));
      yield [x, { minlength: pick([0, 3, 200]) }];
      // With no items, NumPy's sums of weights are integers.
      if (length > 0) yield [x, { weights: sample(pick(binnedDTypes), [length], pick(layouts), ordinary) }];
    }
  }
  yield [listed("int32", [1, -1])];
  yield [sample("uint8", [2, 2])];
}

/** Broadcasting makes constant variables, whose correlation in NumPy is that of their rounding errors. */
const varied = layouts.filter((layout) => layout !== "broadcast");

function* variableCalls(extras, choices) {
  for (const dtype of numericDTypes) {
    for (const [variables, count] of [
      [1, 9],
      [3, 7],
      [17, 130],
    ]) {
      const rowvar = pick([true, false]);
      const matrix = (rows, own) =>
        sample(own, rowvar ? [rows, count] : [count, rows], pick(choices), ordinary);
      const vector = () => sample(dtype, [count], pick(choices), ordinary);
      yield [matrix(variables, dtype), { rowvar, ...extras(count) }];
      yield [
        matrix(variables, dtype),
        { rowvar, y: pick([vector(), matrix(2, "float32")]), ...extras(count) },
      ];
      yield [vector(), vector()];
    }
  }
  for (const shape of [[], [0], [1], [0, 3], [2, 0], [2, 1], [2, 2, 2]])
    yield [sample("float64", shape, "dense", ordinary)];
  // Long rows: few are dot products, and many give one triangle, in bands.
  for (const dtype of ["float64", "complex128"]) {
    for (const variables of [3, 259]) yield [sample(dtype, [variables, 257], "dense", ordinary), extras(257)];
  }
  yield [sample("float64", [3, 50], "dense", sprinkled(0.01))];
  yield [sample("float64", [3, 64], "dense", () => 1e9 + Math.floor(8 * uniform()))];
  yield [sample("float32", [3, 50], "dense", ordinary), { dtype: "float32" }];
  yield [sample("float64", [3]), sample("float64", [4])];
}

const covOptions = (count) => ({
  ...pick([{}, { ddof: 0 }, { ddof: 2 }, { bias: true }]),
  fweights: pick([null, sample("int32", [count], pick(layouts), () => 1 + 3 * uniform())]),
  aweights: pick([null, sample("float32", [count], pick(layouts), () => 0.5 + uniform())]),
});

function* interpCalls() {
  const rising = (_, i) => Math.floor(i * 0.8) - 3;
  for (const x of spread(["int8", "float16", "float32", "float64"], (dtype, i) =>
    pick([awkward, onTenths])(dtype, i),
  )) {
    const length = pick([2, 3, 9]);
    const xp = sample(pick(["float32", "int64", "float64"]), [length], pick(["dense", "transposed"]), rising);
    const fp = sample(
      pick(binnedDTypes),
      [length],
      pick(layouts),
      sprinkled(0.3, [Number.NaN, ...infinities]),
    );
    yield [x, xp, fp, pick([{}, { left: -7 }, { left: 0.5, right: Number.NaN }])];
  }
  for (const dtype of ["float32", "complex64", "complex128"]) {
    for (const length of [1, 2, 700]) {
      const [x, xp] = [900, length].map((count) => sample("float64", [count], "stepped", ordinary));
      const fp = sample(dtype, [length], pick(layouts), ordinary);
      yield [x, xp, fp, { period: pick([2.5, -3, 360]) }];
      yield [x, sample("float64", [length], "dense", (_, i) => i / 100 - 3), fp, { right: 9 }];
    }
  }
  yield [1, listed("float64", []), listed("float64", [])];
  yield [1, [1, 2], [1]];
}

function* cdistCalls(metrics, dtypes = realDTypes) {
  for (const metric of metrics) {
    const options = () => (metric === "minkowski" ? { metric, p: pick([1, 2, 3, 0.5]) } : { metric });
    const call = (dtype, [rows, columns, length], values) => [
      sample(dtype, [rows, length], pick(layouts), values),
      sample(pick([dtype, "float32"]), [columns, length], pick(layouts), values),
      options(),
    ];
    for (const dtype of dtypes)
      yield call(
        dtype,
        pick([
          [7, 9, 3],
          [1, 13, 33],
          [10, 1, 17],
        ]),
        ordinary,
      );
    for (const sizes of [
      [0, 2, 3],
      [2, 0, 3],
      [2, 3, 0],
      [35, 1030, 2],
      [2, 41, 1700],
    ]) {
      yield call("float64", sizes, ordinary);
    }
    yield call("float64", [20, 20, 4], sprinkled(0.1, [Number.NaN, ...infinities]));
    // Tight clusters, far from one another and from the origin.
    const clustered = (_, i) => 1e6 * (1 + (Math.floor(i / 16) % 3)) + (i % 16) + 1e-6 * uniform();
    const points = sample("float64", [30, 16], "dense", clustered);
    if (metric !== "correlation") yield [points, points, options()];
  }
}

export const cases = {
  median: {
    numpy: "rounded_once(np.median)",
    calls: () =>
      [...reductionCalls(realDTypes, sprinkled(0.01, [Number.NaN, ...infinities]))].filter(someItems),
    tolerance: { anyZero: true },
  },
  nanmedian: {
    numpy:
      "rounded_once(lambda x, **options: row_by_row(lambda rows, _, axis: np.nanmedian(rows, axis))(x, 0.5, **options))",
    calls: () => fewRows(reductionCalls(someDTypes, holed)),
    tolerance: { anyZero: true },
  },
  quantile: quantileCases("quantile", someDTypes),
  percentile: quantileCases("percentile", ["float32", "int32"]),
  nanquantile: quantileCases("nanquantile", ["float16", "float32", "float64", "int64"]),
  nanpercentile: quantileCases("nanpercentile", ["float64"]),

  nansum: {
    numpy: "accumulating(np.nansum)",
    calls: nanCalls,
    tolerance: (x, options) => sumTolerance(2 * Math.sqrt(countOf(x, options))),
  },
  nanmean: {
    numpy: "accumulating(np.nanmean)",
    calls: nanCalls,
    tolerance: (x, options) => sumTolerance(2 / Math.sqrt(countOf(x, options))),
  },
  nanvar: nanSpread("nanvar"),
  nanstd: nanSpread("nanstd"),
  nanmin: nanExtreme("nanmin"),
  nanmax: nanExtreme("nanmax"),

  histogram: [
    { numpy: "named_histogram", calls: histogramCalls },
    {
      numpy: "named_histogram",
      calls: weightedHistogramCalls,
      tolerance: (_, { weights, density }) => ({ ulps: weights.dtype === "float16" && !density ? 0 : 16 }),
    },
    {
      ndkit: (x, options) => nd.histogram(x.astype("bfloat16"), options),
      numpy: "named_histogram",
      calls: () => [
        [sample("float32", [99], "dense", () => Math.floor(256 * uniform()) / 8), { bins: 1000 }],
      ],
    },
  ],
  bincount: {
    numpy: "lambda x, **options: (np.bincount if 'weights' in options else int32(np.bincount))(x, **options)",
    calls: bincountCalls,
  },

  cov: { calls: () => variableCalls(covOptions, layouts), tolerance: { ulps: 16, floor: 4 } },
  corrcoef: { calls: () => variableCalls(() => ({}), varied), tolerance: { ulps: 16, floor: 1 } },
  interp: { calls: interpCalls, tolerance: { ulps: 2, floor: 4 } },
  cdist: [
    {
      numpy: "pair_distances",
      calls: () => cdistCalls(["euclidean", "sqeuclidean", "cityblock", "chebyshev", "minkowski", "hamming"]),
      tolerance: { ulps: 256 },
    },
    {
      numpy: "pair_distances",
      calls: () => cdistCalls(["cosine", "correlation"]),
      tolerance: { ulps: 32, floor: 1 },
    },
  ],
};
