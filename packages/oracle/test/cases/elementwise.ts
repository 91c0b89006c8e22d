import * as nd from "ndkit";
import {
  layouts,
  listed,
  numericDTypes,
  ordinary,
  partner,
  pick,
  realDTypes,
  sample,
  spread,
  uniform,
  weak,
} from "../../src/index.ts";
import {
  anyScale,
  binary,
  binaryCalls,
  complexDTypes,
  edgeCalls,
  mixedCalls,
  special,
  textCalls,
  textDTypes,
  unary,
  unaryCalls,
} from "../elementwise-calls.ts";
import { elementwiseLimitCalls } from "../int32-calls.ts";

export const python = `
def exactly(compare):
    """NumPy rounds integers to compare them with floats. Python's own values compare exactly."""
    def run(a, b):
        if type(b) is str:
            return compare(a, b)
        dtype = np.result_type(a, b)
        has_int = int in (type(a), type(b))
        if dtype != np.float64 and not (has_int and dtype.kind == "f"):
            return compare(a, b)
        return np.asarray(compare(np.asarray(a, dtype=object), np.asarray(b, dtype=object)), dtype=bool)
    return run

def as_array(function):
    """NumPy gives a 0-d result of text as a bare Python value, and here does not take one."""
    def run(a, b):
        result = function(a, np.asarray(b, a.dtype) if type(b) is str else b)
        return np.array(result, dtype=a.dtype) if type(result) in (str, bytes) else result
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

def reciprocal(x):
    """For 1 / 0, NumPy gives integers whatever the processor does, and complex items less than divide does."""
    if x.dtype.kind == "c":
        return np.divide(1, x)
    return np.reciprocal(x) if x.dtype.kind == "f" else np.where(x == 0, 0, np.reciprocal(x))

def sign(x):
    """The standard gives NaN if either part is NaN, but NumPy lets an infinite part win."""
    return np.where(np.isnan(x), complex(np.nan, np.nan), with_room(np.sign)(x)) if x.dtype.kind == "c" else np.sign(x)
`;

const isComplex = (operand) => operand instanceof nd.Complex || complexDTypes.includes(operand.dtype);
/** Real results must be exact. */
const complexWithin =
  (tolerance) =>
  (...operands) =>
    operands.some(isComplex) ? tolerance : {};

const dividing = {
  *calls() {
    yield* binary().calls();
    yield* edgeCalls();
    // Multiples of the divisor and their neighbours, where a rounded quotient is off by one.
    for (const dtype of ["float32", "float64"]) {
      const divisors = Array.from({ length: 4000 }, () => ordinary(dtype, 0));
      const multiples = divisors.map((divisor) => divisor * Math.round(2 ** (uniform() * 60)));
      yield [listed(dtype, multiples), listed(dtype, divisors)];
    }
  },
};

