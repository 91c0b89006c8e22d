import { defaultDevice, init, jit, nn, numpy as np } from "@jax-js/jax";

await init("wasm");
defaultDevice("wasm");

export const load = (items, shape) => np.array(items, { shape });
export const read = (result) => result.ref.dataSync();
export const dispose = (result) => result.dispose();

/** A result is computed only when it is waited for. */
export const finish = (result) => result.blockUntilReady();

/** Compiles `f`. A call consumes a reference to each argument. */
function compiled(f) {
  const run = jit(f);
  return (...inputs) => run(...inputs.map((input) => input.ref));
}

export const kernels = {
  add: compiled((a, b) => a.add(b)),
  exp: compiled((x) => np.exp(x)),
  sum: compiled((x) => x.sum()),
  fused: compiled((a, b, c) => np.tanh(a.ref.mul(b).add(c)).mul(a)),
  sumColumns: compiled((x) => x.sum(0)),
  softmax: compiled((x) => nn.softmax(x, 1)),
  // A bare transpose would be only a view.
  transpose: compiled((x) => x.transpose().mul(1)),
  matmul: compiled((a, b) => np.matmul(a, b)),
  matvec: compiled((a, x) => np.matmul(a, x)),
  sort: compiled((x) => np.sort(x)),
};
