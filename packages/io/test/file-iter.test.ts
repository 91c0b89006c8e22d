// What all the iterators over files share.
import { gzipSync } from "node:zlib";
import { FileIter, MNISTIter, NDArrayIter, RecordIter } from "@ndkit/io";
import { arange } from "@ndkit/ndarray";
import { defaultRng } from "@ndkit/random";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  canListOpenFiles,
  collect,
  counting,
  decode,
  epoch,
  failureOf,
  handles,
  mnistFiles,
  openFiles,
  recordFiles,
  saved,
  spell,
  upTo,
} from "./support.ts";

/** Rows 0 to count - 1, each labelled with 100 more, in blocks of one size. */
class CountingIter extends FileIter {
  rowsRead = 0;

  constructor({ count, blockSize = 3, ...options }) {
    super("CountingIter", options, []);
    Object.assign(this, { count, blockSize });
  }

  async *readRows() {
    for (let start = 0; start <= this.count; start += this.blockSize) {
      const data = arange(start, Math.min(start + this.blockSize, this.count));
      this.rowsRead += data.size;
      yield { data, label: data.add(100) };
    }
  }
}

const contents = ({ data, label, index, pad }) => [
  data[0].toArray(),
  label[0].toArray(),
  index.toArray(),
  pad,
];
const calls = fc.array(fc.constantFrom("next", "next", "next", "hasNext", "reset", "hardReset"), {
  size: "+1",
});

async function expectSameAnswers(file, memory, names) {
  const answer = async (iter, name) => (name === "next" ? contents(await iter.next()) : iter[name]());
  for (const name of names) {
    expect(await answer(file, name).catch(String)).toEqual(await answer(memory, name).catch(String));
  }
}

