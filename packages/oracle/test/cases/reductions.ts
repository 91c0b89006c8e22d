import {
  awkward,
  layouts,
  listed,
  numericDTypes,
  ordinary,
  pick,
  sample,
  spread,
  uniform,
  weak,
} from "../../src/index.ts";
import { diffLimitCalls } from "../int32-calls.ts";
import { countOf, reductionCalls, scanCalls } from "../reduction-calls.ts";
import { narrowSample, outSample, widenedInPython, widerFloats } from "../wider-calls.ts";

export const python = `${widenedInPython}
def every_round(x, n=1, **options):
    """Each round of differences is a subtraction in its own right, unless the result is empty."""
    rounds = [np.diff(x, n=done, **options).ravel() for done in range(n + 1)]
    return np.concatenate(rounds) if rounds[-1].size else rounds[-1]

def accumulating(function):
    """NumPy sums float columns item by item, and drifts. Extended precision gives the true value."""
    def run(x, **options):
        result = np.asarray(function(x, **options))
        if result.dtype.kind not in "fc":
            return result
        options.pop("dtype", None)
        wide = np.clongdouble if x.dtype.kind == "c" else np.longdouble
        return np.asarray(function(x.astype(wide), **options)).astype(result.dtype)
    return run

def int32(function):
    """ndkit's indices and counts are int32."""
    return lambda *arguments, **options: np.asarray(function(*arguments, **options)).astype(np.int32)

def on_objects(function):
    """NumPy reduces strings along one axis only, and gives a bare Python object for a single result."""
    return lambda x, **options: np.array(function(x.astype(object), **options), dtype=x.dtype)

def carried(function, wider):
    """Runs in row-major order, and in the dtype that ndkit carries its totals in."""
    def run(x, **options):
        dtype = np.dtype(options.get("dtype", x.dtype))
        if dtype.name not in wider:
            return function(x.copy(order="C"), **options)
        return function(x.astype(dtype, order="C"), **{**options, "dtype": wider[dtype.name]}).astype(dtype)
    return run

def standard_spread(function):
    """The array API standard gives NaN for no degrees of freedom, where NumPy may give infinity."""
    def run(x, correction=0, **options):
        result = accumulating(function)(x, correction=correction, **options)
        return result if x.size > correction * result.size else np.full_like(result, np.nan)
    return run
`;

/** Integers of any size, which wrap, and floats that are now and then not finite, but never overflow. */
const summable = (dtype, i) => {
  if (dtype.includes("int")) return awkward(dtype, i);
  return dtype !== "bool" && uniform() < 0.002 ? pick([Number.NaN, Infinity, -Infinity]) : ordinary(dtype, i);
};

const complexDTypes = numericDTypes.filter((dtype) => dtype.startsWith("complex"));
const realDTypes = numericDTypes.filter((dtype) => !complexDTypes.includes(dtype));

/** No NaN to decide the matter at once. Complex items tie often, so that their imaginary parts count too. */
const comparable = (dtype, i) => (dtype === "complex64" ? pick([0, 1, 2]) : ordinary(dtype, i));

const contests = (options) => () => [
  ...reductionCalls(numericDTypes, awkward, options),
  ...reductionCalls(["float32", "float64", "complex64"], comparable, options),
];
const textCalls = (options) => () => reductionCalls(["string", "bytes"], undefined, options);

const extreme = (name) => [
  // NumPy goes through memory in order, so its choice among complex NaNs depends on the layout.
  { numpy: `carried(np.${name}, {})`, calls: contests(), tolerance: { anyZero: true } },
  { numpy: `on_objects(np.${name})`, calls: textCalls() },
];
const search = (name) => [
  { numpy: `int32(np.${name})`, calls: contests({ severalAxes: false }) },
  {
    numpy: `lambda x, **options: int32(np.${name})(x.astype(object), **options)`,
    calls: textCalls({ severalAxes: false }),
  },
];

