// The build lets bundlers drop any declaration that a program does not reach. No example may miss what was dropped.
import { spawnSync } from "node:child_process";
import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { lavapipe } from "../../../packages/harness/src/webgpu.ts";
import { examplesIn, root, withAssertions } from "../examples.ts";

const modulesOf = (name) => join(root, "packages", name, "node_modules");
const pages = globSync(["README.md", "docs/*.md"], { cwd: root }).filter(
  (page) => examplesIn(page).length > 0,
);
const env = {
  ...process.env,
  ...(lavapipe.isMissing ? {} : lavapipe.env),
  // What a bundle loads at run time: the addon, koffi and Dawn.
  NODE_PATH: ["native", "pointer", "webgpu"].map(modulesOf).join(delimiter),
};

test.each(pages)("the examples in %s give their results from bundles", (page) => {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const code of examplesIn(page)) {
    buildSync({
      stdin: { contents: withAssertions(code), loader: "ts", resolveDir: folder },
      nodePaths: ["examples", "ndkit", "engine"].map(modulesOf),
      bundle: true,
      logLevel: "error",
      format: "esm",
      platform: "node",
      outfile: join(folder, "example.mjs"),
    });
    const { status, stderr } = spawnSync(process.execPath, ["example.mjs"], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
    expect(status, `${code}\n${stderr}`).toBe(0);
  }
});
