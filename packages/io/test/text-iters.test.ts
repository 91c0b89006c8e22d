import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { ArgumentError, CSVIter, FileError, FormatError, LibSVMIter, PrecisionError } from "@ndkit/io";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";

const bytes = (text) => Buffer.from(text);
const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");
const csv = (text, options?) =>
  new CSVIter({ dataCsv: bytes(text), dataShape: [2], batchSize: 4, ...options });
const libsvm = (text, options?) =>
  new LibSVMIter({ dataLibsvm: bytes(text), dataShape: [3], batchSize: 4, ...options });

async function epoch(iter) {
  const all = { data: [], label: [], index: [] };
  for await (const { data, label, index } of iter) {
    all.data.push(...data[0].toArray());
    all.label.push(...label[0].toArray());
    all.index.push(...index.toArray());
  }
  return all;
}

test("a row is one example, and labels are 0 unless there are some", async () => {
  const iter = csv("\ufeff1,2,3,4\r\n\r\n5,6,7,010\n", { dataShape: [2, 2], dtype: "int32", dataName: "x" });
  expect(
    [...iter.provideDataDesc, ...iter.provideLabelDesc].map(({ name, shape, dtype }) => [name, shape, dtype]),
  ).toEqual([
    ["x", [4, 2, 2], "int32"],
    ["label", [4], "int32"],
  ]);
  expect(await epoch(iter)).toEqual({
    data: [
      [
        [1, 2],
        [3, 4],
      ],
      [
        [5, 6],
        [7, 10],
      ],
    ],
    label: [0, 0],
    index: [0, 1],
  });
  expect((await epoch(await csv("").open())).data).toEqual([]);
});

test.each([
  ["keep", "0123456789", "0123456789"],
  ["pad", "012345678901", "012345678901"],
  ["discard", "01234567", "01234567"],
  ["roll_over", "01234567", "890123456789"],
])("the last batch under %s", async (lastBatchHandle, ...expected) => {
  for (const iter of [
    csv(
      lines(10, (i) => `${i},0,${i}`),
      { lastBatchHandle, labelColumns: [-1] },
    ),
    libsvm(
      lines(10, (i) => `${i} 0:1`),
      { lastBatchHandle },
    ),
  ]) {
    expect([(await epoch(iter)).label.join(""), (await epoch(iter)).label.join("")]).toEqual(expected);
  }
});

test("every record lands in one part, with its label, across quoted newlines and gzip", async () => {
  const note = `"${"a,b\n".repeat(500)}"`;
  await fc.assert(
    fc.asyncProperty(
      fc.nat(80),
      fc.integer({ min: 1, max: 4 }),
      fc.boolean(),
      async (count, numParts, isGzipped) => {
        const pack = isGzipped ? gzipSync : bytes;
        const options = { columns: ["x"], dataShape: [1], labelCsv: pack(lines(count, (i) => 2 * i)) };
        const text = pack(`note,x\n${lines(count, (i) => `${note},${i}`)}`);
        const sparse = pack(lines(count, (i) => `${2 * i} 0:${i} # ${"x".repeat(2000)}`));
        for (const make of [(part) => csv(text, { ...options, ...part }), (part) => libsvm(sparse, part)]) {
          const rows = [];
          for (let partIndex = 0; partIndex < numParts; partIndex++) {
            const { data, label, index } = await epoch(make({ numParts, partIndex }));
            rows.push(...index.map((row, i) => [row, data[i][0], label[i]]));
          }
          expect(rows.sort((a, b) => a[0] - b[0])).toEqual(
            Array.from({ length: count }, (_, i) => [i, i, 2 * i]),
          );
        }
      },
    ),
    { seed: 4, numRuns: 15, examples: [[80, 3, true]] },
  );
});

test("a folder means its files, in order", async () => {
  const dataCsv = mkdtempSync(join(tmpdir(), "ndkit-io-"));
  onTestFinished(() => rmSync(dataCsv, { recursive: true }));
  const files = { "p10.csv": "a,b\n3,4\n", "p2.csv": "a,b\n1,2\n", _SUCCESS: "done" };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dataCsv, name), text);
  expect((await epoch(csv("", { dataCsv }))).data).toEqual([
    [1, 2],
    [3, 4],
  ]);
  writeFileSync(join(dataCsv, "q.csv"), "b,a\n6,5\n");
  await expect(epoch(csv("", { dataCsv }))).rejects.toThrow(/q\.csv.*header/);
  expect((await epoch(csv("", { dataCsv, columns: ["a", "b"] }))).data[2]).toEqual([5, 6]);
});

test("progress counts files that are still to come, and those that are done with", async () => {
  const reports = [];
  const onProgress = ({ bytesRead, totalBytes }) => reports.push([bytesRead, totalBytes]);
  const dataCsv = [bytes("1,2\n"), new Blob(["3,4\n"]), bytes("5,6\n")];
  await epoch(csv("", { dataCsv, batchSize: 1, onProgress }));
  expect(reports).toEqual([4, 8, 12, 12].map((bytesRead) => [bytesRead, 12]));
});

