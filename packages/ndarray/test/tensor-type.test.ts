import * as nd from "@ndkit/ndarray";
import { TensorType } from "@ndkit/shape";
import { expect, test } from "vitest";
import { fails } from "./support.ts";

test.each([
  [TensorType.Boolean(-1), [true, false]],
  [TensorType.Byte(-1), [-128, 127]],
  [TensorType.Short(-1), [-32768, 32767]],
  [TensorType.Int(-1), [-(2 ** 31), 2 ** 31 - 1]],
  [TensorType.Long(-1), [-(2n ** 63n), 2n ** 63n - 1n]],
  [TensorType.Float(-1), [Math.fround(0.1)]],
  [TensorType.Double(-1), [0.1]],
  [TensorType.String(-1), ["", "é"]],
  [TensorType.ByteString(-1), [Uint8Array.of(), Uint8Array.of(0, 255)]],
])("%s has arrays that hold its whole range", (type, items) => {
  expect(type.assert(nd.array(items, { dtype: type.dtype })).toArray()).toEqual(items);
});

test("a view is judged by its own shape", () => {
  const a = nd.zeros([2, 3]);
  expect([a, a.T, a.at(0), a.slice("1:")].map((x) => TensorType.Double(-1, 3).accepts(x))).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(TensorType.Double().accepts(a.sum())).toBe(true);
});

test("a dense value is row-major, with a single -1 worked out", () => {
  const values = [1, 2, 3, 4, 5, 6];
  const dense = (type) => nd.array(values, { dtype: type.dtype, shape: type.dimensions });
  expect(dense(TensorType.Double(-1, 3)).toArray()).toEqual([values.slice(0, 3), values.slice(3)]);
  fails(() => dense(TensorType.Double(-1, -1)), "ShapeError", "only one length may be -1");
  fails(() => dense(TensorType.Double(2, 2)), "ShapeError", "6 items");
});
