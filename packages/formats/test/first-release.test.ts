// Text that the first release wrote reads back whole. It is refused only if another table has the same bytes.
import { readCsv, readLibsvm } from "@ndkit/formats";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { firstCsv, firstLibsvm } from "./first-writers.ts";
import { rejects } from "./support.ts";

const RUNS = { seed: 4, numRuns: 3000 };
const series = (length: number, first = 0) => Array.from({ length }, (_, i) => first + i);
const listOf = <T>(item: fc.Arbitrary<T>, length: number) =>
  fc.array(item, { minLength: length, maxLength: length });

const kinds = [
  fc.nat(1),
  fc.nat(9),
  fc.integer({ min: -3000, max: 3000 }),
  fc.nat(3000).map((n) => n / 8),
  fc.double(),
  fc.constantFrom(0, 1, 2, 1.5, Number.NaN),
  fc.constantFrom(2020, 2021, 2022, 0.25, -0, 1e21, 1e-7, -Infinity, Number.NaN),
];
const matrices = fc
  .tuple(fc.constantFrom(...kinds), fc.constantFrom(1, 2, 3, 12), fc.constantFrom(...series(3), 2020, -1, -1))
  .chain(([kind, width, first]) =>
    fc
      .array(listOf(kind, width), { minLength: 1, maxLength: 6 })
      .map((rows) => (first < 0 ? rows : [series(width, first), ...rows])),
  );
const names = fc.option(listOf(fc.constantFrom("x", "mass", "x.min", "na", "none", "NaT"), 12), { freq: 2 });

const isWhole = (value: number) => Number.isSafeInteger(value);

/** Whether pandas writes the same bytes for the rows below, with the first for its names. */
function mayBeNames([first, ...below]: number[][]): boolean {
  if (below.length === 0 || new Set(first).size < first.length) return false;
  const cells = below.flat();
  const steps = first.slice(1).map((value, i) => value - first[i]);
  if (first.every((value, i) => Object.is(value, i)))
    return first.length > 1 && cells.every(isWhole) && cells.some((value, i) => value !== first.length + i);
  const isYears = first.every((value) => isWhole(value) && value >= 1800 && value <= 2100);
  if (isYears && steps.every((step) => step * steps[0] > 0)) return true;
  if (first.length < 2) return false;
  const isInOrder = steps.every((step) => step > 0) || new Set(steps).size === 1;
  const isOverFractions = first.every(isWhole) && !cells.some(isWhole);
  return isOverFractions || (isInOrder && (first.length > 4 || below.length > 2 || !cells.some(isWhole)));
}

/** Whether a German spreadsheet writes the same bytes for whole numbers: 2.354 beside 980. */
function mayBeGrouped(rows: number[][]): boolean {
  const isDotted = (value: number) => /^-?[1-9]\d{0,2}\.\d{3}$/.test(String(value));
  const isDoubtful = (_: number, i: number) => {
    const whole = rows.map((row) => row[i]).filter(isWhole);
    return rows.some((row) => isDotted(row[i])) && whole.length > 0 && whole.every((n) => Math.abs(n) < 1000);
  };
  return (
    rows.flat().every((value) => isDotted(value) || !/\./.test(String(value))) && rows[0].some(isDoubtful)
  );
}

test("CSV reads back with no option, unless another table has the same bytes", async () => {
  let refused = 0;
  await fc.assert(
    fc.asyncProperty(matrices, fc.constantFrom(",", "\t"), names, async (rows, delimiter, pool) => {
      const header = pool?.slice(0, rows[0].length).map((name, i) => (i === 0 ? name : name + i));
      const bytes = Buffer.from(firstCsv(rows, delimiter, header));
      const table = await readCsv(bytes).catch(async (error) => {
        refused++;
        const isAboutMark = error.message.includes("pass decimal");
        const hasTwin = isAboutMark
          ? mayBeGrouped(rows) && (delimiter === "\t" || rows[0].length === 1)
          : (header?.every((name) => /^(na|none|NaT)$/.test(name)) ?? mayBeNames(rows));
        if (!hasTwin) throw error;
        expect(error.message).toMatch(/pass (header|decimal)/);
        return readCsv(bytes, { header: header !== undefined, decimal: "." });
      });
      expect([table.hasNames ? table.columns : undefined, table.data.toArray()]).toEqual([header, rows]);
    }),
    RUNS,
  );
  // Many of these tables are made to look like another.
  expect(refused).toBeLessThan(RUNS.numRuns / 4);
});

test.each([1, 2, 10, 256, 784])("a range in rows of %i keeps its first row", async (width) => {
  for (const height of [1, 2, 120]) {
    const rows = series(height).map((row) => series(width, row * width));
    expect((await readCsv(Buffer.from(firstCsv(rows, ",")))).data.toArray()).toEqual(rows);
  }
});

test("0, 1, 2 over whole numbers is a header only if it counts past a byte, and they are bytes", async () => {
  const read = (width: number, cell: number) =>
    readCsv(Buffer.from(firstCsv([series(width), Array(width).fill(cell)], ",")));
  expect((await read(257, 255)).hasNames).toBe(true);
  await rejects(read(256, 255), "FormatError", "pass header");
  await rejects(read(257, 256), "FormatError", "pass header");
  await rejects(read(257, -1), "FormatError", "pass header");
});

test("weighted LibSVM reads back with no option, unless its bytes are also rows of features in order", async () => {
  const pairs = listOf(fc.tuple(fc.oneof(fc.nat(1), fc.nat(20), fc.double()), fc.oneof(...kinds)), 7);
  await fc.assert(
    fc.asyncProperty(matrices, pairs, async (data, pool) => {
      const [label, weight] = [0, 1].map((i) => data.map((_, row) => pool[row][i]));
      const bytes = Buffer.from(firstLibsvm(data, label, weight));
      const back = await readLibsvm(bytes).catch((error) => {
        const isLeast = (row: number[], i: number) =>
          /^\d+$/.test(String(label[i])) && row.slice(0, label[i]).every((value) => value === 0);
        const hasGap = (row: number[], i: number) => row.slice(label[i]).some((value) => Object.is(value, 0));
        const isMarked = Object.is(data[0].at(-1), 0) && data.some((row, i) => i > 0 && hasGap(row, i));
        if (isMarked || !data.every(isLeast)) throw error;
        expect(error.message).toContain("pass hasLabels");
        return readLibsvm(bytes, { hasLabels: true });
      });
      expect([back.data, back.label, back.weight].map((x) => x.toArray())).toEqual([data, label, weight]);
    }),
    RUNS,
  );
});
