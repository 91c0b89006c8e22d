import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";

describe.each(["auto", "wasm"])("evaluateAsync on the %s backend", (backend) => {
  function run(name, ...args) {
    const script = join(import.meta.dirname, "scenarios", `${name}.mjs`);
    const options = { env: { ...process.env, NDKIT_BACKEND: backend }, encoding: "utf8", timeout: 100_000 };
    return spawnSync(process.env.TEST_NODE ?? process.execPath, [script, ...args], options);
  }

  function outputOf(name, ...args) {
    const { status, stdout, stderr } = run(name, ...args);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  test("gives random programs the results of running each call at once", () => {
    const { compared, skipped } = outputOf("random-batches", "1", "100");
    expect(compared).toBeGreaterThan(1000);
    expect(skipped).toBeGreaterThan(20);
  });

  test("keeps the process alive until its work is done, and no longer", () => {
    expect(outputOf("endings", "none")).toBe(600);
  });

  test.each([
    ["exit", 7, /^$/],
    ["throw", 1, /uncaught on purpose/],
  ])("lets the process %s in mid-job", (ending, status, stderr) => {
    expect(run("endings", ending)).toMatchObject({
      status,
      signal: null,
      stderr: expect.stringMatching(stderr),
    });
  });

  test("lets workers end in mid-job", () => {
    expect(outputOf("endings", "workers")).toEqual({ codes: [1, 7, 1, 1], total: 600 });
  });

  test.each([[[]], [["reading"]]])("reuses the memory of a long batch's dead arrays %o", (args) => {
    const { item, peak } = outputOf("long-batch", ...args);
    expect(item).toBe(300);
    expect(peak).toBeLessThan(60);
  });

  test("gives a batch no memory while it waits", () => {
    const { totals, reserved, peak } = outputOf("waiting-batches");
    expect(totals).toEqual(new Array(32).fill(8e6));
    expect(reserved).toBeLessThan(3);
    expect(peak).toBeLessThan(16);
  });
});
