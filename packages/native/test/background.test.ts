import { expect, test } from "vitest";
import { lacksAddon, runScenario } from "./support.ts";

// The scenario has to end by itself, which shows that an idle thread keeps no process alive.
test.skipIf(lacksAddon || process.platform !== "linux")(
  "the background thread survives its caller",
  async () => {
    expect(await runScenario("background-jobs", { flags: ["--expose-gc"] })).toHaveLength(6);
  },
);
