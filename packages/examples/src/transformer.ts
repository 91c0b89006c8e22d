// One block of a GPT-style transformer. A cache of keys and values lets it take a sequence a token at a time.
import * as nd from "ndkit";

export type Block = ReturnType<typeof createBlock>;

export interface Cache {
  /** Both are `[heads, capacity, width / heads]`, and filled up to `length`. */
  keys: nd.NDArray;
  values: nd.NDArray;
  length: number;
}

/** A block with random weights, in place of trained ones. */
export function createBlock(width: number, heads: number, seed: number) {
  const rng = nd.random.defaultRng(seed);
  const random = (shape: number[], loc: number, scale: number): nd.NDArray =>
    rng.normal({ shape, loc, scale, dtype: "float32" });
  const norm = () => ({ weight: random([width], 1, 0.1), bias: random([width], 0, 0.1) });
  const dense = (inputs: number, outputs: number) => random([inputs, outputs], 0, inputs ** -0.5);
  return {
    width,
    heads,
    beforeAttention: norm(),
    queryKeyValue: dense(width, 3 * width),
    mix: dense(width, width),
    beforeExpansion: norm(),
    expand: dense(width, 4 * width),
    contract: dense(4 * width, width),
  };
}

export function createCache({ width, heads }: Block, capacity: number): Cache {
  const buffer = () => nd.zeros([heads, capacity, width / heads], { dtype: "float32" });
  return { keys: buffer(), values: buffer(), length: 0 };
}

function attend({ width, heads, queryKeyValue, mix }: Block, x: nd.NDArray, cache: Cache): nd.NDArray {
  const [tokens] = x.shape;
  const [start, end] = [cache.length, cache.length + tokens];
  if (end > cache.keys.shape[1]) throw new RangeError(`the cache has no room for ${end} tokens`);
  const [queries, keys, values] = x
    .matmul(queryKeyValue)
    .reshape([tokens, 3, heads, -1])
    .permuteDims([1, 2, 0, 3]);
  cache.keys.slice(":", nd.span(start, end)).assign(keys);
  cache.values.slice(":", nd.span(start, end)).assign(values);
  cache.length = end;

  const scores = queries.matmul(cache.keys.slice(":", nd.span(0, end)).mT).divide(Math.sqrt(width / heads));
  const isFuture = nd.arange(end).greater(nd.arange(start, end).slice(":", nd.newaxis));
  const attention = nd.softmax(nd.where(isFuture, -Infinity, scores));
  const gathered = attention.matmul(cache.values.slice(":", nd.span(0, end)));
  return gathered.permuteDims([1, 0, 2]).reshape([tokens, width]).matmul(mix);
}

/** Runs `[tokens, width]` embeddings that follow those already in the cache, and adds them to it. */
export function forward(block: Block, x: nd.NDArray, cache: Cache): nd.NDArray {
  const attended = x.add(attend(block, nd.layerNorm(x, block.beforeAttention), cache));
  const hidden = nd.gelu(nd.layerNorm(attended, block.beforeExpansion).matmul(block.expand), {
    approximate: "tanh",
  });
  return attended.add(hidden.matmul(block.contract));
}

if (import.meta.main) {
  const [tokens, width] = [32, 64];
  const block = createBlock(width, 4, 1);
  const sequence = nd.random.defaultRng(2).normal({ shape: [tokens, width], dtype: "float32" });
  const atOnce = forward(block, sequence, createCache(block, tokens));

  const cache = createCache(block, tokens);
  const oneByOne = nd.concat(nd.split(sequence, tokens).map((token) => forward(block, token, cache)));
  const gap = oneByOne.subtract(atOnce).abs().max().toNumber();
  console.log(
    `decoding ${tokens} tokens one by one differs from the full pass by at most ${gap.toExponential(1)}`,
  );
}
