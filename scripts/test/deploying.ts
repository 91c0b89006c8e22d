// The ways in which a server's program is taken out of its project. Each fills an empty folder, and gives the file to run.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { nodeFileTrace } from "@vercel/nft";
import { build } from "esbuild";
import { expect } from "vitest";
import webpack from "webpack";
import { hostBinary } from "./installing.ts";

function copy(project, folder, paths) {
  for (const path of paths) cpSync(join(project, path), join(folder, path), { recursive: true });
}

async function trace(project, entry, folder) {
  const { fileList } = await nodeFileTrace([join(project, entry)], { base: project });
  // koffi chooses its own binary in a way that no tracer follows, so the manual says to add those.
  copy(project, folder, [...fileList, "node_modules/@koromix"]);
  return entry;
}

/** Of ndkit's packages, only the binary's is beside the bundle. It stays out without being named as external. */
const bundled = (bundle, file) => async (project, entry, folder) => {
  await bundle(join(project, entry), folder, file);
  copy(
    project,
    folder,
    [hostBinary.name, "koffi", "@koromix"].map((name) => `node_modules/${name}`),
  );
  return file;
};

async function withEsbuild(entry, folder, file) {
  const { warnings } = await build({
    entryPoints: [entry],
    outfile: join(folder, file),
    bundle: true,
    platform: "node",
    format: file.endsWith(".mjs") ? "esm" : "cjs",
  });
  expect(warnings).toEqual([]);
}

async function withWebpack(entry, folder, file) {
  const module = file.endsWith(".mjs");
  const stats = await promisify(webpack)({
    entry,
    output: { path: folder, filename: file, module },
    mode: "production",
    optimization: { minimize: false },
    target: "node22",
  });
  expect(stats.toJson("errors-warnings")).toMatchObject({ errors: [], warnings: [] });
}

export const deployments = {
  "tracing by @vercel/nft": trace,
  "esbuild, as an ES module": bundled(withEsbuild, "server.mjs"),
  "esbuild, as CommonJS": bundled(withEsbuild, "server.cjs"),
  "webpack, as an ES module": bundled(withWebpack, "server.mjs"),
  "webpack, as CommonJS": bundled(withWebpack, "server.cjs"),
};
