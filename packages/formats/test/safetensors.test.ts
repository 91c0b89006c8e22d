import { loadHeader, loadNamed, saveNamedToBytes } from "@ndkit/formats";
import { array } from "@ndkit/ndarray";
import { expect, test } from "vitest";
import { concat, entriesOf, f32, hex, i64, inChunks, rejects, safetensorsFile, saved } from "./support.ts";

const tensor = (dtype, shape, start, end) => ({ dtype, shape, data_offsets: [start, end] });
const write = (arrays, options) => saveNamedToBytes(arrays, { format: "safetensors", ...options });

function partsOf(bytes) {
  const file = Buffer.from(bytes);
  const length = file.readUInt32LE(0);
  return {
    length,
    header: JSON.parse(file.toString("utf8", 8, 8 + length)),
    body: [...file.subarray(8 + length)],
  };
}

// After the unaligned one come the lengths that begin as MXNet's, gzip's and IDX's files do.
test.each([58, 0x112, 0x8b1f, 0x088b1f, 0x080000])(
  "reads a file whose header has %i bytes",
  async (length) => {
    const file = safetensorsFile({ w: tensor("F32", [2], 0, 8) }, f32(1.5, -2), length);
    expect(entriesOf(await loadNamed(file))).toEqual([["w", "float32", [1.5, -2]]]);
  },
);

test("keeps the header's order, wherever the items lie", async () => {
  const header = {
    z: tensor("BF16", [], 1, 3),
    none: tensor("I64", [0, 3], 1, 1),
    a: tensor("BOOL", [1], 0, 1),
  };
  expect(entriesOf(await loadNamed(inChunks(safetensorsFile(header, hex("01 c03f")), 5)))).toEqual([
    ["z", "bfloat16", 1.5],
    ["none", "int64", []],
    ["a", "bool", [true]],
  ]);
});

test.each([
  ["F8_E4M3", "00 80 01 08 38 b9 7e 7f ff", [0, -0, 2 ** -9, 2 ** -6, 1, -1.125, 448, NaN, NaN]],
  ["F8_E5M2", "80 01 3c 7b 7c fc 7d", [-0, 2 ** -16, 1, 57344, Infinity, -Infinity, NaN]],
  ["F8_E4M3FNUZ", "00 80 01 40 7f ff", [0, NaN, 2 ** -10, 1, 240, -240]],
  ["F8_E5M2FNUZ", "80 01 40 7f", [NaN, 2 ** -17, 1, 57344]],
  ["F8_E8M0", "00 7f fe ff", [2 ** -127, 1, 2 ** 127, NaN]],
])("widens %s to float32", async (type, bytes, items) => {
  const file = safetensorsFile({ w: tensor(type, [items.length], 0, items.length) }, hex(bytes));
  expect(entriesOf(await loadNamed(file))).toEqual([["w", "float32", items]]);
  expect((await loadHeader(file)).arrays.get("w")).toEqual({
    dtype: "float32",
    shape: [items.length],
    storedAs: type,
  });
});

test("a file's tensors, which are read several at a time, each get their own items", async () => {
  const arrays = Array.from({ length: 50 }, (_, i) => new Uint8Array(1 + 199 * i).fill(i));
  const bytes = await write(arrays);
  const loaded = [...(await loadNamed(saved(bytes))).values()];
  expect(loaded.map(({ data }, i) => Buffer.compare(data, arrays[i]))).toEqual(Array(50).fill(0));
  await rejects(loadNamed(saved(concat(bytes, "x"))), "FormatError", "trailing");
});

test("widens a float8 tensor of many pieces", async () => {
  const count = 2 ** 21 + 3;
  const file = safetensorsFile(
    { w: tensor("F8_E4M3", [count], 0, count) },
    Buffer.alloc(count, hex("384044")),
  );
  const w = (await loadNamed(file)).get("w");
  expect(w.data.every((item, i) => item === 1 + (i % 3))).toBe(true);
});

test("a tensor of an unknown type can be left out", async () => {
  const file = safetensorsFile({ q: tensor("F4", [4], 0, 2), n: tensor("U8", [], 2, 3) }, hex("ffff07"));
  await rejects(
    loadNamed(file),
    "FormatError",
    '"q" is "F4", which ndkit has no dtype for; the option names',
  );
  expect(entriesOf(await loadNamed(file, { names: ["n"] }))).toEqual([["n", "uint8", 7]]);
});

