// Models as a PyTorch user would write them. models.py has the same ones, with the same parameter names.
import * as nd from "ndkit";

const { BatchNorm2d, Conv2d, Embedding, LayerNorm, Linear, MultiheadAttention, Sequential } = nd.layers;

type Rng = nd.random.Generator;
type Layer = nd.layers.Layer;

export interface Model {
  readonly name: string;
  /** An expression in the names of models.py. */
  readonly python: string;
  /** Its name in peers/gpu/models.js, and what it takes there after the batch. */
  readonly js: readonly [name: string, ...settings: number[]];
  readonly batchSize: number;
  build(rng: Rng): Layer;
  /** One batch of inputs, and its labels. */
  batch(rng: Rng, size: number): [nd.NDArray, nd.NDArray];
}

const flatten = (x: nd.NDArray) => x.reshape([x.shape[0], -1]);
const globalMean = (x: nd.NDArray) => nd.adaptiveAvgPool2d(x, 1);

function examples(...shape: number[]): Model["batch"] {
  return (rng, size) => [
    rng.normal({ shape: [size, ...shape], dtype: "float32" }),
    rng.integers({ high: 10, shape: size, dtype: "int32" }),
  ];
}

function convNorm(rng: Rng, inputs: number, outputs: number, size: number, stride = 1, groups = 1) {
  const conv = new Conv2d(inputs, outputs, size, { stride, padding: size >> 1, groups, bias: false, rng });
  return new Sequential(conv, new BatchNorm2d(outputs));
}

class Residual implements Layer {
  body: Layer;
  shortcut: Layer;

  constructor(rng: Rng, inputs: number, outputs: number, stride: number) {
    this.body = new Sequential(
      convNorm(rng, inputs, outputs, 3, stride),
      nd.relu,
      convNorm(rng, outputs, outputs, 3),
    );
    this.shortcut = stride === 1 ? new Sequential() : convNorm(rng, inputs, outputs, 1, stride);
  }

  forward(x: nd.NDArray, mode?: nd.layers.Mode): nd.NDArray {
    return nd.relu(this.body.forward(x, mode).add(this.shortcut.forward(x, mode)));
  }
}

function separable(rng: Rng, inputs: number, outputs: number, stride: number): Layer {
  return new Sequential(
    convNorm(rng, inputs, inputs, 3, stride, inputs),
    nd.relu,
    convNorm(rng, inputs, outputs, 1),
    nd.relu,
  );
}

/** A stem, and then blocks that halve the image wherever they widen it. */
function stages(
  rng: Rng,
  widths: number[],
  block: (inputs: number, outputs: number, stride: number) => Layer,
): Layer {
  const blocks = widths.slice(1).map((width, i) => block(widths[i], width, width > widths[i] ? 2 : 1));
  const head = new Linear(widths[widths.length - 1], 10, { rng });
  return new Sequential(convNorm(rng, 3, widths[0], 3), nd.relu, ...blocks, globalMean, flatten, head);
}

class Block implements Layer {
  norm: Layer;
  attention: nd.layers.MultiheadAttention;
  mlp: Layer;

  constructor(rng: Rng, width: number, heads: number) {
    this.norm = new LayerNorm(width);
    this.attention = new MultiheadAttention(width, heads, { rng });
    const [up, down] = [new Linear(width, 4 * width, { rng }), new Linear(4 * width, width, { rng })];
    this.mlp = new Sequential(new LayerNorm(width), up, nd.gelu, down);
  }

  forward(x: nd.NDArray): nd.NDArray {
    const attended = x.add(this.attention.forward(this.norm.forward(x), { causal: true }));
    return attended.add(this.mlp.forward(attended));
  }
}

interface TransformerSize {
  readonly vocabulary: number;
  readonly length: number;
  readonly width: number;
  readonly heads: number;
  readonly depth: number;
}

class Transformer implements Layer {
  tokens: Layer;
  positions: nd.NDArray;
  body: Layer;

