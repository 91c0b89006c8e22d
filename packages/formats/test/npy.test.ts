// What NumPy itself writes and reads is checked in packages/oracle. These files are built by hand.
import { load, loadHeader, loadNamed, saveToBytes } from "@ndkit/formats";
import { array } from "@ndkit/ndarray";
import { describe, expect, test } from "vitest";
import {
  concat,
  contentsOf,
  entriesOf,
  f32,
  hex,
  i32,
  i64,
  inChunks,
  npyFile,
  npyWithHeader,
  rejects,
  u16,
  zipFile,
} from "./support.ts";

test.each([
  ["<u4", i32(3000000000), "uint32", [3000000000]],
  ["<f2", hex("003e 00c0 ff7b"), "float16", [1.5, -2, 65504]],
  ["<i2", u16(-300, 7), "int16", [-300, 7]],
  [">i8", hex("fffffffffffffffe"), "int64", [-2n]],
  ["|b1", hex("00 01 ff"), "bool", [false, true, true]],
  ["<i1", hex("ff"), "int8", [-1]],
  ["=f4", f32(1.5), "float32", [1.5]],
  ["float32", f32(1.5), "float32", [1.5]],
  [">f", hex("3fc00000"), "float32", [1.5]],
  ["<M8[D]", i64(19000), "int64", [19000n]],
  [">U2", hex("0001f600 00000000  00000000 00000061"), "string", ["😀", "\0a"]],
  ["|S3", hex("80 00 ff  61 00 00"), "bytes", [Uint8Array.of(0x80, 0, 0xff), Uint8Array.of(0x61)]],
  ["|V2", hex("6100"), "bytes", [Uint8Array.of(0x61, 0)]],
  ["<U0", "", "string", ["", ""]],
])("reads %s", async (descr, body, dtype, items) => {
  expect(contentsOf(await load(npyFile(descr, [items.length], body)))).toEqual([dtype, items]);
});

test("reads Fortran order into a row-major array", async () => {
  const a = await load(npyFile("|u1", [2, 3], Buffer.of(1, 4, 2, 5, 3, 6), { fortran: true }));
  expect([a.shape, [...a.data]]).toEqual([
    [2, 3],
    [1, 2, 3, 4, 5, 6],
  ]);
});

test("reads bytes that lie at an odd place in a larger buffer, and none of their neighbours", async () => {
  const file = npyFile("<i4", [2], i32(4, 5));
  const larger = concat("abc", file, "neighbours");
  const a = await load(larger.subarray(3, 3 + file.length));
  expect([[...a.data], a.data.buffer.byteLength]).toEqual([[4, 5], 8]);
});

test.each([
  ["Python 2's long integers", "{'descr': u'|u1', 'fortran_order': False, 'shape': (1L, 2L), }"],
  ["double quotes and another order", '{"shape":(1,2),"fortran_order":False,"descr":"|u1"}'],
  ["line breaks", "{'descr': '|u1',\n 'fortran_order': False,\n 'shape': (1, 2,)}   "],
])("reads a header with %s", async (_, dictionary) => {
  expect((await load(npyWithHeader(dictionary, Buffer.of(8, 9)))).toArray()).toEqual([[8, 9]]);
});

