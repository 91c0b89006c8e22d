import * as nd from "ndkit";
import { layouts, numericDTypes, partner, realDTypes, sample, spread, weak } from "../../src/index.ts";
import { binaryCalls, mixedCalls, unaryCalls } from "../elementwise-calls.ts";

export const python = `
def exactly(compare):
    """NumPy rounds integers to float64 to compare them with floats. Python's own values compare exactly."""
    def run(a, b):
        if np.result_type(a, b) != np.float64:
            return compare(a, b)
        return np.asarray(compare(np.asarray(a, dtype=object), np.asarray(b, dtype=object)), dtype=bool)
    return run
`;

const binary = (dtypes = realDTypes) => ({ calls: () => [...binaryCalls(dtypes), ...mixedCalls(dtypes)] });

const comparison = (name) => ({
  numpy: `exactly(np.${name})`,
  calls: () => [
    ...binaryCalls(),
    ...mixedCalls(realDTypes, undefined, [weak(2), weak(-0.1), weak(2 ** 63), weak(Number.NaN), 3n, false]),
    ...mixedCalls(["int8", "uint8", "int64", "uint64"], undefined, [
      -1n,
      300n,
      2n ** 63n,
      -(2n ** 63n) - 1n,
      2n ** 64n,
    ]),
  ],
});

const addingInto = (chooseOut) => ({
  numpy: `lambda a, b: np.add(a, b, out=(${chooseOut.python})(a, b))`,
  ndkit: (a, b) => nd.add(a, b, { out: chooseOut.ours(a, b) }),
  calls: () =>
    layouts.flatMap((layout) =>
      [7, 130].map((n) => [sample("float32", [n, n], layout), sample("float32", [n, n])]),
    ),
});

export const cases = {
  add: [
    binary(),
    addingInto({ ours: (a) => a, python: "lambda a, b: a" }),
    addingInto({ ours: (a) => a.T, python: "lambda a, b: a.T" }),
    addingInto({ ours: (_, b) => b.slice("::-1"), python: "lambda a, b: b[::-1]" }),
    addingInto({ ours: (a) => a.astype("float64"), python: "lambda a, b: a.astype(float)" }),
    {
      calls: () =>
        ["float32", "float64"].map((dtype) => [sample("uint8", [70]), sample("int16", [70]), { dtype }]),
    },
  ],
  subtract: binary(),
  multiply: binary(),
  divide: binary(),
  negative: { calls: unaryCalls },
  abs: { calls: unaryCalls },
  equal: comparison("equal"),
  notEqual: comparison("not_equal"),
  less: comparison("less"),
  lessEqual: comparison("less_equal"),
  greater: comparison("greater"),
  greaterEqual: comparison("greater_equal"),
  // Which zero NumPy returns for a tie depends on the processor.
  maximum: { ...binary(), tolerance: { anyZero: true } },
  minimum: { ...binary(), tolerance: { anyZero: true } },
  where: {
    *calls() {
      for (const a of spread(numericDTypes)) yield [partner(a, undefined, "bool"), a, partner(a)];
      for (const pair of mixedCalls()) yield [sample("bool", [2, 1]), ...pair];
      for (const dtype of realDTypes) yield [sample(dtype, [40]), sample("int8", [40]), 7n];
    },
  },
};
