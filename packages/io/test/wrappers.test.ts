import { setImmediate, setTimeout } from "node:timers/promises";
import {
  DataBatch,
  DataPack,
  NDArrayIter,
  NoSuchElementError,
  OutOfStepError,
  PrefetchingIter,
  RecordIter,
  ResizeIter,
  SyncDataIter,
} from "@ndkit/io";
import { arange, zeros } from "@ndkit/ndarray";
import { DataDesc } from "@ndkit/shape";
import { describe, expect, test } from "vitest";
import {
  canListOpenFiles,
  collect,
  decode,
  epoch,
  failureOf,
  openFiles,
  recordFiles,
  saved,
  spell,
} from "./support.ts";

const inMemory = (count, options) =>
  new NDArrayIter({
    data: arange(count),
    label: arange(count).add(100),
    batchSize: 4,
    lastBatchHandle: "pad",
    ...options,
  });
const inFile = (count, options) =>
  new RecordIter({
    records: saved(`${count}.rec`, recordFiles(count).records),
    decode,
    batchSize: 4,
    lastBatchHandle: "pad",
    ...options,
  });
const both = [
  ["arrays", inMemory],
  ["a file", inFile],
];

describe.each(both)("ResizeIter over %s", (_, over) => {
  test.each([
    [4, undefined, ["0123 4567 8901/2 0123", "0123 4567 8901/2 0123"]],
    [4, false, ["0123 4567 8901/2 0123", "4567 8901/2 0123 4567"]],
    [2, { resetInternal: false }, ["0123 4567", "8901/2 0123"]],
    [1, true, ["0123", "0123"]],
    [0, true, ["", ""]],
    [2, { numParts: 2, partIndex: 0 }, ["0123 8901/2", "0123 8901/2"]],
    [2, { numParts: 2, partIndex: 1 }, ["4567 0123", "4567 0123"]],
  ])("of size %i with %j", async (size, options, epochs) => {
    await using iter = new ResizeIter(over(10), size, options);
    expect([await epoch(iter), await epoch(iter)]).toEqual(epochs);
  });

  test("passes the descriptors through, and its getters describe the last batch", async () => {
    await using iter = await new ResizeIter(over(6), 2).open();
    expect([iter.batchSize, [...iter.provideData], [...iter.provideLabel]]).toEqual([
      4,
      [["data", [4]]],
      [["label", [4]]],
    ]);
    expect([await iter.hasNext(), await iter.hasNext()]).toEqual([true, true]);
    await iter.next();
    await iter.next();
    await expect(async () => iter.next()).rejects.toThrow(NoSuchElementError);
    expect([iter.getData()[0], iter.getLabel()[0], iter.getIndex()].map((x) => x.toArray().join())).toEqual([
      "4,5,0,1",
      "104,105,100,101",
      "4,5,0,1",
    ]);
    expect(iter.getPad()).toBe(2);
    await iter.reset();
    expect(() => iter.getPad()).toThrow(NoSuchElementError);
  });

  test("reads through epochs that roll_over leaves empty, but not for ever", async () => {
    const options = { batchSize: 8, lastBatchHandle: "roll_over" };
    expect(await epoch(new ResizeIter(over(3, options), 2))).toBe("01201201 20120120");
    for (const empty of [over(0), over(0, options)]) {
      expect(await failureOf(epoch(new ResizeIter(empty, 1)))).toMatch(
        /^NoSuchElementError: .*no batches to repeat/,
      );
    }
  });

  test("reads on inside other wrappers", async () => {
    for (const wrap of [(iter) => new PrefetchingIter(iter), (iter) => new ResizeIter(iter, 2)]) {
      await using iter = wrap(new ResizeIter(over(10), 2, false));
      expect([await epoch(iter), await epoch(iter)]).toEqual(["0123 4567", "8901/2 0123"]);
    }
  });
});

test("ResizeIter answers at once if its iterator does", () => {
  const iter = new ResizeIter(inMemory(5), 3);
  expect([iter.hasNext(), spell(iter.next()), iter.reset()]).toEqual([true, "0123", undefined]);
  expect(Array.from(iter, spell)).toEqual(["0123", "4012/3", "0123"]);
  expect(() => [...new ResizeIter(inFile(5), 3)]).toThrow("loop with for await");
});

