import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { load, loadGguf, loadHeader, loadNamed } from "@ndkit/formats";
import { QuantizedMatrix } from "@ndkit/quantized";
import { describe, expect, test } from "vitest";
import {
  concat,
  entriesOf,
  f32,
  ggufFile,
  ggufList,
  ggufString,
  hex,
  i32,
  i64,
  inChunks,
  npyFile,
  q8Block,
  rejects,
  saved,
  u16,
} from "./support.ts";

const [F32, F16, Q8_0, IQ2_XXS, I8, I16, I32, I64, F64, BF16] = [0, 1, 8, 16, 24, 25, 26, 27, 28, 30];
const halves = (first) => Array.from({ length: 32 }, (_, i) => (first + i) / 2);

const model = ggufFile({ name: [i32(8), ggufString("tiny")], ids: ggufList(4, i32(1), i32(2)) }, [
  ["w", F32, [2, 3], f32(1, 2, 3, 4, 5, 6)],
  ["q", Q8_0, [2, 32], [q8Block(-3), q8Block(40)]],
  ["h", F16, [1], u16(0x3e00)],
]);
const decoded = [
  [
    "w",
    "float32",
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
  ],
  ["q", "float32", [halves(-3), halves(40)]],
  ["h", "float16", [1.5]],
];
const dequantized = (tensors) => entriesOf([...tensors].map(([name, x]) => [name, x.dequantize?.() ?? x]));

test.each([
  ["bytes", () => [model]],
  ["a path", () => [saved(model)]],
  ["a mapped path", () => [saved(model, "mapped"), { mmap: true }]],
  ["shared memory", () => [saved(model), { shared: true }]],
  ["a stream of single bytes", () => [inChunks(model, 1)]],
  ["gzip", () => [gzipSync(model)]],
  ["a file that lacks its last padding", () => [model.subarray(0, -30)]],
])("%s", async (_, given) => {
  const { metadata, tensors } = await loadGguf(...given());
  expect(metadata).toEqual({ name: "tiny", ids: [1, 2] });
  expect(tensors.get("q")).toBeInstanceOf(QuantizedMatrix);
  expect(dequantized(tensors)).toEqual(decoded);
  expect(entriesOf(await loadNamed(...given()))).toEqual(decoded);
});

test("the header gives the types as stored, and single values as text", async () => {
  const { format, arrays, metadata } = await loadHeader(model.subarray(0, -120));
  expect([format, metadata]).toEqual(["gguf", { name: "tiny" }]);
  expect(arrays.get("q")).toEqual({ dtype: "float32", shape: [2, 32], storedAs: "Q8_0" });
  expect((await loadGguf(model.subarray(0, -120), { names: [] })).metadata.ids).toEqual([1, 2]);
});

test("every plain type, and shapes with no axes or no items", async () => {
  const file = ggufFile({}, [
    ["i8", I8, [2], hex("ff02")],
    ["i16", I16, [1], u16(0xfffe)],
    ["i32", I32, [], i32(-3)],
    ["none", F32, [0, 2], ""],
    ["i64", I64, [1], i64(-4)],
    ["f64", F64, [1], Buffer.from(Float64Array.of(0.1).buffer)],
    ["bf16", BF16, [1], u16(0x3fc0)],
  ]);
  for (const source of [file, saved(file, "types")]) {
    expect(entriesOf((await loadGguf(source, { mmap: true })).tensors)).toEqual([
      ["i8", "int8", [-1, 2]],
      ["i16", "int16", [-2]],
      ["i32", "int32", -3],
      ["none", "float32", []],
      ["i64", "int64", [-4n]],
      ["f64", "float64", [0.1]],
      ["bf16", "bfloat16", [1.5]],
    ]);
  }
});

