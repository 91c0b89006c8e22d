import "@tensorflow/tfjs-backend-webgpu";
// In Node, only this package registers the gradients of the core's ops.
import "@tensorflow/tfjs-layers";
import * as tf from "@tensorflow/tfjs-core";
import { llama, networksOf, rotationAt } from "./models.js";

tf.enableProdMode();
if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js could not use the adapter");

const EPS = 1e-5;

const linear = (a, { weight, bias }, activation) => tf.fused.matMul({ a, b: weight, bias, activation });

function standardized(x, axes, { weight, bias }) {
  const { mean, variance } = tf.moments(x, axes, true);
  return tf.add(tf.mul(tf.mul(tf.sub(x, mean), tf.rsqrt(tf.add(variance, EPS))), weight), bias);
}

const scoresOf = (queries, keys) => tf.mul(tf.matMul(queries, keys, false, true), keys.shape.at(-1) ** -0.5);

/** For each length, what is added to the scores to hide later tokens. */
const masks = new Map();

const ops = {
  channelAxis: 3,
  add: tf.add,
  multiply: tf.mul,
  reshape: tf.reshape,
  flipLast: (x) => tf.reverse(x, -1),
  flatten: (x) => tf.reshape(tf.transpose(x, [0, 3, 1, 2]), [x.shape[0], -1]),
  relu: tf.relu,
  silu: (x) => tf.mul(x, tf.sigmoid(x)),
  gelu: (x) => tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1)),
  linear,
  linearRelu: (x, layer) => linear(x, layer, "relu"),
  conv: (x, filter, stride, isDepthwise) =>
    (isDepthwise ? tf.depthwiseConv2d : tf.conv2d)(x, filter, stride, filter.shape[0] >> 1),
  convReluPool: (x, { weight, bias }) =>
    tf.maxPool(
      tf.fused.conv2d({ x, filter: weight, strides: 1, pad: "same", bias, activation: "relu" }),
      2,
      2,
      "valid",
    ),
  globalMean: (x) => tf.mean(x, [1, 2]),
  batchNorm: (x, norm) => standardized(x, [0, 1, 2], norm),
  layerNorm: (x, norm) => standardized(x, -1, norm),
  rmsNorm: (x, { weight }) => tf.mul(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x)), EPS))), weight),
  embedding: (table, indices) =>
    tf.reshape(tf.gather(table, tf.reshape(indices, [-1])), [...indices.shape, -1]),
  causalAttention(packed) {
    const length = packed.shape[1];
    if (!masks.has(length)) {
      const items = Float32Array.from({ length: length ** 2 }, (_, i) =>
        i % length > i / length ? -1e30 : 0,
      );
      masks.set(length, tf.keep(load(items, [length, length])));
    }
    const [queries, keys, values] = tf.unstack(tf.transpose(packed, [2, 0, 3, 1, 4]));
    const weights = tf.softmax(tf.add(scoresOf(queries, keys), masks.get(length)));
    return tf.transpose(tf.matMul(weights, values), [0, 2, 1, 3]);
  },
};

export const load = (items, shape) =>
  tf.tensor(items, shape, items instanceof Int32Array ? "int32" : "float32");
export const dispose = tf.dispose;

export const read = (result) => result.data().finally(() => result.dispose());

export function readFirst(result) {
  const first = tf.slice(
    result,
    0,
    result.shape.map(() => 1),
  );
  result.dispose();
  return read(first);
}

const TABLES = ["tokens", "token_embd", "positions"];

/** As its own layers keep them: matrices are `[in, out]`, and filters have their channels last. */
function inOwnLayout(weights, isDepthwise, isTable = false) {
  if (!(weights instanceof tf.Tensor)) {
    const convert = ([name, own]) => [name, inOwnLayout(own, isDepthwise, isTable || TABLES.includes(name))];
    return Object.fromEntries(Object.entries(weights).map(convert));
  }
  if (weights.rank < 4) return tf.variable(isTable ? weights : tf.transpose(weights));
  return tf.variable(
    tf.transpose(weights, isDepthwise && weights.shape[1] === 1 ? [2, 3, 0, 1] : [2, 3, 1, 0]),
  );
}

export const rows = {
  matmul: ([a, b]) => ({ call: () => tf.matMul(a, b) }),
  fused: ([a, b, c]) => ({ call: () => tf.tidy(() => tf.mul(tf.tanh(tf.add(tf.mul(a, b), c)), a)) }),

  /** It has no AdamW, and so is spared the decay, which is too small to show in the losses. */
  training([initial, x, labels], network, ...settings) {
    const forward = networksOf(ops)[network];
    const weights = tf.tidy(() => inOwnLayout(initial, network === "separable"));
    const batch = x.rank === 4 ? tf.transpose(x, [0, 2, 3, 1]) : x.clone();
    const optimiser = tf.train.adam(1e-3, 0.9, 0.999, 1e-8);
    function loss() {
      const logits = forward(weights, batch, ...settings);
      return tf.losses.softmaxCrossEntropy(tf.oneHot(labels, logits.shape[1]), logits);
    }
    return {
      call: () => optimiser.minimize(loss, true),
      release() {
        optimiser.dispose();
        dispose([weights, batch]);
      },
    };
  },

  decoding([given], { headWidth }) {
    const weights = tf.tidy(() => inOwnLayout(given));
    const caches = [];
    const attend = (layer, query, ...added) => {
      const old = caches[layer];
      caches[layer] = added.map((item, i) => tf.keep(old ? tf.concat([old[i], item], 1) : item));
      dispose(old);
      const [keys, values] = caches[layer];
      return tf.matMul(tf.softmax(scoresOf(query, keys)), values);
    };
    return {
      call(token, position) {
        if (position === 0) dispose(caches.splice(0));
        return tf.tidy(() => {
          const rotation = rotationAt(position, headWidth).map((items) => load(items, [headWidth]));
          return llama(ops, weights, load(Int32Array.of(token), [1]), rotation, attend);
        });
      },
      release: () => dispose([weights, caches]),
    };
  },
};
