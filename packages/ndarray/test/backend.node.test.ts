import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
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

/** A project with these packages installed, but never a binary. */
function install(names) {
  const project = mkdtempSync(join(tmpdir(), "ndkit-project-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const name of ["primitives", "shape", "kernels", "engine", "ndarray", ...names]) {
    for (const part of ["package.json", "dist"]) {
      const target = join(project, "node_modules/@ndkit", name, part);
      cpSync(join(import.meta.dirname, "../..", name, part), target, { recursive: true });
    }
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
  test("a missing binary means WebAssembly, unless the native backend was demanded", async () => {
    const cwd = install(["native"]);
    const reason = `the native addon did not load: @ndkit/native has no binary for ${process.platform}-${process.arch}`;
    expect(await probe({ cwd })).toEqual({ ...onWasm, reason });
    expect(await probe({ cwd, env: { NDKIT_BACKEND: "native" } })).toEqual({
      error: `BackendError: configure: NDKIT_BACKEND is "native", but ${reason}`,
    });
  });

  test("so does a damaged binary", async () => {
    const cwd = install(["native"]);
    const folder = join(cwd, `node_modules/@ndkit/native/prebuilds/${process.platform}-${process.arch}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "ndkit.node"), "not a library");
    expect(await probe({ cwd })).toEqual({ ...onWasm, reason: expect.stringContaining("ndkit.node") });
  });

  test("so does a missing package", async () => {
    const reason = expect.stringContaining("Cannot find module '@ndkit/native'");
    // Package managers point NODE_PATH at the workspace's own packages.
    expect(await probe({ cwd: install([]), env: { NODE_PATH: "" } })).toEqual({ ...onWasm, reason });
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
