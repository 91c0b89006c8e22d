import { compileLibrary, lacksCompiler, testScenarios } from "@ndkit/harness";

await testScenarios(new URL("scenarios/memory.mjs", import.meta.url));
await testScenarios(new URL("scenarios/calls.mjs", import.meta.url), {
  args: [compileLibrary(new URL("fixture.c", import.meta.url))],
  skip: lacksCompiler,
});