test("a Fortran-ordered array is written row by row", async () => {
  const a = array(
    [
      [1, 4],
      [2, 5],
      [3, 6],
    ],
    { dtype: "uint8" },
  ).T;
  const bytes = await write({ a });
  expect(partsOf(bytes).body).toEqual([1, 2, 3, 4, 5, 6]);
  expect((await loadNamed(bytes)).get("a").toArray()).toEqual([
    [1, 2, 3],
    [4, 5, 6],
  ]);
});

test("every tensor is written at a multiple of its item size", async () => {
  const { length, header } = partsOf(await write({ a: new Uint8Array(3), b: new Int16Array(1), c: [1] }));
  expect(length % 8).toBe(0);
  expect(header).toEqual({
    a: tensor("U8", [3], 10, 13),
    b: tensor("I16", [1], 8, 10),
    c: tensor("F64", [1], 0, 8),
  });
});

test("metadata comes back as it was given", async () => {
  const metadata = JSON.parse('{"format": "pt", "__proto__": "plain", "温度": "{\\"a\\": 1}"}');
  const header = await loadHeader(await write({}, { metadata }));
  expect([header.format, Object.entries(header.metadata)]).toEqual(["safetensors", Object.entries(metadata)]);
  expect((await loadHeader(safetensorsFile({ __metadata__: null }))).metadata).toEqual({});
  expect((await loadHeader(safetensorsFile({ __metadata__: { step: 3 } }))).metadata).toEqual({ step: "3" });
});

test("the header is read without the items", async () => {
  const { arrays } = await loadHeader(safetensorsFile({ w: tensor("F16", [10 ** 6, 10 ** 6], 0, 2e12) }));
  expect(arrays.get("w").shape).toEqual([10 ** 6, 10 ** 6]);
});

const one = (entry, body = f32(1)) => safetensorsFile({ w: entry }, body);
const pair = JSON.stringify(tensor("U8", [1], 1, 2));

test.each([
  [
    "a shape larger than its bytes",
    one(tensor("F32", [2, 2], 0, 4)),
    /byte 8: expected 16 bytes of F32 \[2, 2] for "w"/,
  ],
  ["a cut-off end", one(tensor("F32", [2], 0, 8)), /truncated: expected 8 bytes for the tensors, found 4/],
  ["trailing bytes", one(tensor("U8", [1], 0, 1)), /trailing/],
  ["a gap", one(tensor("U8", [1], 3, 4)), /start at offset 0/],
  [
    "an overlap",
    safetensorsFile({ a: tensor("U8", [2], 0, 2), b: tensor("U8", [1], 1, 2) }, "xy"),
    /"b" to start at offset 2/,
  ],
  [
    "a repeated name",
    safetensorsFile(`{"w":${JSON.stringify(tensor("U8", [1], 0, 1))},"w":${pair}}`, "xy"),
    /offset 0/,
  ],
  ["offsets that fall", one(tensor("U8", [1], 1, 0)), /data_offsets of a start and an end/],
  ["a fractional length", one(tensor("F32", [0.5], 0, 2)), /shape of whole numbers/],
  [
    "a shape of objects",
    one(tensor("F32", [{ constructor: { name: { toString: 1 } } }], 0, 4)),
    /shape of whole/,
  ],
  ["an entry that is a number", one(3), /expected a dtype for "w"/],
  ["nested metadata", safetensorsFile({ __metadata__: { a: {} } }), /text for the metadata "a"/],
  ["broken JSON", safetensorsFile('{"w": '), /byte 8: expected a header of JSON/],
  ["a header that is not UTF-8", concat(i64(8), '{"', hex("ff"), '":0} '), /UTF-8/],
])("refuses %s", async (_, file, message) => {
  await rejects(loadNamed(file), "FormatError", message);
});

test("refuses a header past the limits", async () => {
  await rejects(loadNamed(concat(i64(2e8), "{}")), "LimitError", "100000000 bytes");
  await rejects(
    loadNamed(safetensorsFile(`{"a":${"[".repeat(4e6)}`)),
    "LimitError",
    "keys, lists and objects",
  );
});

test("refuses to write what the format cannot hold", async () => {
  await rejects(write({ t: ["a"] }), "DTypeError", '"t" is string, but safetensors holds only');
  await rejects(write({ z: array([1], { dtype: "complex128" }) }), "DTypeError", "complex128");
  await rejects(write({ __metadata__: [1] }), "ArgumentError", "keeps the name");
  await rejects(write({}, { metadata: { step: 3 } }), "ArgumentError", '"step" must be a well-formed string');
});
