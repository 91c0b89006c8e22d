// Trains a two-layer network to read handwritten digits, and scores it on digits that it has never seen.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import * as nd from "ndkit";
import { type Dataset, InputError, loadMnist, loadOwn, toInputs } from "./dataset.ts";
import { showEpoch, showPredictions, showSetup } from "./display.ts";
import { createNetwork, forward, trainEpoch } from "./network.ts";

const SEED = 1;
const HIDDEN_UNITS = 128;
const BATCH_SIZE = 128;
const LEARNING_RATE = 0.15;
/** A small set gets more epochs, to come near `WANTED_STEPS`. */
const MIN_EPOCHS = 5;
const MAX_EPOCHS = 30;
const WANTED_STEPS = 800;

const USAGE = `usage: pnpm start [IMAGES LABELS]

Trains on MNIST, or on two IDX files of your own (plain or gzipped), with a fifth of them held out.`;

function trainAndScore(dataset: Dataset): void {
  const { train, heldOut, classes } = dataset;
  const inputs = toInputs(dataset);
  const [count, pixels] = inputs.train.shape;
  const network = createNetwork({ inputs: pixels, hidden: HIDDEN_UNITS, classes: classes.length }, SEED);
  const batches = new nd.NDArrayIter({
    data: inputs.train,
    label: train.labels,
    batchSize: Math.min(BATCH_SIZE, count),
    shuffle: true,
    seed: SEED,
    // A step on a handful of leftover images would be mostly noise.
    lastBatchHandle: "discard",
  });
  const stepsPerEpoch = Math.ceil(count / BATCH_SIZE);
  const epochs = Math.min(MAX_EPOCHS, Math.max(MIN_EPOCHS, Math.ceil(WANTED_STEPS / stepsPerEpoch)));

  showSetup(dataset, [pixels, HIDDEN_UNITS, classes.length]);
  const start = performance.now();
  for (let epoch = 0; epoch < epochs; epoch++) {
    // Ever smaller steps let the weights settle.
    const learningRate = LEARNING_RATE * (1 - epoch / epochs);
    showEpoch(epoch + 1, epochs, count, (onStep) => trainEpoch(network, batches, learningRate, onStep));
  }
  console.log(`trained in ${((performance.now() - start) / 1000).toFixed(1)} s`);

  const { probabilities } = forward(network, inputs.heldOut);
  showPredictions(dataset, probabilities);
  const accuracy = probabilities.argmax({ axis: 1 }).equal(heldOut.labels).mean().toNumber();
  console.log(`held-out accuracy ${(100 * accuracy).toFixed(1)}%`);
}

function parseCommandLine() {
  try {
    return parseArgs({ allowPositionals: true, options: { help: { type: "boolean", short: "h" } } });
  } catch (cause) {
    throw new InputError((cause as Error).message, { cause });
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseCommandLine();
  if (values.help) return console.log(USAGE);
  if (positionals.length === 0) return trainAndScore(await loadMnist());
  if (positionals.length !== 2) {
    throw new InputError(`expected two files, IMAGES and LABELS, or none; received ${positionals.length}`);
  }
  // pnpm runs scripts from the workspace's root, and leaves the user's own folder in INIT_CWD.
  const [images, labels] = positionals.map((path) => resolve(process.env.INIT_CWD ?? ".", path));
  trainAndScore(await loadOwn(images, labels, SEED));
}

try {
  await main();
} catch (error) {
  // Anything else is a bug, and deserves its stack trace.
  if (!(error instanceof InputError || error instanceof nd.NdkitError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
