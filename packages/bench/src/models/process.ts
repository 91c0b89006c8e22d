// What it costs a new process to open a mapped file, and to generate from one.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createLlama } from "@ndkit/examples/llama";
import { createTokenizer } from "@ndkit/examples/tokenizer";
import * as nd from "ndkit";
import { measure, peakMemory } from "../measure.ts";
import { formatTime } from "../report/print.ts";
import { weightFiles } from "../rows/files.ts";
import type { SoloRow } from "../rows/row.ts";
import { FORMATS, llamaFile, MAKER, modelFile } from "./files.ts";

const GIGABYTE_OF_LAYERS = 64;
/** Random weights make nothing of it. Its length is what counts. */
const PROMPT = "the quick brown fox jumps over the lazy dog ".repeat(8);
const TOKENS = 128;

/** The first call of a process, so it includes loading the addon. */
function opening(
  format: string,
  loader: string,
  fileIn: (folder: string) => Promise<string | undefined>,
): SoloRow {
  return {
    name: `open mapped ${format}, 1 GB, against 50 ms`,
    target: 1,
    format: formatTime,
    async measure(folder) {
      const path = await fileIn(folder);
      if (path === undefined) return { absent: MAKER };
      const script = `import * as nd from ${JSON.stringify(import.meta.resolve("ndkit"))};
        const start = performance.now();
        await nd.${loader}(process.argv[1], { mmap: true });
        console.log(String((performance.now() - start) / 1000));`;
      const timer = async () =>
        Number(execFileSync(process.execPath, ["--input-type=module", "-e", script, path]));
      const [value] = await measure([timer], { roundSeconds: 0, pauseMilliseconds: 0, average: "median" });
      return { value, reference: 0.05 };
    },
  };
}

function generating(format: string): SoloRow {
  return {
    name: `generate, ${format}, against file + cache + 150 MB`,
    target: 1,
    async measure() {
      const path = modelFile(format);
      if (path === undefined) return { absent: MAKER };
      const file = await nd.loadGguf(path, { mmap: true });
      const { layers } = createLlama(file).createCache(
        createTokenizer(file.metadata).encode(PROMPT).length + TOKENS,
      );
      const cacheBytes = layers.reduce((bytes, { keys, values }) => bytes + keys.nbytes + values.nbytes, 0);
      const program = import.meta.resolve("@ndkit/examples/generate");
      const args = [path, PROMPT, "--tokens", String(TOKENS), "--seed", "1"];
      // The program takes the arguments that are left.
      const value = await peakMemory(() => import(process.argv.pop() as string), ...args, program);
      return { value, reference: statSync(path).size + cacheBytes + 150e6 };
    },
  };
}

export const modelProcessRows = [
  opening(".npy", "load", async (folder) => (await weightFiles(folder))[0]),
  opening(".safetensors", "loadNamed", async (folder) => (await weightFiles(folder))[1]),
  opening("GGUF", "loadGguf", async (folder) => llamaFile(join(folder, "weights.gguf"), GIGABYTE_OF_LAYERS)),
  ...FORMATS.map(generating),
];
