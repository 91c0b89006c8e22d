import {
  canCastSafely,
  DTypeError,
  dtypes,
  integerRange,
  isInteger,
  isNumeric,
  keepsKind,
  promoteTypes,
  promoteWeak,
} from "@ndkit/primitives";
import { expect, test } from "vitest";

const numeric = dtypes.filter(isNumeric);
const pairsOf = (list) => list.flatMap((a) => list.map((b) => [a, b]));

// NumPy 2's promote_types, by kind and bytes. The first row and column name the operands.
const numpyTable = `
  b1  i1  u1  i2  u2  i4  u4  i8  u8  f2  f4  f8  c8  c16
  i1  i1  i2  i2  i4  i4  i8  i8  f8  f2  f4  f8  c8  c16
  u1  i2  u1  i2  u2  i4  u4  i8  u8  f2  f4  f8  c8  c16
  i2  i2  i2  i2  i4  i4  i8  i8  f8  f4  f4  f8  c8  c16
  u2  i4  u2  i4  u2  i4  u4  i8  u8  f4  f4  f8  c8  c16
  i4  i4  i4  i4  i4  i4  i8  i8  f8  f8  f8  f8  c16 c16
  u4  i8  u4  i8  u4  i8  u4  i8  u8  f8  f8  f8  c16 c16
  i8  i8  i8  i8  i8  i8  i8  i8  f8  f8  f8  f8  c16 c16
  u8  f8  u8  f8  u8  f8  u8  f8  u8  f8  f8  f8  c16 c16
  f2  f2  f2  f4  f4  f8  f8  f8  f8  f2  f4  f8  c8  c16
  f4  f4  f4  f4  f4  f8  f8  f8  f8  f4  f4  f8  c8  c16
  f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  c16 c16
  c8  c8  c8  c8  c8  c16 c16 c16 c16 c8  c8  c16 c8  c16
  c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16`;

function dtypeOfCode(code) {
  const kinds = { i: "int", u: "uint", f: "float", c: "complex" };
  return code === "b1" ? "bool" : `${kinds[code[0]]}${8 * Number(code.slice(1))}`;
}

test("promotion follows NumPy's table", () => {
  const rows = numpyTable
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/ +/).map(dtypeOfCode));
  const [names] = rows;
  expect(names.map((a) => names.map((b) => promoteTypes("add", a, b)))).toEqual(rows);
});

test("bfloat16 promotes as float16 does, and the two meet in float32", () => {
  expect(promoteTypes("add", "bfloat16", "float16")).toBe("float32");
  for (const other of numeric.filter((dtype) => !dtype.endsWith("float16"))) {
    const expected = promoteTypes("add", "float16", other).replace("float16", "bfloat16");
    expect(promoteTypes("add", "bfloat16", other)).toBe(expected);
    expect(promoteTypes("add", other, "bfloat16")).toBe(expected);
  }
});

test("a cast is safe exactly when promotion gives its target", () => {
  for (const [from, to] of pairsOf(numeric)) {
    expect(canCastSafely(from, to), `${from} to ${to}`).toBe(promoteTypes("add", from, to) === to);
  }
});

test("a cast between integers is safe exactly when the range fits", () => {
  for (const [from, to] of pairsOf(dtypes.filter(isInteger))) {
    const [inner, outer] = [integerRange(from), integerRange(to)];
    expect(canCastSafely(from, to), `${from} to ${to}`).toBe(
      outer.min <= inner.min && inner.max <= outer.max,
    );
  }
});

test.each([
  ["bool", "uint8", true],
  ["int64", "int8", true],
  ["int8", "uint8", true],
  ["int64", "float16", true],
  ["float64", "complex64", true],
  ["string", "string", true],
  ["uint8", "bool", false],
  ["float16", "int64", false],
  ["complex64", "float64", false],
  ["string", "bytes", false],
  ["int8", "string", false],
])("keepsKind(%s, %s) is %s", (from, to, expected) => {
  expect(keepsKind(from, to)).toBe(expected);
});

test.each([
  ["bool", "bool", "int64", "float64", "complex128"],
  ["uint8", "uint8", "uint8", "float64", "complex128"],
  ["int32", "int32", "int32", "float64", "complex128"],
  ["uint64", "uint64", "uint64", "float64", "complex128"],
  ["float16", "float16", "float16", "float16", "complex64"],
  ["bfloat16", "bfloat16", "bfloat16", "bfloat16", "complex64"],
  ["float32", "float32", "float32", "float32", "complex64"],
  ["float64", "float64", "float64", "float64", "complex128"],
  ["complex64", "complex64", "complex64", "complex64", "complex64"],
])("%s meets a boolean as %s, a bigint as %s, a number as %s and a Complex as %s", (dtype, ...expected) => {
  const weakKinds = ["boolean", "bigint", "number", "Complex"];
  expect(weakKinds.map((weak) => promoteWeak("add", dtype, weak))).toEqual(expected);
});

test.each(["string", "bytes"])("%s mixes only with itself", (dtype) => {
  expect(promoteTypes("where", dtype, dtype)).toBe(dtype);
  for (const other of dtypes.filter((other) => other !== dtype)) {
    expect(() => promoteTypes("where", dtype, other)).toThrow(
      new DTypeError(`where: ${dtype} and ${other} have no common dtype`),
    );
  }
  expect(() => promoteWeak("where", dtype, "number")).toThrow(DTypeError);
});
