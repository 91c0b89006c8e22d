// Packs the packages, installs them outside the checkout, and uses them there as a user would.
import { execFile } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { afterAll, expect } from "vitest";
import { hostTarget } from "../../packages/native/src/binary.ts";
import { examplesIn, root, withAssertions } from "./examples.ts";

export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

const manifestsIn = (parent) =>
  globSync(`${parent}/*`, { cwd: root }).map((folder) => ({ ...readManifest(join(root, folder)), folder }));

export const published = manifestsIn("packages").filter((manifest) => !manifest.private);
export const binaries = manifestsIn("binaries");
export const hostBinary = binaries.find(({ folder }) => folder.endsWith(hostTarget()));

/** What pnpm and vitest set, NODE_PATH among it, must not lead a program back into the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_PATH|NDKIT_|npm_(package|lifecycle|config_(local_prefix|user_agent)))/.test(name),
  ),
);

export async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A folder that lasts as long as the test file. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** `npm pack` would leave the `workspace:` versions in. */
export function packInto(folder) {
  const filters = [...published, ...binaries].map(({ name }) => `--filter=${name}`);
  return run(
    root,
    "npx",
    "-y",
    readManifest(root).packageManager,
    "pack",
    ...filters,
    "--pack-destination",
    folder,
  );
}

export function tarballOf(folder, { name, version }) {
  return join(folder, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
}

/** The package of that name, and all of ours that it needs. */
export function withDependencies(name) {
  const manifest = published.find((one) => one.name === name);
  if (manifest === undefined) return [];
  const needed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
  return [...new Set([manifest, ...needed.flatMap(withDependencies)])];
}

export function install(project, specifiers, overrides = {}) {
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module", overrides }));
  return run(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...specifiers);
}

/** Installs a package from the tarballs in a folder. npm is offered every binary, and has to choose. */
export function installPacked(project, folder, name) {
  const tarballs = withDependencies(name).map((manifest) => tarballOf(folder, manifest));
  const offered = binaries.map((manifest) => [manifest.name, `file:${tarballOf(folder, manifest)}`]);
  return install(project, tarballs, Object.fromEntries(offered));
}

/** Runs the examples of a page in the project, and checks the results that they show. */
export async function runExamples(project, page, ...runtime) {
  const examples = examplesIn(page);
  expect(examples).not.toEqual([]);
  const compilerOptions = { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2023 };
  for (const code of examples) {
    writeFileSync(join(project, "example.js"), ts.transpile(withAssertions(code), compilerOptions));
    await run(project, ...runtime, "example.js");
  }
}

/** Uses each part that is loaded late: the addon, koffi and both file libraries. */
const PROGRAM = `(async () => {
  const x = nd.array([[1, 2], [3, 4]], { dtype: "float32" });
  const saved = await nd.loadNamed(await nd.saveNamedToBytes({ x: x.matmul(x) }, { compress: true }));
  const table = await nd.readCsv(new Blob(["a,b\\n1,2\\n"]));
  const libc = nd.loadLibrary(null, { abs: { args: ["int32"], returns: "int32" } });
  console.log(JSON.stringify([nd.backend().name, saved.get("x").toArray(), table.columns, libc.abs(-3)]));
})();`;

export const programs = {
  "imports.mjs": `import * as nd from "ndkit";\n${PROGRAM}`,
  "requires.cjs": `const nd = require("ndkit");\n${PROGRAM}`,
};

export const outputOn = (backend) => `["${backend}",[[7,10],[15,22]],["a","b"],3]\n`;

export async function checkProgram(project, node, backend = "native") {
  for (const [file, text] of Object.entries(programs)) {
    writeFileSync(join(project, file), text);
    expect(await run(project, node, file), file).toBe(outputOn(backend));
  }
}

const TYPED = `import * as nd from "ndkit";
import { sizeOf } from "ndkit/shape";
export const size: number = sizeOf([2, 3]);
const scores = nd.softmax(nd.zeros([2, 3], { dtype: "float32" }).matmul(nd.ones([3, 4], { dtype: "float32" })));
export const shape: readonly [2, 4] = scores.shape;
// @ts-expect-error: if the types had not resolved, this would compile.
scores.matmul(scores);
export const inverse: nd.NDArray = nd.linalg.inv(nd.eye(2));
`;

export const resolutions = {
  nodenext: {
    options: { module: "nodenext" },
    source: `${TYPED}export const pointer = new nd.IntPointer(1);`,
  },
  bundler: { options: { module: "esnext", moduleResolution: "bundler" }, source: TYPED },
};

/** Our declarations are checked too, and without Node's types, which a user may not have. */
export async function checkTypes(project, { options, source }) {
  const compilerOptions = { strict: true, noEmit: true, target: "es2022", types: [], ...options };
  writeFileSync(join(project, "typed.ts"), source);
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["typed.ts"] }));
  expect(await run(project, process.execPath, join(root, "node_modules/typescript/bin/tsc"))).toBe("");
}
