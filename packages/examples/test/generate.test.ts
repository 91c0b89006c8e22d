import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isCI } from "@ndkit/harness";
import * as nd from "ndkit";
import { afterAll, describe, expect, test } from "vitest";
import { createLlama } from "../src/llama.ts";
import { sampleTopP } from "../src/sampling.ts";
import { createTokenizer } from "../src/tokenizer.ts";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const stories = (ending = "") => at(`../../../../shared/data/gguf/stories260K${ending}.gguf`);
const folder = mkdtempSync(join(tmpdir(), "ndkit-generate-"));
afterAll(() => rmSync(folder, { recursive: true }));

const generate = (args, backend = "auto") =>
  spawnSync(process.execPath, [at("../src/generate.ts"), ...args], {
    encoding: "utf8",
    env: { ...process.env, NDKIT_BACKEND: backend },
  });
const GREEDY = ["--temperature", "0", "--tokens", "32"];

function expectOneLine({ status, stdout, stderr }, message) {
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(message);
}

describe.skipIf(!existsSync(stories()))("stories260K", () => {
  const opening = "Once upon a time, there was a little girl named Lily. She loved to play outside in the";

  describe.each(["auto", "wasm"])("on the backend %s", (backend) => {
    // In Q4_0 "sun" and "park" are nearly tied, and how the activations are rounded decides.
    test.each([
      ["", /^ park\. One day,/],
      ["-Q8_0", /^ park\. One day,/],
      ["-Q4_0", /^ (sun|park)\. One day, she/],
    ])("stories260K%s continues as in llama.cpp", (ending, rest) => {
      const { stdout, stderr } = generate([stories(ending), "Once upon a time", ...GREEDY], backend);
      expect(stderr).toMatch(/^prompt \d+\.\d tokens\/s, decode \d+\.\d tokens\/s\n$/);
      expect(stdout.slice(0, opening.length)).toBe(opening);
      expect(stdout.slice(opening.length)).toMatch(rest);
    });
  });

  test("a seed decides a sample", () => {
    const [a, b, c] = ["1", "1", "2"].map(
      (seed) => generate([stories(), "Tom", "--seed", seed, "--tokens", "30"]).stdout,
    );
    expect([a === b, a === c]).toEqual([true, false]);
  });

  test("a prompt of several batches gives the logits that its tokens give one by one", async () => {
    const model = createLlama(await nd.loadGguf(stories()));
    const tokens = Array.from({ length: 300 }, (_, i) => (i * 37) % 512);
    const cache = model.createCache(300);
    const oneByOne = tokens.map((token) => model.forward([token], cache)).at(-1);
    nd.testing.assertClose(model.forward(tokens, model.createCache(300)), oneByOne, { atol: 1e-3, rtol: 0 });
  });

  test("values that overflow the cache get one line", async () => {
    const [path, bytes] = [join(folder, "large-values.gguf"), readFileSync(stories())];
    const weight = (await nd.loadNamed(bytes)).get("blk.0.attn_v.weight");
    const bytesOf = (array) => Buffer.from(array.toTypedArray().buffer);
    bytes.set(bytesOf(weight.multiply(2 ** 20)), bytes.indexOf(bytesOf(weight)));
    writeFileSync(path, bytes);
    expectOneLine(generate([path, "Once upon a time", ...GREEDY]), "overflows the float16 cache");
  });

  test("another architecture gets one line", () => {
    const path = join(folder, "mamba.gguf");
    const file = readFileSync(stories(), "latin1").replace(/(general\.architecture.{12})llama/s, "$1mamba");
    writeFileSync(path, file, "latin1");
    expectOneLine(generate([path, "a"]), 'found "mamba"');
  });

  test.each([
    [{ "tokenizer.ggml.model": "bert" }, 'found "bert"'],
    [{ "tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": "tekken" }, 'found "tekken"'],
    [{ "tokenizer.ggml.tokens": 5 }, "a list of strings"],
    [{ "llama.rope.scaling.type": "yarn" }, 'found "yarn"'],
    [{ "llama.rope.dimension_count": 4 }, "whole heads"],
    [{ "llama.expert_count": 8 }, "mixture of experts"],
    [{ "llama.block_count": 2 ** 32 - 1 }, "no tensor blk.5"],
    [{ "llama.attention.head_count": undefined }, "no number for llama.attention.head_count"],
  ])("%o is refused", async (changes, message) => {
    const file = await nd.loadGguf(stories());
    Object.assign(file.metadata, changes);
    expect(() => [createLlama(file), createTokenizer(file.metadata)]).toThrow(
      expect.objectContaining({ name: "InputError", message: expect.stringContaining(message) }),
    );
  });
});

