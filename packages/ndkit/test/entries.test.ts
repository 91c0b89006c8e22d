import * as interop from "@ndkit/interop";
import * as pointer from "@ndkit/pointer";
import { build } from "esbuild";
import * as nd from "ndkit";
import * as portable from "ndkit/browser";
import { expect, test } from "vitest";
import { evaluate } from "./evaluate.ts";

test("Node gets all that browsers do, and pointers", () => {
  expect({ ...nd }).toEqual({ ...portable, ...pointer, ...interop });
  expect(Object.keys(portable)).toContain("zeros");
  expect(Object.keys(portable)).not.toContain("Pointer");
});

test("a browser bundle never meets koffi or Node's modules", async () => {
  const { metafile, outputFiles } = await build({
    stdin: { contents: 'export * from "ndkit";', resolveDir: import.meta.dirname },
    platform: "browser",
    format: "esm",
    bundle: true,
    write: false,
    metafile: true,
  });
  expect(Object.values(metafile.outputs)[0].exports).toEqual(expect.arrayContaining(Object.keys(portable)));
  expect(Object.keys(metafile.inputs).filter((path) => /koffi|\b(pointer|interop)\/dist/.test(path))).toEqual(
    [],
  );
  expect(outputFiles[0].text).not.toContain("koffi");
});

test("koffi is loaded only when a pointer needs it", async () => {
  const printed = await evaluate(`
    const isLoaded = () => process.report.getReport().sharedObjects.some((path) => path.includes("koffi"));
    nd.zeros(2).sum();
    const before = isLoaded();
    new nd.IntPointer(1);
    console.log(JSON.stringify([before, isLoaded()]));`);
  expect(JSON.parse(printed)).toEqual([false, true]);
});

test("where koffi's binary cannot be loaded, only pointers fail", async () => {
  const source = `
    console.log(String(nd.ones(3).sum().item()));
    try { new nd.IntPointer(1); } catch (error) { console.log(String(error)); }`;
  expect(await evaluate(source, {}, { flags: ["--no-addons"] })).toMatch(
    /^3\nLibraryError: pointers need the package koffi/,
  );
});
