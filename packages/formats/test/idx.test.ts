import { load, loadHeader, loadNamed, saveToBytes } from "@ndkit/formats";
import { array } from "@ndkit/ndarray";
import { expect, test } from "vitest";
import { contentsOf, entriesOf, hex, idxFile, rejects } from "./support.ts";

test.each([
  ["uint8", 0x08, "01ff", [1, 255]],
  ["int8", 0x09, "01ff", [1, -1]],
  ["int16", 0x0b, "0102fffe", [258, -2]],
  ["int32", 0x0c, "01020304fffffffe", [16909060, -2]],
  ["float32", 0x0d, "3fc00000800000007fc00000", [1.5, -0, NaN]],
  ["float64", 0x0e, "3fb999999999999afff0000000000000", [0.1, -Infinity]],
])("reads and writes %s", async (dtype, code, bytes, items) => {
  const file = idxFile(code, [items.length], hex(bytes));
  expect(contentsOf(await load(file))).toEqual([dtype, items]);
  expect([...(await saveToBytes(array(items, { dtype }), { format: "idx" }))]).toEqual([...file]);
});

test("reads 0-d and empty arrays", async () => {
  expect((await load(idxFile(8, [], hex("07")))).toArray()).toBe(7);
  expect((await load(idxFile(0x0d, [0, 28, 28]))).shape).toEqual([0, 28, 28]);
});

test("MNIST's images begin with 2051 and its labels with 2049", async () => {
  const magicOf = async (shape) => {
    const bytes = await saveToBytes(array(new Uint8Array(784), { shape }), { format: "idx" });
    return new DataView(bytes.buffer).getUint32(0);
  };
  expect([await magicOf([1, 28, 28]), await magicOf([784])]).toEqual([2051, 2049]);
});

test("has a header, and one array by the name of its position", async () => {
  const { format, arrays } = await loadHeader(idxFile(0x0c, [60000, 8]));
  expect([format, ...arrays]).toEqual([
    "idx",
    ["0", { dtype: "int32", shape: [60000, 8], storedAs: "int32" }],
  ]);
  expect(entriesOf(await loadNamed(idxFile(8, [1], hex("05"))))).toEqual([["0", "uint8", [5]]]);
});

test("refuses what it cannot hold", async () => {
  await rejects(load(idxFile(0x0a, [0])), "FormatError", /byte 2: .*type code.* found 10/);
  await rejects(load(idxFile(8, Array(33).fill(1))), "LimitError", "32 axes");
  await rejects(load(idxFile(8, [2 ** 31])), "LimitError", "2147483648");
  await rejects(saveToBytes([1n], { format: "idx" }), "DTypeError", "is int64, but IDX holds only uint8");
});