describe("a structured array", () => {
  const descr =
    "[('id', '>i2'), ('', '|V2'), (('a title', 'at'), [('x', '|u1', (2,)), ('tag', '|S1')], (2,))]";
  const file = npyFile(descr, [2], hex("0001 ffff 0102 61 0304 62   0100 ffff 0506 63 0708 00"));

  test("reads as columns, without its padding", async () => {
    const [a, b, c, none] = [[0x61], [0x62], [0x63], []].map((bytes) => Uint8Array.from(bytes));
    expect(entriesOf(await loadNamed(file))).toEqual([
      ["id", "int16", [1, 256]],
      [
        "at.x",
        "uint8",
        [
          [
            [1, 2],
            [3, 4],
          ],
          [
            [5, 6],
            [7, 8],
          ],
        ],
      ],
      [
        "at.tag",
        "bytes",
        [
          [a, b],
          [c, none],
        ],
      ],
    ]);
  });

  test("gives only the columns that are named", async () => {
    expect(entriesOf(await loadNamed(file, { names: ["id"] }))).toEqual([["id", "int16", [1, 256]]]);
    await rejects(loadNamed(file, { names: ["at"] }), "ArgumentError", '["id", "at.x", "at.tag"]');
    await rejects(load(file), "FormatError", "loadNamed reads its columns");
  });

  test.each([
    [1, "caf\xe9", "café"],
    [2, String.raw`\x80\'\\\n\u03b1\U0001f600`, "\x80'\\\nα😀"],
    [3, "温度", "温度"],
    [1, "__proto__", "__proto__"],
  ])("has names of any kind in version %i", async (version, spelt, name) => {
    const columns = await loadNamed(npyFile(`[('${spelt}', '|u1')]`, [], hex("07"), { version }));
    expect(entriesOf(columns)).toEqual([[name, "uint8", 7]]);
  });

  test("can leave out a column that has no dtype", async () => {
    const wide = npyFile("[('long', '<f16'), ('n', '|u1')]", [1], Buffer.alloc(17, 3));
    await rejects(loadNamed(wide), "FormatError", '"long" is "<f16", which ndkit has no dtype for');
    expect(entriesOf(await loadNamed(wide, { names: ["n"] }))).toEqual([["n", "uint8", [3]]]);
    expect((await loadHeader(wide)).arrays.get("long")).toEqual({
      dtype: undefined,
      shape: [1],
      storedAs: "<f16",
    });
  });

  test("with records of no bytes takes no time, however many they are", async () => {
    const columns = await loadNamed(npyFile("[('none', '<f4', (0,))]", [2 ** 30, 2 ** 20]));
    expect(columns.get("none").shape).toEqual([2 ** 30, 2 ** 20, 0]);
  });
});

test("arrays that were saved one after another are all read, or refused, but never dropped", async () => {
  const file = concat(npyFile("|u1", [1], hex("01")), npyFile("<i2", [], u16(2)));
  expect(entriesOf(await loadNamed(file))).toEqual([
    ["0", "uint8", [1]],
    ["1", "int16", 2],
  ]);
  expect(entriesOf(await loadNamed(inChunks(file, 7), { names: ["1"] }))).toEqual([["1", "int16", 2]]);
  await rejects(load(file), "FormatError", "found another after it");
  expect([...(await loadHeader(file)).arrays.keys()]).toEqual(["0", "1"]);
});

test.each(["<V2", "|V2"])("%s is bfloat16 if the caller says so, as in JAX's files", async (descr) => {
  const [items, dtype] = [u16(0x3fc0, 0xc000, 0x4040, 0x4080), "bfloat16"];
  const file = npyFile(descr, [2, 2], items, { fortran: true });
  expect(entriesOf(await loadNamed(zipFile([["w.npy", file]]), { dtype }))).toEqual([
    [
      "w",
      dtype,
      [
        [1.5, 3],
        [-2, 4],
      ],
    ],
  ]);
  expect((await load(npyFile(descr, [4], items), { dtype })).toArray()).toEqual([1.5, -2, 3, 4]);
  const table = npyFile(`[('x', '${descr}'), ('y', '${descr}')]`, [2], items);
  expect(entriesOf(await loadNamed(table, { dtype, names: ["y"] }))).toEqual([["y", dtype, [-2, 4]]]);
  expect((await load(file)).dtype).toBe("bytes");
  // astype could not convert bytes, so it is not advised.
  await rejects(load(file, { dtype: "float16" }), "DTypeError", /the array is bytes$/);
  await rejects(load(npyFile("|V4", [2], items), { dtype }), "DTypeError", /the array is bytes$/);
});