describe.each(both)("PrefetchingIter over %s", (_, over) => {
  test("joins the data and the labels in order, with the first one's index and pad", async () => {
    const other = new NDArrayIter({
      data: { a: arange(20, 26), b: arange(30, 36) },
      batchSize: 4,
      lastBatchHandle: "pad",
    });
    const iter = new PrefetchingIter([over(6), other]);
    const [, last] = await collect(iter);
    expect([...last.data, ...last.label].map((x) => x.get(0))).toEqual([4, 24, 34, 104]);
    expect([spell(last), last.get("b").get(0), iter.batchSize, iter.getPad()]).toEqual(["4501/2", 34, 4, 2]);
    expect([...iter.provideData.keys()]).toEqual(["data", "a", "b"]);
  });

  test("follows the usual protocol", async () => {
    const iter = new PrefetchingIter(over(10, { lastBatchHandle: "roll_over" }));
    expect([await iter.hasNext(), await iter.hasNext()]).toEqual([true, true]);
    expect([await epoch(iter), await epoch(iter)]).toEqual(["0123 4567", "8901 2345 6789"]);
    await expect(iter.next()).rejects.toThrow(NoSuchElementError);
  });

  test("drops what it has read ahead on reset and on dispose", async () => {
    const iter = new PrefetchingIter(over(10));
    await iter.next();
    await iter.reset();
    expect(spell(await iter.next())).toBe("0123");
    await iter.dispose();
    expect(await failureOf(iter.next())).toMatch(/closed part-way/);
    expect(await epoch(iter)).toBe("0123 4567 8901/2");
  });

  test.each([
    [
      9,
      "pad",
      "iterator 0 has a batch of 4 rows with a pad of 2, but iterator 1 has a batch of 4 rows with a pad of 3",
    ],
    [9, "keep", "iterator 0 has a batch of 2 rows with a pad of 0, but iterator 1 has a batch of 1 rows"],
    [8, "pad", "but iterator 1 has ended"],
    [12, "discard", "iterator 0 has ended, but"],
  ])("refuses 10 rows beside %i with %s", async (count, lastBatchHandle, message) => {
    const iter = new PrefetchingIter([over(10, { lastBatchHandle }), over(count, { lastBatchHandle })]);
    expect([spell(await iter.next()), spell(await iter.next())]).toEqual(["0123", "4567"]);
    const failure = await failureOf(iter.next());
    expect([failure.split(":")[0], failure]).toEqual(["OutOfStepError", expect.stringContaining(message)]);
    if (canListOpenFiles) expect(openFiles()).toBe(0);
  });

  test.each([
    ["keep", ["0123 89", "4567 -"]],
    ["pad", ["0123 8901/2", "4567 8901/4"]],
  ])("keeps parts in step with %s", async (lastBatchHandle, epochs) => {
    const parts = [0, 1].map(
      (partIndex) => new PrefetchingIter(over(10, { lastBatchHandle }), { numParts: 2, partIndex }),
    );
    expect([await epoch(parts[0]), await epoch(parts[1])]).toEqual(epochs);
    expect(parts[1].getData()[0].shape).toEqual(parts[1].getIndex().shape);
  });

  test("refuses a renaming that lacks a name", async () => {
    await expect(async () => new PrefetchingIter([over(10)], [{ x: "y" }]).next()).rejects.toThrow(
      'dataNames[0] must rename "data", but has only ["x"]',
    );
    if (canListOpenFiles) expect(openFiles()).toBe(0);
  });
});

test("PrefetchingIter renames, and keeps the layout", async () => {
  const steps = () =>
    new NDArrayIter({
      data: [{ desc: new DataDesc("in", [3, 2], "float32", "TN"), array: zeros([3, 2]) }],
      label: arange(2),
    });
  const [dataNames, labelNames] = [
    [{ in: "a" }, new Map([["in", "b"]])],
    [{ label: "c" }, { label: "d" }],
  ];
  for (const options of [[dataNames, labelNames], [{ dataNames, labelNames }]]) {
    const iter = new PrefetchingIter([steps(), steps()], ...options);
    expect(iter.provideDataDesc.map(String)).toEqual([
      "DataDesc[a,(3,1),float32,TN]",
      "DataDesc[b,(3,1),float32,TN]",
    ]);
    expect((await iter.next()).get("d")).toBe(iter.getLabel()[1]);
  }
});

