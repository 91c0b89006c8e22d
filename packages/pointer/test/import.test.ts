import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("importing the package asks only for those of Node's modules that every process has loaded", () => {
  const source = `
    const [asked, { getBuiltinModule }] = [new Set(), process];
    process.getBuiltinModule = (name) => (asked.add(name), getBuiltinModule(name));
    await import("@ndkit/pointer");
    console.log(JSON.stringify([...asked].sort()));`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", source], options);
  expect(JSON.parse(printed)).toEqual(["node:buffer", "node:util/types"]);
});

test("where external buffers are forbidden, each use of a pointer says so", () => {
  const source = `
    const koffi = process.getBuiltinModule("node:module").createRequire(import.meta.url)("koffi");
    // What it does in Electron.
    koffi.view = () => { throw new Error("This runtime does not support external buffers"); };
    const { IntPointer, loadLibrary } = await import("@ndkit/pointer");
    for (const use of [() => new IntPointer(4), () => loadLibrary(null, {})]) {
      try { use(); } catch (error) { console.log(String(error)); }
    }`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", source], options);
  expect(printed).toMatch(/^(LibraryError: pointers need ArrayBuffers .* forbids.*\n){2}$/);
});