test("a quantised tensor's rows are all its axes but the last", async () => {
  const file = ggufFile({}, [
    ["stack", Q8_0, [2, 1, 32], [q8Block(0), q8Block(1)]],
    ["vector", Q8_0, [64], [q8Block(0), q8Block(1)]],
  ]);
  const shapesOf = (tensors) => [...tensors.values()].map(({ shape }) => shape);
  expect(shapesOf((await loadGguf(file)).tensors)).toEqual([
    [2, 32],
    [1, 64],
  ]);
  expect(shapesOf(await loadNamed(file))).toEqual([[2, 1, 32], [64]]);
});

test("dtype and convert spare the quantised tensors, except in loadNamed", async () => {
  const options = { dtype: "bfloat16", convert: true };
  const { tensors } = await loadGguf(model, options);
  expect([...tensors.values()].map((x) => x.format ?? x.dtype)).toEqual(["bfloat16", "q8_0", "bfloat16"]);
  expect(entriesOf(await loadNamed(model, options))).toEqual(
    decoded.map((entry) => entry.with(1, "bfloat16")),
  );
  await rejects(loadGguf(model, { dtype: "float16", names: ["q", "w"] }), "DTypeError", '"w" is float32');
});

test("every type of metadata", async () => {
  const file = ggufFile([
    ...[0, 1, 7].map((type) => [`t${type}`, [i32(type), hex("ff")]]),
    ...[2, 3].map((type) => [`t${type}`, [i32(type), u16(0xffff)]]),
    ...[4, 5].map((type) => [`t${type}`, i32(type, -1)]),
    ...[10, 11].map((type) => [`t${type}`, [i32(type), i64(-1)]]),
    ["t6", [i32(6), f32(0.25)]],
    ["t12", [i32(12), Buffer.from(Float64Array.of(0.1).buffer)]],
    ["nested", [i32(9, 9), i64(2), i32(8), i64(1), ggufString("a"), i32(0), i64(0)]],
    ["__proto__", ggufList(0, hex("07"))],
  ]);
  const { metadata } = await loadGguf(file);
  expect(Object.values(metadata)).toEqual([
    255,
    -1,
    true,
    65535,
    -1,
    2 ** 32 - 1,
    -1,
    2n ** 64n - 1n,
    -1n,
    0.25,
    0.1,
    [["a"], []],
    [7],
  ]);
  expect(Object.getPrototypeOf(metadata)).toBe(Object.prototype);
});

test("a long vocabulary keeps its empty, zero and broken tokens, across every window", async () => {
  const odd = ["", "\0", "a\0b", "\ufeffx", "😀é", "z".repeat(300)];
  const tokens = Array.from({ length: 60_000 }, (_, i) => (i % 97 < odd.length ? odd[i % 97] : `▁t${i}`));
  tokens[30_000] = "long".repeat(200_000);
  const list = [
    i32(9, 8),
    i64(tokens.length + 2),
    tokens.map(ggufString),
    i64(2),
    hex("e296"),
    ggufString("end"),
  ];
  const file = ggufFile({ list, after: i32(4, 9) });
  for (const source of [file, inChunks(file, 50_000)])
    expect((await loadGguf(source)).metadata).toEqual({ list: [...tokens, "\ufffd", "end"], after: 9 });
  const { metadata } = await loadGguf(file);
  expect(metadata.list).toBe(metadata.list);
  metadata.list = ["mine"];
  expect([structuredClone(metadata), (await loadHeader(file)).metadata]).toEqual([
    { list: ["mine"], after: 9 },
    { after: "9" },
  ]);
});

test("version 2, another alignment, and a gap", async () => {
  const tensors = [
    ["a", I8, [1], [hex("05"), Buffer.alloc(8)]],
    ["b", I8, [1], hex("06")],
  ];
  const file = ggufFile({ "general.alignment": i32(4, 8) }, tensors, { version: 2, alignment: 8 });
  expect(entriesOf(await loadNamed(inChunks(file, 7)))).toEqual([
    ["a", "int8", [5]],
    ["b", "int8", [6]],
  ]);
});

