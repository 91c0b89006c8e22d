// Pieces of machine learning, written out and not taken from `nn`.
import * as nd from "ndkit";
import { type Program, within } from "./program.ts";

const REGRESSION_STEPS = 20;

const ROWS = { axis: 1, keepdims: true } as const;

export const sigmoid = (x: nd.NDArray): nd.NDArray => nd.divide(1, x.negative().exp().add(1));

function gelu(x: nd.NDArray): nd.NDArray {
  const inner = x.add(x.multiply(x).multiply(x).multiply(0.044715)).multiply(Math.sqrt(2 / Math.PI));
  return x.multiply(0.5).multiply(inner.tanh().add(1));
}

function layerNorm(x: nd.NDArray, weight: nd.NDArray, bias: nd.NDArray): nd.NDArray {
  const centred = x.subtract(x.mean(ROWS));
  const variance = centred.square().mean(ROWS);
  return centred.divide(variance.add(1e-5).sqrt()).multiply(weight).add(bias);
}

/** The mean loss, and its gradient in the logits. */
function crossEntropy(logits: nd.NDArray, labels: nd.NDArray): nd.NDArray[] {
  const [batch, classes] = logits.shape;
  const shifted = logits.subtract(logits.max(ROWS));
  const logProbabilities = shifted.subtract(shifted.exp().sum(ROWS).log());
  const loss = logProbabilities
    .index(nd.arange(batch, { dtype: "int32" }), labels)
    .mean()
    .negative();
  const targets = labels.slice(":", nd.newaxis).equal(nd.arange(classes, { dtype: "int32" }));
  return [loss, logProbabilities.exp().subtract(targets.astype(logits.dtype)).divide(batch)];
}

function standardise(x: nd.NDArray): nd.NDArray {
  return x.subtract(x.mean({ axis: 0 })).divide(x.std({ axis: 0 }));
}

/** The tenth step, which decides the corrections for bias. */
function adamStep(...[weights, gradient, mean, square]: nd.NDArray[]): nd.NDArray[] {
  const m = mean.multiply(0.9).add(gradient.multiply(0.1));
  const v = square.multiply(0.999).add(gradient.square().multiply(0.001));
  const [mHat, vHat] = [m.divide(1 - 0.9 ** 10), v.divide(1 - 0.999 ** 10)];
  return [weights.subtract(mHat.multiply(0.001).divide(vHat.sqrt().add(1e-8))), m, v];
}

function logisticRegression(...[x, y, weights, bias]: nd.NDArray[]): nd.NDArray[] {
  for (let step = 0; step < REGRESSION_STEPS; step++) {
    const error = sigmoid(x.matmul(weights).add(bias)).subtract(y);
    const gradient = x.T.matmul(error).divide(y.size).add(weights.multiply(0.01));
    weights = weights.subtract(gradient.multiply(0.5));
    bias = bias.subtract(error.mean().multiply(0.5));
  }
  return [weights, bias];
}

export const learning: Program[] = [
  {
    name: "GELU, 97 × 1531",
    inputs: (draw) => [draw.normal("float32", [...draw.scaled(97), 1531])],
    ndkit: gelu,
    python: "gelu",
    tolerance: within(4),
  },
  {
    name: "layer norm, 3001 × 769",
    inputs: (draw) =>
      [[...draw.scaled(3001), 769], [769], [769]].map((shape) => draw.normal("float32", shape)),
    ndkit: layerNorm,
    python: "layer_norm",
    tolerance: within(8),
  },
  {
    name: "cross-entropy and gradient, 1021 × 1009",
    inputs(draw) {
      const shape = draw.scaled(1021);
      return [
        draw.normal("float32", [...shape, 1009], 2),
        draw.rng.integers({ high: 1009, shape, dtype: "int32" }),
      ];
    },
    ndkit: crossEntropy,
    python: "cross_entropy",
    tolerance: within(16),
  },
  {
    name: "standardise columns, f64 60k × 37",
    inputs: (draw) => [draw.uniform("float64", [...draw.scaled(60_013), 37], -20, 80)],
    ndkit: standardise,
    python: "standardise",
    // NumPy adds a column's items one by one.
    tolerance: within(1024),
  },
  {
    name: "Adam step, 2M",
    inputs(draw) {
      const shape = draw.scaled(2_000_003);
      const signed = [0.05, 0.1, 0.05].map((scale) => draw.normal("float32", shape, scale));
      return [...signed, draw.uniform("float32", shape, 1e-5, 2e-4)];
    },
    ndkit: adamStep,
    python: "adam_step",
    tolerance: within(2),
  },
  {
    name: `logistic regression, f64 10k × 31, ${REGRESSION_STEPS} steps`,
    inputs(draw) {
      const samples = draw.scaled(10_007);
      const x = draw.normal("float64", [...samples, 31]);
      const y = x.matmul(draw.normal("float64", [31])).greater(draw.normal("float64", samples).add(1));
      return [x, y.astype("float64"), nd.zeros(31), nd.zeros([])];
    },
    ndkit: logisticRegression,
    python: `partial(logistic_regression, steps=${REGRESSION_STEPS})`,
    loop: "jitted step",
    tolerance: within(256),
  },
];
