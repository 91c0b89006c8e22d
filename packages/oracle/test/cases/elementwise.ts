import * as nd from "ndkit";
import {
  layouts,
  numericDTypes,
  ordinary,
  partner,
  realDTypes,
  sample,
  spread,
  weak,
} from "../../src/index.ts";
import { anyScale, binaryCalls, mixedCalls, special, unaryCalls } from "../elementwise-calls.ts";

export const python = `
def exactly(compare):
    """NumPy rounds integers to float64 to compare them with floats. Python's own values compare exactly."""
    def run(a, b):
        if np.result_type(a, b) != np.float64:
            return compare(a, b)
        return np.asarray(compare(np.asarray(a, dtype=object), np.asarray(b, dtype=object)), dtype=bool)
    return run

def unfused_product(a, b):
    """NumPy fuses a complex product where the processor can, which moves its last bit and its overflows."""
    result = np.asarray(np.multiply(a, b))
    if result.dtype.kind == "c":
        a, b = (np.asarray(x).astype(result.dtype) for x in (a, b))
        result.real, result.imag = a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real
    return result

def with_room(function):
    """Complex operands are taken in extended precision, where NumPy's steps neither overflow nor round."""
    def run(*operands):
        result = function(*operands)
        dtype = np.result_type(*operands)
        if dtype.kind != "c":
            return result
        wide = (np.asarray(x).astype(dtype).astype(np.clongdouble) for x in operands)
        return np.asarray(function(*wide)).astype(result.dtype)
    return run
`;

const complexDTypes = ["complex64", "complex128"];
const isComplex = (operand) => operand instanceof nd.Complex || complexDTypes.includes(operand.dtype);
/** Real results must be exact. */
const complexWithin =
  (tolerance) =>
  (...operands) =>
    operands.some(isComplex) ? tolerance : {};

const unary = (dtypes = numericDTypes) => ({ calls: () => unaryCalls(dtypes) });
const binary = (dtypes = numericDTypes) => ({ calls: () => [...binaryCalls(dtypes), ...mixedCalls(dtypes)] });

const comparison = (name) => ({
  numpy: `exactly(np.${name})`,
  calls: () => [
    ...binaryCalls(numericDTypes),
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
  multiply: [
    { ...binary(), numpy: "unfused_product" },
    { calls: () => binaryCalls(complexDTypes, ordinary), tolerance: { ulps: 2 } },
  ],
  divide: [
    binary(realDTypes),
    {
      calls: () => [
        ...binaryCalls(complexDTypes, special),
        ...mixedCalls(["int8", "float64", ...complexDTypes], special),
      ],
      tolerance: complexWithin({ ulps: 4 }),
    },
    {
      numpy: "with_room(np.divide)",
      calls: () => complexDTypes.map((dtype) => [0, 1].map(() => sample(dtype, [5000], "dense", anyScale()))),
      tolerance: { ulps: 3, anyZero: true },
    },
  ],
  negative: unary(),
  abs: { ...unary(), numpy: "with_room(np.abs)", tolerance: complexWithin({ ulps: 1 }) },
  logicalAnd: binary(),
  logicalOr: binary(),
  logicalXor: binary(),
  logicalNot: unary(),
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
