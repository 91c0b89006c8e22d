// A classifier with one hidden layer, trained by gradient descent with momentum. Everything is float32.
import * as nd from "ndkit";

export const MOMENTUM = 0.9;
/** Keeps the loss finite when the right class gets a probability of zero. */
const LEAST_PROBABILITY = 1e-30;
const dtype = "float32";

export interface Parameter {
  readonly value: nd.NDArray;
  /** The gradients so far, each faded by `MOMENTUM` at every step. */
  readonly velocity: nd.NDArray;
}

export interface Layer {
  readonly weights: Parameter;
  readonly bias: Parameter;
}

export interface Network {
  readonly hidden: Layer;
  readonly output: Layer;
}

export interface Sizes {
  readonly inputs: number;
  readonly hidden: number;
  readonly classes: number;
}

/** What an `NDArrayIter` yields: `data[0]` has an image in each row, and `label[0]` its class, from 0. */
export interface Batch {
  readonly data: readonly nd.NDArray[];
  readonly label: readonly nd.NDArray[];
}

export interface Progress {
  /** The images seen so far in this epoch. */
  readonly images: number;
  /** Their mean loss. */
  readonly loss: number;
}

export function createNetwork({ inputs, hidden, classes }: Sizes, seed: number): Network {
  const rng = nd.random.defaultRng(seed);
  const parameter = (value: nd.NDArray): Parameter => ({ value, velocity: nd.zerosLike(value) });
  const layer = (rows: number, columns: number): Layer => ({
    // He's scale, which keeps the signal the same size from one ReLU layer to the next.
    weights: parameter(rng.normal({ scale: Math.sqrt(2 / rows), shape: [rows, columns], dtype })),
    bias: parameter(nd.zeros(columns, { dtype })),
  });
  return { hidden: layer(inputs, hidden), output: layer(hidden, classes) };
}

/** The hidden layer's activations, and each class's probability, for every row of `images`. */
export function forward({ hidden, output }: Network, images: nd.NDArray) {
  const activations = images.matmul(hidden.weights.value).add(hidden.bias.value).maximum(0);
  const scores = activations.matmul(output.weights.value).add(output.bias.value);
  return { activations, probabilities: nd.softmax(scores, { axis: 1 }) };
}

/** Fused, so that the four operations take one pass over the parameter. */
const descend = nd.fuse(({ value, velocity }: Parameter, gradient: nd.NDArray, learningRate: number) => {
  velocity.multiply(MOMENTUM, { out: velocity }).add(gradient, { out: velocity });
  value.subtract(velocity.multiply(learningRate), { out: value });
});

/**
 * Learns from one batch, in place. Returns its mean cross-entropy, as it was before the step.
 * `share` may change each gradient before it is used, such as to its mean over several processes.
 */
export function trainStep(
  network: Network,
  images: nd.NDArray,
  labels: nd.NDArray,
  learningRate: number,
  share?: (gradient: nd.NDArray) => void,
): number {
  const { hidden, output } = network;
  const { activations, probabilities } = forward(network, images);
  const [count, classes] = probabilities.shape;
  const oneHot = labels.reshape([count, 1]).equal(nd.arange(classes, { dtype: "int32" }));

  // The gradient of the loss with respect to each layer's result, from the last layer back.
  const outputError = probabilities.subtract(oneHot).divide(count);
  const hiddenError = outputError.matmul(output.weights.value.T).multiply(activations.greater(0));

  const learn = (parameter: Parameter, gradient: nd.NDArray) => {
    share?.(gradient);
    descend(parameter, gradient, learningRate);
  };
  learn(output.weights, activations.T.matmul(outputError));
  learn(output.bias, outputError.sum({ axis: 0 }));
  learn(hidden.weights, images.T.matmul(hiddenError));
  learn(hidden.bias, hiddenError.sum({ axis: 0 }));

  const ofRightClass = probabilities.multiply(oneHot).sum({ axis: 1 });
  return -ofRightClass.maximum(LEAST_PROBABILITY).log().mean().toNumber();
}

/** Takes a step for each batch, and calls `onStep` after each. */
export function trainEpoch(
  network: Network,
  batches: Iterable<Batch>,
  learningRate: number,
  onStep?: (progress: Progress) => void,
): Progress {
  let images = 0;
  let totalLoss = 0;
  for (const { data, label } of batches) {
    totalLoss += trainStep(network, data[0], label[0], learningRate) * label[0].size;
    images += label[0].size;
    onStep?.({ images, loss: totalLoss / images });
  }
  return { images, loss: totalLoss / images };
}