test("the header is read without the items", async () => {
  const { format, arrays, metadata } = await loadHeader(npyFile(">f8", [10 ** 6, 10 ** 6]));
  expect([format, metadata]).toEqual(["npy", {}]);
  expect([...arrays]).toEqual([["0", { dtype: "float64", shape: [10 ** 6, 10 ** 6], storedAs: ">f8" }]]);
});

test("the option dtype is checked before any item is read, and converts nothing", async () => {
  const header = npyFile("<f8", [1]);
  await rejects(
    load(header, { dtype: "float32" }),
    "DTypeError",
    "expected float32, but the array is float64",
  );
  expect((await load(concat(header, i64(0)), { dtype: "float64" })).toArray()).toEqual([0]);
});

const good = npyFile("<f4", [2], f32(1, 2));
const changed = (at, bytes) => concat(good.subarray(0, at), bytes, good.subarray(at + bytes.length));

test.each([
  ["a zeroed signature", changed(0, Buffer.alloc(6)), /byte 0: expected a file in a known format/],
  ["a cut-off end", good.subarray(0, -1), /byte 68: truncated: expected 8 bytes for float32 \[2], found 7/],
  ["trailing bytes", concat(good, "x"), /byte 76: .*trailing/],
  ["version 4", changed(6, hex("04")), /byte 6: .*found 4\.0/],
  ["pickled objects", npyFile("|O", [1], hex("8004")), /byte 10: .*pickled/],
  ["a pickled field", npyFile("[('a', '<f4'), ('b', '|O8')]", [1]), /pickled/],
  ["code in the header", npyWithHeader("{'descr': open('x')}"), /byte 19: expected a value .*"open/],
  ["an unclosed header", npyWithHeader("{'descr': '<f4'"), /expected "," or "}" .*its end/],
  ["endless nesting", npyWithHeader("[".repeat(60000)), /64 levels/],
  ["a missing key", npyWithHeader("{'descr': '<f4', 'shape': ()}"), /the keys descr, fortran_order, shape/],
  ["an order of 0", npyWithHeader("{'descr': '<f4', 'fortran_order': 0, 'shape': ()}"), /True or False/],
  ["a negative length", npyFile("<f4", [-1]), /shape of whole numbers, found \[-1]/],
  ["an unknown type", npyFile("<x4", [1]), /NumPy type .*"<x4"/],
  ["two fields of one name", npyFile("[('a', '|u1'), ('a', '|u1')]", [0]), /two arrays named "a"/],
  ["an enormous record", npyFile("[('a', '<f8', (99999, 99999))]", [1]), /records of at most/],
  ["a character past Unicode", npyFile("<U1", [2], i32(97, 0x110000)), /byte 72: .*0x110000/],
])("refuses %s", async (_, file, message) => {
  await rejects(loadNamed(file), "FormatError", message);
});

test("refuses what is past the limits", async () => {
  await rejects(load(concat(hex("93"), "NUMPY", hex("0200"), i32(2 ** 30))), "LimitError", "header may have");
  await rejects(load(npyFile("|u1", [2 ** 31])), "LimitError", "an axis may have");
  await rejects(load(npyFile("|u1", Array(33).fill(1), "x")), "LimitError", "32 axes");
  await rejects(load(npyFile("|S0", [2 ** 26])), "LimitError", "text");
});

test("refuses to write what would not read back the same", async () => {
  await rejects(saveToBytes(array([1], { dtype: "bfloat16" })), "DTypeError", "is bfloat16, but NumPy holds");
  await rejects(saveToBytes(["a\0"]), "PrecisionError", "padding");
  await rejects(saveToBytes(array([Uint8Array.of(1, 0)], { dtype: "bytes" })), "PrecisionError", "padding");
});

test("long texts and lone surrogates come back as they were", async () => {
  const texts = ["\ud83d", "a\udc00b", "é😀".repeat(200_000), ""];
  expect((await load(await saveToBytes(texts))).toArray()).toEqual(texts);
});