test("a big-endian file gives its plain tensors", async () => {
  const [be32, be64] = [(...values) => i32(...values).swap32(), (...values) => i64(...values).swap64()];
  const header = concat(
    "GGUF",
    be32(3),
    be64(2, 1),
    be64(1),
    "k",
    be32(9, 8),
    be64(1, 2),
    "ab",
    [be64(1), "w", be32(1), be64(2), be32(F32), be64(0)],
    [be64(1), "q", be32(1), be64(32), be32(Q8_0), be64(32)],
  );
  const file = concat(
    header,
    Buffer.alloc(-header.length & 31),
    f32(1, 2).swap32(),
    Buffer.alloc(24),
    q8Block(0),
  );
  const { metadata, tensors } = await loadGguf(saved(file, "big"), { names: ["w"], mmap: true });
  expect([metadata, entriesOf(tensors)]).toEqual([{ k: ["ab"] }, [["w", "float32", [1, 2]]]]);
  await rejects(loadGguf(file), "FormatError", '"q" is "big-endian Q8_0"');
});

test("a type that cannot be decoded is named, and can be left out", async () => {
  const file = ggufFile({}, [
    ["k", IQ2_XXS, [256], Buffer.alloc(66)],
    ["w", F32, [1], f32(7)],
    ["new", 99, [4], "abcd"],
  ]);
  await rejects(loadGguf(file), "FormatError", /"k" is "IQ2_XXS".*names can leave it out/);
  await rejects(loadNamed(file, { names: ["new"] }), "FormatError", '"new" is "type 99"');
  expect(entriesOf(await loadNamed(inChunks(file, 9), { names: ["w"] }))).toEqual([["w", "float32", [7]]]);
});

const w = ["w", F32, [1], f32(1)];
const nested = (depth) => (depth === 0 ? [i32(0), i64(0)] : [i32(9), i64(1), nested(depth - 1)]);

test.each([
  ["FormatError", "version 2 or 3, found 1", ggufFile({}, [], { version: 1 })],
  ["FormatError", "truncated: expected 8 bytes for the number of keys", model.subarray(0, 20)],
  ["FormatError", "truncated", model.subarray(0, -31)],
  ["FormatError", "trailing bytes", concat(model, "x")],
  [
    "FormatError",
    'found "a" twice',
    ggufFile([
      ["a", i32(4, 1)],
      ["a", i32(4, 1)],
    ]),
  ],
  ["FormatError", 'two arrays named "w"', ggufFile({}, [w, w])],
  ["FormatError", "UTF-8 for a key", ggufFile([[hex("ff"), i32(4, 1)]])],
  ["FormatError", 'from 0 to 12 for "a", found 13', ggufFile({ a: i32(13, 1) })],
  [
    "FormatError",
    "a power of two for general.alignment, found 0",
    ggufFile({ "general.alignment": i32(4, 0) }),
  ],
  ["FormatError", "a multiple of 32", ggufFile({}, [[...w, 4]])],
  ["FormatError", '"v" to start at offset 4 or later', ggufFile({}, [w, ["v", F32, [2], f32(1, 2), 0]])],
  ["FormatError", "rows of whole blocks of 32", ggufFile({}, [["q", Q8_0, [2, 16], q8Block(0)]])],
  ["FormatError", "at most 32 axes", ggufFile({}, [["w", F32, Array(33).fill(1), f32(1)]])],
  ["FormatError", "truncated", ggufFile({}, [["w", F32, [2 ** 20, 2 ** 20], f32(1)]])],
  ["FormatError", "found a npy file", npyFile("<f4", [1], f32(1))],
  ["FormatError", "a GGML file", concat("tjgg", i32(3))],
  ["LimitError", "4000000 values", ggufFile({ a: [i32(9, 8), i64(2 ** 40)] })],
  ["LimitError", "16 levels", ggufFile({ a: [i32(9), nested(20)] })],
  ["LimitError", "100000 lists", ggufFile({ a: [i32(9, 9), i64(1e6)] })],
  ["LimitError", "100000 keys", concat("GGUF", i32(3), i64(0, 1e6))],
  ["LimitError", "250000 arrays", concat("GGUF", i32(3), i64(1e6, 0))],
])("%s: %s", async (name, message, file) => {
  await rejects(loadGguf(file), name, message);
  await rejects(loadGguf(inChunks(file, 16)), name, message);
});