const comparison = (name) => ({
  numpy: `exactly(np.${name})`,
  calls: () => [
    ...binaryCalls(numericDTypes),
    ...edgeCalls(complexDTypes),
    ...textCalls(),
    ...mixedCalls(["float16", "float32", "float64"], undefined, [
      2049n,
      2n ** 53n + 1n,
      2n ** 127n + 1n,
      2n ** 1100n,
    ]),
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

// Which zero NumPy returns for a tie depends on the processor.
const choosing = {
  calls: () => [...binary().calls(), ...edgeCalls(complexDTypes), ...textCalls()],
  tolerance: { anyZero: true },
};

const addingInto = (chooseOut) => ({
  numpy: `lambda a, b: np.add(a, b, out=(${chooseOut.python})(a, b))`,
  ndkit: (a, b) => nd.add(a, b, { out: chooseOut.ours(a, b) }),
  calls: () =>
    layouts.flatMap((layout) =>
      [7, 130].map((n) => [sample("float32", [n, n], layout), sample("float32", [n, n])]),
    ),
});

const overflowing = (name, { calls }) => ({
  calls: () => [...calls(), ...elementwiseLimitCalls(name)],
  int32: { canWrap: true },
});

export const cases = {
  fuse: {
    calls: () => [[5], [5000], [70, 1001]].map((shape) => [sample("float32", shape), sample("int16", shape)]),
    ndkit: nd.fuse((x, n) => x.multiply(n).add(x).maximum(n.astype("float32"))),
    numpy: "lambda x, n: np.maximum(x * n + x, n.astype(np.float32))",
    tolerance: { anyZero: true },
  },
  add: [
    overflowing("add", binary()),
    addingInto({ ours: (a) => a, python: "lambda a, b: a" }),
    addingInto({ ours: (a) => a.T, python: "lambda a, b: a.T" }),
    addingInto({ ours: (_, b) => b.slice("::-1"), python: "lambda a, b: b[::-1]" }),
    addingInto({ ours: (a) => a.astype("float64"), python: "lambda a, b: a.astype(float)" }),
    {
      calls: () =>
        ["float32", "float64"].map((dtype) => [sample("uint8", [70]), sample("int16", [70]), { dtype }]),
    },
  ],
  subtract: overflowing("subtract", binary()),
  multiply: [
    { ...overflowing("multiply", binary()), numpy: "unfused_product" },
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
  abs: {
    calls: () => [
      ...unary().calls(),
      ...complexDTypes.map((dtype) => [sample(dtype, [5000], "dense", anyScale())]),
    ],
    numpy: "with_room(np.abs)",
    tolerance: complexWithin({ ulps: 1 }),
  },
  positive: unary(),
  sign: { ...unary(), numpy: "sign", tolerance: complexWithin({ ulps: 2 }) },
  square: {
    ...overflowing("square", unary()),
    numpy: "lambda x: unfused_product(x, x) if x.dtype.kind == 'c' else np.square(x)",
  },
  reciprocal: {
    numpy: "reciprocal",
    calls: () => [...unaryCalls(), ...unaryCalls(complexDTypes, special)],
    tolerance: complexWithin({ ulps: 4 }),
  },
  floorDivide: dividing,
  remainder: dividing,
  equal: comparison("equal"),
  notEqual: comparison("not_equal"),
  less: comparison("less"),
  lessEqual: comparison("less_equal"),
  greater: comparison("greater"),
  greaterEqual: comparison("greater_equal"),
  maximum: { ...choosing, numpy: "as_array(np.maximum)" },
  minimum: { ...choosing, numpy: "as_array(np.minimum)" },
  clip: [
    {
      *calls() {
        for (const x of spread(realDTypes)) yield [x, partner(x), partner(x)];
        for (const x of spread(complexDTypes, ordinary))
          yield [x, partner(x, ordinary), partner(x, ordinary)];
        for (const [x, bound] of [...mixedCalls(realDTypes)].filter(([x]) => x.dtype)) {
          yield pick([
            [x, bound, 3n],
            [x, { min: bound }],
            [x, { max: bound }],
            [x, null, bound],
          ]);
        }
        for (const dtype of ["int8", "uint8", "uint64", "float32"]) {
          const x = sample(dtype, [3, 9]);
          yield* [
            [x],
            [x, { min: -300n, max: 2n ** 64n }],
            [x, -300n, 2n],
            [x, 300n, 400n],
            // Beside a number, ndkit refuses the 64-bit items that NumPy would round.
            [dtype === "uint64" ? sample(dtype, [3, 9], "dense", ordinary) : x, weak(0), weak(2)],
          ];
        }
      },
      tolerance: { anyZero: true },
    },
    {
      numpy: "lambda x, low, high: np.minimum(np.maximum(x, low), high)",
      calls: () => textDTypes.map((dtype) => [[4, 9], [9], [4, 1]].map((shape) => sample(dtype, shape))),
    },
  ],
  where: {
    *calls() {
      for (const a of spread(numericDTypes)) yield [partner(a, undefined, "bool"), a, partner(a)];
      for (const [a, b] of textCalls()) yield [sample("bool", [2, 1, 1, 1, 1]), a, b];
      for (const pair of mixedCalls()) yield [sample("bool", [2, 1]), ...pair];
      for (const dtype of realDTypes) yield [sample(dtype, [40]), sample("int8", [40]), 7n];
    },
  },
};
