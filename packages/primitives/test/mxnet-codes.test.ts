import { DTypeError, dtypeInfo, fromMxnetCode, mxnetDTypes, toMxnetCode } from "@ndkit/primitives";
import { expect, test } from "vitest";

test.each([
  [0, "float32", 4],
  [1, "float64", 8],
  [2, "float16", 2],
  [3, "uint8", 1],
  [4, "int32", 4],
  [5, "int8", 1],
  [6, "int64", 8],
  [7, "bool", 1],
  [8, "int16", 2],
  [9, "uint16", 2],
  [10, "uint32", 4],
  [11, "uint64", 8],
  [12, "bfloat16", 2],
])("code %i is %s, of %i bytes", (code, dtype, bytes) => {
  expect([fromMxnetCode(code), mxnetDTypes[code], toMxnetCode(dtype)]).toEqual([dtype, dtype, code]);
  expect(dtypeInfo[dtype].itemSize).toBe(bytes);
});

test("-1 marks an unknown dtype", () => {
  expect(() => fromMxnetCode(-1)).toThrow("received -1, which marks an unknown dtype");
});

test.each([-1, -2, 13, 0.5, Number.NaN, "0", "length", 0n, undefined])("%s gives no dtype", (code) => {
  expect(() => fromMxnetCode(code)).toThrow(DTypeError);
});

test.each(["complex64", "complex128", "string", "bytes", "float", undefined])("%s has no code", (dtype) => {
  expect(() => toMxnetCode(dtype)).toThrow(DTypeError);
});