  constructor(rng: Rng, { vocabulary, length, width, heads, depth }: TransformerSize) {
    this.tokens = new Embedding(vocabulary, width, { rng });
    this.positions = rng.normal({ scale: 0.02, shape: [length, width], dtype: "float32" });
    const blocks = Array.from({ length: depth }, () => new Block(rng, width, heads));
    this.body = new Sequential(...blocks, new LayerNorm(width), new Linear(width, vocabulary, { rng }));
  }

  forward(tokens: nd.NDArray): nd.NDArray {
    return this.body.forward(this.tokens.forward(tokens).add(this.positions)).reshape([tokens.size, -1]);
  }
}

function transformer(batchSize: number, size: TransformerSize): Model {
  const { vocabulary, length, width, heads, depth } = size;
  return {
    name: `transformer, ${depth} × ${width} wide, ${length} tokens`,
    python: `Transformer(${[vocabulary, length, width, heads, depth]})`,
    js: ["transformer", heads],
    batchSize,
    build: (rng) => new Transformer(rng, size),
    batch: (rng, count) => [
      rng.integers({ high: vocabulary, shape: [count, length], dtype: "int32" }),
      rng.integers({ high: vocabulary, shape: count * length, dtype: "int32" }),
    ],
  };
}

export const models: Model[] = [
  {
    name: "perceptron, 784-256-128-10",
    python: "perceptron()",
    js: ["perceptron"],
    batchSize: 128,
    build: (rng) =>
      new Sequential(
        new Linear(784, 256, { rng }),
        nd.relu,
        new Linear(256, 128, { rng }),
        nd.relu,
        new Linear(128, 10, { rng }),
      ),
    batch: examples(784),
  },
  {
    name: "convolutions and pooling, 28²",
    python: "pooled()",
    js: ["pooled"],
    batchSize: 64,
    build(rng) {
      const pool = (x: nd.NDArray) => nd.maxPool2d(x, 2);
      const stage = (inputs: number, outputs: number) => [
        new Conv2d(inputs, outputs, 3, { padding: 1, rng }),
        nd.relu,
        pool,
      ];
      const head = [new Linear(64 * 7 * 7, 128, { rng }), nd.relu, new Linear(128, 10, { rng })];
      return new Sequential(...stage(1, 32), ...stage(32, 64), flatten, ...head);
    },
    batch: examples(1, 28, 28),
  },
  {
    name: "residual network, strided, 32²",
    python: "stages([16, 16, 32, 32, 64, 64], Residual)",
    js: ["residual"],
    batchSize: 32,
    build: (rng) => stages(rng, [16, 16, 32, 32, 64, 64], (...sizes) => new Residual(rng, ...sizes)),
    batch: examples(3, 32, 32),
  },
  {
    name: "depthwise network, strided, 48²",
    python: "stages([24, 24, 48, 48, 96, 96, 192], separable)",
    js: ["separable"],
    batchSize: 16,
    build: (rng) => stages(rng, [24, 24, 48, 48, 96, 96, 192], (...sizes) => separable(rng, ...sizes)),
    batch: examples(3, 48, 48),
  },
  transformer(16, { vocabulary: 65, length: 64, width: 128, heads: 4, depth: 4 }),
  transformer(2, { vocabulary: 2000, length: 512, width: 256, heads: 4, depth: 2 }),
];

export const lossAndGrad = nd.valueAndGrad((model: Layer, x: nd.NDArray, labels: nd.NDArray) =>
  nd.crossEntropy(model.forward(x, { training: true }), labels),
);

/** A new model, one batch, and a function that takes a step of AdamW on those and gives the loss before it. */
export function startTraining({ build, batch }: Model, batchSize: number) {
  const rng = nd.random.defaultRng(1);
  const model = build(rng);
  const [x, labels] = batch(rng, batchSize);
  const optimiser = nd.optim.adamW(model);
  function step(): number {
    const { value, grad } = lossAndGrad(model, x, labels);
    optimiser.step(grad);
    return value.toNumber();
  }
  return { model, x, labels, step };
}
