import { gzipSync } from "node:zlib";
import { load, loadNamed, saveNamedToBytes, saveToBytes } from "@ndkit/formats";
import * as nd from "@ndkit/ndarray";
import { expect, test } from "vitest";
import { contentsOf, f32, inChunks, npyFile, rejects, saved } from "./support.ts";

const large = nd.arange(300_000, { dtype: "float32" }).reshape([600, 500]);

function expectShared(array, expected) {
  expect(array.data.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect([array.dtype, array.shape]).toEqual([expected.dtype, expected.shape]);
  expect(nd.all(array.equal(expected))).toBe(true);
}

test.each(["npy", "idx"])("load reads %s into shared memory, from any source", async (format) => {
  const bytes = await saveToBytes(large, { format });
  for (const source of [bytes, saved(bytes), gzipSync(bytes), inChunks(bytes, 70_001), new Blob([bytes])]) {
    expectShared(await load(source, { shared: true }), large);
  }
});

test("a column-major file is shared in row-major order", async () => {
  const array = await load(npyFile("<f4", [2, 2], f32(1, 2, 3, 4), { fortran: true }), { shared: true });
  expect(array.data.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(contentsOf(array)).toEqual([
    "float32",
    [
      [1, 3],
      [2, 4],
    ],
  ]);
});

test.each(["npz", "safetensors", "params"])("loadNamed shares each array of %s", async (format) => {
  const small = nd.array([1, 2], { dtype: "int32" });
  const arrays = await loadNamed(saved(await saveNamedToBytes({ large, small }, { format })), {
    shared: true,
  });
  expectShared(arrays.get("large"), large);
  expectShared(arrays.get("small"), small);
});

test("text, and an option that is no flag, are refused", async () => {
  const bytes = await saveToBytes(nd.array(["a"]));
  await rejects(load(bytes, { shared: true }), "DTypeError", "only numbers can be shared");
  await rejects(load(bytes, { shared: "yes" }), "ArgumentError", "shared must be true or false");
});
