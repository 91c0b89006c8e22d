// What would be published, as npm's linters and a user's project see it.
import { existsSync, globSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build as esbuild } from "esbuild";
import { publint } from "publint";
import { build as vite } from "vite";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { lacksAddon } from "../../packages/harness/src/index.ts";
import { deployments } from "./deploying.ts";
import { root } from "./examples.ts";
import {
  binaries,
  checkProgram,
  checkTypes,
  hostBinary,
  installPacked,
  outputOn,
  packInto,
  programs,
  published,
  readManifest,
  resolutions,
  run,
  runExamples,
  tarballOf,
  temporaryFolder,
  withDependencies,
} from "./installing.ts";

const tarballs = temporaryFolder();
const project = temporaryFolder();
const nodes = [process.execPath, process.env.SYSTEM_NODE].filter(Boolean);
const ourPackagesIn = (folder) => globSync("*", { cwd: join(folder, "node_modules/@ndkit") });

beforeAll(async () => {
  await packInto(tarballs);
  await installPacked(project, tarballs, "ndkit");
});

describe.each(published.map((manifest) => [manifest.name, manifest]))("%s", (name, manifest) => {
  const installed = join(project, "node_modules", name);

  test("has a README and the licence, and nothing to run when it is installed", () => {
    expect(readFileSync(join(installed, "README.md"), "utf8")).toContain(`# ${name}\n`);
    expect(readFileSync(join(installed, "LICENSE"), "utf8")).toContain("Apache License");
    const { scripts = {}, ...fields } = readManifest(installed);
    expect(Object.keys(scripts).filter((script) => /install|^prepare$/.test(script))).toEqual([]);
    expect(existsSync(join(installed, "binding.gyp"))).toBe(false);
    expect(fields).toMatchObject({
      license: "Apache-2.0",
      // That file is not published. Naming it keeps it in the package's own build.
      sideEffects: name === "@ndkit/ndarray" ? ["./src/methods.ts"] : false,
      engines: readManifest(root).engines,
    });
  });

  test("passes publint", async () => {
    const { messages } = await publint({ pkgDir: installed, pack: false });
    expect(messages).toEqual([]);
  });

  test("passes attw", async () => {
    const attw = join(root, "node_modules/.bin/attw");
    const flags = ["--profile", "esm-only", "--no-definitely-typed", "--format", "json"];
    const { analysis } = JSON.parse(await run(tarballs, attw, tarballOf(tarballs, manifest), ...flags));
    expect(analysis.types).toEqual({ kind: "included" });
  });
});

test.each(binaries)("$name says where it runs, and has nothing to run", async (manifest) => {
  const packed = JSON.parse(
    await run(tarballs, "tar", "-xOf", tarballOf(tarballs, manifest), "package/package.json"),
  );
  const [, os, cpu, libc] = manifest.name.split("-");
  expect([packed.os, packed.cpu, packed.libc]).toEqual([
    [os],
    [cpu],
    libc && [libc === "gnu" ? "glibc" : libc],
  ]);
  expect(packed.scripts ?? {}).toEqual({});
});

describe.skipIf(lacksAddon)("the addon and pointers load", () => {
  const entry = "imports.mjs";
  beforeAll(() => writeFileSync(join(project, entry), programs[entry]));

  test.each(nodes)("where %s cannot require an ES module", async (node) => {
    expect(await run(project, node, "--no-experimental-require-module", entry)).toBe(outputOn("native"));
  });

  describe.each(Object.keys(deployments))("after %s", (name) => {
    const server = temporaryFolder();

    test("with the project gone", async () => {
      const file = await deployments[name](project, entry, server);
      // A bundler may have written its paths into the bundle.
      renameSync(project, `${project}-gone`);
      onTestFinished(() => renameSync(`${project}-gone`, project));
      for (const node of nodes) expect(await run(server, node, file)).toBe(outputOn("native"));
    });
  });
});

