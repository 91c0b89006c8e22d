// A convolutional classifier, with its loss and its optimiser. The MNIST example, the MPI one and the demo all train it.
import * as nd from "ndkit";

const { BatchNorm1d, BatchNorm2d, Conv2d, Linear, Sequential } = nd.layers;

const HIDDEN_UNITS = 128;
const LEARNING_RATE = 0.01;
const WARMUP_SHARE = 0.1;
/** Enough to keep the products large, and the activations in the cache. */
const PREDICTION_BATCH = 250;

export interface Sizes {
  /** `[channels, height, width]`. */
  readonly image: readonly number[];
  /** Those of the first convolution. The second has twice as many. */
  readonly channels: number;
  readonly classes: number;
}

/** Halves each side, unless it is already down to one pixel. */
const pool = (x: nd.NDArray) => nd.maxPool2d(x, [Math.min(x.shape[2], 2), Math.min(x.shape[3], 2)]);
const afterTwoPools = (side: number) => Math.max(Math.floor(side / 4), 1);

export class Network {
  features: nd.layers.Sequential;
  classifier: nd.layers.Sequential;

  constructor({ image: [colours, height, width], channels, classes }: Sizes, rng: nd.random.Generator) {
    // A batch norm follows each of these layers, and would cancel a bias. Pooling first leaves it a quarter of the work.
    this.features = new Sequential(
      new Conv2d(colours, channels, 5, { padding: 2, bias: false, rng }),
      pool,
      new BatchNorm2d(channels),
      nd.relu,
      new Conv2d(channels, 2 * channels, 3, { padding: 1, bias: false, rng }),
      pool,
      new BatchNorm2d(2 * channels),
      nd.relu,
    );
    const features = 2 * channels * afterTwoPools(height) * afterTwoPools(width);
    this.classifier = new Sequential(
      new Linear(features, HIDDEN_UNITS, { bias: false, rng }),
      new BatchNorm1d(HIDDEN_UNITS),
      nd.relu,
      new Linear(HIDDEN_UNITS, classes, { rng }),
    );
  }

  /** The logits of `[count, channels, height, width]` images. */
  forward(images: nd.NDArray, mode: nd.layers.Mode): nd.NDArray {
    const features = this.features.forward(images, mode);
    return this.classifier.forward(features.reshape([images.shape[0], -1]), mode);
  }
}

export function createNetwork(sizes: Sizes, rng: nd.random.Generator, device: nd.Device): Network {
  return nd.tree.map(new Network(sizes, rng), (array) => array.to(device));
}

export const lossAndGrad = nd.valueAndGrad((model: Network, images: nd.NDArray, labels: nd.NDArray) =>
  nd.crossEntropy(model.forward(images, { training: true }), labels, { labelSmoothing: 0.1 }),
);

/** Its rate rises, and then falls to 0 at the last of `steps`, so that the weights settle. */
export function createOptimiser(model: Network, steps: number) {
  const rising = Math.floor(WARMUP_SHARE * steps);
  const learningRate = nd.optim.warmup(nd.optim.linearDecay(LEARNING_RATE, steps - rising), rising);
  return nd.optim.adamW(model, { learningRate });
}

/** Each class's probability, for each image. */
export function predict(model: Network, images: nd.NDArray): nd.NDArray {
  const batches = new nd.NDArrayIter({ data: images, batchSize: PREDICTION_BATCH });
  return nd.concat(
    Array.from(batches, ({ data }) => nd.softmax(model.forward(data[0], { training: false }))),
  );
}