test("a stream that promises a huge string is refused at once", async () => {
  await rejects(
    loadGguf(inChunks(ggufFile({ a: [i32(8), i64(2 ** 40)] }), 64)),
    "LimitError",
    "100000000 bytes",
  );
});

test("bad arguments", async () => {
  await rejects(loadGguf(model, { names: ["x"] }), "ArgumentError", 'no array named "x" among its 3');
  await rejects(loadGguf(model, { sparse: true }), "ArgumentError", "sparse");
  await rejects(load(model), "FormatError", "a gguf file of named ones");
});

describe("a split model", () => {
  const part = (number, tensor) =>
    ggufFile({ "split.no": [i32(2), u16(number)], "split.count": [i32(2), u16(2)] }, [tensor]);
  const [first, second] = [part(0, w), part(1, ["v", F32, [1], f32(2)])];
  const path = saved(first, "a b%+-00001-of-00002.gguf");
  const laterPath = saved(second, "a b%+-00002-of-00002.gguf");
  const namesIn = async (source, options?) => [...(await loadGguf(source, options)).tensors.keys()];

  test("is whole by the path or the URL of its first part", async () => {
    const both = [
      ["w", "float32", [1]],
      ["v", "float32", [2]],
    ];
    expect(entriesOf(await loadNamed(path))).toEqual(both);
    expect(entriesOf((await loadGguf(pathToFileURL(path), { mmap: true })).tensors)).toEqual(both);
    expect([...(await loadHeader(path)).arrays.keys()]).toEqual(["w", "v"]);
    expect(await namesIn(path, { names: ["v"] })).toEqual(["v"]);
  });

  test("gives a part's own tensors otherwise", async () => {
    expect([await namesIn(first), await namesIn(laterPath)]).toEqual([["w"], ["v"]]);
  });

  test("gives its metadata before the later parts are there", async () => {
    const { metadata } = await loadGguf(saved(first, "begun-00001-of-00002.gguf"), { names: [] });
    expect(metadata["split.count"]).toBe(2);
  });

  test("is refused if a part is renamed, missing or another", async () => {
    await rejects(loadGguf(saved(first, "renamed.gguf")), "FormatError", 'ends in "-00001-of-00002.gguf"');
    const alone = saved(first, "alone-00001-of-00002.gguf");
    await rejects(loadGguf(alone), "FileError", "alone-00002-of-00002.gguf");
    saved(first, "alone-00002-of-00002.gguf");
    await rejects(loadGguf(alone), "FormatError", "split.no is 1, found one whose split.no is 0");
  });
});

const real = new URL("../../../../shared/data/gguf/", import.meta.url);

test.skipIf(!existsSync(real)).each([
  ["Q8_0", 0.01],
  ["Q4_0", 0.15],
])("llama.cpp's %s lies close to its float32", async (format, error) => {
  const { metadata, tensors } = await loadGguf(new URL("stories260K.gguf", real), { mmap: true });
  expect([tensors.size, metadata["llama.block_count"], metadata["tokenizer.ggml.tokens"].length]).toEqual([
    48, 5, 512,
  ]);
  const rounded = await loadNamed(new URL(`stories260K-${format}.gguf`, real));
  for (const [name, exact] of tensors) {
    const gap = rounded.get(name).subtract(exact).abs().max().toNumber();
    expect(gap, name).toBeLessThan(error * exact.abs().max().toNumber());
  }
});
