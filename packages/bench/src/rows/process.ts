// Rows that are about a whole process: what it loads, how it starts, and how it fares over a long run.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import * as nd from "ndkit";
import { evaluated } from "../evaluation.ts";
import { measure, peakMemory, timerFor } from "../measure.ts";
import { formatTime } from "../report/print.ts";
import type { SoloRow } from "./row.ts";

const runNode = (script: string, env?: NodeJS.ProcessEnv) => () =>
  execFileSync(process.execPath, ["--input-type=module", "-e", script], { env: { ...process.env, ...env } });

const firstResult = (name: string) =>
  `import * as nd from ${JSON.stringify(import.meta.resolve(name))}; nd.add([1], [2]).item();`;

function startUp(name: string, prepare: (folder: string) => () => unknown): SoloRow {
  return {
    name: `${name}, against bare Node`,
    target: 2,
    format: formatTime,
    async measure(folder) {
      const [value, reference] = await measure([timerFor(prepare(folder)), timerFor(runNode(""))]);
      return { value, reference };
    },
  };
}

/** The least that any way of packing the same code could take: there is one file to find, and nothing is computed. */
function importingOneFile(folder: string) {
  const outfile = join(folder, "ndkit.mjs");
  buildSync({
    entryPoints: [fileURLToPath(import.meta.resolve("ndkit"))],
    bundle: true,
    minify: true,
    format: "esm",
    platform: "node",
    external: ["@zip.js/zip.js", "papaparse"],
    outfile,
  });
  return runNode(`import ${JSON.stringify(pathToFileURL(outfile))};`);
}

const startUps = [
  startUp("import and first result", () => runNode(firstResult("ndkit"))),
  startUp("import and result, compile cache", (folder) =>
    runNode(firstResult("ndkit"), { NODE_COMPILE_CACHE: join(folder, "compiled") }),
  ),
  startUp("import and result, @ndkit/ndarray", () => runNode(firstResult("../../../ndarray/dist/index.js"))),
  startUp("import of one minified file", importingOneFile),
];

/** All of @ndkit/ndarray and what it imports, as a bundler gives it to a browser. */
const bundleSize: SoloRow = {
  name: "@ndkit/ndarray gzipped, against 80 kB",
  target: 1,
  format: (bytes) => `${(bytes / 1000).toFixed(1)} kB`,
  async measure() {
    const entry = fileURLToPath(new URL("../../../ndarray/dist/index.js", import.meta.url));
    const { outputFiles } = buildSync({
      entryPoints: [entry],
      bundle: true,
      minify: true,
      format: "esm",
      write: false,
    });
    return { value: gzipSync(outputFiles[0].contents, { level: 9 }).length, reference: 80_000 };
  },
};

const adam = nd.fuse((weights: nd.NDArray, mean: nd.NDArray, square: nd.NDArray, gradient: nd.NDArray) => {
  mean.multiply(0.9).add(gradient.multiply(0.1), { out: mean });
  square.multiply(0.999).add(gradient.square().multiply(0.001), { out: square });
  weights.subtract(mean.multiply(0.001).divide(square.sqrt().add(1e-8)), { out: weights });
});

/** With no gradient the moments decay, and end as subnormal numbers that rounding keeps from reaching 0. */
const longAdam: SoloRow = {
  name: "Adam with subnormal moments, against normal",
  target: 1.2,
  format: formatTime,
  async measure() {
    const step = (moment: number, gradient: number) => {
      const [w, m, v, g] = [1, moment, moment, gradient].map((item) =>
        nd.full(100_000, item, { dtype: "float32" }),
      );
      nd.evaluate();
      return timerFor(() => evaluated(adam(w, m, v, g)));
    };
    const [value, reference] = await measure([step(1e-39, 0), step(0.1, 0.1)]);
    return { value, reference };
  },
};

