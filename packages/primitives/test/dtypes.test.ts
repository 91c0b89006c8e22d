import {
  checkDType,
  DTypeError,
  dtypeInfo,
  dtypes,
  integerRange,
  isInexact,
  isInteger,
  isNumeric,
  realDType,
} from "@ndkit/primitives";
import { expect, test } from "vitest";

const integers = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"];
const inexact = ["float16", "bfloat16", "float32", "float64", "complex64", "complex128"];

test("the dtypes fall into their kinds", () => {
  expect(dtypes).toEqual(["bool", ...integers, ...inexact, "string", "bytes"]);
  expect(dtypes.filter(isInteger)).toEqual(integers);
  expect(dtypes.filter(isInexact)).toEqual(inexact);
  expect(dtypes.filter((dtype) => !isNumeric(dtype))).toEqual(["string", "bytes"]);
});

test.each([...integers, ...inexact])("%s is as wide as its name says, and fills its storage", (dtype) => {
  const { itemSize, storage, kind } = dtypeInfo[dtype];
  expect(itemSize * 8).toBe(Number(dtype.match(/\d+/)[0]));
  expect(storage.BYTES_PER_ELEMENT * (kind === "complex" ? 2 : 1)).toBe(itemSize);
});

test("a dtype widens only to later ones, which promotion counts on", () => {
  for (const [position, dtype] of dtypes.entries()) {
    for (const wider of dtypeInfo[dtype].widensTo) expect(dtypes.indexOf(wider)).toBeGreaterThan(position);
  }
});

test.each(integers)("the range of %s ends where its typed array wraps", (dtype) => {
  const { min, max } = integerRange(dtype);
  const { storage, itemSize } = dtypeInfo[dtype];
  const stored = storage.from([min, max, max + 1n, min - 1n], itemSize === 8 ? BigInt : Number);
  expect(Array.from(stored, BigInt)).toEqual([min, max, min, max]);
});

test("bool ranges from 0 to 1", () => {
  expect(integerRange("bool")).toEqual({ min: 0n, max: 1n });
});

test("only complex dtypes differ from their real parts", () => {
  const differing = dtypes.filter((dtype) => realDType(dtype) !== dtype);
  expect(differing.map((dtype) => [dtype, realDType(dtype)])).toEqual([
    ["complex64", "float32"],
    ["complex128", "float64"],
  ]);
});

test("checkDType takes the names and nothing else", () => {
  expect(dtypes.map((dtype) => checkDType("zeros", dtype))).toEqual(dtypes);
  for (const value of ["float", "Float32", "", "toString", "__proto__", ["int8"], Float32Array, null, 32]) {
    expect(() => checkDType("zeros", value)).toThrow(DTypeError);
  }
  expect(() => checkDType("zeros", "f4")).toThrow('zeros: "f4" is not a dtype; expected one of bool, int8,');
});