test("files that have been read take no memory", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const folder = mkdtempSync(join(tmpdir(), "ndkit-io-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "part.csv");
  writeFileSync(path, `1,2\n#${"x".repeat(2 ** 18)}\n`);
  const iter = csv("", { dataCsv: Array(100).fill(path), batchSize: 1 });
  const held = () => {
    // The second waits for the buffers that the first has found dead.
    collect();
    collect();
    return process.memoryUsage().arrayBuffers;
  };
  const before = held();
  for (let i = 0; i < 99; i++) await iter.next();
  expect(held() - before).toBeLessThan(2 ** 23);
  await iter.close();
});

test.skipIf(!existsSync("/dev/null"))("LibSVM's first pass does not use up a pipe or a device", () =>
  expect(epoch(libsvm("", { dataLibsvm: "/dev/null" }))).rejects.toThrow("pass zeroBased"),
);

test("an endless stream is read only as far as needed, and closed by break", async () => {
  let [sent, isClosed] = [0, false];
  async function* endless() {
    try {
      for (; ; sent++) yield bytes("1,2\n".repeat(2 ** 12));
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of csv("", { dataCsv: endless() })) break;
  expect([sent < 20, isClosed]).toEqual([true, true]);
});

test("LibSVM labels may be another file's pairs, or lists of classes", async () => {
  const labelLibsvm = bytes("1.0\n-2.0 0:0.125\n");
  expect(await epoch(libsvm("1 0:0.5 2:2\n-2\n", { labelLibsvm, labelShape: [2] }))).toEqual({
    data: [
      [0.5, 0, 2],
      [0, 0, 0],
    ],
    label: [
      [0, 0],
      [0.125, 0],
    ],
    index: [0, 1],
  });
  expect((await epoch(libsvm("0,2 3:1\n 1:1\n", { labelShape: [3] }))).label).toEqual([
    [1, 0, 1],
    [0, 0, 0],
  ]);
});

test("an index 0 late in the file places the first row too", async () => {
  const iter = libsvm(`${"1:2 qid:3 1:5\n".repeat(10_000)}1 0:1\n`, { batchSize: 1 });
  expect((await iter.next()).data[0].toArray()).toEqual([[0, 5, 0]]);
});

test.each([
  [() => csv("1,2,3\n"), "line 1: expected 2 values for dataShape [2], found 3"],
  [() => csv("1,2\n3\n"), "line 2, column 2"],
  [() => csv("1,2\n3,5x\n"), 'line 2, column 2: expected a number, found "5x"'],
  [() => csv("1,2\n3,0x10\n", { dtype: "int64" }), '"0x10"'],
  [() => csv("1,16777217\n"), "float32 would round"],
  [() => csv("1,16777217.0\n"), "float32 would round"],
  [() => csv("1,1.677721700000000000e+07\n"), "float32 would round"],
  [() => csv("1,1e39\n"), "too large for float32"],
  [() => csv("1,2\n,\n3,4\n", { labelCsv: bytes("1\n2\n3\n") }), "pass emptyRows"],
  [() => libsvm("16777217 3:1\n"), "float32 would round"],
  [() => libsvm("1 3:-1e39\n"), "too large for float32"],
  [() => libsvm("1:0.5 3:2\n2:7 3:1\n"), "pass hasLabels"],
  [() => libsvm("1:0.5 2:2\n2:7 3:1\n"), "pass hasLabels"],
  [() => csv("1,2\n3,4\n", { labelCsv: bytes("1\n") }), "the labels end after 1 rows"],
  [() => csv("1,2\n", { labelCsv: bytes("1\n2\n") }), "the labels have more"],
  [() => csv("", { dataCsv: undefined }), "dataCsv must be"],
  [() => csv("", { columns: [0] }), "takes 2 columns"],
  [() => libsvm("1 4:1\n"), "index 4 is past the last of 3"],
  [() => libsvm("1 1:1 2:1\n"), "pass zeroBased"],
  [() => libsvm("", { dataLibsvm: new Blob([]).stream() }), "pass zeroBased"],
  [() => libsvm("", { dataShape: [2, 2] }), "one length"],
  [() => libsvm("", { labelLibsvm: bytes("") }), "more than one value"],
])("refusal %#", (make, message) => expect((async () => epoch(make()))()).rejects.toThrow(message));

test("an empty row that is kept keeps its label", async () => {
  const { data, label } = await epoch(
    csv("1,2\n,\n3,4\n", { labelCsv: bytes("7\n8\n9\n"), emptyRows: "keep" }),
  );
  expect([data.flat(), label]).toEqual([
    [1, 2, Number.NaN, Number.NaN, 3, 4],
    [7, 8, 9],
  ]);
});

test("a measurement may be rounded, and so may anything once the dtype is given", async () => {
  expect((await epoch(csv("1.5e10,6.02e23\n"))).data).toEqual([[1.5e10, 6.02e23].map(Math.fround)]);
  expect((await epoch(libsvm("16777217 3:1\n", { dtype: "float32" }))).label).toEqual([2 ** 24]);
  expect((await epoch(libsvm("1:0.5 3:2\n", { hasLabels: false }))).data).toEqual([[0.5, 0, 2]]);
});

test("errors can be caught by class with no other package", async () => {
  const first = (dataCsv, dataShape = [1]) => new CSVIter({ dataCsv, dataShape }).next();
  await expect(first("no-such-file.csv")).rejects.toBeInstanceOf(FileError);
  await expect(first(new Blob(["1,2\n"]))).rejects.toBeInstanceOf(FormatError);
  await expect(first(new Blob(["16777217\n"]))).rejects.toBeInstanceOf(PrecisionError);
  expect(() => first("a.csv", [0])).toThrow(ArgumentError);
});
