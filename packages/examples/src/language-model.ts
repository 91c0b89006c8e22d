// A small GPT-style transformer that predicts the next token, and a way to sample from it.
import * as nd from "ndkit";

const { Dropout, Embedding, LayerNorm, Linear, MultiheadAttention, Sequential } = nd.layers;

/** The most tokens that it sees at once. */
export const CONTEXT = 64;
const WIDTH = 96;
const HEADS = 4;
const BLOCKS = 3;
const DROPOUT = 0.1;
/** Below 1, it favours the likelier tokens. */
const TEMPERATURE = 0.8;

class Block {
  beforeAttention = new LayerNorm(WIDTH);
  attention: nd.layers.MultiheadAttention;
  perceptron: nd.layers.Sequential;

  constructor(rng: nd.random.Generator) {
    this.attention = new MultiheadAttention(WIDTH, HEADS, { rng });
    this.perceptron = new Sequential(
      new LayerNorm(WIDTH),
      new Linear(WIDTH, 4 * WIDTH, { rng }),
      nd.gelu,
      new Linear(4 * WIDTH, WIDTH, { rng }),
      new Dropout(DROPOUT, { rng }),
    );
  }

  forward(x: nd.NDArray, mode?: nd.layers.Mode): nd.NDArray {
    const attended = x.add(this.attention.forward(this.beforeAttention.forward(x), { causal: true }));
    return attended.add(this.perceptron.forward(attended, mode));
  }
}

export class LanguageModel {
  tokens: nd.layers.Embedding;
  positions: nd.layers.Embedding;
  body: nd.layers.Sequential;

  constructor(vocabulary: number, rng: nd.random.Generator) {
    this.tokens = new Embedding(vocabulary, WIDTH, { rng });
    this.positions = new Embedding(CONTEXT, WIDTH, { rng });
    const blocks = Array.from({ length: BLOCKS }, () => new Block(rng));
    this.body = new Sequential(...blocks, new LayerNorm(WIDTH), new Linear(WIDTH, vocabulary, { rng }));
  }

  /** For each of `[..., length]` tokens, the logits of the one that follows. */
  forward(tokens: nd.NDArray, mode: nd.layers.Mode): nd.NDArray {
    const places = nd.arange(tokens.shape[tokens.ndim - 1], { dtype: "int32" }).to(tokens.device);
    return this.body.forward(this.tokens.forward(tokens).add(this.positions.forward(places)), mode);
  }
}

/** The mean cross-entropy of each token of `[count, length]` windows, given those before it. */
export function lossOf(model: LanguageModel, windows: nd.NDArray, mode: nd.layers.Mode): nd.NDArray {
  const logits = model.forward(windows.slice(":", ":-1"), mode);
  const next = windows.slice(":", "1:").flatten();
  return nd.crossEntropy(logits.reshape([next.size, -1]), next);
}

/** The prompt, and `count` tokens that might follow it. */
export function sample(
  model: LanguageModel,
  prompt: Iterable<number>,
  count: number,
  rng: nd.random.Generator,
): number[] {
  const tokens = [...prompt];
  for (let i = 0; i < count; i++) {
    const recent = nd.array(tokens.slice(-CONTEXT), { dtype: "int32" });
    const logits = model.forward(recent, { training: false }).at(-1);
    tokens.push(rng.choice(logits.size, { p: nd.softmax(logits.divide(TEMPERATURE)) }).toNumber());
  }
  return tokens;
}
