import { testScenarios } from "@ndkit/harness";

await testScenarios(new URL("process-scenarios.mjs", import.meta.url), {
  skip: process.platform !== "linux",
});
