// `fc.assert` returns a promise. A test that drops it passes whatever its property finds.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");

test("every property is awaited", () => {
  const calls = globSync("packages/*/test/**/*.ts", { cwd: root }).flatMap((file) =>
    readFileSync(join(root, file), "utf8")
      .split("\n")
      .flatMap((line, i) => (line.includes("fc.assert(") ? [`${file}:${i + 1}: ${line.trim()}`] : [])),
  );
  expect(calls).not.toEqual([]);
  expect(calls.filter((call) => !call.includes("await fc.assert("))).toEqual([]);
});
