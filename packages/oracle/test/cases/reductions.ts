import { awkward, numericDTypes, ordinary, pick, realDTypes, sample, uniform } from "../../src/index.ts";
import { reductionCalls } from "../reduction-calls.ts";

export const python = `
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
`;

/** Integers of any size, which wrap, and floats that are now and then not finite, but never overflow. */
const summable = (dtype, i) => {
  if (dtype.includes("int")) return awkward(dtype, i);
  return dtype !== "bool" && uniform() < 0.002 ? pick([Number.NaN, Infinity, -Infinity]) : ordinary(dtype, i);
};

const countOf = ({ shape }, { axis = [...shape.keys()] } = {}) =>
  [axis].flat().reduce((count, one) => count * (shape.at(one) ?? 1), 1);

const withAndWithoutNan = (options) => () => [
  ...reductionCalls(realDTypes, awkward, options),
  ...reductionCalls(realDTypes, ordinary, options),
];

const extreme = { calls: withAndWithoutNan(), tolerance: { anyZero: true } };
const search = (name) => ({ numpy: `int32(np.${name})`, calls: withAndWithoutNan({ severalAxes: false }) });

export const cases = {
  sum: [
    {
      numpy: "accumulating(np.sum)",
      calls: () => [
        ...reductionCalls(numericDTypes, summable),
        ...reductionCalls(["float32", "float64"], ordinary),
        ...["int16", "float32", "float64"].map((dtype) => [sample("uint8", [999]), { dtype }]),
      ],
      // Repeated items round alike, so the bound is that of the sum of magnitudes.
      tolerance: (x, options) => ({
        ulps: 16,
        floor: x.dtype.endsWith("float16") ? 0.1 : countOf(x, options),
      }),
    },
    { calls: () => [1, 2, 100].map((n) => [sample("float32", [n, 2], "dense", () => -0), { axis: 0 }]) },
  ],
  mean: {
    numpy: "accumulating(np.mean)",
    calls: () => reductionCalls(realDTypes, ordinary),
    tolerance: (x) => ({ ulps: x.dtype.endsWith("float16") ? 1 : 16, floor: 1 }),
  },
  max: extreme,
  min: extreme,
  argmax: search("argmax"),
  argmin: search("argmin"),
};
