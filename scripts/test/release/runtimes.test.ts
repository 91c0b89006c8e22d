// Each way of installing ndkit, on each runtime. The git URL installs the last commit, not the working tree.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { root } from "../examples.ts";
import {
  checkProgram,
  checkTypes,
  install,
  installPacked,
  packInto,
  resolutions,
  run,
  runExamples,
  temporaryFolder,
} from "../installing.ts";

const TEN_MINUTES = 600_000;

/** The path that a runtime has once it is installed from npm, before the tests. */
function runtime(name, version) {
  const folder = temporaryFolder();
  beforeAll(() => install(folder, [`${name}@${version}`]), TEN_MINUTES);
  return join(folder, "node_modules/.bin", name);
}

const nodes = ["20.19.0", "24", "26"].map((version) => [version, runtime("node", version)]);
const deno = runtime("deno", "2");
const others = [
  ["Bun", "native", [runtime("bun", "1")]],
  ["Deno", "native", [deno, "run", "--allow-read", "--allow-ffi"]],
  ["Deno with no permissions", "wasm", [deno, "run"]],
];

const tarballs = temporaryFolder();
const sources = {
  async "the tarballs"(project) {
    await packInto(tarballs);
    await installPacked(project, tarballs, "ndkit");
  },
  "a git URL": (project) => install(project, [`ndkit@git+${pathToFileURL(root)}`]),
};

describe.each(Object.keys(sources))("installed from %s", (source) => {
  const project = temporaryFolder();
  beforeAll(() => sources[source](project), TEN_MINUTES);

  test.each(nodes)("Node %s uses the native backend", (_, node) => checkProgram(project, node));

  describe.each(nodes)("Node %s trains a small network", (_, node) => {
    test.each([
      ["native", []],
      ["wasm", ["--no-addons"]],
    ])("on the %s backend", async (expected, flags) => {
      copyFileSync(join(import.meta.dirname, "train.mjs"), join(project, "train.mjs"));
      const { backend, losses, accuracy } = JSON.parse(await run(project, node, ...flags, "train.mjs"));
      expect(backend).toBe(expected);
      // Guessing has a loss of log 2.
      expect(losses[0]).toBeGreaterThan(0.5);
      expect(losses.at(-1)).toBeLessThan(0.1);
      expect(accuracy).toBeGreaterThan(0.95);
    });
  });

  test.each(Object.keys(resolutions))("the types resolve under %s", (name) =>
    checkTypes(project, resolutions[name]),
  );

  test.each(others)("%s runs the README's example, on the %s backend", async (_, backend, command) => {
    await runExamples(project, "README.md", ...command);
    writeFileSync(
      join(project, "backend.js"),
      'import { backend } from "ndkit"; console.log(backend().name);',
    );
    expect(await run(project, ...command, "backend.js")).toBe(`${backend}\n`);
  });
});
