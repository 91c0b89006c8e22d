import { compileLibrary, lacksCompiler, testScenarios } from "@ndkit/harness";

const scenarios = (name) => new URL(`scenarios/${name}.mjs`, import.meta.url);
const withFixture = { args: [compileLibrary(new URL("fixture.c", import.meta.url))], skip: lacksCompiler };

await testScenarios(scenarios("memory"), { addon: "both" });
await testScenarios(scenarios("scopes"));
await testScenarios(scenarios("dropping"), { addon: "needed" });
await testScenarios(scenarios("calls"), { ...withFixture, addon: "both" });
await testScenarios(scenarios("trampolines"), { ...withFixture, addon: "needed" });
await testScenarios(scenarios("without-addon"), { addon: "absent" });
