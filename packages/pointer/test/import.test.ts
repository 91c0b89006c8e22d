import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("importing the package asks only for those of Node's modules that every process has loaded", () => {
  const source = `
    const [asked, { getBuiltinModule }] = [new Set(), process];
    process.getBuiltinModule = (name) => (asked.add(name), getBuiltinModule(name));
    await import("@ndkit/pointer");
    console.log(JSON.stringify([...asked].sort()));`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", source], options);
  expect(JSON.parse(printed)).toEqual(["node:buffer", "node:util/types"]);
});
