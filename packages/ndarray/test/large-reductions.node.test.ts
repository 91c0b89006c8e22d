import { describe, expect, test } from "vitest";
import { runScenario } from "./processes.ts";

describe.each(["auto", "wasm"])("on the %s backend", (backend) => {
  const env = { NDKIT_BACKEND: backend };

  test("a broadcast view of 512 MiB is reduced in little memory", async () => {
    const { results, grownMiB } = await runScenario("broadcast-reductions", { env });
    expect(results).toEqual([2 ** 26, 2 ** 13, 2 ** 25, 1]);
    expect(grownMiB).toBeLessThan(128);
  });

  test("an array of more than 2^31 bytes is filled, sliced past that offset and summed", async () => {
    expect(await runScenario("past-two-gib", { env })).toEqual({
      tail: [1, 1, 1, 1, 1, 1, 1, 7],
      tailSum: 14,
      sum: 2 ** 31 + 14,
    });
  });
});
