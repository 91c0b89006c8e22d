// The examples' models and commands on a GPU. They use lavapipe, on which they take a tenth of SwiftShader's time.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { lavapipe } from "@ndkit/harness/webgpu";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LanguageModel, lossOf } from "../src/language-model.ts";
import { createLlama } from "../src/llama.ts";
import { createNetwork, createOptimiser, lossAndGrad } from "../src/network.ts";

const STEPS = 20;

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const stories = (ending = "") => at(`../../../../shared/data/gguf/stories260K${ending}.gguf`);
const folder = mkdtempSync(join(tmpdir(), "ndkit-webgpu-"));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (script, args, env) =>
  spawnSync(process.execPath, [at(`../src/${script}.ts`), ...args], {
    encoding: "utf8",
    env: { ...process.env, ...env },
  });

/** Each starts a model on a device, and gives a function that takes a step on a new batch of some size. */
const trainers = {
  "the convolutional network"(device) {
    // Adam magnifies a gradient that is only rounding. Seed 1 has one, and there even the cpu's backends drift apart.
    const rng = nd.random.defaultRng(2);
    const image = [1, 12, 12];
    const model = createNetwork({ image, channels: 4, classes: 10 }, rng, device);
    const optimiser = createOptimiser(model, 2 * STEPS);
    const patterns = rng.normal({ shape: [10, ...image], dtype: "float32" });
    return (size) => {
      const labels = rng.integers({ high: 10, shape: size, dtype: "int32" });
      const noise = rng.normal({ shape: [size, ...image], dtype: "float32" });
      const images = patterns.take(labels, { axis: 0 }).add(noise);
      const { value, grad } = lossAndGrad(model, images.to(device), labels.to(device));
      optimiser.step(grad);
      return value;
    };
  },
  "the transformer, with dropout"(device) {
    const rng = nd.random.defaultRng(1);
    const model = nd.tree.map(new LanguageModel(12, rng), (array) => array.to(device));
    const optimiser = nd.optim.adamW(model);
    const step = nd.valueAndGrad((own, windows) => lossOf(own, windows, { training: true }));
    return (size) => {
      const starts = rng.integers({ high: 12, shape: [size / 4, 1], dtype: "int32" });
      const windows = nd.remainder(starts.add(nd.arange(5, { dtype: "int32" })), 12n);
      const { value, grad } = step(model, windows.to(device));
      optimiser.step(grad);
      return value;
    };
  },
};

describe.skipIf(lavapipe.isMissing)(lavapipe.title, () => {
  let gpu: nd.WebGpu;
  beforeAll(async () => {
    gpu = await nd.webgpu({ adapter: await lavapipe.requestAdapter() });
  });
  afterAll(() => gpu?.destroy());

  test.each(Object.entries(trainers))(
    "%s has the cpu's losses for twenty steps, and compiles only in the first",
    async (_, start) => {
      const [onCpu, onGpu] = [start("cpu"), start(gpu)];
      const [expected, losses, shaders] = [[], [], []];
      for (const size of [...Array(STEPS).fill(20), 16, 24]) {
        expected.push(onCpu(size).item());
        losses.push((await onGpu(size).toHost()).item());
        shaders.push(gpu.usage().shaders);
      }
      nd.testing.assertClose(losses, expected, { rtol: 0, atol: 1e-3 });
      expect(losses[STEPS - 1]).toBeLessThan(losses[0] / 2);
      expect(shaders).toEqual(shaders.map(() => shaders[0]));
    },
  );

  test("pnpm start learns there", () => {
    const save = (name, shape, items) => {
      const lengths = Buffer.from(Uint32Array.from(shape).buffer).swap32();
      writeFileSync(join(folder, name), Buffer.concat([Buffer.of(0, 0, 8, shape.length), lengths, items]));
      return join(folder, name);
    };
    // The label says which row is bright.
    const labels = Uint8Array.from({ length: 20 }, (_, i) => i % 2);
    const pixels = Uint8Array.from(
      { length: 80 },
      (_, i) => (i % 7) + 200 * +((i >> 1) % 2 === labels[i >> 2]),
    );
    const files = [save("images", [20, 2, 2], pixels), save("labels", [20], labels)];
    const { stdout, stderr } = run("mnist", [...files, "--device", "webgpu"], lavapipe.env);
    expect(stdout, stderr).toMatch(/^backend {2}webgpu, llvmpipe.*\nheld-out accuracy 100\.0%\n$/s);
  });

  describe.skipIf(!existsSync(stories()))("stories260K", () => {
    test.each(["", "-Q8_0"])("pnpm generate tells the cpu's story from stories260K%s", (ending) => {
      const args = [stories(ending), "Once upon a time", "--temperature", "0", "--tokens", "32"];
      const { stdout, stderr } = run("generate", [...args, "--device", "webgpu"], lavapipe.env);
      expect(stdout, stderr).toContain("a little girl named Lily");
      expect(stdout).toBe(run("generate", args).stdout);
    });

    test("its cache stays on the device, and a longer one compiles nothing", async () => {
      const model = createLlama(await nd.loadGguf(stories("-Q4_0")), gpu);
      const cache = model.createCache(48);
      const shaders = [];
      for (let token = 0; token < 48; token++) {
        await model.forward([token], cache).toHost();
        shaders.push(gpu.usage().shaders);
      }
      expect(cache.layers[0].keys.device).toBe(gpu);
      expect(shaders.at(-1)).toBe(shaders[8]);
    });
  });
});

describe.each([
  ["mnist", []],
  ["generate", ["model.gguf", "a"]],
])("%s gets one line", (script, args) => {
  const noDriver = { VK_DRIVER_FILES: join(folder, "none.json") };

  test.each([
    ["cuda", /^error: --device must be cpu or webgpu, received "cuda"\n$/],
    // Only there can a variable hide the GPU.
    ...(process.platform === "linux" ? [["webgpu", /^error: webgpu: found no adapter; .*\n$/]] : []),
  ])("for --device %s, with no driver", (device, message) => {
    const { status, stdout, stderr } = run(script, [...args, "--device", device], noDriver);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    // Dawn itself warns of the missing driver.
    expect(stderr.replace(/^(Warning: .*| +at .*vulkan.*|)\n/gm, "")).toMatch(message);
  });
});
