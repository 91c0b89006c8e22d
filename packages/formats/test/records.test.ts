import { existsSync, promises, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  openRecords,
  packImageRecord,
  RecordFile,
  readRecords,
  unpackImageRecord,
  writeRecords,
  writeRecordsToBytes,
} from "@ndkit/formats";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { concat, f32, folder, hex, i32, i64, inChunks, rejects, saved } from "./support.ts";

const M = hex("0a23d7ce");
const part = (flag, payload) =>
  concat(M, i32((flag << 29) | payload.length), payload, Buffer.alloc(-payload.length & 3));
const textOf = (bytes) => Buffer.from(bytes).toString("latin1");

async function all(source, options) {
  const records = [];
  for await (const record of readRecords(source, options)) records.push(Buffer.from(record));
  return records;
}

async function byKey(source, options) {
  await using file = await openRecords(source, options);
  return await Promise.all(file.keys.map(async (key) => [key, textOf(await file.read(key))]));
}

describe("framing", () => {
  test.each([
    ["no records", [], concat()],
    ["an empty record", [concat()], concat(M, hex("00000000"))],
    [
      "padding",
      [concat("a"), concat("bcde")],
      concat(M, hex("01000000 61000000"), M, hex("04000000"), "bcde"),
    ],
    [
      "the magic inside",
      [concat("ABCD", M, "EF")],
      concat(M, hex("04000020"), "ABCD", M, hex("02000060"), "EF", hex("0000")),
    ],
    ["the magic alone", [M], concat(part(1, ""), part(3, ""))],
    ["the magic twice", [concat(M, M, "x")], concat(part(1, ""), part(2, ""), part(3, "x"))],
    ["the magic unaligned", [concat("A", M)], part(0, concat("A", M))],
  ])("%s", async (_, records, file) => {
    expect(Buffer.from(await writeRecordsToBytes(records))).toEqual(file);
    for (const source of [file, saved(file), gzipSync(file), inChunks(file, 3), new Blob([file])]) {
      expect(await all(source)).toEqual(records);
    }
  });

  test("any records come back, in order and by key", async () => {
    const piece = fc.oneof(fc.constant(M), fc.uint8Array({ maxLength: 5 }), fc.constant(concat("word")));
    const records = fc.array(fc.array(piece).map((pieces) => concat(pieces)));
    const property = fc.asyncProperty(records, async (records) => {
      const bytes = await writeRecordsToBytes(records);
      expect(await all(bytes)).toEqual(records);
      expect(await byKey(bytes)).toEqual(records.map((record, i) => [i, textOf(record)]));
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("records larger than a chunk, from a maker that uses its memory again", async () => {
    const scratch = Buffer.alloc(2 ** 20 + 5);
    function* records() {
      for (const byte of [1, 2]) yield scratch.fill(byte).fill(M, 400_000, 400_004);
    }
    const path = join(folder, "large.rec.gz");
    await writeRecords(path, records());
    expect(gunzipSync(readFileSync(path))).toHaveLength(2 * (2 ** 20 + 20));
    const found = await all(path);
    expect(Array.from(records(), (record, i) => record.equals(found[i]))).toEqual([true, true]);
  });

  test("each record has a buffer of its own", async () => {
    for await (const record of readRecords(concat(part(0, "a"), part(1, ""), part(3, "b")))) {
      expect(record.buffer.byteLength).toBe(record.length);
    }
  });

  test("ML-IO's parts are joined with nothing between them", async () => {
    const uneven = concat(part(1, "abcd"), part(2, "e"), part(3, "f"));
    expect(await all(uneven)).toEqual([concat("abcdef")]);
    expect(await all(uneven, { dialect: "mxnet" })).toEqual([concat("abcd", M, "e", M, "f")]);
    expect(await byKey(concat(part(1, "abcd"), part(3, "e")), { dialect: "ml-io" })).toEqual([[0, "abcde"]]);
    await rejects(all(uneven, { dialect: "mlio" }), "ArgumentError", "dialect must be one of");
  });

  const good = part(0, "good");
  test.each([
    [concat("<html>"), "byte 0: expected RecordIO, whose parts start 0a 23 d7 ce, found a web page"],
    [
      concat(good, "junkjunk"),
      "byte 12: expected RecordIO, whose parts start 0a 23 d7 ce, found 6a 75 6e 6b",
    ],
    [concat(good, M, "x"), "byte 12: truncated: expected 8 bytes for a record's header, found 5"],
    [good.subarray(0, 10), "byte 8: truncated: expected 4 bytes for a record, found 2"],
    [part(0, "a").subarray(0, 9), /byte [89]: truncated/],
    [concat(M, i32(2 ** 29 - 1), "a"), /byte 8: truncated: expected 5368709\d\d bytes/],
    [
      part(1, "abcd"),
      "byte 12: truncated: expected 8 bytes for the header of a split record's next part, found 0",
    ],
    [part(2, ""), "byte 4: expected the start of a record (flag 0 or 1), found flag 2"],
    [part(3, ""), "found flag 3"],
    [part(7, ""), "found flag 7"],
    [concat(part(1, ""), good), "byte 12: expected more of a split record (flag 2 or 3), found flag 0"],
    [concat(part(1, ""), part(1, "")), "found flag 1"],
  ])("a damaged file is refused (%#)", async (file, message) => {
    await rejects(all(saved(file, "bad.rec")), "FormatError", /^readRecords: ".*bad.rec", byte/);
    for (const read of [() => all(file), () => all(inChunks(file, 5)), () => openRecords(file)]) {
      await rejects(read(), "FormatError", message);
    }
  });

  test("any edit gives records that account for every byte, or a named error", async () => {
    const original = concat(part(0, "first"), part(1, "ABCD"), part(2, ""), part(3, "EF"), part(0, ""));
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x1f, 0x20, 0x40, 0x60, 0xff));
    const edit = fc.tuple(
      fc.noBias(fc.nat(original.length)),
      fc.constantFrom(1, 1, 1, 0, 4, 8, 99),
      fc.array(byte, { maxLength: 1 }),
    );
    const outcomeOf = (reading) =>
      reading.catch((error) => void expect(String(error)).toMatch(/^FormatError: .*, byte \d+: /));
    let refused = 0;
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
      const list = [...original];
      for (const [at, removed, inserted] of edits) list.splice(at, removed, ...inserted);
      const bytes = Uint8Array.from(list);
      const before = process.memoryUsage().arrayBuffers;
      const records = await outcomeOf(all(bytes, { dialect: "ml-io" }));
      expect(await outcomeOf(all(inChunks(bytes, 7), { dialect: "ml-io" }))).toEqual(records);
      expect((await outcomeOf(byKey(bytes)))?.length).toBe(records?.length);
      expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 24);
      if (records === undefined) refused++;
      else expect(concat(records).length + 8 * records.length).toBeLessThanOrEqual(bytes.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
    expect([refused > 0, refused < 500]).toEqual([true, true]);
  });
});

describe("the index", () => {
  const file = concat(part(0, "zero"), part(0, "one"), part(0, "two!!"));

  test("keys 2, 0 and 1, read at once, each get their own record", async () => {
    const server = createServer(({ headers }, response) => {
      const start = Number(/\d+/.exec(headers.range)[0]);
      response.writeHead(206, { "content-range": `bytes ${start}-${file.length - 1}/${file.length}` });
      response.end(file.subarray(start));
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    try {
      for (const source of [
        saved(file),
        file,
        new Blob([file]),
        `http://127.0.0.1:${server.address().port}/a.rec`,
      ]) {
        await using records = await openRecords(source, { index: concat("0\t0\n1\t12\n2\t24\n") });
        const found = await Promise.all([2, 0, 1].map((key) => records.read(key)));
        expect(found.map(textOf)).toEqual(["two!!", "zero", "one"]);
      }
    } finally {
      server.close();
    }
  });

  test.each([
    [
      "unsorted keys with gaps",
      "70\t24\n-3\t0\n",
      [
        [70, "two!!"],
        [-3, "zero"],
      ],
    ],
    [
      "a repeated key, of which the last wins",
      "0\t0\n5\t0\n0\t12\n5\t24",
      [
        [0, "one"],
        [5, "two!!"],
      ],
    ],
    [
      "CRLF, a byte-order mark and blank lines",
      "\ufeff1\t12\r\n\r\n0\t0 \r\n",
      [
        [1, "one"],
        [0, "zero"],
      ],
    ],
    [
      "text, and integers too long for a number",
      "温 度\t0\n9007199254740993\t12\n",
      [
        ["温 度", "zero"],
        ["9007199254740993", "one"],
      ],
    ],
    ["nothing", "", []],
  ])("may have %s", async (_, text, entries) => {
    for (const index of [concat(text), inChunks(concat(text), 2), gzipSync(text)]) {
      expect(await byKey(file, { index })).toEqual(entries);
    }
  });

  test("a key may be given as a number, a bigint or text", async () => {
    await using records = await openRecords(file, { index: concat("7\t0\n9007199254740993\t12\n") });
    expect([7, 7n, "7", 9007199254740993n, 9007199254740992n, 0].map((key) => records.has(key))).toEqual([
      true,
      true,
      true,
      true,
      false,
      false,
    ]);
    await rejects(records.read(8), "ArgumentError", 'found no key 8 among its 2: [7, "9007199254740993"]');
    await rejects(records.read(2 ** 53), "ArgumentError", "a key must be");
  });

  test.each([
    ["0\t0\n1 12\n", 'line 2: expected a key, a tab and a byte offset, found "1 12"'],
    ["0\t1.0\tcat.jpg\n", "line 1: expected a key, a tab"],
    ["0\t-4\n", "line 1: expected a key, a tab"],
    [
      "0\t0\n1\t40\n",
      "line 2: expected an offset that is a multiple of 4 within the 40 bytes of the records, found 40",
    ],
    ["0\t2\n", "found 2"],
    ["x".repeat(2 ** 20), "line 1: expected a key, a tab"],
    [file, "expected an index in UTF-8"],
  ])("a damaged one is refused (%#)", async (text, message) => {
    await rejects(
      openRecords(file, { index: saved(text, "bad.idx") }),
      "FormatError",
      /^openRecords: ".*bad.idx", line/,
    );
    await rejects(openRecords(file, { index: concat(text) }), "FormatError", message);
  });

  test("an offset inside a record fails that read alone", async () => {
    const split = concat(part(1, "abcd"), part(3, "efghijkl"));
    await using records = await openRecords(split, { index: concat("0\t0\n1\t12\n2\t20\n") });
    await rejects(records.read(1), "FormatError", "byte 16: expected the start of a record");
    await rejects(records.read(2), "FormatError", "byte 20: expected RecordIO");
    expect(await records.read(0)).toHaveLength(16);
  });

  test("gzip and streams cannot be read by key, but an empty file can be opened", async () => {
    for (const source of [gzipSync(file), inChunks(file, 9)])
      await rejects(openRecords(source), "FileError", "out of order");
    expect(await byKey(saved(""))).toEqual([]);
  });

  test("closing waits for the reads in progress, and refuses later ones", async () => {
    const records = await openRecords(saved(file));
    const reading = records.read(2);
    await records.close();
    expect(textOf(await reading)).toBe("two!!");
    await rejects(records.read(0), "FileError", "has been closed");
  });
});

describe("writing", () => {
  const [path, index] = [join(folder, "out.rec"), join(folder, "out.idx")];
  const onDisk = () => [path, index].map((file) => readFileSync(file, "latin1"));

  test("keys go to the index, and a record without one takes its position", async () => {
    await writeRecords(
      path,
      [[7, "a"], M, ["cat", Uint16Array.of(0x6362)], [2n ** 63n, new ArrayBuffer(0)]],
      { index },
    );
    expect(onDisk()[1]).toBe("7\t0\n1\t12\ncat\t28\n9223372036854775808\t40\n");
    expect((await byKey(path, { index })).map(([, text]) => text)).toEqual(["a", textOf(M), "bc", ""]);
  });

  test("a file can be rewritten from itself", async () => {
    await writeRecords(path, ["a", "b"]);
    await writeRecords(path, readRecords(path), { index });
    expect(await byKey(path, { index })).toEqual([
      [0, "a"],
      [1, "b"],
    ]);
  });

  async function* failing() {
    yield new Uint8Array(2 ** 17);
    throw new RangeError("no more");
  }

  test.each(
    [
      [failing(), { index }, "RangeError", "no more"],
      [["a", 5], { index }, "ArgumentError", "record 1: expected bytes or well-formed text, received 5"],
      [["\ud800"], {}, "ArgumentError", "well-formed"],
      [[[1, "a"], "b"], { index }, "ArgumentError", "record 1: expected distinct keys, received 1 twice"],
      [[["a\n0", "a"]], { index }, "ArgumentError", "a key must be"],
      [[[0.5, "a"]], { index }, "ArgumentError", "a key must be"],
      [new Map([[3, "a"]]), {}, "ArgumentError", "the key 3 would be lost"],
      [
        [new Uint8Array(2 ** 29)],
        {},
        "LimitError",
        "a record may have 536870911 bytes, but this has 536870912",
      ],
      [Uint8Array.of(1), {}, "ArgumentError", "iterable of records"],
      [["a"], { index: join(folder, "missing", "a.idx") }, "FileError", "cannot be written"],
      [["a"], { index: `${folder}/./out.rec` }, "ArgumentError", "a target of its own"],
      [["a"], { index, gzip: true }, "ArgumentError", "can have no index"],
      [["a"], { idx: index }, "ArgumentError", 'unknown option "idx"'],
    ].map(([records, ...rest]) => [() => records, ...rest]),
  )("a failure leaves both old files whole (%#)", async (records, options, name, message) => {
    await writeRecords(path, ["old"], { index });
    const before = onDisk();
    await rejects(writeRecords(path, records(), options), name, message);
    expect(onDisk()).toEqual(before);
    expect(readdirSync(folder).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  });

  const strayFiles = () => readdirSync(folder).filter((name) => name.startsWith(".ndkit-"));

  test.each([1, 2, 3, 4])(
    "if rename %i fails, both old files stay, and at no time are old and new mixed",
    async (failing) => {
      await writeRecords(path, ["old"], { index });
      const [before, rename] = [onDisk(), promises.rename];
      const ages = [];
      using _renames = vi.spyOn(promises, "rename").mockImplementation(async (from, to) => {
        const isOld = [path, index].flatMap((file, i) =>
          existsSync(file) ? [readFileSync(file, "latin1") === before[i]] : [],
        );
        if (ages.push(new Set(isOld).size) === failing) throw new Error("unplugged");
        return rename(from, to);
      });
      await rejects(writeRecords(path, ["new", "er"], { index }), "FileError", "unplugged");
      expect([onDisk(), strayFiles(), ages.includes(2)]).toEqual([before, [], false]);
    },
  );

  test("an index that fails as it is written leaves the old records", async () => {
    await writeRecords(path, ["old"], { index });
    const before = onDisk();
    const full = new WritableStream({ write: () => Promise.reject(new Error("no space")) });
    await rejects(writeRecords(path, ["new", "er"], { index: full }), "FileError", "no space");
    expect([onDisk(), strayFiles()]).toEqual([before, []]);
  });

  test("of two calls at once, the later has both files", async () => {
    await Promise.all([
      writeRecords(path, Array(50).fill(new Uint8Array(10 ** 5)), { index }),
      writeRecords(path, [["k", "later"]], { index }),
    ]);
    expect([await byKey(path, { index }), strayFiles()]).toEqual([[["k", "later"]], []]);
  });

  // Users keep such files, so these must open for ever: add, but never replace.
  test("the stored files are what is written, and can be read", async () => {
    const [stored, storedIndex] = ["images.rec", "images.rec.idx"].map(
      (name) => new URL(`fixtures/${name}`, import.meta.url),
    );
    const records = new Map([
      [5, packImageRecord({ label: 3, id: 5 }, "cat")],
      ["split", packImageRecord({ label: [0.5, 2], id: 2n ** 64n - 1n, id2: 1 }, concat(M, "x"))],
      [2, new Uint8Array()],
    ]);
    await writeRecords(path, records, { index });
    expect(onDisk()).toEqual([stored, storedIndex].map((file) => readFileSync(file, "latin1")));
    expect(await byKey(stored, { index: storedIndex })).toEqual(
      [...records].map(([key, record]) => [key, textOf(record)]),
    );
  });
});

test.skipIf(!existsSync("/proc/self/fd"))("no file stays open", async () => {
  const isOurs = (descriptor) => existsSync(descriptor) && readlinkSync(descriptor).includes("leak.");
  const openFiles = () =>
    readdirSync("/proc/self/fd").filter((name) => isOurs(`/proc/self/fd/${name}`)).length;
  const path = saved(concat(part(0, "a"), part(0, "b"), "junk"), "leak.rec");
  for await (const _ of readRecords(path)) {
    expect(openFiles()).toBe(1);
    break;
  }
  await rejects(all(path), "FormatError");
  await rejects(openRecords(path), "FormatError");
  await rejects(openRecords(path, { index: saved("bad", "leak.idx") }), "FormatError");
  await rejects(openRecords(path, { index: join(folder, "missing") }), "FileError");
  await byKey(path, { index: saved("0\t0", "leak.idx") });
  expect(openFiles()).toBe(0);
});

describe("the image header", () => {
  test.each([
    [{ label: 2.5, id: 7n, id2: 0n }, concat(i32(0), f32(2.5), i64(7, 0), "body")],
    [
      { label: Float32Array.of(4), id: 0n, id2: 2n ** 64n - 1n },
      concat(i32(1), f32(0), i64(0, -1), f32(4), "body"),
    ],
    [
      { label: Float32Array.of(1, Number.NaN, -3), id: 1n, id2: 2n },
      concat(i32(3), f32(0), i64(1, 2), f32(1, Number.NaN, -3), "body"),
    ],
  ])("is packed and unpacked (%#)", (header, bytes) => {
    expect(Buffer.from(packImageRecord(header, "body"))).toEqual(bytes);
    const { body, ...found } = unpackImageRecord(concat("x", bytes).subarray(1));
    expect([found, textOf(body)]).toEqual([header, "body"]);
  });

  test("fractions are rounded, and the defaults are 0", () => {
    expect(unpackImageRecord(packImageRecord({ label: [0.1, 16777216] }, "")).label).toEqual(
      Float32Array.of(0.1, 16777216),
    );
    expect(packImageRecord({}, "")).toEqual(new Uint8Array(24));
  });

  test.each([
    [{ label: 16777217 }, "PrecisionError", "16777217 would become 16777216"],
    [{ label: [1, 16777217] }, "PrecisionError", "16777217"],
    [{ label: 2n ** 53n + 1n }, "PrecisionError", "9007199254740993n"],
    [{ label: 1e39 }, "PrecisionError", "Infinity"],
    [{ label: [] }, "ShapeError", "at least one"],
    [{ label: [[1]] }, "ShapeError", "[1, 1]"],
    [{ label: "cat" }, "DTypeError", "a real number"],
    [{ id: -1 }, "ArgumentError", "id must be"],
    [{ id2: 2 ** 53 }, "ArgumentError", "id2 must be"],
    [{ labels: [1] }, "ArgumentError", "unknown option"],
  ])("a header that would not come back is refused (%#)", async (header, name, message) => {
    await rejects((async () => packImageRecord(header, ""))(), name, message);
  });

  test("a record too short for its header is refused", () => {
    expect(() => unpackImageRecord(new Uint8Array(23))).toThrow(
      "expected 24 bytes for an image header, found 23",
    );
    expect(() => unpackImageRecord(concat(i32(-1), new Uint8Array(24)))).toThrow(
      "with 4294967295 labels, found 28",
    );
  });
});

// Files written by other programs, which are not part of the repository.
const real = new URL("../../../../shared/data/recordio/", import.meta.url);

describe.skipIf(!existsSync(real))("files from elsewhere", () => {
  const read = (name, options) => all(new URL(name, real), options);
  const lengthsOf = (records) => records.map(({ length }) => length);

  test.each([
    ["sample.rec", [...Array(9).fill(44), 54]],
    ["complete_records.pr", Array(5).fill(48)],
    ["train.pb", Array(5).fill(38)],
  ])("%s, which is also written back byte for byte", async (name, lengths) => {
    const records = await read(name);
    expect(lengthsOf(records)).toEqual(lengths);
    expect(Buffer.from(await writeRecordsToBytes(records))).toEqual(readFileSync(new URL(name, real)));
  });

  test("the headers of sample.rec", async () => {
    const images = (await read("sample.rec")).map((record) => unpackImageRecord(record));
    expect(images.map(({ id, label }) => [id, label])).toEqual(
      Array.from({ length: 10 }, (_, i) => [BigInt(i + 1), 1 - (i % 2)]),
    );
    expect([images[0].body.length, textOf(images[0].body.subarray(0, 4))]).toEqual([20, "1\n1\n"]);
  });

  test("split_records.pr is seen to be ML-IO's", async () => {
    expect(await read("split_records.pr")).toEqual(await read("complete_records.pr"));
    expect(lengthsOf(await read("split_records.pr", { dialect: "mxnet" }))).toEqual(Array(5).fill(60));
  });
});

test("a RecordFile has the tag by which Vue leaves it out of a Proxy", () => {
  expect(Object.prototype.toString.call(RecordFile.prototype)).toBe("[object RecordFile]");
});
