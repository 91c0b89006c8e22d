import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { check, hasNumPy, NumPy, ordinary, RawArray, sample, uniform } from "@ndkit/oracle";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { buildIndex, openEmbeddings, search } from "../src/search.ts";
import { createBlock, createCache, forward } from "../src/transformer.ts";
import { prepare, suppress } from "../src/vision.ts";

test.each([
  ["search", /row 7 is nearest to 7, .*\n.*row 1234 is nearest to 1234, /],
  ["vision", /float32 \[1, 3, 224, 224\]\nboxes kept: 1, 2\n/],
  ["transformer", /at most (0\.0e\+0|\d\.\de-[6-9])\n/],
])("%s.ts runs on its own", (name, output) => {
  const script = fileURLToPath(new URL(`../src/${name}.ts`, import.meta.url));
  const { stdout, stderr } = spawnSync(process.execPath, [script], { encoding: "utf8" });
  expect(stdout, stderr).toMatch(output);
});

const floats = (shape, values = ordinary) => sample("float32", shape, "dense", values);

/** The same weights, for NumPy. */
function rawWeights(part) {
  if (part instanceof nd.NDArray) return RawArray.of(part);
  if (typeof part === "number") return part;
  return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, rawWeights(inner)]));
}

describe.skipIf(!process.env.CI && !hasNumPy())("against NumPy (needs Python with NumPy 2)", () => {
  let numpy: NumPy;
  beforeAll(async () => {
    numpy = new NumPy();
    await numpy.setup(readFileSync(new URL("references.py", import.meta.url), "utf8"));
  });
  afterAll(() => numpy.close());

  test("the ten nearest embeddings", async () => {
    const problems = await check(numpy, "search", {
      numpy: "search",
      ndkit: (embeddings, queries, k) => search(buildIndex(embeddings), queries, k),
      calls: () => [[floats([3000, 96]), floats([8, 96]), 10]],
      tolerance: { ulps: 4, floor: 1 },
    });
    expect(problems).toEqual([]);
  });

  test.each(["float16", "int8"])("a search of %s embeddings, mapped from disk", async (dtype) => {
    const folder = mkdtempSync(join(tmpdir(), "ndkit-search-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const rng = nd.random.defaultRng(3);
    const embeddings = rng.normal({ shape: [3000, 96], scale: 30 }).astype(dtype);
    const [path, queries] = [
      join(folder, "embeddings.npy"),
      rng.normal({ shape: [8, 96], dtype: "float32" }),
    ];
    await nd.save(path, embeddings);
    const { similarities, rows } = search(buildIndex(await openEmbeddings(path)), queries, 5);
    const expected = await numpy.call(
      "lambda *args: [part.tolist() for part in search(*args, 5).values()]",
      RawArray.of(embeddings),
      RawArray.of(queries),
    );
    expect(rows.toArray()).toEqual(expected[1].map((row) => row.map(Number)));
    expect(nd.allclose(similarities, expected[0], { atol: 1e-6 })).toBe(true);
    await nd.save(path, embeddings.astype("uint8"));
    await expect(openEmbeddings(path)).rejects.toThrow("received uint8 [3000,96]");
  });

  test("a batch of photos, shrunk and enlarged", async () => {
    const photo = (height, width) => sample("uint8", [height, width, 3], "dense", () => 256 * uniform());
    const problems = await check(numpy, "prepare", {
      numpy: "prepare",
      ndkit: prepare,
      calls: () => [
        [
          [photo(240, 321), photo(50, 200)],
          [64, 96],
        ],
      ],
      tolerance: { ulps: 16, floor: 1 },
    });
    expect(problems).toEqual([]);
  });

  test("non-maximum suppression", async () => {
    const corners = (_, i) => 40 * uniform() + (i % 4 < 2 ? 0 : 45);
    const problems = await check(numpy, "suppress", {
      numpy: "suppress",
      ndkit: suppress,
      calls: () => [0, 1, 300].map((count) => [floats([count, 4], corners), floats([count]), 0.45]),
    });
    expect(problems).toEqual([]);
  });

  test.each([
    ["all at once", 1],
    ["a token at a time", 24],
    ["as a prompt and then the rest", [17, 18, 20]],
  ])("a transformer block, run %s, equals NumPy's full pass", async (_, cuts) => {
    const block = createBlock(48, 4, 1);
    const weights = { label: "a block", forNdkit: () => block, forNumPy: () => rawWeights(block) };
    const problems = await check(numpy, "forward", {
      numpy: "forward",
      ndkit(_, sequence) {
        const cache = createCache(block, 30);
        return nd.concat(nd.split(sequence, cuts).map((tokens) => forward(block, tokens, cache)));
      },
      calls: () => [[weights, floats([24, 48])]],
      tolerance: { ulps: 16, floor: 4 },
    });
    expect(problems).toEqual([]);
  });
});
