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

test("it is immutable", () => {
  const desc = new DataDesc("x", [4]);
  expect([desc, desc.shape, DataLayout].every(Object.isFrozen)).toBe(true);
});

test("renaming keeps the shape, dtype and layout", () => {
  expect(new DataDesc("x", [4, 3], "int8", "NT").withName("y")).toEqual(
    new DataDesc("y", [4, 3], "int8", "NT"),
  );
});

test.each([
  [DataLayout.UNDEFINED, 0, [64, 10, 3]],
  [DataLayout.NTC, 0, [64, 10, 3]],
  ["TNC", 1, [7, 64, 3]],
])("in layout %s the batch size replaces axis %i", (layout, axis, shape) => {
  const desc = new DataDesc("x", [7, 10, 3], "int8", layout);
  expect(desc.batchAxis).toBe(axis);
  expect(desc.withBatchSize(64)).toEqual(new DataDesc("x", shape, "int8", layout));
});

test("a batch size needs a batch axis, and must be a count", () => {
  expect(() => new DataDesc("x", [3], "int8", "C").withBatchSize(1)).toThrow("exactly one batch axis");
  expect(() => new DataDesc("x", []).withBatchSize(1)).toThrow("a 0-d array has no axis 0");
  expect(() => new DataDesc("x", [3]).withBatchSize(-1)).toThrow(ArgumentError);
});