/** Factors whose products stay in range for long: odd integers, and floats near 1. */
const factors = (dtype, i) => {
  if (dtype === "bool") return uniform() < 0.97 ? 1 : 0;
  return dtype.includes("int")
    ? BigInt(Math.trunc(Number(ordinary(dtype, i)))) * 2n + 1n
    : pick([1, -1]) * 2 ** (ordinary(dtype, i) / 64);
};

/** Points on the unit circle, a part at a time. */
let angle = 0;
const turns = (_, i) => {
  if (i % 2 === 0) angle = 2 * Math.PI * uniform();
  return i % 2 === 0 ? Math.cos(angle) : Math.sin(angle);
};

const withDTypes = (options = {}) =>
  ["bool", "int16", "uint8", "float16", "float32", "complex128"].map((dtype) => [
    sample("uint8", [40], "stepped", () => pick([1, 1, 1, 3])),
    { ...options, dtype },
  ]);

/** Real products are taken in NumPy's order, and so have its very bits. NumPy fuses complex ones. */
const product = (name, callsOf) => {
  const numpy = `carried(np.${name}, {"float16": "float32"})`;
  return [
    {
      numpy,
      calls: () => [
        ...callsOf(realDTypes, factors),
        ...callsOf(["float32", "float64"], awkward),
        ...withDTypes(),
      ],
    },
    {
      numpy,
      calls: () => callsOf(complexDTypes, turns),
      tolerance: (x, options) => ({ ulps: 4 * Math.sqrt(countOf(x, options)) }),
    },
  ];
};

const spreadOf = (name) => ({
  numpy: `standard_spread(np.${name})`,
  *calls() {
    for (const [x, options] of reductionCalls(numericDTypes, ordinary)) {
      yield [x, { ...options, correction: pick([0, 0, 1, 1.5]) }];
    }
    yield* reductionCalls(["float32"], summable);
    yield [sample("int16", [99], "dense", ordinary), { dtype: "float32" }];
  },
  // The mean of equal items may be rounded, which leaves a spread that is not quite 0.
  tolerance: { ulps: 32, floor: 1, roundedOnce: true },
});

/** Nearly all true, or nearly all false, so that the answer hangs on single items. */
const mostly = (usual, rare) => (dtype) => {
  const truths =
    dtype.startsWith("float") || dtype.startsWith("complex") ? [1, Number.NaN, -Infinity, 1e-7] : [1];
  return pick((uniform() < 0.99 ? usual : rare) ? truths : [0, -0]);
};
const truthCalls = (values) => () => reductionCalls(numericDTypes, values);
const truth = (name, values) => ({
  numpy: `lambda x, **options: np.${name}(x, **options) if options else bool(np.${name}(x))`,
  calls: truthCalls(values),
});

/** The tolerance counts in the dtype of `out`, so a total that was rounded to that of `x` fails. */
const intoWiderOut = (name, resultShape, tolerance) => ({
  numpy: `widened(np.${name})`,
  *calls() {
    for (const dtypes of widerFloats) {
      for (const shape of [[257], [33, 1025], [4097, 3]]) {
        for (const axis of shape.keys())
          yield [narrowSample(dtypes, shape), { axis, out: outSample(dtypes, resultShape(shape, axis)) }];
      }
    }
  },
  tolerance: (x, options) => tolerance(countOf(x, options), x.label.startsWith("broadcast")),
});
const without = (shape, axis) => shape.toSpliced(axis, 1);

