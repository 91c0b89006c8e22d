import { testScenarios } from "@ndkit/harness";

await testScenarios(new URL("mapping-scenarios.mjs", import.meta.url), {
  skip: process.platform !== "linux",
  addon: "needed",
});