test("PrefetchingIter reads exactly one batch ahead, and keeps an error for the call that reaches it", async () => {
  const keys = [];
  const failing = (bytes, key) => (keys.push(key) > 4 ? JSON.parse("{") : decode(bytes));
  const iter = new PrefetchingIter(
    new RecordIter({ records: recordFiles(9).records, decode: failing, batchSize: 2 }),
  );
  await iter.next();
  await setImmediate();
  expect(keys).toEqual([0, 1, 2, 3]);
  expect(spell(await iter.next())).toBe("23");
  await setImmediate();
  expect(keys).toHaveLength(5);
  for (const call of ["next", "hasNext"]) expect(await failureOf(iter[call]())).toMatch(/^DecodeError/);
});

test.skipIf(!canListOpenFiles).each([
  ["ResizeIter", () => new ResizeIter(inFile(40), 2)],
  ["PrefetchingIter", () => new PrefetchingIter([inFile(40), inFile(40)])],
  ["both", () => new PrefetchingIter(new ResizeIter(new PrefetchingIter(inFile(40)), 3))],
  ["DataPack", () => new DataPack(() => new ResizeIter(inFile(40), 2, false))],
])("%s closes files at the end and on break", async (_, make) => {
  const iter = make();
  const whole = await epoch(iter);
  expect(openFiles()).toBe(0);
  for await (const _ of iter) {
    expect(openFiles()).toBeGreaterThan(0);
    break;
  }
  expect(openFiles()).toBe(0);
  expect(await epoch(iter)).toBe(whole);
});

test("a DataPack's loops are independent", async () => {
  const pack = new DataPack(() => inMemory(8));
  expect(Array.from(pack, (outer) => `${spell(outer)}: ${Array.from(pack, spell)}`)).toEqual([
    "0123: 0123,4567",
    "4567: 0123,4567",
  ]);
  const files = new DataPack(() => inFile(8));
  expect(await Promise.all([epoch(files), epoch(files)])).toEqual(["0123 4567", "0123 4567"]);
  expect(() => [...files]).toThrow("loop with for await");
});

describe("PrefetchingIter's read ahead", () => {
  /** How many records' decoding had begun when each step began. */
  async function begunAtEachStep(decodeOne, options) {
    let begun = 0;
    const counted = (bytes) => {
      begun++;
      return decodeOne(bytes);
    };
    const records = new RecordIter({ ...recordFiles(32), decode: counted, batchSize: 8, ...options });
    return collect(new PrefetchingIter(records), () => begun);
  }

  test("has started its waits before a step that might block", async () => {
    const slowly = (bytes) => setTimeout(20, decode(bytes));
    const begun = await begunAtEachStep(slowly, { concurrency: 8 });
    expect(begun.map((count, step) => count > 8 * (step + 1) + 7)).toEqual([true, true, true, false]);
  });

  test("does not keep a step waiting for work that only computes", async () => {
    expect((await begunAtEachStep(decode))[1]).toBeLessThan(24);
  });
});