export const cases = {
  sum: [
    {
      numpy: "accumulating(np.sum)",
      calls: () => [
        ...reductionCalls(numericDTypes, summable),
        ...reductionCalls(["float32", "float64"], ordinary),
        ...["int16", "float32", "float64"].map((dtype) => [sample("uint8", [999]), { dtype }]),
      ],
      // Rounding errors grow as the root of the count, but repeated items round alike. A column takes up to 256
      // items one by one, and if they are all the same it can lose a quarter of an ulp for each.
      tolerance: (x, options) => ({
        ulps: x.label.startsWith("broadcast") ? 64 : 16,
        floor: 2 * Math.sqrt(countOf(x, options)),
        roundedOnce: true,
      }),
    },
    { calls: () => [1, 2, 100].map((n) => [sample("float32", [n, 2], "dense", () => -0), { axis: 0 }]) },
    intoWiderOut("sum", without, (count, repeats) => ({
      ulps: repeats ? 64 : 16,
      floor: 2 * Math.sqrt(count),
    })),
  ],
  prod: product("prod", reductionCalls),
  mean: [
    {
      numpy: "accumulating(np.mean)",
      calls: () => reductionCalls(numericDTypes, ordinary),
      tolerance: (x, options) => ({ ulps: 16, floor: 2 / Math.sqrt(countOf(x, options)), roundedOnce: true }),
    },
    intoWiderOut("mean", without, (count, repeats) => ({
      ulps: repeats ? 64 : 16,
      floor: 2 / Math.sqrt(count),
    })),
  ],
  var: spreadOf("var"),
  variance: { ...spreadOf("var"), calls: () => [[listed("float64", [1, 2, 6]), { correction: 1 }]] },
  std: spreadOf("std"),
  max: extreme("max"),
  min: extreme("min"),
  argmax: search("argmax"),
  argmin: search("argmin"),
  all: truth("all", mostly(true, false)),
  any: truth("any", mostly(false, true)),
  countNonzero: { numpy: "int32(np.count_nonzero)", calls: truthCalls(awkward) },
  cumulativeSum: [
    {
      numpy: `carried(np.cumulative_sum, {"float16": "float64", "float32": "float64", "complex64": "complex128"})`,
      calls: () => [
        ...scanCalls(numericDTypes, awkward),
        ...scanCalls(["float32", "float64", "complex64"], ordinary),
        ...withDTypes({ includeInitial: true }),
        [listed("float32", [-0, -0, 0])],
      ],
      tolerance: { roundedOnce: true },
    },
    intoWiderOut(
      "cumulative_sum",
      (shape) => shape,
      (count) => ({ ulps: 16, floor: 2 * Math.sqrt(count) }),
    ),
  ],
  cumulativeProd: product("cumulative_prod", scanCalls),
  diff: {
    *calls() {
      // NumPy has no bfloat16 to round each round of differences to.
      const rounds = ({ dtype }, n) => (dtype === "bfloat16" ? 1 : n);
      for (const x of spread(numericDTypes))
        yield [x, { axis: pick([0, -1]), n: rounds(x, pick([1, 1, 2, 4])) }];
      yield [sample("int8", [2, 3], "reversed"), { n: 0 }];
      for (const dtype of numericDTypes) {
        const [x, rows, column] = [
          [4, 5],
          [2, 5],
          [4, 1],
        ].map((shape) => sample(dtype, shape, pick(layouts)));
        yield [x];
        yield [x, { axis: 0, prepend: rows, n: rounds(x, 3) }];
        yield [x, { prepend: sample(dtype, []), append: column }];
        yield [x, { append: sample("float32", [4, 0]) }];
        yield [x, { append: rows }];
      }
      yield [sample("int64", [5]), { prepend: 0, append: [1n, 2n] }];
      yield [sample("float64", [2, 3]), { prepend: weak(0.5), n: 9 }];
      yield [sample("bool", [5]), { prepend: true }];
      yield [sample("float64", [0]), { prepend: weak(1), append: weak(3) }];
      yield [sample("float64", [5]), { n: -1 }];
      // Most of the int32 calls above overflow, and so compare no items.
      for (const x of spread(["int32"], ordinary)) yield [x, { axis: pick([0, -1]), n: pick([1, 2, 4]) }];
      yield* diffLimitCalls();
    },
    int32: { canWrap: false, steps: "every_round" },
  },
};
