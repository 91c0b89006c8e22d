import { testScenarios } from "@ndkit/harness";

await testScenarios(new URL("scenarios/memory.mjs", import.meta.url));
