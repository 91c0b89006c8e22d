import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";

tf.enableProdMode();
await tf.setBackend("wasm");

export const load = (items, shape) => tf.tensor(items, shape);
export const read = (result) => result.dataSync();
export const dispose = (result) => result.dispose();

// It has no sort.
export const kernels = {
  add: tf.add,
  exp: tf.exp,
  sum: tf.sum,
  fused: (a, b, c) => tf.tidy(() => tf.mul(tf.tanh(tf.add(tf.mul(a, b), c)), a)),
  sumColumns: (x) => tf.sum(x, 0),
  softmax: tf.softmax,
  transpose: tf.transpose,
  matmul: tf.matMul,
  matvec: tf.dot,
};
