import { createReadStream, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { FileError, FormatError, load } from "@ndkit/formats";
import { ArgumentError, DTypeError, LimitError, PrecisionError } from "@ndkit/primitives";
import * as fc from "fast-check";
import { afterAll, describe, expect, test, vi } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "ndkit-formats-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(bytes, name = "data") {
  const path = join(folder, name);
  writeFileSync(path, bytes);
  return path;
}

function idxFile(code, shape, body = Buffer.alloc(0)) {
  const header = Buffer.alloc(4 + 4 * shape.length);
  header.set([code, shape.length], 2);
  for (const [axis, length] of shape.entries()) header.writeUInt32BE(length, 4 + 4 * axis);
  return Buffer.concat([header, body]);
}

/** Yields every chunk in the same buffer, as a thrifty stream may. */
async function* inChunks(bytes, size) {
  const buffer = Buffer.alloc(size);
  for (let i = 0; i < bytes.length; i += size) yield buffer.subarray(0, bytes.copy(buffer, 0, i));
}

async function expectFailure(loading, type, message) {
  await expect(loading).rejects.toThrow(type);
  await expect(loading).rejects.toThrow(message);
}

const sample = idxFile(0x0b, [2, 2], Buffer.from("0001fffe012c8000", "hex"));
const sampleItems = [
  [1, -2],
  [300, -32768],
];

describe("IDX", () => {
  test.each([
    ["uint8", 0x08, "01ff", [1, 255]],
    ["int8", 0x09, "01ff", [1, -1]],
    ["int16", 0x0b, "0102fffe", [258, -2]],
    ["int32", 0x0c, "01020304fffffffe", [16909060, -2]],
    ["float32", 0x0d, "3fc00000800000007fc00000", [1.5, -0, NaN]],
    ["float64", 0x0e, "3fb999999999999afff0000000000000", [0.1, -Infinity]],
  ])("reads %s", async (dtype, code, hex, items) => {
    const array = await load(idxFile(code, [items.length], Buffer.from(hex, "hex")));
    expect([array.dtype, array.toArray()]).toEqual([dtype, items]);
  });

  test("reads 0-d and empty arrays", async () => {
    expect((await load(idxFile(8, [], Buffer.of(7)))).toArray()).toBe(7);
    expect((await load(idxFile(0x0d, [0, 28, 28]))).shape).toEqual([0, 28, 28]);
  });

  test("converts to a dtype, but never with silent loss", async () => {
    const floats = await load(sample, { dtype: "float32" });
    expect([floats.dtype, floats.toArray()]).toEqual(["float32", sampleItems]);
    await expect(load(sample, { dtype: "uint8" })).rejects.toThrow(PrecisionError);
  });

  test("copies, and leaves the caller's bytes alone", async () => {
    const bytes = Buffer.from(sample);
    (await load(bytes)).fill(0);
    expect(bytes).toEqual(sample);
  });
});

const sources = {
  path: (bytes) => saved(bytes),
  "file URL": (bytes) => pathToFileURL(saved(bytes, "a b")),
  "file URL as text": (bytes) => pathToFileURL(saved(bytes, "a b")).href,
  ArrayBuffer: (bytes) => Uint8Array.from(bytes).buffer,
  "view at an odd offset": (bytes) => {
    const padded = Buffer.concat([Buffer.alloc(3, 9), bytes, Buffer.of(9)]);
    return new DataView(padded.buffer, padded.byteOffset + 3, bytes.length);
  },
  Blob: (bytes) => new Blob([bytes]),
  "web stream": (bytes) => new Blob([bytes]).stream(),
  "Node stream": (bytes) => createReadStream(saved(bytes)),
  "small chunks": (bytes) => inChunks(bytes, Math.ceil(bytes.length / 1000) || 1),
};

describe.each(Object.entries(sources))("from: %s", (_, wrap) => {
  describe.each([
    ["plain", (bytes) => bytes],
    ["gzipped", gzipSync],
  ])("%s", (_, pack) => {
    const read = (bytes) => load(wrap(pack(bytes)));

    test("reads a small file, and one of many chunks", async () => {
      expect((await read(sample)).toArray()).toEqual(sampleItems);
      const body = Buffer.alloc(3_000_001, "a period that no chunk shares");
      expect(body.equals((await read(idxFile(8, [body.length], body))).data)).toBe(true);
    });

    test("refuses every truncation, and trailing bytes", async () => {
      for (let length = 0; length < sample.length; length++) {
        await expectFailure(
          read(sample.subarray(0, length)),
          FormatError,
          length < 2 ? "known" : "truncated",
        );
      }
      await expectFailure(read(Buffer.concat([sample, Buffer.of(0)])), FormatError, /byte 20: .*trailing/);
    });

    test("does not allocate what a lying header asks for", async () => {
      const lying = idxFile(8, [2 ** 25, 2 ** 25], Buffer.alloc(5));
      await expectFailure(read(lying), FormatError, `expected ${2 ** 50} bytes`);
    });
  });
});

