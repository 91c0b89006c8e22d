// Changesets runs only at a release, so this tries it on a copy of the manifests.
import { cpSync, globSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "./examples.ts";
import { binaries, published, readManifest, run, temporaryFolder } from "./installing.ts";

const copy = temporaryFolder();

test("a change to one package gives them all the same new version", async () => {
  const files = [
    ".changeset",
    "biome.json",
    "package.json",
    "pnpm-workspace.yaml",
    "{packages,binaries}/*/package.json",
  ];
  for (const file of globSync(files, { cwd: root }))
    cpSync(join(root, file), join(copy, file), { recursive: true });
  writeFileSync(join(copy, ".changeset/trial.md"), '---\n"@ndkit/nn": patch\n---\n\nA trial.\n');
  await run(copy, join(root, "node_modules/.bin/changeset"), "version");
  const versions = new Set(
    [...published, ...binaries].map(({ folder }) => readManifest(join(copy, folder)).version),
  );
  expect(versions.size).toBe(1);
  expect(versions).not.toContain(published[0].version);
});
