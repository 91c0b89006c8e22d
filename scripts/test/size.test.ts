import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

// The esbuild that tsup builds the packages with.
const require = createRequire(import.meta.url);
const { buildSync } = createRequire(require.resolve("tsup"))("esbuild");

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
