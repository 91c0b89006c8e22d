import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { lavapipe } from "@ndkit/harness/webgpu";
import { describe, expect, test } from "vitest";
import { peakOf, trainCountingBuffers } from "./flat-memory.ts";

/** One array a step that is kept until the loop ends would pass this. The loop makes six thousand. */
const MOST_BUFFERS = 1000;
/** Each of the loop's arrays fits the smallest buffer. */
const BUFFER_BYTES = 256;

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

describe.skipIf(lavapipe.isMissing)(lavapipe.title, () => {
  test.each([1, 1000])(
    "training holds flat memory, with a read after every %i of 1,000 steps",
    async (steps) => {
      const run = await trainCountingBuffers(await lavapipe.requestAdapter(), steps);
      // Dead arrays that have grown old wait for a major collection, so the peak wanders, around four hundred.
      expect(peakOf(run.history, "buffers")).toBeLessThan(MOST_BUFFERS);
      expect(peakOf(run.history, "bytes")).toBeLessThan(run.history[0].bytes + MOST_BUFFERS * BUFFER_BYTES);
      // A forced one shows a leak exactly.
      const buffersAfterCollection = () => {
        collect();
        return run.held.buffers;
      };
      await expect.poll(buffersAfterCollection, { timeout: 60_000, interval: 1000 }).toBeLessThan(100);
      run.gpu.destroy();
    },
  );
});