test("any series of calls is answered as by NDArrayIter, whatever the size of the blocks", async () => {
  const property = fc.asyncProperty(upTo(14, 0), upTo(7), upTo(6), handles, calls, async (...drawn) => {
    const [count, blockSize, batchSize, lastBatchHandle, names] = drawn;
    fc.pre(lastBatchHandle !== "discard" || batchSize <= count);
    const memory = new NDArrayIter({
      data: arange(count),
      label: arange(count).add(100),
      batchSize,
      lastBatchHandle,
    });
    await expectSameAnswers(
      new CountingIter({ count, blockSize, batchSize, lastBatchHandle }),
      memory,
      names,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("and so it is with shuffling and parts", async () => {
  const property = fc.asyncProperty(
    upTo(12),
    upTo(4),
    upTo(3),
    fc.nat(2),
    handles,
    calls,
    async (...drawn) => {
      const [count, batchSize, numParts, part, lastBatchHandle, names] = drawn;
      fc.pre(lastBatchHandle !== "discard" || batchSize <= count / numParts);
      const options = {
        batchSize,
        lastBatchHandle,
        numParts,
        partIndex: part % numParts,
        shuffle: true,
        seed: 5,
      };
      const memory = new NDArrayIter({ data: arange(count), label: arange(count).add(100), ...options });
      await expectSameAnswers(new RecordIter({ ...recordFiles(count), decode, ...options }), memory, names);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

const withoutIndex = (count) => ({ records: recordFiles(count).records, decode });
const pixelOf = (image) => Math.round(image[0] * 255);

/** The name, a maker, whether parts take rows in turn, whether it shuffles, and the row that an item of data is. */
const kinds = [
  ["blocks of rows", (count, options) => new CountingIter({ count, ...options }), true, false, Number],
  [
    "RecordIter",
    (count, options) => new RecordIter({ ...withoutIndex(count), ...options }),
    true,
    false,
    Number,
  ],
  [
    "RecordIter with an index",
    (count, options) => new RecordIter({ ...recordFiles(count), decode, ...options }),
    false,
    false,
    Number,
  ],
  [
    "RecordIter, shuffled",
    (count, options) => new RecordIter({ ...withoutIndex(count), shuffle: true, seed: 0, ...options }),
    false,
    true,
    Number,
  ],
  [
    "MNISTIter",
    (count, options) => new MNISTIter({ ...mnistFiles(count), flat: true, shuffle: false, ...options }),
    false,
    false,
    pixelOf,
  ],
  [
    "MNISTIter, shuffled",
    (count, options) => new MNISTIter({ ...mnistFiles(count), flat: true, ...options }),
    false,
    true,
    pixelOf,
  ],
];

test.each(kinds)("%s: each epoch of each part has exactly its rows, with their labels", async (...kind) => {
  const [, make, takesTurns, shuffles, rowOf] = kind;
  const property = fc.asyncProperty(
    upTo(16, 0),
    upTo(4),
    upTo(5),
    handles,
    async (count, numParts, batchSize, handle) => {
      fc.pre(handle !== "discard" || batchSize <= count / numParts);
      const [shortest, longest] = [Math.floor(count / numParts), Math.ceil(count / numParts)];
      const batchesBy = (epochs) => {
        if (handle === "roll_over") return Math.floor((epochs * shortest) / batchSize);
        return (
          epochs * (handle === "discard" ? Math.floor(shortest / batchSize) : Math.ceil(longest / batchSize))
        );
      };
      for (const partIndex of counting(numParts)) {
        const [first, end] = [partIndex, partIndex + 1].map((part) => Math.floor((count * part) / numParts));
        const own = counting(count).filter((row) =>
          takesTurns ? row % numParts === partIndex : row >= first && row < end,
        );
        const iter = make(count, { batchSize, lastBatchHandle: handle, numParts, partIndex });
        const rng = defaultRng(0);
        let held = [];
        for (const number of counting(3)) {
          const order = shuffles
            ? rng
                .permutation(own.length)
                .toArray()
                .map((i) => own[i])
            : own;
          held = [...(handle === "roll_over" ? held : []), ...order];
          const expected = counting(batchesBy(number + 1) - batchesBy(number)).map(() => {
            const rows = held.splice(0, batchSize);
            const pad = handle === "pad" ? batchSize - rows.length : 0;
            rows.push(...counting(pad).map((i) => order[i % order.length] ?? 0));
            return [rows, rows.map((row) => row + 100), rows, pad];
          });
          const found = await collect(iter, contents);
          expect(found.map(([data, ...rest]) => [data.map((item) => rowOf(item)), ...rest])).toEqual(
            expected,
          );
          if (handle === "keep" || handle === "pad") expect(held).toEqual([]);
        }
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("it reads no further than the next batch needs", async () => {
  const iter = new CountingIter({ count: 1e6, blockSize: 10, batchSize: 25 });
  expect(iter.rowsRead).toBe(0);
  await iter.next();
  expect(iter.rowsRead).toBe(30);
});

test("calls that overlap take effect in order", async () => {
  const iter = new CountingIter({ count: 5, batchSize: 2 });
  const answers = await Promise.all([iter.next(), iter.next(), iter.reset(), iter.next(), iter.hasNext()]);
  expect(answers.map((answer) => (answer?.index ? spell(answer) : answer))).toEqual([
    "01",
    "23",
    undefined,
    "01",
    true,
  ]);
});

test("the getters describe the batch last returned, which is a copy", async () => {
  const iter = new CountingIter({ count: 3, batchSize: 2, lastBatchHandle: "pad", dataName: "x" });
  expect(() => iter.getPad()).toThrow("no batch yet");
  (await iter.next()).data[0].fill(9);
  const last = await iter.next();
  expect(last.get("x").toArray()).toEqual([2, 0]);
  expect(iter.getData()).toBe(last.data);
  expect(iter.getLabel()).toBe(last.label);
  expect([iter.getPad(), iter.getIndex().toArray()]).toEqual([1, [2, 0]]);
});

test("the descriptors are known after open, which consumes nothing", async () => {
  const iter = new CountingIter({ count: 3, batchSize: 2 });
  expect(() => iter.provideDataDesc).toThrow("await open() first");
  expect([...(await iter.open()).provideLabel]).toEqual([["label", [2]]]);
  expect(await epoch(iter)).toBe("01 2");
});

test("discard refuses a file with no full batch", async () => {
  const iter = new CountingIter({ count: 3, batchSize: 4, lastBatchHandle: "discard" });
  expect(await failureOf(epoch(iter))).toMatch(/^ArgumentError: .*at most the 3 rows, received 4/);
});

test("an epoch that was left by break cannot go on, but a new loop starts afresh", async () => {
  const iter = new CountingIter({ count: 10, batchSize: 4 });
  for await (const _ of iter) break;
  expect(await failureOf(iter.hasNext())).toMatch(/^NoSuchElementError: .*closed part-way/);
  expect(await epoch(iter)).toBe("0123 4567 89");
});

test("break after the last full batch still rolls the rest over", async () => {
  const iter = new CountingIter({ count: 10, blockSize: 1, batchSize: 4, lastBatchHandle: "roll_over" });
  for await (const { index } of iter) if (index.get(0) === 4) break;
  await iter.reset();
  await iter.open();
  await iter.close();
  expect(await epoch(iter)).toBe("8901 2345 6789");
});

test("an error comes after the batches before it, and never passes for the end", async () => {
  const iter = new RecordIter({ records: recordFiles(5).records.subarray(0, -3), decode, batchSize: 2 });
  expect([spell(await iter.next()), spell(await iter.next())]).toEqual(["01", "23"]);
  for (const call of ["hasNext", "next", "hasNext"]) {
    expect(await failureOf(iter[call]())).toMatch(/^FormatError: RecordIter: the bytes, byte 56: truncated/);
  }
  await iter.reset();
  expect(spell(await iter.next())).toBe("01");
});

test("a stream gives one epoch, and says so at the second", async () => {
  const iter = new RecordIter({ records: new Blob([recordFiles(3).records]).stream(), decode, batchSize: 2 });
  expect(await epoch(iter)).toBe("01 2");
  expect(iter.progress).toEqual({ bytesRead: 36, totalBytes: undefined, rows: 3 });
  expect(await failureOf(epoch(iter))).toMatch(/^FileError: .*can be read only once/);
});

test("break cancels a stream, without waiting for more of it", async () => {
  let isCancelled = false;
  const records = new ReadableStream({
    start: (controller) => controller.enqueue(recordFiles(2).records),
    cancel() {
      isCancelled = true;
    },
  });
  for await (const _ of new RecordIter({ records, decode, batchSize: 2, lastBatchHandle: "roll_over" }))
    break;
  expect(isCancelled).toBe(true);
});

test.each([
  ["in order", (onProgress) => new RecordIter({ ...withoutIndex(9), batchSize: 4, onProgress }), 108],
  [
    "gzipped",
    (onProgress) =>
      new RecordIter({ records: gzipSync(recordFiles(9).records), decode, batchSize: 4, onProgress }),
    gzipSync(recordFiles(9).records).length,
  ],
  ["by index", (onProgress) => new RecordIter({ ...recordFiles(9), decode, batchSize: 4, onProgress }), 108],
  [
    "from two files",
    (onProgress) => new MNISTIter({ ...mnistFiles(9), shuffle: false, batchSize: 4, onProgress }),
    51,
  ],
  ["from memory", (onProgress) => new MNISTIter({ ...mnistFiles(9), batchSize: 4, onProgress }), 51],
])("progress rises to the whole size in each epoch, %s", async (_, make, totalBytes) => {
  const reports = [];
  const iter = make((progress) => reports.push(progress));
  for (const _ of counting(2)) {
    await epoch(iter);
    const bytes = reports.map(({ bytesRead }) => bytesRead);
    expect(bytes).toEqual(bytes.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toEqual({ bytesRead: totalBytes, totalBytes, rows: 9 });
    expect(reports.splice(0).map(({ rows }) => rows)).toEqual([4, 8, 9, 9]);
  }
});

test.each([
  [undefined, "expected an object of options"],
  [{ ...withoutIndex(1), batchSize: 0 }, "batchSize must be"],
  [{ ...withoutIndex(1), lastBatchHandle: "wrap" }, 'received "wrap"'],
  [{ ...withoutIndex(1), numParts: 2, partIndex: 2 }, "partIndex must be below"],
  [{ ...withoutIndex(1), onProgress: true }, "onProgress must be a function"],
  [{ ...withoutIndex(1), dataName: 1 }, "a name must be a string"],
  [{ ...withoutIndex(1), path: "a" }, 'unknown option "path"'],
  [{ decode }, "records must be a path"],
  [{ records: "a" }, "decode must be a function"],
])("bad options are refused at once (%#)", (options, message) => {
  expect(() => new RecordIter(options)).toThrow(message);
});

describe.skipIf(!canListOpenFiles).each([
  [
    "RecordIter",
    (options) => new RecordIter({ records: saved("a.rec", recordFiles(99).records), decode, ...options }),
  ],
  [
    "RecordIter, gzipped",
    (options) =>
      new RecordIter({ records: saved("a.gz", gzipSync(recordFiles(99).records)), decode, ...options }),
  ],
  [
    "RecordIter with an index",
    (options) =>
      new RecordIter({
        records: saved("a.rec", recordFiles(99).records),
        index: saved("a.idx", recordFiles(99).index),
        decode,
        ...options,
      }),
  ],
  [
    "MNISTIter",
    (options) =>
      new MNISTIter({
        image: saved("images", mnistFiles(99).image),
        label: saved("labels", mnistFiles(99).label),
        shuffle: false,
        batchSize: 1,
        ...options,
      }),
  ],
])("%s closes its files", (_, make) => {
  test("at the end, on break, and on an error in the loop", async () => {
    const iter = make();
    await epoch(iter);
    expect(openFiles()).toBe(0);
    for await (const _ of iter) {
      expect(openFiles()).toBeGreaterThan(0);
      break;
    }
    expect(openFiles()).toBe(0);
    await expect(collect(iter, () => null.member)).rejects.toThrow(TypeError);
    expect(openFiles()).toBe(0);
  });

  test("when it is stepped to the end, reset or disposed", async () => {
    const iter = make({ batchSize: 50 });
    while (await iter.hasNext()) await iter.next();
    expect(openFiles()).toBe(0);
    await iter.reset();
    await iter.next();
    await iter.reset();
    expect(openFiles()).toBe(0);
    {
      await using disposed = iter;
      await disposed.hasNext();
      expect(openFiles()).toBeGreaterThan(0);
    }
    expect(openFiles()).toBe(0);
  });

  test("on an error of its own", async () => {
    const iter = make({ batchSize: 100, lastBatchHandle: "discard" });
    await expect(iter.next()).rejects.toThrow("at most the 99 rows");
    expect(openFiles()).toBe(0);
  });
});
