// The option `convert` gives what `astype` would, in every format and layout.
import { gzipSync } from "node:zlib";
import { load, loadNamed, saveNamedToBytes, saveToBytes } from "@ndkit/formats";
import { arange } from "@ndkit/ndarray";
import { expect, test } from "vitest";
import {
  concat,
  f32,
  ggufFile,
  hex,
  i32,
  npyFile,
  paramsFile,
  q8Block,
  rejects,
  safetensorsFile,
  saved,
  sparseRecord,
} from "./support.ts";

const waves = (...shape) =>
  arange(shape[0] * shape[1])
    .sin()
    .multiply(300)
    .astype("float32")
    .reshape(shape);
const bytesOf = (x) => Buffer.from(x.toTypedArray().buffer);
// Pieces of several rows, and rows of several pieces.
const [tall, wide] = [waves(701, 1000), waves(2, 300_001)];
const blocks = Array.from({ length: 101 }, (_, i) => q8Block(i));
const quantised = (rows, perRow) =>
  ggufFile({}, [["q", 8, [rows, 32 * perRow], Buffer.alloc(34 * rows * perRow, concat(blocks))]]);

test.each([
  [".npy", await saveToBytes(tall)],
  ["a wide .npy", await saveToBytes(wide)],
  ["a big-endian, column-major .npy", npyFile(">f4", [1000, 701], bytesOf(tall).swap32(), { fortran: true })],
  ["a structured .npy", npyFile("[('a', '<i4'), ('b', '<f4')]", [1], concat(i32(7), f32(1.5)))],
  ["gzip", gzipSync(await saveToBytes(tall), { level: 0 })],
  ["IDX", await saveToBytes(tall, { format: "idx" })],
  ...(await Promise.all(
    ["npz", "safetensors", "params"].map(async (format) => [
      format,
      await saveNamedToBytes({ tall, wide, one: 2.5, flags: [true], none: [] }, { format }),
    ]),
  )),
  ["sparse .params", paramsFile([sparseRecord(2, [2, 2], [1], [5], [0, 0, 1], [1])])],
  [
    "8-bit floats",
    safetensorsFile({ q: { dtype: "F8_E4M3", shape: [2], data_offsets: [0, 2] } }, hex("38c4")),
  ],
  ["GGUF's blocks", quantised(700, 31)],
  ["GGUF's blocks in long rows", quantised(2, 9001)],
])("%s", async (name, file) => {
  const plain = await loadNamed(file);
  for (const [source, dtype, more] of [
    [file, "bfloat16"],
    [saved(file, name), "float64", { mmap: true }],
    [saved(file, `${name} again`), "int16", { shared: true }],
  ]) {
    const converted = await loadNamed(source, { dtype, convert: true, ...more });
    expect([...converted.keys()]).toEqual([...plain.keys()]);
    for (const [key, x] of converted) {
      expect([x.dtype, x.shape, x.isContiguous]).toEqual([dtype, plain.get(key).shape, true]);
      expect(x.equal(plain.get(key).astype(dtype)).all()).toBe(true);
      if (more?.shared && x.size > 0) expect(x.data.buffer).toBeInstanceOf(SharedArrayBuffer);
    }
  }
});

test("blocks are decoded in their order, however the pieces fall", async () => {
  const x = (await loadNamed(quantised(2, 9001))).get("q").reshape([-1, 32]);
  expect(
    x
      .slice(":", 0)
      .equal(arange(18_002, { dtype: "int32" }).remainder(101).divide(2))
      .all(),
  ).toBe(true);
});

test("what astype refuses is refused", async () => {
  const options = { dtype: "float32", convert: true };
  await rejects(load(npyFile("<c8", [1], f32(1, 2)), options), "DTypeError", "drop the imaginary parts");
  await rejects(
    loadNamed(await saveNamedToBytes({ t: ["a"] }), options),
    "DTypeError",
    /"t": cannot convert string/,
  );
  await rejects(load(await saveToBytes([1]), { convert: true }), "ArgumentError", "needs the option dtype");
  await rejects(
    loadNamed(paramsFile([]), { ...options, sparse: true }),
    "ArgumentError",
    "sparse or convert",
  );
  await rejects(load(await saveToBytes([1]), { dtype: "float32" }), "DTypeError", "pass convert: true");
});
