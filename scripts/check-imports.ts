// Fails if a package imports one that it does not declare, depends on one that is not below it, or has a cycle of
// imports among its files. It takes the workspace's root as an optional argument.
import { globSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";
import { importCycles } from "./import-cycles.ts";

/** Lowest first. A package may depend only on those in earlier layers. */
const layers = [
  ["primitives", "harness", "binaries"],
  ["shape", "kernels"],
  ["native"],
  ["engine", "pointer"],
  ["ndarray"],
  ["autograd", "quantized", "random", "sparse", "webgpu"],
  ["fuse", "linalg", "fft", "nn", "formats", "testing"],
  ["stats", "signal"],
  ["io", "interop", "optim", "layers"],
  ["ndkit"],
  ["oracle"],
  ["examples"],
  ["bench", "demo"],
];

/**
 * The published packages that may import Node's modules. The others have to bundle for a browser, and
 * keep such code in src/node, which only the "node" condition of their `imports` leads to.
 */
const nodeOnly = ["native", "pointer", "interop"];

interface Manifest {
  name: string;
  private?: boolean;
  imports?: Record<string, unknown>;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const root = resolve(process.argv[2] ?? ".");
const readManifest = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const shortName = (name: string) => name.replace("@ndkit/", "").replace(/^native-.*/, "binaries");
const layerOf = (name: string) => layers.findIndex((layer) => layer.includes(shortName(name)));
const packageOf = (specifier: string) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

function* layerProblems(manifest: Manifest): Generator<string> {
  const { name, dependencies, optionalDependencies, devDependencies } = manifest;
  if (layerOf(name) < 0) yield `${name} has no place in the layers of scripts/check-imports.ts`;
  for (const other of Object.keys({ ...dependencies, ...optionalDependencies, ...devDependencies })) {
    const isOurs = other === "ndkit" || other.startsWith("@ndkit/");
    if (isOurs && layerOf(other) >= layerOf(name)) yield `${name} depends on ${other}, which is not below it`;
  }
}

function* importProblems(folder: string, manifest: Manifest): Generator<string> {
  const shipped = { ...manifest.dependencies, ...manifest.optionalDependencies };
  const forDevelopment = { ...shipped, ...manifest.devDependencies, ...readManifest(root).devDependencies };
  const isInNodeFolder = (path: string) =>
    manifest.imports !== undefined && !relative(join(folder, "src/node"), path).startsWith("..");
  for (const file of globSync("{src,scripts,test}/**/*.{ts,mts,js,mjs}", { cwd: folder })) {
    const path = join(folder, file);
    const isShipped = file.startsWith("src") && !manifest.private;
    const isForNode = nodeOnly.includes(shortName(manifest.name)) || isInNodeFolder(path);
    for (const { fileName: specifier } of ts.preProcessFile(readFileSync(path, "utf8"), true, true)
      .importedFiles) {
      const problem = `${relative(root, path)} imports ${specifier}`;
      if (specifier.startsWith(".")) {
        const imported = resolve(dirname(path), specifier);
        if (relative(folder, imported).startsWith("..")) yield `${problem}, outside its package`;
        else if (isShipped && !isForNode && isInNodeFolder(imported)) yield `${problem}, which browsers lack`;
      } else if (specifier.startsWith("#")) {
        const isDeclared = Object.keys(manifest.imports ?? {}).some((key) =>
          specifier.startsWith(key.replace("*", "")),
        );
        if (!isDeclared) yield `${problem}, which ${manifest.name} does not declare`;
      } else if (isBuiltin(specifier)) {
        if (isShipped && !isForNode) yield `${problem}, which browsers lack`;
      } else {
        const name = packageOf(specifier);
        const isDeclared = name === manifest.name || name in (isShipped ? shipped : forDevelopment);
        if (!isDeclared) yield `${problem}, which ${manifest.name} does not declare`;
      }
    }
  }
}

const problems = globSync("packages/*/package.json", { cwd: root }).flatMap((file) => {
  const folder = join(root, dirname(file));
  const manifest = readManifest(folder);
  const cycles = importCycles(folder).map(
    (cycle) => `${manifest.name} has an import cycle: ${cycle.join(" → ")}`,
  );
  return [...layerProblems(manifest), ...importProblems(folder, manifest), ...cycles];
});
for (const problem of problems) console.error(problem);
process.exitCode = problems.length === 0 ? 0 : 1;