const window: SoloRow = {
  name: "window of twenty 4 MB arrays, against 600 MB",
  target: 1,
  async measure() {
    const value = await peakMemory(({ evaluate, full }) => {
      const recent = [];
      for (let i = 0; i < 5000; i++) {
        recent[i % 20] = full(750_000 + ((i * 7919) % 500_000), i, { dtype: "float32" });
        evaluate();
      }
    });
    return { value, reference: 600e6 };
  },
};

/** Only a major collection finds the window's dead arrays, and each has to visit every live object. */
function crowdedWindow(backend: string): SoloRow {
  const cpuTime = (objects: number) => {
    const script = `import * as nd from ${JSON.stringify(import.meta.resolve("ndkit"))};
      nd.configure({ backend: "${backend}" });
      globalThis.others = Array.from({ length: ${objects} }, (_, i) => ({ i }));
      const [x, recent, before] = [nd.zeros(1e6, { dtype: "float32" }), [], process.cpuUsage()];
      for (let i = 0; i < 1200; i++) nd.evaluate((recent[i % 40] = x.add(1).add(2).add(3).add(i)));
      const { user, system } = process.cpuUsage(before);
      console.log((user + system) / 1e6);`;
    return Number(runNode(script)());
  };
  return {
    name: `CPU for a window of forty 4 MB arrays beside 3M objects, against none (${backend})`,
    target: 2,
    format: formatTime,
    measure: async () => ({ value: cpuTime(3e6), reference: cpuTime(0) }),
  };
}

/** The longest time between two ticks of a 1 ms timer, while 32 clients each make ten searches in turn. */
function longestStall(backend: string): SoloRow {
  const script = `import * as nd from ${JSON.stringify(import.meta.resolve("ndkit"))};
    nd.configure({ backend: "${backend}" });
    const docs = nd.random.defaultRng(1).random({ shape: [200_000, 384], dtype: "float32" });
    const search = (row) => nd.topk(docs.matmul(docs.at(row)), 10);
    search(0).indices.toArray();
    let [last, longest] = [performance.now(), 0];
    const tick = () => {
      const now = performance.now();
      [last, longest] = [now, Math.max(longest, now - last)];
    };
    const timer = setInterval(tick, 1);
    await Promise.all(Array.from({ length: 32 }, async (_, row) => {
      for (let i = 0; i < 10; i++) (await nd.evaluateAsync(() => search(row))).indices.toArray();
    }));
    tick();
    clearInterval(timer);
    console.log(longest / 1000);`;
  return {
    name: `longest stall with 32 searches in flight, against 20 ms (${backend})`,
    target: 1,
    format: formatTime,
    measure: async () => ({ value: Number(runNode(script)()), reference: 0.02 }),
  };
}

/** A server with few requests gives its memory back between them. Taking it again must not cost a major collection. */
const afterIdleness: SoloRow = {
  name: "a request after 2.5 idle seconds beside 3M objects, against one after none",
  target: 2,
  format: formatTime,
  async measure() {
    const script = `import * as nd from ${JSON.stringify(import.meta.resolve("ndkit"))};
      import { setTimeout as sleep } from "node:timers/promises";
      globalThis.others = Array.from({ length: 3e6 }, (_, i) => ({ i }));
      const x = nd.ones(2e6, { dtype: "float32" });
      async function medianAfter(pause) {
        const times = [];
        for (let round = 0; round < 7; round++) {
          await sleep(pause);
          const start = performance.now();
          for (let i = 0; i < 30; i++) nd.evaluate(x.add(i));
          times.push((performance.now() - start) / 1000);
        }
        return times.sort((a, b) => a - b)[3];
      }
      console.log(JSON.stringify({ value: await medianAfter(2500), reference: await medianAfter(10) }));`;
    return JSON.parse(String(runNode(script)()));
  },
};

export const processRows = [
  bundleSize,
  ...startUps,
  longAdam,
  window,
  crowdedWindow("auto"),
  crowdedWindow("wasm"),
  longestStall("auto"),
  longestStall("wasm"),
  afterIdleness,
];
