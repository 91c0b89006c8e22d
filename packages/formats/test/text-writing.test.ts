import { readFileSync } from "node:fs";
import { readCsv, readLibsvm, writeCsv, writeCsvToBytes, writeLibsvmToBytes } from "@ndkit/formats";
import { array } from "@ndkit/ndarray";
import { NdkitError } from "@ndkit/primitives";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rejects, saved } from "./support.ts";

const RUNS = { seed: 4, numRuns: 200 };
const textOf = async (data, options?) => Buffer.from(await writeCsvToBytes(data, options)).toString();
const doubles = fc.oneof(fc.double(), fc.constantFrom(0, 1, 1.234, 2020, 1e20));
const matrices = fc
  .integer({ min: 1, max: 4 })
  .chain((width) =>
    fc.array(fc.array(doubles, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 5 }),
  );
const texts = fc
  .array(fc.constantFrom(..."a1é😀 ,;|\t\r\n\"'=-@#."), { maxLength: 6 })
  .map((parts) => parts.join(""));
const dialects = fc.constantFrom(
  {},
  { delimiter: ";" },
  { delimiter: "\t" },
  { delimiter: " " },
  { bom: true, gzip: true },
);

test("any matrix reads back bit for bit, with no options", async () => {
  await fc.assert(
    fc.asyncProperty(matrices, dialects, async (rows, options) => {
      expect((await readCsv(await writeCsvToBytes(rows, options))).data.toArray()).toEqual(rows);
    }),
    RUNS,
  );
});

test("so do decimal commas, under names that are numbers", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(doubles, doubles), { minLength: 1 }), async (rows) => {
      const table = await readCsv(await writeCsvToBytes(rows, { decimal: ",", names: ["7", "3"] }));
      expect([table.columns, table.data.toArray()]).toEqual([["7", "3"], rows]);
    }),
    RUNS,
  );
});