describe("errors", () => {
  test("name the file and the place", async () => {
    const path = saved(sample.subarray(0, 15));
    await expect(load(path)).rejects.toThrow(
      `load: ${JSON.stringify(path)}, byte 12: truncated: expected 8 bytes for int16 [2, 2], found 3`,
    );
    await expectFailure(load(new File(["hi"], "a.txt")), FormatError, /"a.txt", byte 0: .* starts 68 69/);
    await expectFailure(load(idxFile(0x0a, [0])), FormatError, /byte 2: .*type code.* found 10/);
  });

  test("a shape past the limits", async () => {
    await expectFailure(load(idxFile(8, Array(33).fill(1))), LimitError, "32 axes");
    await expectFailure(load(idxFile(8, [2 ** 31])), LimitError, "2147483648");
  });

  test("a file that cannot be read", async () => {
    const missing = join(folder, "missing");
    await expectFailure(load(missing), FileError, /missing": cannot be read: no such file/);
    await expectFailure(load(createReadStream(missing)), FileError, "no such file");
    await expectFailure(load(folder), FileError, "found a directory");
  });

  test("a path where there is no file system", async () => {
    const lookUp = vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
    const loading = load("digits.idx");
    lookUp.mockRestore();
    await expectFailure(loading, FileError, "no file system");
  });

  test("bad arguments", async () => {
    for (const source of [undefined, null, 3, [0, 0, 8, 0, 1], new URL("data:,a")]) {
      await expect(load(source)).rejects.toThrow(ArgumentError);
    }
    await expectFailure(load(createReadStream(saved(sample), "utf8")), ArgumentError, "chunks of bytes");
    await expect(load(sample, { type: "int8" })).rejects.toThrow(ArgumentError);
    await expect(load(sample, { dtype: "float" })).rejects.toThrow(DTypeError);
  });

  test("damaged gzip data", async () => {
    const packed = gzipSync(sample);
    for (let length = 2; length < packed.length; length++) {
      await expectFailure(load(packed.subarray(0, length)), FormatError, "gzip data is damaged");
    }
    // The last eight bytes are the checksum and the length.
    packed[packed.length - 8] ^= 1;
    await expectFailure(load(packed), FormatError, "gzip data is damaged");
  });

  test("a stream that fails inside gzip data is not blamed on the data", async () => {
    async function* failing() {
      yield gzipSync(sample).subarray(0, 20);
      throw new Error("unplugged");
    }
    await expectFailure(load(failing()), FileError, "unplugged");
  });

  test("inflating stops at the declared size, and the stream is cancelled", async () => {
    const packed = gzipSync(Buffer.concat([sample, Buffer.alloc(2 ** 24)]), { level: 0 });
    const cancel = vi.fn();
    let sent = 0;
    const stream = new ReadableStream({
      pull(controller) {
        controller.enqueue(packed.subarray(sent, sent + 4096));
        sent += 4096;
        if (sent >= packed.length) controller.close();
      },
      cancel,
    });
    await expectFailure(load(stream), FormatError, "trailing");
    expect(sent).toBeLessThan(2 ** 20);
    expect(cancel).toHaveBeenCalledOnce();
  });

  test.skipIf(!existsSync("/proc/self/fd"))("leave no file open", async () => {
    const paths = [folder, saved("text", "text"), saved(gzipSync(Buffer.alloc(2 ** 22), { level: 0 }))];
    const before = readdirSync("/proc/self/fd").length;
    for (const path of paths) await expect(load(path)).rejects.toThrow();
    expect(readdirSync("/proc/self/fd").length).toBeLessThanOrEqual(before);
  });
});

test.each([
  ["plain", sample],
  ["gzipped", gzipSync(sample)],
])("a mutated %s file gives a named error, or an array that accounts for every byte", async (_, original) => {
  const edit = fc.record({
    at: fc.nat(original.length),
    removed: fc.nat(2),
    inserted: fc.array(fc.nat(255), { maxLength: 2 }),
  });
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const bytes = [...original];
    for (const { at, removed, inserted } of edits) bytes.splice(at, removed, ...inserted);
    const result = await load(Uint8Array.from(bytes)).catch((error) => error);
    if (result instanceof Error) expect(["FormatError", "LimitError"]).toContain(result.name);
    else if (original === sample) expect(4 + 4 * result.ndim + result.nbytes).toBe(bytes.length);
    else expect(result.toArray()).toEqual(sampleItems);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
