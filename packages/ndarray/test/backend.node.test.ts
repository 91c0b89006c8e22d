import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadAddon, usableCores } from "@ndkit/native";
import { allclose, backend, configure, ones } from "@ndkit/ndarray";
import { ArgumentError, LimitError } from "@ndkit/primitives";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { lacksAddon, runNode } from "./processes.ts";

const PROBE = `
  import { backend, ones } from "@ndkit/ndarray";
  try {
    console.log(JSON.stringify({ sum: ones(5000).add(1).sum().item(), ...backend() }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }`;

/** What a fresh process gets when it computes something: its backend, or an error. */
const probe = (options, flags = []) => runNode([...flags, "--input-type=module", "--eval", PROBE], options);

const binaries = join(import.meta.dirname, "../../../binaries");

/** A project with the packages installed. Those of the binaries are there only if their bytes are given, or `null`. */
function install(binary) {
  const project = mkdtempSync(join(tmpdir(), "ndkit-project-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const installed = join(project, "node_modules/@ndkit");
  for (const name of ["primitives", "shape", "kernels", "native", "engine", "ndarray"]) {
    for (const part of ["package.json", "dist"]) {
      cpSync(join(import.meta.dirname, "../..", name, part), join(installed, name, part), {
        recursive: true,
      });
    }
  }
  for (const target of binary === undefined ? [] : readdirSync(binaries)) {
    cpSync(join(binaries, target, "index.js"), join(installed, `native-${target}/index.js`));
    if (binary !== null) writeFileSync(join(installed, `native-${target}/ndkit.node`), binary);
  }
  return project;
}

const onWasm = { sum: 10_000, name: "wasm", isa: "simd128", threads: 1 };

describe("the environment", () => {
  test.skipIf(lacksAddon)("gives by default the best instruction set and every usable core", async () => {
    expect(await probe({ env: { NDKIT_BACKEND: "", NDKIT_THREADS: " " } })).toEqual({
      sum: 10_000,
      name: "native",
      isa: loadAddon().isas()[0],
      threads: Math.min(usableCores(), 256),
      reason: "the native addon loaded",
    });
  });

  test.skipIf(lacksAddon)("can choose the instruction set and the threads", async () => {
    const isa = loadAddon().isas().at(-1);
    const env = { NDKIT_BACKEND: "native", NDKIT_ISA: isa.toUpperCase(), NDKIT_THREADS: "3" };
    expect(await probe({ env })).toMatchObject({ sum: 10_000, name: "native", isa, threads: 3 });
  });

  test("can choose WebAssembly", async () => {
    const env = { NDKIT_BACKEND: " WASM ", NDKIT_THREADS: "4", NDKIT_RECYCLE: "false" };
    expect(await probe({ env })).toEqual({ ...onWasm, reason: 'NDKIT_BACKEND is "wasm"' });
  });

  test.each([
    ["NDKIT_BACKEND", "gpu", '"gpu"'],
    ["NDKIT_ISA", "avx3", '"avx3"'],
    ["NDKIT_THREADS", "0", "0"],
    ["NDKIT_THREADS", "2x", '"2x"'],
    ["NDKIT_RECYCLE", "constructor", '"constructor"'],
  ])("is refused with %s=%s, on any backend", async (name, value, received) => {
    const { error } = await probe({ env: { NDKIT_BACKEND: "wasm", [name]: value } });
    expect(error).toMatch(new RegExp(`^ArgumentError: configure: ${name} must be .*, received ${received}$`));
  });
});

describe("without the addon", () => {
  test("a missing package means WebAssembly, unless the native backend was demanded", async () => {
    // Package managers point NODE_PATH at the workspace's own packages.
    const [cwd, env] = [install(), { NODE_PATH: "" }];
    const { reason, ...found } = await probe({ cwd, env });
    expect(found).toEqual(onWasm);
    expect(reason).toMatch(/^the native addon did not load: the package @ndkit\/native-\S+ is not installed/);
    expect(await probe({ cwd, env: { ...env, NDKIT_BACKEND: "native" } })).toEqual({
      error: `BackendError: configure: NDKIT_BACKEND is "native", but ${reason}`,
    });
  });

  test.each([
    ["missing", null, "it was not built"],
    ["damaged", "not a library", "ndkit.node"],
  ])("so does a %s binary", async (_, binary, reason) => {
    expect(await probe({ cwd: install(binary) })).toEqual({
      ...onWasm,
      reason: expect.stringContaining(reason),
    });
  });

  test("so does --no-addons", async () => {
    expect(await probe({}, ["--no-addons"])).toEqual({
      ...onWasm,
      reason: expect.stringContaining("did not load"),
    });
  });

  test("a runtime without WebAssembly either gets an error that says so", async () => {
    const { error } = await probe({}, ["--no-addons", "--jitless"]);
    expect(error).toMatch(/^BackendError: .* has no WebAssembly, and the native addon did not load/);
  });
});

describe("configure", () => {
  afterEach(() => {
    configure({ backend: undefined, isa: undefined, threads: undefined, recycle: undefined });
  });

  test.skipIf(lacksAddon)("keeps the settings that it is not given, and undefined restores a default", () => {
    const initial = configure({ backend: "native" });
    expect(configure({ threads: 5 })).toEqual({ ...initial, threads: 5 });
    expect(configure({ backend: "wasm" })).toMatchObject({
      name: "wasm",
      threads: 1,
      reason: 'backend is "wasm"',
    });
    expect(configure({ backend: "native" }).threads).toBe(5);
    expect(configure({ threads: undefined })).toEqual(initial);
  });

  test.skipIf(lacksAddon)("refuses what this machine cannot do", () => {
    const before = configure({ backend: "native" });
    expect(() => configure({ isa: process.arch === "x64" ? "neon" : "avx2" })).toThrow(ArgumentError);
    expect(() => configure({ threads: 257 })).toThrow(LimitError);
    expect(configure({})).toEqual(before);
  });

  test.each([
    [{ backend: "gpu" }],
    [{ backend: null }],
    [{ backend: "wasm", isa: "avx3" }],
    [{ isa: null }],
    [{ backend: "wasm", threads: 0 }],
    [{ threads: 1.5 }],
    [{ threads: "2" }],
    [{ recycle: 0 }],
    [{ thread: 2 }],
    ["wasm"],
  ])("refuses %j, and changes nothing", (settings) => {
    const before = backend();
    expect(() => configure(settings)).toThrow(ArgumentError);
    expect(backend()).toEqual(before);
    expect(configure({})).toEqual(before);
    expect(ones(3).sum().item()).toBe(3);
  });

  test("is the only way to change the backend", () => {
    const before = { ...backend() };
    backend().threads = -1;
    expect(backend()).toEqual(before);
  });
});

test("WebAssembly without relaxed SIMD gives the same answers, to rounding", async () => {
  const script = (prelude) => `${prelude};
    const nd = await import("@ndkit/ndarray");
    const x = nd.linspace(-3, 3, 400).reshape([20, 20]);
    console.log(JSON.stringify(x.tanh().matmul(x.exp()).toArray()));`;
  const run = (prelude) =>
    runNode(["--input-type=module", "-e", script(prelude)], { env: { NDKIT_BACKEND: "wasm" } });
  const [relaxed, strict] = [await run(""), await run("WebAssembly.validate = () => false")];
  expect(allclose(relaxed, strict, { rtol: 0, atol: 1e-12 })).toBe(true);
});
