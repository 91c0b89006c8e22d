// Trains a convolutional network to read handwritten digits, and scores it on digits that it has never seen.
import { resolve } from "node:path";
import * as nd from "ndkit";
import { type Device, InputError, openDevice, parseCommandLine, runCommand } from "./command.ts";
import { type Dataset, loadMnist, loadOwn, toInputs } from "./dataset.ts";
import { showPredictions, showSetup } from "./display.ts";
import { createNetwork, createOptimiser, lossAndGrad, predict } from "./network.ts";
import { Progress } from "./progress.ts";

const SEED = 1;
const CHANNELS = 16;
const BATCH_SIZE = 128;
/** A small set gets more epochs, to come near `WANTED_STEPS`. */
const MIN_EPOCHS = 2;
const MAX_EPOCHS = 50;
const WANTED_STEPS = 240;

const USAGE = `usage: pnpm start [IMAGES LABELS] [--device cpu|webgpu]

Trains on MNIST, or on two IDX files of your own (plain or gzipped), with a fifth of them held out.`;

async function trainAndScore(dataset: Dataset, device: Device): Promise<void> {
  const { train, heldOut, classes } = dataset;
  const inputs = toInputs(dataset);
  const [count, ...image] = inputs.train.shape;
  const batchSize = Math.min(BATCH_SIZE, count);
  const batches = new nd.NDArrayIter({
    data: inputs.train,
    label: train.labels,
    batchSize,
    shuffle: true,
    seed: SEED,
    // A step on a handful of leftover images would be mostly noise.
    lastBatchHandle: "discard",
  });
  const stepsPerEpoch = Math.floor(count / batchSize);
  const epochs = Math.min(MAX_EPOCHS, Math.max(MIN_EPOCHS, Math.ceil(WANTED_STEPS / stepsPerEpoch)));
  const sizes = { image, channels: CHANNELS, classes: classes.length };
  const model = createNetwork(sizes, nd.random.defaultRng(SEED), device);
  const optimiser = createOptimiser(model, epochs * stepsPerEpoch);

  showSetup(dataset, model, device);
  const start = performance.now();
  for (let epoch = 1; epoch <= epochs; epoch++) {
    const title = `epoch ${String(epoch).padStart(String(epochs).length)}/${epochs}`;
    using progress = new Progress(title, stepsPerEpoch * batchSize, "images");
    for (const { data, label } of batches) {
      const { value: loss, grad } = lossAndGrad(model, data[0].to(device), label[0].to(device));
      optimiser.step(grad);
      progress.add(batchSize, (await loss.toHost()).toNumber());
    }
  }
  console.log(`trained in ${((performance.now() - start) / 1000).toFixed(1)} s`);

  const probabilities = await predict(model, inputs.heldOut.to(device)).toHost();
  showPredictions(dataset, probabilities);
  const accuracy = probabilities.argmax({ axis: 1 }).equal(heldOut.labels).mean().toNumber();
  console.log(`held-out accuracy ${(100 * accuracy).toFixed(1)}%`);
}

await runCommand(async () => {
  const { values, positionals } = parseCommandLine({
    device: { type: "string", default: "cpu" },
    help: { type: "boolean", short: "h" },
  });
  if (values.help) return console.log(USAGE);
  const device = await openDevice(values.device);
  if (positionals.length === 0) return trainAndScore(await loadMnist(), device);
  if (positionals.length !== 2) {
    throw new InputError(`expected two files, IMAGES and LABELS, or none; received ${positionals.length}`);
  }
  // pnpm runs scripts from the workspace's root, and leaves the user's own folder in INIT_CWD.
  const [images, labels] = positionals.map((path) => resolve(process.env.INIT_CWD ?? ".", path));
  await trainAndScore(await loadOwn(images, labels, SEED), device);
});
