// Bundles the built package as for a browser.
import { createRequire } from "node:module";
import { expect, test } from "vitest";

// The bundler that the build already uses.
const { build } = createRequire(import.meta.resolve("tsup"))("esbuild");

async function bundle(names, splitting) {
  const stdin = { contents: `export { ${names} } from "@ndkit/formats";`, resolveDir: import.meta.dirname };
  const options = { bundle: true, platform: "browser", format: "esm", outdir: "out", write: false };
  const { outputFiles } = await build({ stdin, splitting, ...options });
  const isEntry = ({ path }) => path.endsWith("stdin.js");
  return { entry: outputFiles.find(isEntry).text, all: outputFiles.map(({ text }) => text).join("\n") };
}

const ZIP_LIBRARY = "End of central directory not found";

test("a bundle that reads and writes single arrays has no ZIP library", async () => {
  expect((await bundle("load, saveToBytes", false)).all).not.toContain(ZIP_LIBRARY);
});

test("the ZIP library is a file of its own, and nothing needs eval or Node", async () => {
  const { entry, all } = await bundle("loadNamed, saveNamed", true);
  expect([entry.includes(ZIP_LIBRARY), all.includes(ZIP_LIBRARY)]).toEqual([false, true]);
  expect(all).not.toMatch(/\beval\(|new Function\(|from "node:/);
});
