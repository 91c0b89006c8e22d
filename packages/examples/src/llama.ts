// A transformer of the Llama architecture, as a GGUF file describes it, with a cache of keys and values.
import * as nd from "ndkit";
import { InputError } from "./command.ts";

/** A longer prompt is taken in parts, which bounds the memory of its activations. */
const MAX_BATCH = 256;

export interface Cache {
  /** For each layer. Both are `[key heads, capacity, head width]`, and filled up to `length`. */
  readonly layers: readonly { keys: nd.NDArray; values: nd.NDArray }[];
  length: number;
}

export type Llama = ReturnType<typeof createLlama>;

export function createLlama({ metadata, tensors: onHost }: nd.GgufFile, device: nd.Device = "cpu") {
  const architecture = metadata["general.architecture"];
  if (architecture !== "llama")
    throw new InputError(`expected a model of the architecture "llama", found "${architecture ?? "none"}"`);

  const tensors = new Map(Array.from(onHost, ([name, tensor]) => [name, tensor.to(device)]));

  function setting(key: string, usual?: number): number {
    const value = Number(metadata[`llama.${key}`] ?? usual);
    if (value >= 0) return value;
    throw new InputError(`the model has no number for llama.${key}`);
  }
  function weightOf(name: string) {
    const weight = tensors.get(`${name}.weight`);
    if (weight === undefined) throw new InputError(`the model has no tensor ${name}.weight`);
    return weight;
  }

  const heads = setting("attention.head_count");
  const keyHeads = setting("attention.head_count_kv", heads);
  const headWidth = setting("attention.key_length", setting("embedding_length") / heads);
  const eps = setting("attention.layer_norm_rms_epsilon");
  const ropeScaling = metadata["llama.rope.scaling.type"] ?? "linear";
  if (ropeScaling !== "linear" && ropeScaling !== "none")
    throw new InputError(`expected linear scaling of the rotary embedding, found "${ropeScaling}"`);
  if (setting("rope.dimension_count", headWidth) !== headWidth)
    throw new InputError("expected a rotary embedding of whole heads, found one of a part of each");
  if (setting("expert_count", 0) > 0)
    throw new InputError("expected a dense model, found a mixture of experts");
  const stretch =
    (ropeScaling === "linear" && setting("rope.scaling.factor", setting("rope.scale_linear", 1))) || 1;
  const rotation = {
    base: setting("rope.freq_base", 10_000),
    // Llama 3 stretches each frequency by a factor of its own.
    scaling: (tensors.get("rope_freqs.weight") as nd.NDArray | undefined)?.multiply(stretch) ?? stretch,
    interleaved: true,
  };

  function linear(name: string) {
    const [weight, bias] = [weightOf(name), tensors.get(`${name}.bias`) as nd.NDArray | undefined];
    return (x: nd.NDArray): nd.NDArray => nd.linear(x, weight, { bias });
  }
  function norm(name: string) {
    const weight = weightOf(name) as nd.NDArray;
    return (x: nd.NDArray): nd.NDArray => nd.rmsNorm(x, { weight, eps });
  }

  function createLayer(name: string) {
    const [attentionNorm, feedNorm] = ["attn", "ffn"].map((part) => norm(`${name}.${part}_norm`));
    const [query, key, value, mix] = ["q", "k", "v", "output"].map((part) => linear(`${name}.attn_${part}`));
    const [gate, up, down] = ["gate", "up", "down"].map((part) => linear(`${name}.ffn_${part}`));

    /** Takes `[tokens, width]`, of which the first is at position `start`. */
    return (x: nd.NDArray, { keys, values }: Cache["layers"][number], start: number): nd.NDArray => {
      const [tokens] = x.shape;
      const [added, all] = [nd.span(start, start + tokens), nd.span(0, start + tokens)];
      const byHead = (y: nd.NDArray) => y.reshape([tokens, -1, headWidth]).permuteDims([1, 0, 2]);
      const rotated = (y: nd.NDArray) => nd.rope(byHead(y), { ...rotation, offset: start });

      const normed = attentionNorm(x);
      const [q, k, v] = [query(normed), key(normed), value(normed)];
      keys.slice(":", added).assign(rotated(k));
      values.slice(":", added).assign(byHead(v));
      const gathered = nd.attention(rotated(q), keys.slice(":", all), values.slice(":", all), {
        causal: true,
      });
      const attended = x.add(mix(gathered.permuteDims([1, 0, 2]).reshape([tokens, -1])));

      const fed = feedNorm(attended);
      return attended.add(down(nd.silu(gate(fed)).multiply(up(fed))));
    };
  }

  const embeddings = weightOf("token_embd");
  const layers: ReturnType<typeof createLayer>[] = [];
  while (layers.length < setting("block_count")) layers.push(createLayer(`blk.${layers.length}`));
  const outputNorm = norm("output_norm");
  // A small model often uses its embeddings for this too.
  const output = linear(tensors.has("output.weight") ? "output" : "token_embd");

  function runLayers(tokens: readonly number[], cache: Cache): nd.NDArray {
    const embedded = nd.embedding(nd.array(tokens, { dtype: "int32" }).to(device), embeddings);
    let x: nd.NDArray = embedded.astype("float32", { copy: false });
    for (const [i, layer] of layers.entries()) x = layer(x, cache.layers[i], cache.length);
    cache.length += tokens.length;
    return x;
  }

  return {
    /** The most tokens that it was trained to see. */
    contextLength: setting("context_length", Infinity),

    createCache(capacity: number): Cache {
      // Each step reads all of it, so it is float16, as llama.cpp's is.
      const buffer = () => nd.zeros([keyHeads, capacity, headWidth], { dtype: "float16" }).to(device);
      return { layers: layers.map(() => ({ keys: buffer(), values: buffer() })), length: 0 };
    },

    /** Adds tokens to those in the cache, and gives the logits of the one that would follow. */
    forward(tokens: readonly number[], cache: Cache): nd.NDArray {
      let rest = tokens;
      for (; rest.length > MAX_BATCH; rest = rest.slice(MAX_BATCH))
        runLayers(rest.slice(0, MAX_BATCH), cache);
      return output(outputNorm(runLayers(rest, cache).at(-1)));
    },
  };
}
