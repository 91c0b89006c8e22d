// Each scenario also has to end by itself, which shows that the pool never keeps a process alive.
import { describe, expect, test } from "vitest";
import { lacksAddon, runScenario } from "./support.ts";

const isLinux = process.platform === "linux";

describe.skipIf(lacksAddon)("the thread pool", () => {
  test.skipIf(!isLinux)("starts on first need, and sleeps undisturbed between jobs", async () => {
    const { afterSmallJob, asleep, later, wrong } = await runScenario("idle-pool");
    expect(afterSmallJob).toEqual([]);
    expect(asleep.map(({ state }) => state)).toEqual(["S", "S", "S"]);
    expect(later).toEqual(asleep);
    expect(wrong).toBe(0);
  });

  test("gives right results to several JavaScript threads at once", async () => {
    expect(await runScenario("concurrent-workers")).toEqual([0, 0, 0, 0]);
  });

  test("outlives workers that return, exit or are terminated in mid-job", async () => {
    const { wrongSums, helpers } = await runScenario("ending-workers");
    expect(wrongSums).toEqual(new Array(9).fill(0));
    if (isLinux) expect(helpers).toBe(4);
  });
});
