// What a loop holds depends on when garbage is collected. So its growth is measured in processes where that is fixed.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { lavapipe } from "@ndkit/harness/webgpu";
import { describe, expect, test } from "vitest";
import { evaluate } from "../evaluate.ts";
import { peakOf, trainCountingBuffers } from "./flat-memory.ts";

/** One array a step that is kept until the loop ends would pass this. The loop makes six thousand. */
const MOST_BUFFERS = 1000;
/** Each of the loop's arrays fits the smallest buffer. */
const BUFFER_BYTES = 256;

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** A major collection runs as soon as it is due, and not on other threads for as long as those take. */
const AT_ONCE = "--no-incremental-marking";
/** V8 has so much room that the only collections are those that ndkit forces. */
const ROOMY = ["--min-semi-space-size=64", "--max-semi-space-size=64", "--initial-old-space-size=256"];

/**
 * ndkit times its collections, and looks for idleness, so it is shown a quick machine that never stalls. Dawn makes
 * garbage each time that it polls, so it polls slowly enough not to fill that room while a busy driver works.
 */
const steadyTime = `let now = 0;
  performance.now = () => (now += 0.1);
  globalThis.setTimeout = () => ({});
  const [schedule, nap] = [setImmediate, new Int32Array(new SharedArrayBuffer(4))];
  globalThis.setImmediate = (poll) => {
    Atomics.wait(nap, 0, 0, 0.2);
    return schedule(poll);
  };`;

describe.skipIf(lavapipe.isMissing)(lavapipe.title, () => {
  test.each([1, 1000])(
    "training holds flat memory, with a read after every %i of 1,000 steps",
    async (steps) => {
      const source = `import { lavapipe } from "@ndkit/harness/webgpu";
        import { trainCountingBuffers } from "./webgpu/flat-memory.ts";
        ${steadyTime}
        const { history } = await trainCountingBuffers(await lavapipe.requestAdapter(), ${steps});
        console.log(JSON.stringify(history));`;
      const history = JSON.parse(await evaluate(source, lavapipe.env, { flags: [AT_ONCE, ...ROOMY] }));
      const [early, late] = [history.slice(0, 500), history.slice(500)];
      // Both peaks are about 200. One lost array a step would add 500.
      expect(peakOf(late, "buffers") - peakOf(early, "buffers")).toBeLessThan(250);
      expect(peakOf(late, "bytes")).toBeLessThan(1.5 * peakOf(early, "bytes"));
      expect(peakOf(history, "buffers")).toBeLessThan(MOST_BUFFERS);
      expect(peakOf(history, "bytes")).toBeLessThan(history[0].bytes + MOST_BUFFERS * BUFFER_BYTES);
    },
  );

  test.each([1, 1000])(
    "training leaks no buffer, whenever V8 collects, with a read after every %i steps",
    async (steps) => {
      const run = await trainCountingBuffers(await lavapipe.requestAdapter(), steps);
      // With the flags that users have, dead arrays that have grown old make the peak wander, around four hundred.
      expect(peakOf(run.history, "buffers")).toBeLessThan(MOST_BUFFERS);
      // A forced collection shows a leak exactly.
      const buffersAfterCollection = () => {
        collect();
        return run.held.buffers;
      };
      await expect.poll(buffersAfterCollection, { timeout: 60_000, interval: 1000 }).toBeLessThan(100);
      run.gpu.destroy();
    },
  );

  test.each([
    ["a synchronous loop", "auto", ""],
    ["a loop that reads, without the addon", "wasm", "await y.slice(':1').toHost();"],
  ])("%s reuses the buffers of dead arrays", async (_, backend, read) => {
    const source = `const gpu = await nd.webgpu();
      const x = nd.zeros(2 ** 20, { dtype: "float32" }).to(gpu);
      let most = 0;
      for (let i = 0; i < 300; i++) {
        const y = nd.zerosLike(x);
        nd.evaluate(y);
        ${read}
        most = Math.max(most, gpu.usage().bytesHeld);
      }
      await x.toHost();
      console.log(nd.backend().name, most / 2 ** 20);`;
    const env = { ...lavapipe.env, NDKIT_BACKEND: backend };
    const [name, mebibytes] = (await evaluate(source, env, { flags: [AT_ONCE] })).split(" ");
    // They add up to 1,200 MiB. Only the addon can find dead arrays within a task.
    if (name === "native" || read) expect(Number(mebibytes)).toBeLessThan(read ? 300 : 100);
  });
});
