import * as np from "numpy-ts";

// In its default of 256 MiB, the largest rows would fall back to JavaScript.
np.configureWasm({ maxMemory: 2 ** 30 });

export const load = (items, shape) =>
  np
    .array(items, "float32")
    .reshape(...shape)
    .copy();
export const read = (result) => (typeof result === "number" ? [result] : result.data);
export const dispose = (result) => result.dispose?.();

/** Passes on `result`, and disposes of what it was made from. */
function after(result, ...temporaries) {
  for (const temporary of temporaries) temporary.dispose();
  return result;
}

export const kernels = {
  add: np.add,
  exp: np.exp,
  sum: np.sum,
  fused(a, b, c) {
    const product = np.multiply(a, b);
    const total = np.add(product, c);
    const curve = np.tanh(total);
    return after(np.multiply(curve, a), product, total, curve);
  },
  sumColumns: (x) => np.sum(x, 0),
  softmax(x) {
    const peaks = np.max(x, 1, true);
    const shifted = np.subtract(x, peaks);
    const terms = np.exp(shifted);
    const totals = np.sum(terms, 1, true);
    return after(np.divide(terms, totals), peaks, shifted, terms, totals);
  },
  transpose(x) {
    const view = x.T;
    return after(np.ascontiguousarray(view), view);
  },
  matmul: np.matmul,
  matvec: np.matmul,
  sort: np.sort,
};
