// Trains the MNIST network in several processes at once. Each learns from its own part of the images, and they
// average their gradients at every step, so that all keep the same weights. Start it with MPICH's mpiexec.
import { createHash } from "node:crypto";
import * as nd from "ndkit";
import { loadMnist, toInputs } from "./dataset.ts";
import { joinWorld } from "./mpi.ts";
import { createNetwork, forward, type Network, trainStep } from "./network.ts";

const SEED = 1;
const HIDDEN_UNITS = 128;
/** For all the processes together. */
const BATCH_SIZE = 256;
const LEARNING_RATE = 0.2;
const EPOCHS = 3;

function fingerprint({ hidden, output }: Network): string {
  const hash = createHash("sha256");
  for (const { weights, bias } of [hidden, output]) hash.update(weights.value.data).update(bias.value.data);
  return hash.digest("hex").slice(0, 16);
}

const world = joinWorld();
// mpiexec says how many processes share this machine's cores.
const neighbours = Number(process.env.MPI_LOCALNRANKS ?? 1);
nd.configure({ threads: Math.max(1, Math.floor(nd.backend().threads / neighbours)) });

const mnist = await loadMnist();
const inputs = toInputs(mnist);
// One seed gives every process the same first weights.
const network = createNetwork(
  { inputs: inputs.train.shape[1], hidden: HIDDEN_UNITS, classes: mnist.classes.length },
  SEED,
);
const batchSize = Math.ceil(BATCH_SIZE / world.size);
const batches = new nd.NDArrayIter({
  data: inputs.train,
  label: mnist.train.labels,
  numParts: world.size,
  partIndex: world.rank,
  batchSize,
  shuffle: true,
  seed: SEED + world.rank,
  // Every batch is then full, so the mean of the processes' gradients is that of all their images.
  lastBatchHandle: "discard",
});
// Parts may differ by an image, and a process that took one step more would wait for the others for ever.
const steps = Math.floor(inputs.train.shape[0] / world.size / batchSize);

for (let epoch = 0; epoch < EPOCHS; epoch++) {
  const learningRate = LEARNING_RATE * (1 - epoch / EPOCHS);
  const losses: number[] = [];
  for (const { data, label } of batches) {
    losses.push(trainStep(network, data[0], label[0], learningRate, world.average));
    if (losses.length === steps) break;
  }
  const loss = nd.array(losses, { dtype: "float32" }).mean();
  world.average(loss);
  if (world.rank === 0) console.log(`epoch ${epoch + 1}/${EPOCHS}  loss ${loss.toNumber().toFixed(4)}`);
}

const { probabilities } = forward(network, inputs.heldOut);
const accuracy = probabilities.argmax({ axis: 1 }).equal(mnist.heldOut.labels).mean().toNumber();
console.log(
  `rank ${world.rank} of ${world.size}: ${batches.numData} images, weights ${fingerprint(network)}, ` +
    `held-out accuracy ${(100 * accuracy).toFixed(1)}%`,
);
world.leave();
