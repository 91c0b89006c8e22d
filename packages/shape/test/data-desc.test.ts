import { ArgumentError, DTypeError } from "@ndkit/primitives";
import { DataDesc, DataLayout, ShapeError } from "@ndkit/shape";
import { expect, test } from "vitest";

test("layouts are plain strings", () => {
  expect(DataLayout).toEqual({ NCHW: "NCHW", NTC: "NTC", NT: "NT", N: "N", UNDEFINED: "__undefined__" });
});

test("the defaults are float32 and an undefined layout", () => {
  expect(new DataDesc("x", [4, 3])).toMatchObject({ dtype: "float32", layout: DataLayout.UNDEFINED });
});

test("text form", () => {
  expect(String(new DataDesc("data", [4, 3], "float32", "NT"))).toBe("DataDesc[data,(4,3),float32,NT]");
});

test("a layout needs one letter for each axis", () => {
  expect(() => new DataDesc("x", [4, 3], "float32", "NCHW")).toThrow(ShapeError);
  expect(() => new DataDesc("x", [4, 3], "float32", "N,")).toThrow(ArgumentError);
});

test("the name, shape and dtype are checked", () => {
  expect(() => new DataDesc(1 as never, [4])).toThrow(ArgumentError);
  expect(() => new DataDesc("x", [1.5])).toThrow(ShapeError);
  expect(() => new DataDesc("x", [4], "float" as never)).toThrow(DTypeError);
});

test("it keeps its own copy of the shape, and every field counts in equality", () => {
  const shape = [4];
  const desc = new DataDesc("x", shape);
  shape[0] = 5;
  expect(desc.equals(new DataDesc("x", [4]))).toBe(true);
  const others = [
    new DataDesc("y", [4]),
    new DataDesc("x", [5]),
    new DataDesc("x", [4], "int32"),
    new DataDesc("x", [4], "float32", "N"),
  ];
  expect(others.filter((other) => desc.equals(other))).toEqual([]);
});

test.each([
  ["NCHW", 0],
  ["TNC", 1],
  [DataLayout.UNDEFINED, 0],
  [undefined, 0],
  [null, 0],
])("the batch axis of %s is %i", (layout, axis) => {
  expect(DataDesc.getBatchAxis(layout)).toBe(axis);
});

test.each(["CHW", "NN"])("%s has no single batch axis", (layout) => {
  expect(() => DataDesc.getBatchAxis(layout)).toThrow(ArgumentError);
});
