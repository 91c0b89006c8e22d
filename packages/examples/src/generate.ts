// Continues a prompt with a Llama from a GGUF file, which is mapped and not read.
import * as nd from "ndkit";
import { InputError, openDevice, parseCommandLine, readCount, runCommand } from "./command.ts";
import { createLlama } from "./llama.ts";
import { sampleTopP } from "./sampling.ts";
import { createTokenizer } from "./tokenizer.ts";

const USAGE = `usage: pnpm generate MODEL.gguf "prompt" [--tokens 128] [--temperature 0.8] [--top-p 0.95] [--seed N]
                     [--device cpu|webgpu]

Prints the prompt and up to --tokens more. At --temperature 0, it always takes the likeliest token.`;

/** The warm-up brings the weights into memory, and has the code compiled. It ends at the first of these limits. */
const WARM_UP_TOKENS = 32;
const WARM_UP_MILLISECONDS = 500;

function readNumber(name: string, text: string, most = Number.MAX_VALUE): number {
  if (text.trim() !== "" && Number(text) >= 0 && Number(text) <= most) return Number(text);
  const range = most === Number.MAX_VALUE ? "of at least 0" : `from 0 to ${most}`;
  throw new InputError(`--${name} must be a number ${range}, received "${text}"`);
}

const rate = (tokens: number, milliseconds: number) =>
  `${((1000 * tokens) / milliseconds).toFixed(1)} tokens/s`;

await runCommand(async () => {
  const { values: options, positionals } = parseCommandLine({
    tokens: { type: "string", default: "128" },
    temperature: { type: "string", default: "0.8" },
    "top-p": { type: "string", default: "0.95" },
    seed: { type: "string" },
    device: { type: "string", default: "cpu" },
    help: { type: "boolean", short: "h" },
  });
  if (options.help) return console.log(USAGE);
  if (positionals.length !== 2)
    throw new InputError(`expected a model and a prompt in quotes, received ${positionals.length} arguments`);
  const [path, text] = positionals;
  const count = readCount("tokens", options.tokens);
  const temperature = readNumber("temperature", options.temperature);
  const topP = readNumber("top-p", options["top-p"], 1);
  const rng = nd.random.defaultRng(options.seed === undefined ? undefined : readCount("seed", options.seed));

  const device = await openDevice(options.device);
  const file = await nd.loadGguf(path, { mmap: true });
  const model = createLlama(file, device);
  const tokenizer = createTokenizer(file.metadata);
  const prompt = tokenizer.encode(text);
  if (prompt.length === 0)
    throw new InputError("expected a prompt, since this model has no token to start with");
  if (prompt.length + count > model.contextLength)
    console.error(
      `note: the model was trained on ${model.contextLength} tokens at most, and may ramble beyond them`,
    );
  const cache = model.createCache(Math.max(prompt.length + count, 2 * WARM_UP_TOKENS));
  async function logitsAfter(tokens: number[]) {
    const logits = await model.forward(tokens, cache).toHost();
    if (Number.isFinite(logits.max().toNumber())) return logits;
    throw new InputError(
      "the model's logits are not finite: its weights are damaged, or a key or a value overflows the float16 cache",
    );
  }

  // Its length varies, so it must not draw from the seeded generator.
  const spareRng = nd.random.defaultRng();
  let logits = await logitsAfter(prompt.slice(0, WARM_UP_TOKENS));
  for (
    let i = 0, end = performance.now() + WARM_UP_MILLISECONDS;
    i < WARM_UP_TOKENS && performance.now() < end;
    i++
  )
    logits = await logitsAfter([sampleTopP(logits, temperature, topP, spareRng)]);
  cache.length = 0;

  // A reader that has had enough, such as `head`, closes the pipe.
  process.stdout.on("error", () => {}).write(text);
  const promptStart = performance.now();
  logits = await logitsAfter(prompt);
  const decodeStart = performance.now();
  const decoder = new TextDecoder();
  let made = 0;
  for (; made < count && process.stdout.writable; made++) {
    const token = sampleTopP(logits, temperature, topP, rng);
    if (tokenizer.isEnd(token)) break;
    process.stdout.write(decoder.decode(tokenizer.bytesOf(token), { stream: true }));
    logits = await logitsAfter([token]);
  }
  const decodeTime = performance.now() - decodeStart;
  process.stdout.write("\n");
  console.error(`prompt ${rate(prompt.length, decodeStart - promptStart)}, decode ${rate(made, decodeTime)}`);
});
