// One epoch of the MNIST example, shuffling and batching included. contenders/peer.py has the same steps in NumPy.
import { loadMnist, toInputs } from "@ndkit/examples/dataset";
import { createNetwork, MOMENTUM, trainEpoch } from "@ndkit/examples/network";
import * as nd from "ndkit";
import type { Row } from "./row.ts";

const SEED = 1;
const HIDDEN = 128;
const BATCH_SIZE = 128;
const LEARNING_RATE = 0.02;

export const trainingEpoch: Row = {
  name: "training epoch",
  async inputs() {
    const mnist = await loadMnist();
    return [toInputs(mnist).train, mnist.train.labels];
  },
  ndkit(data, label) {
    const network = createNetwork({ inputs: data.shape[1], hidden: HIDDEN, classes: 10 }, SEED);
    const batches = new nd.NDArrayIter({ data, label, batchSize: BATCH_SIZE, shuffle: true, seed: SEED });
    return nd.array(trainEpoch(network, batches, LEARNING_RATE).loss, { dtype: "float32" });
  },
  numpy: `lambda x, y: train_epoch(x, y, ${SEED}, ${HIDDEN}, ${BATCH_SIZE}, ${LEARNING_RATE}, ${MOMENTUM})`,
  // Both draw the same weights and order from the seed. Rounding then grows over hundreds of steps, so the
  // mean losses agree to about one part in a thousand.
  tolerance: { ulps: 2 ** 13 },
};
