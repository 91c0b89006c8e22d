import { execFile, execFileSync, spawnSync } from "node:child_process";
import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, describe, expect, test } from "vitest";

export { failure } from "./portable.ts";

/** Under CI, a test whose tools are missing runs, and fails. */
export const isCI = process.env.CI === "true";

const [compiler, ...compilerFlags] = (process.env.CC?.trim() || "cc").split(/\s+/);

/** Without a compiler no binary is built, and its tests are skipped. */
export const lacksAddon =
  !isCI && globSync("../../../binaries/*/ndkit.node", { cwd: import.meta.dirname }).length === 0;

export const lacksCompiler = !isCI && spawnSync(compiler, [...compilerFlags, "--version"]).status !== 0;

/** Builds a C file into a shared library that lasts as long as the test file, and returns its path. */
export function compileLibrary(source: URL): string {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "library.so");
  const flags = ["-std=gnu11", "-Wall", "-Werror", "-shared", "-fPIC", "-pthread"];
  if (!lacksCompiler) execFileSync(compiler, [...compilerFlags, ...flags, fileURLToPath(source), "-o", path]);
  return path;
}

type Runtime = [title: string, node: string | undefined, flags: string[]];

/** The Node that runs the tests, the one that `.ci/run` was started with, which is usually older, and the newest. */
const nodes: Runtime[] = [
  ["this Node", process.execPath, []],
  ["the Node that SYSTEM_NODE names", process.env.SYSTEM_NODE, []],
  ["the Node that NEWEST_NODE names", process.env.NEWEST_NODE, []],
];

const withoutAddon: Runtime = [
  "this Node without the addon",
  process.execPath,
  ["--import", new URL("without-addon.mjs", import.meta.url).href],
];

/**
 * Defines a test for each function in a module's `scenarios`, on each Node. The function runs in a process of its own,
 * with `gc` and with `args`, and passes if that process ends quietly after the function has returned.
 *
 * `addon` says whether they need ndkit's addon, are to be run without it, or both ways.
 */
export async function testScenarios(
  module: URL,
  { args = [] as string[], skip = false, addon = "either" as "either" | "needed" | "absent" | "both" } = {},
): Promise<void> {
  const { scenarios } = await import(module.href);
  const main = `import(${JSON.stringify(module)})
    .then(({ scenarios }) => scenarios[process.argv[1]](...process.argv.slice(2)))
    .then(() => console.log("finished"))`;
  const runtimes = { either: nodes, needed: nodes, absent: [withoutAddon], both: [...nodes, withoutAddon] }[
    addon
  ];
  const isSkipped = skip || (addon === "needed" && lacksAddon);
  for (const [title, node, flags] of runtimes) {
    describe.skipIf(isSkipped || (node === undefined && !isCI))(`on ${title}`, () => {
      test.each(Object.keys(scenarios))("%s", async (name) => {
        const command = [...flags, "--expose-gc", "--no-warnings", "-e", main, name, ...args];
        // It rejects if the process ends in a signal, or with an error.
        const output = await promisify(execFile)(node as string, command, {
          timeout: 100_000,
          killSignal: "SIGKILL",
        });
        expect(output).toEqual({ stdout: "finished\n", stderr: "" });
      });
    });
  }
}
