import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

/** Checks a workspace whose only package is `@ndkit/shape`. */
function check(dependency, source, nodeSource = "") {
  const root = mkdtempSync(join(tmpdir(), "ndkit-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, "packages/shape");
  mkdirSync(join(folder, "src/node"), { recursive: true });
  writeFileSync(join(root, "package.json"), "{}");
  const manifest = {
    name: "@ndkit/shape",
    dependencies: { [dependency]: "workspace:*" },
    imports: { "#platform/*": {} },
  };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "src/index.ts"), source);
  writeFileSync(join(folder, "src/node/zlib.ts"), nodeSource);
  return spawnSync(process.execPath, [join(import.meta.dirname, "../check-imports.ts"), root], {
    encoding: "utf8",
  });
}

test("accepts a declared package from a lower layer", () => {
  expect(check("@ndkit/primitives", 'import "@ndkit/primitives";')).toMatchObject({ status: 0, stderr: "" });
});

test("accepts Node's modules behind a condition", () => {
  const result = check("@ndkit/primitives", 'import "#platform/zlib";', 'import "node:zlib";');
  expect(result).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ["@ndkit/ndarray", 'import "@ndkit/ndarray";', "which is not below it"],
  ["@ndkit/kernels", "", "which is not below it"],
  ["@ndkit/primitives", 'export * from "@ndkit/ndarray";', "which @ndkit/shape does not declare"],
  ["@ndkit/primitives", 'await import("left-pad");', "which @ndkit/shape does not declare"],
  ["@ndkit/primitives", 'import "../../ndarray/src/index.ts";', "outside its package"],
  ["@ndkit/primitives", 'import "node:fs";', "which browsers lack"],
  ["@ndkit/primitives", 'import "./node/zlib.ts";', "which browsers lack"],
  ["@ndkit/primitives", 'import "#other";', "which @ndkit/shape does not declare"],
])("refuses a dependency on %s with the source %j", (dependency, source, message) => {
  expect(check(dependency, source)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