describe("ndkit, installed from the tarballs", () => {
  test("comes with this platform's binary alone", () => {
    const found = ourPackagesIn(project).filter((name) => name.startsWith("native-"));
    expect(found.map((name) => `@ndkit/${name}`)).toEqual([hostBinary.name]);
  });

  test("has each of its parts as a subpath", async () => {
    const parts = Object.keys(withDependencies("ndkit")[0].dependencies);
    const script = `for (const name of process.argv.slice(1)) {
      const [part, subpath] = [await import(name), await import(name.slice("@".length))];
      assert.deepEqual({ ...subpath }, { ...part });
      console.log(name);
    }`;
    const printed = await run(project, process.execPath, "--input-type=module", "-e", script, ...parts);
    expect(printed.trim().split("\n")).toEqual(parts);
  });

  test.each(nodes)("is imported and required by %s", (node) =>
    checkProgram(project, node, lacksAddon ? "wasm" : "native"),
  );

  test.each(Object.keys(resolutions))("has types under %s", (name) => checkTypes(project, resolutions[name]));

  test("lets a library infer declarations that name no package but ndkit", async () => {
    const library = `import * as nd from "ndkit";
      export const [add, sum, sort, softmax] = [nd.add, nd.sum, nd.sort, nd.softmax] as const;
      export const draws = nd.random.defaultRng(1).normal({ shape: [2] });
      export const next = <D extends nd.DType>(x: nd.NDArray<D>) => x.add(1);
      export const mean = <D extends nd.DType>(x: nd.NDArray<D>) => nd.mean(x);
      export const turn = <S extends readonly number[]>(x: nd.NDArray<"float32", S>) => x.T;
      export const grow = <X extends nd.Operand>(x: X) => nd.exp(x);
      export const square = <D extends nd.DType, S extends readonly number[]>(x: nd.NDArray<D, S>) => x.matmul(x.mT);
      export const fold = <S extends readonly number[]>(x: nd.NDArray<"float32", S>) => x.sum({ axis: 0 }).reshape([-1]);
      export const swap = <S extends readonly number[]>(x: nd.NDArray<"float32", S>) => nd.permuteDims(x, [1, 0]);
      export const list = <D extends nd.DType>(x: nd.NDArray<D>) => x.toArray();`;
    const options = { module: "nodenext" };
    const emitting = { ...options, noEmit: false, declaration: true, emitDeclarationOnly: true };
    await checkTypes(project, { options: emitting, source: library });
    const declarations = readFileSync(join(project, "typed.d.ts"), "utf8");
    expect(declarations.match(/import\("@ndkit.*?\)\.\w+/g)).toBeNull();
    await checkTypes(project, { options, source: declarations.replace(/^export declare/gm, "declare") });
  });

  test("comes with the manual", () => {
    expect(existsSync(join(project, "node_modules/ndkit/docs/getting-started.md"))).toBe(true);
  });

  // Only a function is imported, so this fails if a bundler shakes out the methods.
  const page = `import { array, readCsv } from "ndkit";
    readCsv(new Blob(["a\\n3\\n"])).then(({ data }) => console.log(String(array([2]).multiply(data).sum().item())));`;
  const bundlers = {
    async esbuild() {
      const entryPoints = [join(project, "page.js")];
      const { warnings } = await esbuild({ entryPoints, bundle: true, outdir: join(project, "esbuild") });
      expect(warnings).toEqual([]);
      return "esbuild/page.js";
    },
    async vite() {
      writeFileSync(join(project, "index.html"), '<script type="module" src="page.js"></script>');
      // The polyfill would need a document, and the bundle is run in Node. packages/demo runs one in a browser.
      const { output } = await vite({ root: project, logLevel: "error", build: { modulePreload: false } });
      return `dist/${output.find(({ isEntry }) => isEntry).fileName}`;
    },
  };

  test.each(Object.keys(bundlers))("is bundled for a browser by %s", async (name) => {
    writeFileSync(join(project, "page.js"), page);
    const bundle = await bundlers[name]();
    expect(await run(project, process.execPath, bundle)).toBe("6\n");
    expect(readFileSync(join(project, bundle), "utf8").match(/dlopen|@ndkit\/native-|koffi/g)).toBeNull();
  });
});

describe.each([
  ["@ndkit/primitives", ["primitives"]],
  ["@ndkit/shape", ["primitives", "shape"]],
  ["@ndkit/pointer", ["native", "pointer", "primitives"]],
  ["@ndkit/quantized", ["engine", "kernels", "native", "ndarray", "primitives", "quantized", "shape"]],
  ["@ndkit/webgpu", ["engine", "kernels", "native", "ndarray", "primitives", "shape", "webgpu"]],
  [
    "@ndkit/io",
    [
      "autograd",
      "engine",
      "formats",
      "io",
      "kernels",
      "native",
      "ndarray",
      "primitives",
      "quantized",
      "random",
      "shape",
      "sparse",
    ],
  ],
])("%s, installed alone", (name, expected) => {
  const alone = temporaryFolder();

  test("runs its README with only its own dependencies", async () => {
    await installPacked(alone, tarballs, name);
    const found = ourPackagesIn(alone).filter((name) => !name.startsWith("native-"));
    expect(found.sort()).toEqual(expected);
    const readme = join(withDependencies(name)[0].folder, "README.md");
    for (const node of nodes) await runExamples(alone, readme, node);
  });
});

test("an install from a git URL gets the libraries that the packages need", () => {
  for (const field of ["dependencies", "optionalDependencies"]) {
    const needed = published.flatMap((manifest) => Object.entries(manifest[field] ?? {}));
    const others = needed.filter(([name]) => !name.startsWith("@ndkit/"));
    expect(readManifest(root)[field]).toEqual(Object.fromEntries(others));
  }
});
