// The rows of the table `gpu`. The modules in peers/gpu have the same work for the other libraries.
import { createLlama } from "@ndkit/examples/llama";
import * as nd from "ndkit";
import { lossAndGrad, type Model, models, startTraining } from "../training/models.ts";

/** An array, or weights by their dotted names. */
export type Input = nd.NDArray | ReadonlyMap<string, nd.NDArray>;

export interface Work {
  /** They are on the host. */
  readonly inputs: readonly Input[];
  /** The name of the peers' function, and what that takes after the inputs. */
  readonly peer: readonly [name: string, ...settings: unknown[]];
  /** What every library's call takes, by how many have come before it. */
  argumentsOf?(calls: number): number[];
  /** Moves the inputs to a device, and gives our call, which leaves the inputs as they are. */
  start(device: nd.Device): (...args: number[]) => nd.NDArray;
}

export interface GpuRow {
  readonly name: string;
  /** A kernel's result stays on the GPU, and is waited for by reading one item. The others are read, and change with each call. */
  readonly kind: "kernel" | "training" | "decoding";
  /** @param scale Multiplies the items of the result, or the batch. */
  prepare(scale: number): Work;
}

function random(rng: nd.random.Generator, shape: number[], scale = 1): nd.NDArray {
  return rng.normal({ shape, scale, dtype: "float32" });
}

function kernel(
  name: string,
  peer: string,
  shapesAt: (scaled: (length: number) => number) => number[][],
  compute: (...inputs: nd.NDArray[]) => nd.NDArray,
): GpuRow {
  return {
    name,
    kind: "kernel",
    prepare(scale) {
      const rng = nd.random.defaultRng(1);
      const inputs = shapesAt((length) => Math.ceil(length * scale)).map((shape) => random(rng, shape));
      return {
        inputs,
        peer: [peer],
        start(device) {
          const moved = inputs.map((input) => input.to(device));
          return () => compute(...moved);
        },
      };
    },
  };
}

function product(rows: number, depth: number, columns: number): GpuRow {
  return kernel(
    `matmul, ${rows} × ${depth} × ${columns}`,
    "matmul",
    (scaled) => [
      [scaled(rows), depth],
      [depth, columns],
    ],
    (a, b) => a.matmul(b),
  );
}

function training(model: Model): GpuRow {
  return {
    name: model.name,
    kind: "training",
    prepare(scale) {
      const { model: layers, x, labels } = startTraining(model, Math.ceil(model.batchSize * scale));
      return {
        inputs: [nd.tree.parameters(layers), x, labels],
        peer: ["training", ...model.js],
        start(device) {
          const [own, batch, classes] = nd.tree.map([layers, x, labels] as const, (array) =>
            array.copy().to(device),
          );
          const optimiser = nd.optim.adamW(own);
          return () => {
            const { value, grad } = lossAndGrad(own, batch, classes);
            optimiser.step(grad);
            return value;
          };
        },
      };
    },
  };
}

const LLAMA = { heads: 6, headWidth: 48, layers: 6, context: 128, hidden: 768, vocabulary: 32_000 };

function randomLlama(vocabulary: number) {
  const { heads, headWidth, layers, hidden } = LLAMA;
  const width = heads * headWidth;
  const rng = nd.random.defaultRng(1);
  const tensors = new Map<string, nd.NDArray>();
  const addMatrix = (name: string, rows: number, columns: number) =>
    tensors.set(`${name}.weight`, random(rng, [rows, columns], columns ** -0.5));
  const addNorm = (name: string) => tensors.set(`${name}.weight`, random(rng, [width], 0.1).add(1));
  for (const name of ["token_embd", "output"]) addMatrix(name, vocabulary, width);
  addNorm("output_norm");
  for (let i = 0; i < layers; i++) {
    for (const part of ["attn", "ffn"]) addNorm(`blk.${i}.${part}_norm`);
    for (const part of ["q", "k", "v", "output"]) addMatrix(`blk.${i}.attn_${part}`, width, width);
    for (const part of ["gate", "up"]) addMatrix(`blk.${i}.ffn_${part}`, hidden, width);
    addMatrix(`blk.${i}.ffn_down`, width, hidden);
  }
  const metadata = {
    "general.architecture": "llama",
    "llama.block_count": layers,
    "llama.embedding_length": width,
    "llama.attention.head_count": heads,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
  };
  return { metadata, tensors };
}

/** The weights are float32, since the peers have no block formats. */
const decoding: GpuRow = {
  name: "decoding a token, Llama of 24M",
  kind: "decoding",
  prepare(scale) {
    const vocabulary = Math.ceil(LLAMA.vocabulary * scale);
    const file = randomLlama(vocabulary);
    return {
      inputs: [file.tensors],
      peer: ["decoding", LLAMA],
      argumentsOf: (calls) => [(calls * 7919) % vocabulary, calls % LLAMA.context],
      start(device) {
        const model = createLlama(file, device);
        const cache = model.createCache(LLAMA.context);
        return (token, position) => model.forward([token], Object.assign(cache, { length: position }));
      },
    };
  },
};

export const gpuRows: readonly GpuRow[] = [
  product(2048, 2048, 2048),
  product(4099, 771, 1283),
  product(50_000, 384, 1),
  kernel(
    "fused tanh(a*b+c)*a, 16M",
    "fused",
    (scaled) => Array(3).fill([scaled(4000), 4000]),
    (a, b, c) => a.multiply(b).add(c).tanh().multiply(a),
  ),
  ...models.map(training),
  decoding,
];
