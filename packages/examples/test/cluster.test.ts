import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasNumPy, NumPy } from "@ndkit/oracle";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fillMissing, kMeans, principalComponents, standardize } from "../src/analysis.ts";
import { readMeasurements } from "../src/measurements.ts";

// The UCI Wine data, which is not part of the repository. Its last column is the cultivar.
const wine = join(import.meta.dirname, "../../../../shared/data/csv/wine.csv");

const folder = mkdtempSync(join(tmpdir(), "ndkit-cluster-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Groups of 60, 40 and 20 rows, in columns of unlike units, with one cell missing in every fifth row. */
function birds() {
  const noise = nd.random
    .defaultRng(7)
    .normal({ shape: [120, 3] })
    .toArray();
  const lines = noise.map(([a, b, c], i) => {
    const [size, shade] = i < 60 ? [0, 0] : i < 100 ? [20, 0] : [10, 20];
    const cells = [900 + 30 * (size + a), (size + b) / 100, shade + c];
    if (i % 5 === 0) cells[i % 2] = i % 3 ? "" : "NA";
    return `bird ${i},${cells},2020,`;
  });
  return saved("birds.csv", `name,mass,beak,shade,year,notes\n${lines.join("\n")}\n`);
}

const script = join(import.meta.dirname, "../src/cluster.ts");
const run = (...args) => spawnSync(process.execPath, [script, ...args], { encoding: "utf8" });

test("says what it left out and filled in, and finds the groups", () => {
  const { status, stdout, stderr } = run(birds());
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("Left out (text): name\nLeft out (constant): year\nLeft out (empty): notes\n");
  expect(stdout).toContain("mean: 24\n");
  expect(stdout).toMatch(/\nA +60 .*\nB +40 .*\nC +20 {2}shade 2?\d/);
  expect(stdout).toMatch(/│ +C/);
});

test("one column, with fewer different rows than clusters", () => {
  const { status, stdout, stderr } = run(saved("few.csv", "x\n1\n1\n1\n5\n"));
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/\nA +3 {2}x 1 \(2\)\nB +1 {2}x 5 \(2\)\nThe clusters account for 100.0%/);
});

test.each([
  ["no file", () => [], "expected one file"],
  ["a missing file", () => [join(folder, "absent.csv")], "absent.csv"],
  ["a binary file", () => [saved("image.csv", Buffer.of(0x89, 0x50, 0x4e, 0x47, 0, 0, 0xff))], "image.csv"],
  ["only text", () => [saved("text.csv", "a,b\nc,d\ne,f\n")], "no column of numbers"],
  ["an unknown column", () => [birds(), "--ignore", "wing"], 'no column "wing"'],
  ["half a cluster", () => [birds(), "--clusters", "0.5"], "from 1 to 26"],
])("%s gets one line and a failing status", (_, args, message) => {
  const { status, stdout, stderr } = run(...args());
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(message);
});

describe.skipIf(!process.env.CI && !hasNumPy())("against NumPy (needs Python with NumPy 2)", () => {
  let numpy: NumPy;
  beforeAll(async () => {
    numpy = new NumPy();
    await numpy.setup(readFileSync(new URL("cluster.py", import.meta.url), "utf8"));
  });
  afterAll(() => numpy.close());

  /** Each row's label becomes the first row of its cluster, since the numbering is arbitrary. */
  const partition = (labels) => labels.map((label) => labels.indexOf(label));

  async function compare(path, { ignored, columns, headerLines }) {
    const expected = JSON.parse(await numpy.call("analyse", path, columns, headerLines));
    const standard = standardize(fillMissing((await readMeasurements(path, ignored)).values));
    for (const [name, actual] of Object.entries(principalComponents(standard))) {
      expect(actual.shape, name).toEqual(nd.array(expected[name]).shape);
      expect(actual.subtract(expected[name]).abs().max().item(), name).toBeLessThan(1e-11);
    }
    const { labels, inertia } = kMeans(standard, 3, 1);
    expect(partition(labels.toArray())).toEqual(partition(expected.labels));
    expect(inertia).toBeCloseTo(expected.inertia, 9);
  }

  test("a file with missing cells", () =>
    compare(birds(), { ignored: [], columns: [1, 2, 3], headerLines: 1 }));

  test.skipIf(!existsSync(wine))("the Wine data", () =>
    compare(wine, { ignored: ["13"], columns: [...Array(13).keys()], headerLines: 0 }),
  );
});
