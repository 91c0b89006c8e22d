// What happens to the memory of arrays that nobody disposes.
import { describe, expect, test } from "vitest";
import { lacksAddon, runScenario } from "./processes.ts";

const native = { NDKIT_BACKEND: "native" };
const wasm = { NDKIT_BACKEND: "wasm" };

/** The pool's largest budget, its free blocks, and Node itself, with room to spare. */
const BOUND_MIB = 1024;
/** Enough 4 MB temporaries to pass that bound twice over if none were freed. */
const SHORT_RUN = 540;

/** With these, when V8 collects does not depend on how busy the machine is. */
const COLLECT_AT_ONCE = ["--single-threaded-gc", "--no-incremental-marking"];

function expectBounded({ intact, peaks }) {
  expect(intact).toBe(9);
  expect(peaks.at(-1)).toBeLessThan(BOUND_MIB);
}

/** The manual's limit: twice the live bytes, and 150 MB. */
function expectPeakWithinLimit({ live, rise }) {
  expect(rise).toBeLessThan(2 * live + 150e6 / 2 ** 20);
}

describe.skipIf(lacksAddon)("on the native backend", () => {
  test("10,000 temporaries of 4 MB run in flat memory, and kept arrays hold their values", async () => {
    const run = await runScenario("temporaries", { args: [10_000], env: native });
    expectBounded(run);
    expect(run.buffers).toBeLessThan(1000);
    expect(run.leaksGc).toBe(false);
  });

  test.each([
    ["in a worker", "temporaries", [], "worker"],
    [
      "under --expose-gc, with frozen flags",
      "temporaries",
      ["--expose-gc", "--freeze-flags-after-init"],
      "main",
    ],
    ["when the global gc is the program's own", "foreign-gc", [], "main"],
  ])("blocks are recycled %s", async (_, scenario, flags, place) => {
    const run = await runScenario(scenario, { flags, args: [SHORT_RUN, place], env: native });
    expectBounded(run);
    expect(run.buffers).toBeLessThan(SHORT_RUN / 2);
  });

  test.each([
    ["--freeze-flags-after-init", "main"],
    ["--freeze-flags-after-init", "worker"],
    ["--freeze_flags_after_init", "main"],
  ])("%s does not abort the %s thread", async (flag, place) => {
    expectBounded(await runScenario("temporaries", { flags: [flag], args: [45, place], env: native }));
  });

  test("NDKIT_RECYCLE=0 allocates plainly", async () => {
    const run = await runScenario("temporaries", {
      args: [SHORT_RUN],
      env: { ...native, NDKIT_RECYCLE: "0", NDKIT_DEFER: "0" },
    });
    expectBounded(run);
    expect(run.buffers).toBeGreaterThanOrEqual(SHORT_RUN);
  });

  test("a window of arrays of changing sizes holds its values in bounded memory", async () => {
    const { intact, peak } = await runScenario("window", { args: [1500], env: native });
    expect(intact).toBe(1500 - 20);
    expect(peak).toBeLessThan(BOUND_MIB);
  });

  test.each(["idle", "worker"])("memory returns to the system (%s)", async (place) => {
    const { grown, left } = await runScenario("release", {
      flags: ["--expose-gc"],
      args: [place],
      env: native,
    });
    expect(grown).toBeGreaterThan(80);
    expect(left).toBeLessThanOrEqual(grown / 4);
  });

  test("work after an idle spell reuses the buffers whose pages were given back", async () => {
    const { made, isIntact } = await runScenario("bursts", { flags: COLLECT_AT_ONCE, env: native });
    expect(isIntact).toBe(true);
    // Each burst uses about five. V8 answers new ones with major collections.
    expect(made).toBeLessThan(20);
  });
});

test("temporaries run in bounded memory on WebAssembly", async () => {
  const run = await runScenario("temporaries", { args: [SHORT_RUN], env: wasm });
  expect(run.backend).toBe("wasm");
  expectBounded(run);
});

test.for([native, wasm])(
  "a kept view, data or buffer outlives its array ($NDKIT_BACKEND)",
  async (env, { skip }) => {
    skip(env === native && lacksAddon, "the addon is not built");
    expect(await runScenario("survivors", { flags: ["--expose-gc"], env })).toEqual({
      checked: 28,
      spoiled: [],
    });
  },
);

describe.for([native, wasm])("a loop that keeps arrays ($NDKIT_BACKEND)", (env) => {
  test.for([
    "embeddings",
    "sums",
    "plainSums",
    "refusals",
    "window",
    "cache",
    "masks",
    "intermediates",
    "smallMasks",
    "withoutReaders",
    "rows",
    "unread",
    "pairs",
    "uniqueCounts",
    "put",
    "index",
  ])(
    "peaks within twice its live bytes and 150 MB: %s",
    // With the flags that users have, V8 frees on other threads, and the peak depends on how soon those get a core.
    { retry: 2 },
    async (loop, { skip }) => {
      skip(env === native && lacksAddon, "the addon is not built");
      expectPeakWithinLimit(await runScenario("kept-arrays", { args: [loop], env }));
    },
  );
});

test("on WebAssembly that holds on a busy machine too, where every collection seems slow", async () => {
  const slowClock = "data:text/javascript,let now = 0; performance.now = () => (now += 50);";
  const flags = [...COLLECT_AT_ONCE, "--import", slowClock];
  expectPeakWithinLimit(await runScenario("kept-arrays", { flags, args: ["masks"], env: wasm }));
});
