import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { importCycles } from "../import-cycles.ts";

/** A workspace whose only package is `@ndkit/shape`, with these source files. */
function workspace(sources) {
  const root = mkdtempSync(join(tmpdir(), "ndkit-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, "packages/shape");
  for (const [name, text] of Object.entries(sources)) {
    mkdirSync(dirname(join(folder, "src", name)), { recursive: true });
    writeFileSync(join(folder, "src", name), text);
  }
  writeFileSync(join(root, "package.json"), "{}");
  writeFileSync(join(folder, "package.json"), '{ "name": "@ndkit/shape" }');
  return { root, folder };
}

const cyclesIn = (sources) => importCycles(workspace(sources).folder).map((cycle) => cycle.join(" "));

test.each([
  ['import { a } from "./a.ts";', true],
  ['import "./a.ts";', true],
  ['export * from "./a.ts";', true],
  ['import { type A } from "./a.ts";', true],
  ['export { type A } from "./a.ts";', true],
  ['import type { A } from "./a.ts";', true],
  ['export type * from "./a.ts";', true],
  ['const load = () => import("./a.ts");', true],
  ['// import "./a.ts";', false],
])("whether %s closes a cycle", (line, closes) => {
  const cycles = cyclesIn({ "a.ts": 'import "./b.ts";', "b.ts": line });
  expect(cycles).toEqual(closes ? ["src/a.ts src/b.ts src/a.ts"] : []);
});

test("two ways to one file are no cycle", () => {
  expect(
    cyclesIn({ "a.ts": 'import "./b.ts"; import "./c.ts";', "b.ts": 'import "./c.ts";', "c.ts": "" }),
  ).toEqual([]);
});

test("a cycle can pass through a platform's module", () => {
  const cycles = cyclesIn({
    "a.ts": 'import "#platform/b";',
    "node/b.ts": "",
    "web/b.ts": 'import "../a.ts";',
  });
  expect(cycles).toEqual(["src/a.ts src/web/b.ts src/a.ts"]);
});

test("the import check fails on a cycle, and names only the files in it", () => {
  const { root } = workspace({
    "a.ts": 'import "./b.ts";',
    "b.ts": 'import "./deep/c.ts";',
    "deep/c.ts": 'import "../d.ts";',
    "d.ts": 'import "./b.ts";',
  });
  const script = join(import.meta.dirname, "../check-imports.ts");
  expect(spawnSync(process.execPath, [script, root], { encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: "@ndkit/shape has an import cycle: src/b.ts → src/deep/c.ts → src/d.ts → src/b.ts\n",
  });
});
