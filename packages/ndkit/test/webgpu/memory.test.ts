import { lavapipe } from "@ndkit/harness/webgpu";
import { describe, expect, test } from "vitest";
import { peakOf, trainCountingBuffers } from "./flat-memory.ts";

describe.skipIf(lavapipe.isMissing)(lavapipe.title, () => {
  test.each([1, 1000])(
    "training holds flat memory, with a read after every %i of 1,000 steps",
    async (steps) => {
      const { gpu, history } = await trainCountingBuffers(await lavapipe.requestAdapter(), steps);
      gpu.destroy();
      const [early, late] = [history.slice(0, 500), history.slice(500)];
      // The peak wanders with the collections. One lost array a step would add about 500.
      expect(peakOf(late, "buffers") - peakOf(early, "buffers")).toBeLessThan(250);
      expect(peakOf(late, "bytes")).toBeLessThan(1.5 * peakOf(early, "bytes"));
    },
  );
});