describe.each(both)("shuffles of %s", (_, over) => {
  const shuffled = (options) => over(100, { shuffle: true, batchSize: 50, ...options });

  test.each([
    ["no seeds", {}, {}],
    ["two seeds", { seed: 1 }, { seed: 2 }],
    ["one in order", { seed: 1 }, { shuffle: false }],
    ["two parts", { seed: 1, numParts: 2 }, { seed: 1, numParts: 2, partIndex: 1 }],
  ])("are not joined with %s, unless their rows are unrelated", async (_, ...options) => {
    const joined = (extra) => collect(new PrefetchingIter(options.map(shuffled), extra));
    expect(await failureOf(joined())).toMatch(/^OutOfStepError: .* gives row \d+ where .*sameRows: false/);
    expect((await joined({ sameRows: false }))[0].data).toHaveLength(2);
  });

  test("with one seed are joined row by row", async () => {
    const batches = await collect(new PrefetchingIter([shuffled({ seed: 3 }), shuffled({ seed: 3 })]));
    expect(batches.map(({ data }) => data[0].equal(data[1]).all())).toEqual([true, true]);
  });

  test.each([
    ["ResizeIter", (iter, options) => new ResizeIter(iter, 1, options)],
    ["PrefetchingIter", (iter, options) => new PrefetchingIter(iter, options)],
  ])("need a seed to be cut into parts by %s", async (_, wrap) => {
    for (const inner of [shuffled(), new ResizeIter(shuffled(), 2), new PrefetchingIter(shuffled())])
      expect(() => wrap(inner, { numParts: 2 })).toThrow("shuffles with no seed");
    const rows = [];
    for (const partIndex of [0, 1]) {
      for await (const { index } of wrap(shuffled({ seed: 0 }), { numParts: 2, partIndex }))
        rows.push(...index.toArray());
    }
    expect(new Set(rows).size).toBe(100);
  });
});

describe.each(both)("two loops over %s", (_, over) => {
  const itself = (iter) => iter;
  const resized = (iter) => new ResizeIter(iter, 3);
  const prefetched = (iter) => new PrefetchingIter(iter);
  const packed = (iter) => new DataPack(() => iter);
  const forms = [itself, resized, prefetched, packed];

  test.each(forms.flatMap((outer) => forms.map((inner) => [outer.name, inner.name, outer, inner])))(
    "are refused when nested (%s, %s)",
    async (_outer, _inner, outer, inner) => {
      const iter = over(10);
      const nested = async () => {
        for await (const _ of outer(iter)) await collect(inner(iter));
      };
      await expect(nested).rejects.toThrow(OutOfStepError);
      expect(await epoch(iter)).toBe("0123 4567 8901/2");
    },
  );

  test("side by side, the later gets every row and the earlier is refused", async () => {
    const iter = new PrefetchingIter(over(10));
    const [earlier, later] = await Promise.all([failureOf(epoch(iter)), epoch(iter)]);
    expect([earlier, later]).toEqual([expect.stringContaining("another loop"), "0123 4567 8901/2"]);
  });
});

test("nested synchronous loops are refused, but not an abandoned loop or a step by hand", () => {
  for (const iter of [inMemory(10), new ResizeIter(inMemory(10), 3)]) {
    expect(() => Array.from(iter, () => [...iter])).toThrow(OutOfStepError);
    iter[Symbol.iterator]().next();
    expect(Array.from(iter, () => iter.hasNext() && spell(iter.next()))).toEqual(["4567", false]);
  }
});

test("an iterator of one's own can be wrapped, and its bucket keys come through", async () => {
  class Lengths extends SyncDataIter {
    batchSize = 1;
    provideDataDesc = [new DataDesc("words", [1, 2])];
    provideLabelDesc = [];
    length = 0;
    hasNext = () => this.length < 2;
    next = () =>
      this.setCurrent(new DataBatch({ data: [zeros([1, ++this.length])], bucketKey: this.length }));
    reset() {
      this.length = 0;
    }
    get defaultBucketKey() {
      return 2;
    }
  }
  const iter = new PrefetchingIter(new ResizeIter(new Lengths(), 3));
  expect(await collect(iter, ({ bucketKey }) => bucketKey)).toEqual([1, 2, 1]);
  expect(iter.defaultBucketKey).toBe(2);
});

test.each([
  [() => new ResizeIter([], 1), "expected a DataIter"],
  [() => new ResizeIter(inMemory(4), -1), "size must be"],
  [() => new ResizeIter(inMemory(4), 1, { reset: false }), 'unknown option "reset"'],
  [() => new PrefetchingIter([]), "one or more distinct"],
  [() => new PrefetchingIter(Array(2).fill(inMemory(4))), "one or more distinct"],
  [() => new PrefetchingIter([inMemory(4)], []), "dataNames must list 1 maps"],
  [() => new PrefetchingIter([inMemory(4)], undefined, [{ label: 1 }]), "a name must be a string"],
  [() => new DataPack(inMemory(4)), "expected a function"],
])("bad arguments are refused (%#)", (make, message) => {
  expect(make).toThrow(message);
});
