import { defaultDevice, init, jit, lax, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { llama, networksOf, rotationAt } from "./models.js";

await init("webgpu");
defaultDevice("webgpu");

const EPS = 1e-5;
const perChannel = (x) => x.ref.reshape([-1, 1, 1]);

function conv(x, weight, stride, isDepthwise) {
  const margin = weight.shape[2] >> 1;
  const padding = [margin, margin];
  return lax.convGeneralDilated(x.ref, weight.ref, [stride, stride], [padding, padding], {
    featureGroupCount: isDepthwise ? x.shape[1] : 1,
  });
}

function linear(x, { weight, bias }) {
  const product = np.dot(x.ref, weight.ref.transpose());
  return bias ? product.add(bias.ref) : product;
}

/** A call consumes a reference to each argument. These are only ever traced, so a spare one holds no memory. */
const ops = {
  channelAxis: 1,
  add: (a, b) => a.ref.add(b.ref),
  multiply: (a, b) => a.ref.mul(b.ref),
  reshape: (x, shape) => x.ref.reshape(shape),
  flipLast: (x) => np.flip(x.ref, -1),
  flatten: (x) => x.ref.reshape([x.shape[0], -1]),
  relu: (x) => nn.relu(x.ref),
  silu: (x) => nn.silu(x.ref),
  gelu: (x) => nn.gelu(x.ref, { approximate: false }),
  linear,
  linearRelu: (x, layer) => nn.relu(linear(x, layer)),
  conv,
  convReluPool: (x, { weight, bias }) =>
    lax.reduceWindow(nn.relu(conv(x, weight, 1).add(perChannel(bias))), np.max, [2, 2], [2, 2]),
  globalMean: (x) => x.ref.mean([2, 3]),
  batchNorm: (x, { weight, bias }) =>
    nn.standardize(x.ref, [0, 2, 3], { epsilon: EPS }).mul(perChannel(weight)).add(perChannel(bias)),
  layerNorm: (x, { weight, bias }) =>
    nn.standardize(x.ref, -1, { epsilon: EPS }).mul(weight.ref).add(bias.ref),
  rmsNorm: (x, { weight }) => x.ref.div(np.sqrt(np.square(x.ref).mean().add(EPS))).mul(weight.ref),
  embedding: (table, indices) => np.take(table.ref, indices.ref, 0),
  causalAttention: (packed) =>
    nn.dotProductAttention(...[0, 1, 2].map((i) => packed.ref.slice([], [], i)), { isCausal: true }),
};

export const load = (items, shape) => np.array(items, { shape });
export const read = (result) => result.data();
export const readFirst = (result) => result.slice(...result.shape.map(() => 0)).data();
export const dispose = tree.dispose;

function compiled(f) {
  const run = jit(f);
  return (inputs) => ({ call: () => run(...tree.ref(inputs)) });
}

export const rows = {
  matmul: compiled((a, b) => np.matmul(a, b)),
  fused: compiled((a, b, c) => np.tanh(a.ref.mul(b).add(c)).mul(a)),

  /** The whole step is compiled, AdamW included. */
  training([initial, x, labels], network, ...settings) {
    const forward = networksOf(ops)[network];
    const lossOf = (weights, batch, classes) => {
      const logits = forward(weights, batch, ...settings);
      const expected = nn.oneHot(classes, logits.shape[1]);
      return nn
        .logSoftmax(logits, -1)
        .mul(expected)
        .sum()
        .mul(-1 / expected.shape[0]);
    };
    const step = jit(({ weights, means, squares }, batch, classes, stepSize, correction) => {
      const [loss, grad] = valueAndGrad(lossOf)(tree.ref(weights), batch, classes);
      const next = {
        means: tree.map((mean, g) => mean.mul(0.9).add(g.ref.mul(0.1)), means, grad),
        squares: tree.map((square, g) => square.mul(0.999).add(np.square(g).mul(0.001)), squares, grad),
      };
      const update = (weight, mean, square) =>
        weight
          .mul(1 - 1e-5)
          .sub(mean.ref.mul(stepSize.ref).div(np.sqrt(square.ref).mul(correction.ref).add(1e-8)));
      return [loss, { ...next, weights: tree.map(update, weights, next.means, next.squares) }];
    });
    const zeros = () =>
      tree.map(({ shape }) => load(new Float32Array(shape.reduce((a, b) => a * b)), shape), initial);
    let state = { weights: tree.ref(initial), means: zeros(), squares: zeros() };
    let steps = 0;
    return {
      call() {
        steps++;
        const scalars = [1e-3 / (1 - 0.9 ** steps), (1 - 0.999 ** steps) ** -0.5];
        const [loss, next] = step(
          state,
          x.ref,
          labels.ref,
          ...scalars.map((own) => load(Float32Array.of(own), [])),
        );
        state = next;
        return loss;
      },
      release: () => dispose(state),
    };
  },

  /** The cache has a fixed size, so that one compiled step serves every position. */
  decoding([weights], { heads, headWidth, layers, context }) {
    const step = jit((own, caches, token, position, rotation) => {
      const places = np.arange(context);
      const [isNew, isSeen] = [np.equal(places.ref, position.ref), np.lessEqual(places, position)];
      const next = [];
      const logits = llama(ops, own, token, rotation, (layer, query, ...added) => {
        next[layer] = added.map((item, i) => np.where(isNew.ref.reshape([-1, 1]), item, caches[layer][i]));
        const [keys, values] = tree.ref(next[layer]);
        const scores = np.matmul(query, keys.transpose([0, 2, 1])).mul(headWidth ** -0.5);
        return np.matmul(nn.softmax(np.where(isSeen.ref, scores, -Infinity), -1), values);
      });
      return [logits, next];
    });
    const room = () => load(new Float32Array(heads * context * headWidth), [heads, context, headWidth]);
    let caches = Array.from({ length: layers }, () => [room(), room()]);
    return {
      call(token, position) {
        const rotation = rotationAt(position, headWidth).map((items) => load(items, [headWidth]));
        const where = [load(Int32Array.of(token), [1]), load(Int32Array.of(position), [])];
        const [logits, next] = step(tree.ref(weights), caches, ...where, rotation);
        caches = next;
        return logits;
      },
      release: () => dispose(caches),
    };
  },
};
