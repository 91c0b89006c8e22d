import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";

test("all of @ndkit/ndarray, with its dependencies, is at most 50 kB minified and gzipped", () => {
  const { outputFiles } = buildSync({
    entryPoints: [join(import.meta.dirname, "../../packages/ndarray/dist/index.js")],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length).toBeLessThanOrEqual(50_000);
});
