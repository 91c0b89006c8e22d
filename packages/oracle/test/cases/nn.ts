import { ordinary, pick, realDTypes, uniform } from "../../src/index.ts";
import { reductionCalls } from "../reduction-calls.ts";

export const python = `
def softmax(x, axis=-1):
    dtype = x.dtype if x.dtype.kind == "f" else np.float64
    axis = None if x.ndim == 0 else axis
    wide = x.astype(np.longdouble)
    weights = np.exp(wide - wide.max(axis, keepdims=True, initial=-np.inf))
    return np.asarray(weights / weights.sum(axis, keepdims=True)).astype(dtype)
`;

const scores = (dtype, i) =>
  dtype.includes("float") && uniform() < 0.003 ? pick([-Infinity, 1000, Number.NaN]) : ordinary(dtype, i);

export const cases = {
  softmax: {
    numpy: "softmax",
    calls: () =>
      [...reductionCalls(realDTypes, scores)].map(([x, options]) => [
        x,
        ...(options ? [{ axis: options.axis }] : []),
      ]),
    tolerance: (x) => ({ ulps: x.dtype.endsWith("float16") ? 1 : 32 }),
  },
};
