import { isInteger } from "@ndkit/primitives";
import * as nd from "ndkit";
import { numericDTypes, sample, weak } from "../../src/index.ts";

export const python = `
def float_limits(type):
    info = np.finfo(getattr(type, "dtype", type))
    limits = [info.eps, info.max, info.min, info.smallest_normal]
    return [info.dtype, info.bits, np.array(limits, float)]

def integer_limits(type):
    info = np.iinfo(getattr(type, "dtype", type))
    return [info.dtype, info.bits, str(info.min), str(info.max)]

def isdtype(dtype, kind):
    kinds = kind if isinstance(kind, tuple) else (kind,)
    return np.isdtype(np.dtype(dtype), tuple(np.dtype(k) if k[-1].isdigit() else k for k in kinds))
`;

const dtypes = numericDTypes.filter((dtype) => dtype !== "bfloat16");
const pairs = dtypes.flatMap((a) => dtypes.map((b) => [a, b]));
const typesAndArrays = () => dtypes.flatMap((dtype) => [[dtype], [sample(dtype, [2])]]);
const families = [
  "bool",
  "signed integer",
  "unsigned integer",
  "integral",
  "real floating",
  "complex floating",
  "numeric",
];

export const cases = {
  canCast: { calls: () => [...pairs, ...pairs.slice(20, 50).map(([a, b]) => [sample(a, [2]), b])] },
  finfo: {
    numpy: "float_limits",
    ndkit(type) {
      const { dtype, bits, eps, max, min, smallestNormal } = nd.finfo(type);
      return [dtype, bits, nd.array([eps, max, min, smallestNormal])];
    },
    calls: typesAndArrays,
  },
  iinfo: {
    numpy: "integer_limits",
    ndkit(type) {
      const { dtype, bits, min, max } = nd.iinfo(type);
      return [dtype, bits, String(min), String(max)];
    },
    calls: typesAndArrays,
  },
  isdtype: {
    numpy: "isdtype",
    calls: () =>
      dtypes.flatMap((dtype) =>
        [...families, "int8", ["float32", "integral"], [], "floating"].map((kind) => [dtype, kind]),
      ),
  },
  resultType: {
    *calls() {
      yield* [[], [3n], [true, weak(1)], ...pairs];
      for (const pair of pairs.filter((pair) => pair.every(isInteger))) {
        yield* [
          [...pair, "float16"],
          ["float32", ...pair],
        ];
      }
      for (const dtype of dtypes) {
        for (const value of [true, 300n, weak(1), new nd.Complex(1)])
          yield [value, sample(dtype, [1]), dtype];
      }
    },
  },
};