test.each([
  [["model.gguf"], "a model and a prompt"],
  [["missing.gguf", "a"], /missing.gguf.*no such file/],
  [[at("small_llama.py"), "a"], "expected a file"],
  [["model.gguf", "a", "--top-p", "2"], "--top-p must be a number from 0 to 1"],
  [["model.gguf", "a", "--temperature", "hot"], "--temperature must be a number"],
])("%j gets one line", (args, message) => expectOneLine(generate(args), message));

test("top-p draws from the fewest likeliest tokens, in proportion", () => {
  const logits = nd.array([0.1, 0.5, 0.01, 0.3, 0.09], { dtype: "float32" }).log();
  const rng = nd.random.defaultRng(1);
  function shares(temperature, topP) {
    const counts = [0, 0, 0, 0, 0];
    for (let i = 0; i < 2000; i++) counts[sampleTopP(logits, temperature, topP, rng)] += 1 / 2000;
    return counts;
  }
  const near = (...expected) => expected.map((share) => (share === 0 ? 0 : expect.closeTo(share, 1)));
  expect(shares(1, 0.7)).toEqual(near(0, 0.625, 0, 0.375, 0));
  expect(shares(1, 1)).toEqual(near(0.1, 0.5, 0.01, 0.3, 0.09));
  expect(shares(0.5, 0.9)).toEqual(near(0, 25 / 34, 0, 9 / 34, 0));
  for (const greedy of [shares(0, 1), shares(1, 0)]) expect(greedy).toEqual(near(0, 1, 0, 0, 0));
});

const python = process.env.GGUF_PYTHON;
const hasTools = python !== undefined && existsSync(join(dirname(python), "llama-tokenize"));

describe.skipIf(!hasTools && !isCI)("against llama.cpp (needs GGUF_PYTHON, with llama.cpp beside it)", () => {
  const tool = (name, ...args) =>
    execFileSync(join(dirname(python), name), args, {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
    });

  function smallLlama(tokenizer) {
    const path = join(folder, `${tokenizer}.gguf`);
    if (!existsSync(path)) execFileSync(python, [at("small_llama.py"), path, tokenizer]);
    return path;
  }

  const PIECES = [
    ..."The wren's nest wasn't there; we'll I'VE 'S 2024 1000000 Déjà vu, café! the theme then zebra aaaaaaa ... <= (x".split(
      " ",
    ),
    ...["日本語", "😀", "🦉", "Привет", "٣½", "e\u0301", "<s>", "</s>", "<|x|>", "<|", "▁", "\\n", "\x7f"],
    ...[
      " ",
      " ",
      " ",
      " ",
      "  ",
      "    ",
      "\n",
      "\n\n\n",
      "\t",
      "\r\n",
      "\u0085",
      "\u00a0",
      "\ufeff",
      "\u3000",
    ],
  ];
  const picks = nd.random.defaultRng(1).choice(PIECES.length, { shape: 1500 }).toArray();
  const text = `A zebra ${picks.map((pick) => PIECES[pick]).join("")} end`;

  test.each(["spm", "llama-bpe", "gpt-2", "smollm"])("the tokenizer %s", async (name) => {
    const [path, textPath] = [smallLlama(name), join(folder, "text")];
    writeFileSync(textPath, text);
    const tokenizer = createTokenizer((await nd.loadGguf(path, { names: [] })).metadata);
    const theirs = tool(
      "llama-tokenize",
      "-m",
      path,
      "-f",
      textPath,
      "--ids",
      "--no-escape",
      "--log-disable",
    );
    expect(tokenizer.encode(text)).toEqual(JSON.parse(theirs));
    const plain = text.replace(/<\/?s>|<\|x\|>|▁/g, "");
    const decoded = Buffer.concat(tokenizer.encode(plain).map(tokenizer.bytesOf)).toString();
    expect(decoded).toBe(name === "spm" ? ` ${plain}` : plain);
  });

  test("a model with tied embeddings, biases and Llama 3's rotation", () => {
    const [path, prompt] = [smallLlama("llama-bpe"), "The wren's nest wasn't there, so we'll look again"];
    // Greedy, like `llama-completion --temp 0`, which prints from a thread that it does not wait for at exit.
    const theirs = tool("llama-simple", "-m", path, "-n", "32", prompt);
    expect(theirs.length).toBeGreaterThan(prompt.length + 32);
    expect(`<s>${generate([path, prompt, ...GREEDY]).stdout}`).toBe(theirs);
  });
});
