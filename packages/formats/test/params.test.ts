import { gzipSync } from "node:zlib";
import { loadHeader, loadNamed, saveNamedToBytes } from "@ndkit/formats";
import { array, zeros } from "@ndkit/ndarray";
import { describe, expect, test } from "vitest";
import {
  CPU,
  concat,
  entriesOf,
  f32,
  hex,
  i32,
  i64,
  inChunks,
  mxShape,
  npyFile,
  paramsFile,
  rejects,
  saved,
  sparseRecord,
  V1,
  V2,
  V3,
  zipFile,
} from "./support.ts";

const write = async (arrays) => Buffer.from(await saveNamedToBytes(arrays, { format: "params" }));
const read = async (...records) => entriesOf(await loadNamed(paramsFile(records)));
const oneTwo = [CPU, i32(0), f32(1, 2)];
const dense = [i32(V2, 0), mxShape(2), oneTwo];

const example = hex(`
  12 01 00 00 00 00 00 00  00 00 00 00 00 00 00 00  01 00 00 00 00 00 00 00
  C9 FA 93 F9  00 00 00 00  01 00 00 00  02 00 00 00 00 00 00 00
  01 00 00 00  00 00 00 00  00 00 00 00  00 00 80 3F  00 00 00 40
  01 00 00 00 00 00 00 00  01 00 00 00 00 00 00 00  77`);

test("reads and writes w = [1, 2] in 81 bytes", async () => {
  expect(entriesOf(await loadNamed(example))).toEqual([["w", "float32", [1, 2]]]);
  expect(await write({ w: new Float32Array([1, 2]) })).toEqual(example);
});

test("each record has its own version", async () => {
  const versions = [
    [i32(1, 2), oneTwo],
    [i32(V1), mxShape(2), oneTwo],
    dense,
    [i32(V3, 0), mxShape(2), oneTwo],
  ];
  expect(await read(...versions)).toEqual(["0", "1", "2", "3"].map((name) => [name, "float32", [1, 2]]));
});

const codes = "float32 float64 float16 uint8 int32 int8 int64 bool int16 uint16 uint32 uint64 bfloat16";

test.each([...codes.split(" ").entries()])("type code %i is %s, at any alignment", async (code, dtype) => {
  const x = array([1, 0, 1], { dtype });
  const odd = [i32(V2, 0), mxShape(1), CPU, i32(3), hex("09")];
  const file = paramsFile([odd, [i32(V2, 0), mxShape(3), CPU, i32(code), new Uint8Array(x.data.buffer)]]);
  expect(entriesOf(await loadNamed(file))[1]).toEqual(["1", dtype, x.toArray()]);
  expect(await write([Uint8Array.of(9), x])).toEqual(file);
});

test("the device, the reserved field and what follows the names make no difference", async () => {
  for (const device of [i32(2, 3), i32(3, 0), i32(5, 0)]) {
    expect(await read([i32(V2, 0), mxShape(2), device, i32(0), f32(1, 2)])).toEqual([
      ["0", "float32", [1, 2]],
    ]);
  }
  const odd = concat(i64(0x112), "{reserve", example.subarray(16), "trailing");
  for (const source of [odd, gzipSync(odd)]) expect([...(await loadNamed(source)).keys()]).toEqual(["w"]);
});

test("a second list in one file is refused, not dropped", async () => {
  const twice = concat(example, example);
  for (const source of [twice, gzipSync(twice)])
    await rejects(loadNamed(source), "FormatError", "found another");
});

test("a list may be empty", async () => {
  expect(await read()).toEqual([]);
  expect(await write({})).toEqual(paramsFile([]));
});

test("a record that stands for no array ends after its shape, and is left out", async () => {
  const none = [[i32(0)], [i32(V1, 0)], [i32(V2, 0, 0)], [i32(V3, 0, -1)], [i32(V3, 0), mxShape(2, -1)]];
  expect(await read(...none, dense)).toEqual([["5", "float32", [1, 2]]]);
  expect([...(await loadNamed(paramsFile([none[2], dense], ["a", "b"]))).keys()]).toEqual(["b"]);
});

test("scalars and empty arrays are V3, and take the whole file with them", async () => {
  const scalar = [i32(V3, 0, 0), CPU, i32(0), f32(7)];
  const empty = [i32(V3, 0), mxShape(0, 3), CPU, i32(0)];
  expect(await read(scalar, empty)).toEqual([
    ["0", "float32", 7],
    ["1", "float32", []],
  ]);
  expect(await write([array(7, { dtype: "float32" })])).toEqual(paramsFile([scalar]));
  const both = [zeros([0, 3], { dtype: "float32" }), new Float32Array([1, 2])];
  expect(await write(both)).toEqual(paramsFile([empty, [i32(V3, 0), mxShape(2), oneTwo]]));
});

test("names choose arrays, whether the source can go back or not, and prefixes mean nothing", async () => {
  const file = paramsFile([dense, [i32(V2, 0), mxShape(1), CPU, i32(4), i32(-5)]], ["arg:w", "aux:n"]);
  for (const source of [saved(file), inChunks(file, 9), gzipSync(file)]) {
    const arrays = await loadNamed(source, { names: ["aux:n"], dtype: "int32" });
    expect(entriesOf(arrays)).toEqual([["aux:n", "int32", [-5]]]);
  }
});

test("from MXNet 2 on, a .params file may be a .npz or a .npy", async () => {
  const npy = npyFile("<f4", [1], f32(4));
  expect(entriesOf(await loadNamed(saved(zipFile([["w.npy", npy]]), "a.params")))).toEqual([
    ["w", "float32", [4]],
  ]);
  expect(entriesOf(await loadNamed(saved(npy, "a.params")))).toEqual([["0", "float32", [4]]]);
});

