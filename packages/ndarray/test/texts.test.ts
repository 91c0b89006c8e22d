import * as nd from "@ndkit/ndarray";
import { expect, test } from "vitest";
import { fails } from "./support.ts";

const bytes = (...values) => Uint8Array.from(values);

test("strings are stored, viewed and assigned", () => {
  const a = nd.array([
    ["a", "bé"],
    ["", "😀"],
  ]);
  expect([a.dtype, a.shape, a.get(1, 1)]).toEqual(["string", [2, 2], "😀"]);
  a.assign(a.T);
  a.set([0, 0], "z\0");
  expect(a.reshape(-1).toArray()).toEqual(["z\0", "", "bé", "😀"]);
  expect(nd.full(2, "x").toArray()).toEqual(["x", "x"]);
  expect(nd.array([], { dtype: "string" }).dtype).toBe("string");
});

test("a Uint8Array is an item only where bytes are expected", () => {
  expect(nd.array([bytes(1, 2), bytes(3, 4)]).shape).toEqual([2, 2]);
  const a = nd.array([bytes(0, 255), bytes(), (globalThis.Buffer ?? Uint8Array).from([65])], {
    dtype: "bytes",
  });
  a.set([1], bytes(128));
  expect(a.toArray()).toEqual([bytes(0, 255), bytes(128), bytes(65)]);
  expect(a.fill(bytes(7, 7, 7)).get(2)).toEqual(bytes(7, 7, 7));
});

test("bytes are copied on the way in and out", () => {
  const given = Uint8Array.from({ length: 20_000 }, (_, i) => i);
  const a = nd.array([given], { dtype: "bytes" });
  const original = given.slice();
  given.fill(0);
  a.get(0).fill(0);
  expect(a.get(0)).toEqual(original);
});

test("text and numbers never turn into each other", () => {
  fails(() => nd.array(["a", 1]), "ArgumentError", "expected an item of string at [1], received 1");
  fails(() => nd.array([1, "a"]), "ArgumentError", 'expected a number at [1], received "a"');
  fails(() => nd.array(["1"], { dtype: "int8" }), "DTypeError", "cannot convert string to int8");
  fails(() => nd.array([1]).astype("string"), "DTypeError", "cannot convert float64 to string");
  fails(() => nd.array(["a"]).set([0], 1), "ArgumentError", "expected a string");
  fails(() => nd.zeros(1).fill("1"), "DTypeError", "cannot convert string to float64");
  fails(() => nd.add("a", "b"), "DTypeError", "is not defined for string");
  fails(() => nd.array(["a"]).data, "DTypeError", "expected a numeric dtype");
  fails(() => +nd.array("1"), "PrecisionError", '"1"');
});

test("too many texts are refused at once", () => {
  fails(() => nd.full([2 ** 15, 2 ** 15], "a"), "LimitError", "33554432 items");
});
