import { lavapipe } from "@ndkit/harness/webgpu";
import { describe, test } from "vitest";
import { expectFlatMemory } from "./flat-memory.ts";

describe.skipIf(lavapipe.isMissing)(lavapipe.title, () => {
  test.each([1, 1000])(
    "training holds flat memory, with a read after every %i of 1,000 steps",
    async (steps) => expectFlatMemory(await lavapipe.requestAdapter(), steps),
  );
});
