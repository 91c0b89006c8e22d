import { existsSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { unpackImageRecord, writeRecordsToBytes } from "@ndkit/formats";
import { RecordIter } from "@ndkit/io";
import { array, zeros } from "@ndkit/ndarray";
import { expect, test } from "vitest";
import {
  canListOpenFiles,
  collect,
  counting,
  decode,
  epoch,
  failureOf,
  openFiles,
  recordFiles,
  saved,
} from "./support.ts";

const { records, index } = recordFiles(6);
const over = (options) => new RecordIter({ records, decode, batchSize: 6, ...options });
const descsOf = (iter) =>
  [...iter.provideDataDesc, ...iter.provideLabelDesc].map(
    ({ name, dtype, shape }) => `${name} ${dtype} ${shape}`,
  );

test.each([
  [(bytes) => ({ data: bytes }), ["data uint8 6,2"]],
  [([a, b]) => ({ data: [[a], [b]], label: [b] }), ["data float64 6,2,1", "label float64 6"]],
  [([a]) => ({ data: String(a), label: Float32Array.of(a, a) }), ["data string 6", "label float32 6,2"]],
  [
    ([a]) => ({ data: [array(a), zeros(3)], label: BigInt(a) }),
    ["data_0 float64 6", "data_1 float64 6,3", "label int64 6"],
  ],
  [
    async ([a]) => ({ data: { z: a, a: true }, label: new Map([["y", a]]) }),
    ["z float64 6", "a bool 6", "y float64 6"],
  ],
])("examples are stacked, and keep their dtypes and names (%#)", async (decode, descs) => {
  const iter = await over({ decode }).open();
  expect(descsOf(iter)).toEqual(descs);
  const batch = await iter.next();
  for (const desc of descs) {
    const [name] = desc.split(" ");
    expect(`${name} ${batch.get(name).dtype} ${batch.get(name).shape}`).toBe(desc);
  }
});

test("the decoder is given each key, and only its own part's records", async () => {
  const keysOf = async (options) => {
    const keys = [];
    await epoch(over({ decode: (bytes, key) => keys.push(key) && decode(bytes), ...options }));
    return keys;
  };
  expect(await keysOf({ numParts: 2, partIndex: 1 })).toEqual([1, 3, 5]);
  expect(await keysOf({ numParts: 2, partIndex: 1, index })).toEqual([997, 996, 995]);
});

test("an index picks the records and their order", async () => {
  const batch = await over({ index: Buffer.from("b\t48\na\t12\n") }).next();
  expect([batch.data[0].toArray(), batch.index.toArray()]).toEqual([
    [4, 1],
    [0, 1],
  ]);
});

test("an index is read once, unless the file changes its size", async () => {
  const once = over({ index: new Blob([index]).stream() });
  expect([await epoch(once), await epoch(once)]).toEqual(["012345", "012345"]);
  const path = saved("growing.rec", records);
  const iter = over({ records: path, shuffle: true, batchSize: 1 });
  expect(await collect(iter)).toHaveLength(6);
  writeFileSync(path, recordFiles(8).records);
  expect(await collect(iter)).toHaveLength(8);
});

test.each([1, 4])("a decoder may use its memory again, with concurrency %i", async (concurrency) => {
  const scratch = new Float32Array(1);
  const batch = await over({
    decode: ([first]) => ({ data: scratch.fill(first) }),
    index,
    concurrency,
  }).next();
  expect(batch.data[0].toArray().flat()).toEqual(counting(6));
});

test.each([
  [undefined, 1],
  [3, 3],
])("with concurrency %s, %i decoders work at once, and order is kept", async (concurrency, most) => {
  const atWork = [0];
  async function slowly(bytes) {
    atWork.push(atWork.at(-1) + 1);
    for (let i = bytes[0]; i < 6; i++) await setImmediate();
    atWork.push(atWork.at(-1) - 1);
    return decode(bytes);
  }
  expect((await over({ decode: slowly, concurrency }).next()).data[0].toArray()).toEqual(counting(6));
  expect(Math.max(...atWork)).toBe(most);
});

test("split records are joined, and passed over whole", async () => {
  const magic = [0x0a, 0x23, 0xd7, 0xce];
  const split = await writeRecordsToBytes(counting(4).map((i) => Uint8Array.of(...magic, i)));
  const rows = async (options) =>
    (
      await over({
        records: split,
        decode: (data) => ({ data }),
        numParts: 2,
        partIndex: 1,
        ...options,
      }).next()
    ).data[0].toArray();
  expect(await rows()).toEqual([
    [...magic, 1],
    [...magic, 3],
  ]);
  expect(await rows({ dialect: "ml-io" })).toEqual([[1], [3]]);
});

test.each([
  [() => JSON.parse("{"), /JSON/],
  [() => Promise.reject("no image"), /"no image"/],
  [
    () => ({ data: [1, 2], label: 0 }),
    /expected data float64 \[\] and label float64 \[\].* returned data float64 \[2\]/,
  ],
  [() => ({ data: 1n, label: 0 }), /returned data int64/],
  [() => ({ data: 1 }), /and label none/],
  [() => ({ data: 1, labels: 0 }), /unknown option "labels"/],
  [() => ({ label: 1 }), /must return some data/],
  [() => undefined, /must return \{ data \}/],
])("a failure to decode names the file, the byte and the record (%#)", async (bad, message) => {
  const iter = over({
    records: saved("a.rec", records),
    batchSize: 2,
    concurrency: 4,
    decode: (bytes, key) => (key === 2 ? bad() : decode(bytes)),
  });
  expect((await iter.next()).index.toArray()).toEqual([0, 1]);
  const failure = await failureOf(iter.next());
  expect(failure).toMatch(/^DecodeError: RecordIter: ".*a.rec", byte 24: record 2 cannot be decoded: /);
  expect(failure).toMatch(message);
  if (canListOpenFiles) expect(openFiles()).toBe(0);
});

test("the decoder's own error is the cause", async () => {
  const cause = new RangeError("too dark");
  await expect(over({ decode: () => Promise.reject(cause) }).next()).rejects.toMatchObject({ cause });
});

test("gzip can be read in order, but not shuffled", async () => {
  expect(await epoch(over({ records: gzipSync(records) }))).toBe("012345");
  expect(await failureOf(over({ records: gzipSync(records), shuffle: true }).next())).toMatch(
    /^FileError: .*out of order/,
  );
});

test("an empty file has no batches, and no shapes", async () => {
  const iter = await over({ records: saved("empty.rec", ""), shuffle: true }).open();
  expect(await epoch(iter)).toBe("");
  expect(() => iter.provideData).toThrow("no rows to tell the shapes");
});

// This file is not part of the repository.
const sample = new URL("../../../../shared/data/recordio/sample.rec", import.meta.url);

test.skipIf(!existsSync(sample))("dmlc-core's sample keeps each label with its id", async () => {
  function decode(record) {
    const { id, label } = unpackImageRecord(record);
    return { data: Number(id), label };
  }
  const { data, label } = await new RecordIter({
    records: sample,
    decode,
    batchSize: 10,
    shuffle: true,
    seed: 1,
  }).next();
  const ids = data[0].toArray();
  expect(ids.toSorted((a, b) => a - b)).toEqual(counting(10).map((i) => i + 1));
  expect(label[0].toArray()).toEqual(ids.map((id) => id % 2));
});
