// Rounding, and the functions that look at how a number is stored.
import { isInexact } from "@ndkit/primitives";
import { listed, numericDTypes, realDTypes, sample, spread, weak } from "../../src/index.ts";
import { binary, binaryCalls, edgeCalls, mixedCalls, unary } from "../elementwise-calls.ts";

export const python = `
def round_to_decimals(x, decimals):
    """NumPy's own steps, but for the places where they lose digits or overflow."""
    if x.dtype.kind == "c":
        return from_parts(round_to_decimals(x.real, decimals), round_to_decimals(x.imag, decimals))
    if x.dtype.kind != "f":
        return np.array([round(item, decimals) % 2**64 for item in x.tolist()], np.uint64).astype(x.dtype)
    rounded = np.round(x.astype(np.promote_types(x.dtype, np.float32)), decimals)
    return np.where(np.isinf(rounded) & (decimals > 0), x, rounded).astype(x.dtype)

def from_parts(real, imag):
    part = np.hypot(real, imag).dtype
    result = np.empty(np.broadcast(real, imag).shape, np.promote_types(part, np.complex64))
    result.real, result.imag = (np.asarray(x).astype(part) for x in (real, imag))
    return result

def nextafter(a, b):
    """The standard gives b when the two are equal, but NumPy's float16 gives a, which shows at zero."""
    result = np.nextafter(a, b)
    return np.where(np.equal(a, b), np.copysign(result, np.copysign(np.float16(1), b)).astype(result.dtype), result)
`;

// NumPy has no bfloat16, so it cannot say which one comes next. The tests of ndarray step through them all.
const withoutBfloat16 = realDTypes.filter((dtype) => dtype !== "bfloat16");

export const cases = {
  ceil: unary(),
  floor: unary(),
  trunc: unary(),
  round: [
    unary(),
    {
      numpy: "round_to_decimals",
      *calls() {
        for (const dtype of numericDTypes.filter((dtype) => dtype !== "bool")) {
          const ties = listed(dtype, [5, 15, 25, -5, -15, -25, 50, 0.25, 0.75, 150]);
          for (const decimals of [-20, -3, -2, -1, 1, 2, 6]) {
            yield* [sample(dtype, [300], "stepped"), ties].map((x) => [x, { decimals }]);
          }
        }
      },
    },
  ],
  isfinite: unary(),
  isinf: unary(),
  isnan: unary(),
  signbit: unary(),
  real: unary(),
  imag: unary(),
  conj: unary(),
  complex: { ...binary(realDTypes), numpy: "from_parts" },
  copysign: { calls: () => [...binary().calls(), ...edgeCalls()] },
  nextafter: {
    numpy: "nextafter",
    calls: () => [binaryCalls, mixedCalls, edgeCalls].flatMap((calls) => [...calls(withoutBfloat16)]),
  },
  nanToNum: {
    *calls() {
      for (const x of spread(numericDTypes.filter((dtype) => dtype !== "bfloat16"))) yield [x];
      for (const dtype of numericDTypes.filter(isInexact)) {
        yield [sample(dtype, [200]), { nan: weak(-1), posinf: weak(8), neginf: weak(-0.5) }];
        yield [sample(dtype, [200]), { nan: Infinity, posinf: -Infinity, neginf: Number.NaN }];
      }
    },
  },
};
