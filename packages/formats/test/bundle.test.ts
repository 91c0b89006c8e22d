// Bundles the built package as for a browser.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { crc32, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { crc32 as webCrc32 } from "../src/web/zlib.ts";
import { concat, entriesOf, f32, npyFile, rejects, saved, zipFile } from "./support.ts";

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

test("a bundle that saves, and reads single arrays, has no ZIP library", async () => {
  expect((await bundle("load, saveToBytes, saveNamed", false)).all).not.toContain(ZIP_LIBRARY);
});

test("the ZIP library is a file of its own, and nothing needs eval or Node", async () => {
  const { entry, all } = await bundle("loadNamed, saveNamed", true);
  expect([entry.includes(ZIP_LIBRARY), all.includes(ZIP_LIBRARY)]).toEqual([false, true]);
  expect(all).not.toMatch(/\beval\(|new Function\(|(from |import\()"node:/);
});

test("a bundle inflates with a DecompressionStream, and verifies checksums", async () => {
  const { all } = await bundle("loadNamed", false);
  expect([all.includes("new DecompressionStream(format)"), all.includes("createGunzip")]).toEqual([
    true,
    false,
  ]);
  const { loadNamed } = await import(pathToFileURL(saved(all, "bundle.mjs")).href);
  const file = npyFile("<f4", [1], f32(3.5));
  for (const source of [
    gzipSync(file),
    zipFile([["0.npy", file]]),
    zipFile([["0.npy", file]], { deflate: true }),
  ]) {
    expect(entriesOf(await loadNamed(source))).toEqual([["0", "float32", [3.5]]]);
  }
  await rejects(loadNamed(gzipSync(file).subarray(0, -3)), "FormatError", "the gzip data is damaged");
  await rejects(loadNamed(zipFile([["0.npy", file, { checksum: 1 }]])), "FormatError", "CRC32");
});

test("the browser's CRC-32 is zlib's, in pieces too", () => {
  const bytes = concat(Uint8Array.from({ length: 999 }, (_, i) => i * i));
  expect(webCrc32(bytes.subarray(400), webCrc32(bytes.subarray(0, 400), 0))).toBe(crc32(bytes));
});
