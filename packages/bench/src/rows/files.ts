// Loading files. They have just been written, so both libraries read them from the page cache.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as nd from "ndkit";
import { peakMemory } from "../measure.ts";
import type { Row, SoloRow } from "./row.ts";

/** A gigabyte of float32, which in safetensors is split into layers as a model's weights are. */
const SHAPE = [250, 1000, 1000];

export async function weightFiles(folder: string): Promise<[npy: string, safetensors: string]> {
  const [npy, safetensors] = [join(folder, "weights.npy"), join(folder, "weights.safetensors")];
  if (!existsSync(npy)) {
    using weights = nd.random.defaultRng(1).random({ shape: SHAPE, dtype: "float32" });
    await nd.save(npy, weights, { copy: false });
    const layers = Array.from({ length: SHAPE[0] }, (_, i) => weights.at(i));
    await nd.saveNamed(safetensors, layers, { copy: false });
  }
  return [npy, safetensors];
}

// Each digest is a column of every layer, which has an item from every page of the file.
export const fileRows: Row<string>[] = [
  {
    name: "load .npy, 1 GB",
    inputs: weightFiles,
    ndkit: (npy) => nd.load(npy),
    numpy: "lambda npy, _: np.load(npy)",
    digest: { ndkit: (x: nd.NDArray) => x.slice("...", 7), numpy: "lambda x: x[:, :, 7]" },
    target: 1.2,
  },
  {
    name: "load .safetensors, 1 GB",
    inputs: weightFiles,
    ndkit: (_, safetensors) => nd.loadNamed(safetensors),
    numpy: "lambda _, safetensors: load_safetensors(safetensors)",
    digest: {
      ndkit: (layers: Map<string, nd.NDArray>) =>
        Object.fromEntries([...layers].map(([name, layer]) => [name, layer.slice(":", 7)])),
      numpy: "lambda layers: {name: layer[:, 7] for name, layer in layers.items()}",
    },
    target: 1.2,
  },
];

export const fileMemoryRows: SoloRow[] = [
  {
    name: "load .npy, 1 GB",
    async measure(folder) {
      const [path] = await weightFiles(folder);
      return { value: await peakMemory((nd, path) => nd.load(path), path), reference: statSync(path).size };
    },
    target: 1.2,
  },
  {
    name: "load .safetensors, 1 GB",
    async measure(folder) {
      const [, path] = await weightFiles(folder);
      return {
        value: await peakMemory((nd, path) => nd.loadNamed(path), path),
        reference: statSync(path).size,
      };
    },
    target: 1.2,
  },
];
