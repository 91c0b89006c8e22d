// Trains a character-level transformer on a text file. It keeps a checkpoint, and carries on from one that it finds.
import { existsSync } from "node:fs";
import { parse } from "node:path";
import * as nd from "ndkit";
import { InputError, parseCommandLine, readCount, runCommand } from "./command.ts";
import { decode, encode, loadCorpus, randomWindows } from "./corpus.ts";
import { CONTEXT, LanguageModel, lossOf, sample } from "./language-model.ts";
import { countParameters, formatCount, Progress } from "./progress.ts";

const SEED = 1;
const BATCH_SIZE = 16;
/** The context, and the token that follows it. */
const WINDOW = CONTEXT + 1;
const HELD_OUT_WINDOWS = 64;
const STEPS_PER_CHECKPOINT = 250;
/** It does not depend on --steps, so a run that is extended equals one that was long from the start. */
const learningRate = nd.optim.warmup((step) => 0.004 / Math.sqrt(1 + step / 300), 50);

const USAGE = `usage: node train-text.ts FILE [--steps 2000] [--checkpoint NAME.safetensors] [--prompt TEXT] [--length 200]

Trains until --steps have been taken in all. Every ${STEPS_PER_CHECKPOINT} steps it saves the checkpoint, which is by default named
after FILE, and writes a sample of --length characters. Run it again to carry on, or with --steps 0 for a sample alone.`;

const lossAndGrad = nd.valueAndGrad(lossOf);

await runCommand(async () => {
  const { values: options, positionals } = parseCommandLine({
    steps: { type: "string", default: "2000" },
    checkpoint: { type: "string" },
    prompt: { type: "string" },
    length: { type: "string", default: "200" },
    help: { type: "boolean", short: "h" },
  });
  if (options.help) return console.log(USAGE);
  if (positionals.length !== 1)
    throw new InputError(`expected one text file, received ${positionals.length}`);
  const [steps, length] = [readCount("steps", options.steps), readCount("length", options.length)];
  const path = options.checkpoint ?? `${parse(positionals[0]).name}.safetensors`;
  const { alphabet, train, heldOut } = await loadCorpus(positionals[0], WINDOW);
  const prompt = options.prompt ? encode(options.prompt, alphabet) : [train.get(0)];

  const rng = nd.random.defaultRng(SEED);
  const model = new LanguageModel(alphabet.length, rng);
  const optimiser = nd.optim.adamW(model, { learningRate, betas: [0.9, 0.99] });
  const run = { model, optimiser, rng };
  const metadata = { alphabet: alphabet.join("") };
  if (existsSync(path)) {
    if ((await nd.loadHeader(path)).metadata.alphabet !== metadata.alphabet)
      throw new InputError(
        `${path} was not trained on this text's characters; name another with --checkpoint`,
      );
    await nd.loadCheckpoint(path, run);
  }
  let step = optimiser.state.step.item();

  // These have generators of their own, so that looking at the model does not change its training.
  const heldOutWindows = randomWindows(heldOut, HELD_OUT_WINDOWS, WINDOW, nd.random.defaultRng(SEED));
  function showResults(): void {
    console.log(
      `held-out loss ${lossOf(model, heldOutWindows, { training: false }).toNumber().toFixed(4)}\n`,
    );
    console.log(`${decode(sample(model, prompt, length, nd.random.defaultRng(step)), alphabet)}\n`);
  }

  console.log(
    `text        ${formatCount(train.size + heldOut.size)} characters, of ${alphabet.length} kinds`,
  );
  console.log(`network     a transformer with ${countParameters(model)} parameters`);
  console.log(`checkpoint  ${path}${step > 0 ? `, resumed at step ${step}` : ""}\n`);
  if (step >= steps) showResults();
  while (step < steps) {
    const end = Math.min(step + STEPS_PER_CHECKPOINT, steps);
    {
      using progress = new Progress(
        `step ${end}/${steps}`,
        (end - step) * BATCH_SIZE * CONTEXT,
        "characters",
      );
      for (; step < end; step++) {
        const windows = randomWindows(train, BATCH_SIZE, WINDOW, rng);
        const { value: loss, grad } = lossAndGrad(model, windows, { training: true });
        optimiser.step(nd.optim.clipByNorm(grad, 1).grad);
        progress.add(BATCH_SIZE * CONTEXT, loss.toNumber());
      }
    }
    await nd.saveCheckpoint(path, run, { metadata });
    showResults();
  }
});