describe("a sparse array", () => {
  const rows = (...indices) => sparseRecord(1, [3, 2], [2, 2], [1, 2, 3, 4], indices);
  const csr = (pointers, columns) => sparseRecord(2, [3, 2], [3], [1, 2, 3], pointers, columns);
  const empty = [
    [0, 0],
    [0, 0],
    [0, 0],
  ];

  test.each([
    [
      "row-sparse",
      rows(0, 2),
      [
        [1, 2],
        [0, 0],
        [3, 4],
      ],
    ],
    [
      "CSR",
      csr([0, 1, 1, 3], [1, 0, 1]),
      [
        [0, 1],
        [0, 0],
        [2, 3],
      ],
    ],
    [
      "CSR with unsorted columns",
      csr([0, 0, 1, 3], [0, 1, 0]),
      [
        [0, 0],
        [1, 0],
        [3, 2],
      ],
    ],
    ["row-sparse with nothing stored", sparseRecord(1, [3, 2], [0, 2], [], []), empty],
    ["CSR with nothing stored", sparseRecord(2, [3, 2], [0], [], [], []), empty],
  ])("reads as dense: %s", async (_, record, items) => {
    expect(await read(record, dense)).toEqual([
      ["0", "float32", items],
      ["1", "float32", [1, 2]],
    ]);
  });

  test("may have other types of values and of indices", async () => {
    const record = [i32(V2, 1), mxShape(1), mxShape(3), CPU, i32(6, 4), mxShape(1), i64(-(2 ** 40)), i32(1)];
    expect(await read(record)).toEqual([["0", "int64", [0n, -(2n ** 40n), 0n]]]);
  });

  test("has zeros where recycled memory had something else", async () => {
    array(new Float32Array(20000).fill(9)).dispose();
    const arrays = await loadNamed(paramsFile([sparseRecord(1, [20000], [1], [1], [5])]));
    expect(arrays.get("0").sum().item()).toBe(1);
  });

  test("says so in the header", async () => {
    const { format, arrays } = await loadHeader(paramsFile([rows(0, 2)], ["e"]));
    expect([format, ...arrays]).toEqual([
      "params",
      ["e", { dtype: "float32", shape: [3, 2], storedAs: "row-sparse float32" }],
    ]);
  });

  test.each([
    ["a row out of range", rows(0, 3), /byte 24: expected distinct row numbers from 0 to 2, found 3/],
    ["a negative row", rows(-1, 0), /found -1/],
    ["a repeated row", rows(1, 1), /distinct/],
    ["too few rows", rows(1), /expected 2 integers for the row numbers/],
    ["rows of another width", sparseRecord(1, [3, 2], [1, 1], [1], [0]), /values of a row-sparse array/],
    ["pointers that fall", csr([0, 2, 1, 3], [0, 1, 0]), /rise from 0 to 3/],
    ["pointers that stop short", csr([0, 1, 1, 2], [0, 1, 0]), /rise from 0 to 3/],
    ["a column out of range", csr([0, 1, 1, 3], [0, 0, 2]), /column numbers in row 2 from 0 to 1, found 2/],
  ])("is refused with %s", async (_, record, message) => {
    await rejects(read(record), "FormatError", message);
  });

  test("cannot make a tiny file fill the memory", async () => {
    await rejects(
      read(sparseRecord(1, [2 ** 28, 2], [1, 2], [1, 2], [0])),
      "LimitError",
      "sparse arrays may grow",
    );
  });
});

test.each([
  ["another magic number", concat(i64(0x113), example.subarray(8)), /known format/],
  ["too few names", paramsFile([dense, dense], ["a"]), /byte 104: expected 0 or 2 names, found 1/],
  ["a repeated name", paramsFile([dense, dense], ["a", "a"]), /two arrays named "a"/],
  ["a name that is not UTF-8", paramsFile([dense], [hex("ff")]), /UTF-8/],
  ["a later version", paramsFile([[i32(V3 + 1, 0)]]), /byte 24: .*version.*0xf993facb/],
  ["an unknown type", paramsFile([[i32(V1), mxShape(1), CPU, i32(13)]]), /byte 48: .*from 0 to 12, found 13/],
  ["an unknown storage type", paramsFile([[i32(V2, 3)]]), /byte 28: .*0, 1 or 2, found 3/],
  ["a sparse V3", paramsFile([[i32(V3, 1)]]), /storage type of 0, found 1/],
  ["a negative length", paramsFile([[i32(V2, 0), mxShape(-2)]]), /whole numbers/],
])("refuses %s", async (_, file, message) => {
  await rejects(loadNamed(file), "FormatError", message);
});

test("refuses every truncation", async () => {
  for (let length = 8; length < example.length; length++) {
    await rejects(loadNamed(example.subarray(0, length)), "FormatError", "truncated");
    await rejects(loadHeader(inChunks(example.subarray(0, length), 16)), "FormatError", "truncated");
  }
});

test("checks gzip's checksum, though it ignores trailing bytes", async () => {
  const packed = gzipSync(concat(example, Buffer.alloc(100_000)));
  packed[packed.length - 8] ^= 1;
  await rejects(loadNamed(packed), "FormatError", "gzip data is damaged");
});

test("refuses what is past the limits, or past the format", async () => {
  await rejects(loadNamed(i64(0x112, 0, 2 ** 40)), "LimitError", "250000 arrays");
  await rejects(loadNamed(concat(example.subarray(0, -9), i64(2 ** 40))), "LimitError", "names in a file");
  await rejects(write({ z: array([1], { dtype: "complex64" }) }), "DTypeError", "MXNet holds only");
});