test("any text reads back, and no cell of it begins as a formula does", async () => {
  await fc.assert(
    fc.asyncProperty(texts.filter(Boolean), fc.array(texts, { minLength: 1 }), async (name, cells) => {
      const text = await textOf(
        new Map<string, unknown>([
          [name, cells],
          ["n", cells.map((_, i) => i)],
        ]),
      );
      expect(text).not.toMatch(/(^|[,;\t\r\n])"*([=@]|-[a-z=])/);
      const table = await readCsv(Buffer.from(text), { delimiter: ",", dtype: "string" });
      expect([table.columns[0], table.column(0).toArray()]).toEqual([name, cells]);
    }),
    RUNS,
  );
});

test("text thick with apostrophes and signs reads back", async () => {
  const cell = fc.array(fc.constantFrom(..."''=-,\n\"a1"), { maxLength: 7 }).map((parts) => parts.join(""));
  const cells = await fc.sample(cell, { seed: 4, numRuns: 5000 });
  const text = await textOf({ cells });
  expect(text).not.toMatch(/(^|[,\n])"*(=|-[a=])/);
  const table = await readCsv(Buffer.from(text), { delimiter: ",", dtype: "string", header: true });
  expect(table.column(0).toArray()).toEqual(cells);
  expect(await textOf({ code: ["'-'"], n: [1] })).toBe("code,n\n'-',1\n");
});

test.each([
  [
    ["Ada", "Rome"],
    ["Bo", "Oslo"],
  ],
  [["New York"], ["San Jose"]],
  [
    [0, 1, 2],
    [0.5, 0.25, 0.125],
  ],
  [
    [0, 1, 2],
    [3, 4, 5],
  ],
  [
    [0, 1],
    [7, 4],
  ],
  [
    [2020, 2021],
    [0.5, 0.25],
  ],
  [[2.354], [980]],
])("a first row of %j is not lost as a header", async (...rows) => {
  expect((await readCsv(await writeCsvToBytes(rows))).data.toArray()).toEqual(rows);
});

test.each([
  ["0,+1\n7,4\n", [0, 1], [7, 4]],
  ["-5,-4,-3,-2,-01\n7,4,9,1,1\n", [-5, -4, -3, -2, -1], [7, 4, 9, 1, 1]],
])("integers that could be names are written as %j", async (text, ...rows) => {
  expect(await textOf(array(rows, { dtype: "int32" }))).toBe(text);
  expect((await readCsv(Buffer.from(text))).data.toArray()).toEqual(rows);
  expect((await readCsv(Buffer.from(text), { dtype: "int32" })).data.toArray()).toEqual(rows);
});

test("names over text are read as names, even if one comes again below", async () => {
  const table = await readCsv(await writeCsvToBytes({ word: ["the", "word", "two words"] }));
  expect(table.column("word").toArray()).toEqual(["the", "word", "two words"]);
});

test.each(["bool", "int8", "uint64", "float16", "bfloat16", "float32"])(
  "a view of %s reads back",
  async (dtype) => {
    const x = array([
      [0.1, 100],
      [0, 7.7],
    ]).astype(dtype).T;
    expect((await readCsv(await writeCsvToBytes(x), { dtype })).data.toArray()).toEqual(x.toArray());
  },
);

test("a write copies at once, and one that fails leaves the old file whole", async () => {
  const [path, x] = [saved("", "t.tsv"), array([[1, 2]])];
  const writing = writeCsv(path, x);
  x.set([0, 0], 9);
  await writing;
  await rejects(writeCsv(path, { a: [...Array(50_000).fill("ok"), "\ud800"] }), "ArgumentError", "surrogate");
  await rejects(writeCsv(path, { a: [1], b: [1, 2] }), "ShapeError", '"b" has 2 rows');
  await rejects(writeCsv(path, [[[1]]]), "ShapeError", "[1, 1, 1]");
  await rejects(writeCsv(path, x.astype("complex64")), "DTypeError");
  expect(readFileSync(path, "utf8")).toBe("1\t2\n");
});

test("LibSVM reads back with its width and base", async () => {
  await fc.assert(
    fc.asyncProperty(matrices, fc.boolean(), fc.boolean(), async (data, zeroBased, multilabel) => {
      const label = data.map(([x], i) => (multilabel ? [i % 2, Number(i > 2)] : x));
      const bytes = await writeLibsvmToBytes({ data, label, zeroBased });
      const back = await readLibsvm(bytes, multilabel ? { multilabel, numClasses: 2 } : {});
      expect([back.data.toArray(), back.label.toArray(), back.zeroBased]).toEqual([data, label, zeroBased]);
    }),
    RUNS,
  );
});

test("a lone sign is no formula, and guards can be left out", async () => {
  expect(await textOf({ strand: ["+", "-", "-x"], n: [1, 2, 3] })).toBe("strand,n\n+,1\n-,2\n'-x,3\n");
  expect(await textOf({ "=a": ["=1+1"], n: [1] }, { escapeFormulas: false })).toBe("=a,n\n=1+1,1\n");
});

test("a column of labels is not taken for a list of classes", async () => {
  const bytes = await writeLibsvmToBytes({ data: [[5], [6], [7]], label: [[1], [0], [1]] });
  expect((await readLibsvm(bytes)).label.toArray()).toEqual([1, 0, 1]);
});

test("weights read back even if each label could be an index", async () => {
  const input = {
    data: [
      [0, 2],
      [0, 3],
    ],
    label: [1, 1],
    weight: [0.5, 7],
  };
  const { data, label, weight } = await readLibsvm(await writeLibsvmToBytes(input));
  expect({ data: data.toArray(), label: label.toArray(), weight: weight.toArray() }).toEqual(input);
});

// Files as ndkit has written them. These must open for ever: add, but never replace.
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

test("the fixtures read, and are written again as they are", async () => {
  const table = await readCsv(fixture("table.csv"));
  expect(table.columns.map((name) => [name, table.column(name).toArray()])).toEqual([
    ["=note", ["@home", 'a,"b"\nc']],
    ["id", [9007199254740993n, -1n]],
    ["x", [0.1, Number.NaN]],
    ["ok", [true, false]],
  ]);
  expect(await textOf(table)).toBe(fixture("table.csv").toString());
  const ranking = await readLibsvm(fixture("ranking.svm"));
  expect([ranking.data, ranking.label, ranking.weight, ranking.qid].map((x) => x.toArray())).toEqual([
    [
      [0.5, 0, 0],
      [0, -2, 0],
    ],
    [1, -1],
    [2, 1],
    [7n, 8n],
  ]);
  expect(Buffer.from(await writeLibsvmToBytes(ranking))).toEqual(fixture("ranking.svm"));
});

test("guarded text reads back with no option, lone signs too", async () => {
  const table = await readCsv(fixture("guarded.csv"));
  expect([table.columns, table.column(0).toArray(), table.column(1).toArray()]).toEqual([
    ["+/-", "n"],
    ["+", "-", "=1+1", "@home", "'+", "-it's", "a,=b", "\tx", "'-'"],
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
  ]);
});

test("weighted LibSVM reads back with no option, though each label could be an index", async () => {
  const { data, label, weight } = await readLibsvm(fixture("weighted.svm"));
  expect([data.toArray(), label.toArray(), weight.toArray()]).toEqual([
    [
      [0, 2, 0],
      [0, 0, 1],
      [4, 0, 0],
    ],
    [1, 2, 0],
    [0.5, 7, 1],
  ]);
});

test.each([
  ["table.csv", readCsv],
  ["ranking.svm", readLibsvm],
])("a damaged %s gives a value or a named error", async (name, read) => {
  const pieces = fc.constantFrom(...'",;\t\n\r #:.-e90\0\xff', "", "99999999");
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(80), fc.nat(20), pieces), { maxLength: 6 }), async (edits) => {
      let text = fixture(name).toString("latin1");
      for (const [at, count, piece] of edits) text = text.slice(0, at) + piece + text.slice(at + count);
      await read(Buffer.from(text, "latin1")).catch((error) => expect(error).toBeInstanceOf(NdkitError));
    }),
    { seed: 4, numRuns: 500 },
  );
});
