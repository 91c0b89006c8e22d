import { ArgumentError, LimitError } from "@ndkit/primitives";
import { IndexError, MultiShape, Shape, ShapeError, SingleShape } from "@ndkit/shape";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fails } from "./support.ts";

const single = Shape.of(1, 2, 3);
const other = Shape.of(4, 5, 6);
const multi = Shape.of([single, other]);

test("integers make a SingleShape, one by one or as a list", () => {
  for (const shape of [
    single,
    Shape.of([1, 2, 3]),
    Shape.of(Int32Array.of(1, 2, 3)),
    new SingleShape([1, 2, 3]),
  ]) {
    expect(shape).toBeInstanceOf(SingleShape);
    expect(shape.toSingle()).toEqual([1, 2, 3]);
  }
  expect([Shape.of(), Shape.of([]), Shape.of(7)].map((shape) => shape.toSingle())).toEqual([[], [], [7]]);
});

test("two or more shapes make a MultiShape, and one is returned itself", () => {
  for (const shape of [multi, Shape.of(single, other), Shape.ofShapes([single, other])]) {
    expect(shape).toBeInstanceOf(MultiShape);
    expect(shape.toMulti()).toStrictEqual([single, other]);
  }
  for (const shape of [Shape.of(single), Shape.of([single]), Shape.ofShapes([single])])
    expect(shape).toBe(single);
});

test("null, and a list of no shapes, are empty values", () => {
  fails(() => Shape.of(null), ArgumentError, "Empty value");
  fails(() => Shape.of(undefined), ArgumentError, "Empty value");
  fails(() => Shape.ofShapes([]), ArgumentError, "Empty value");
  fails(() => Shape.ofShapes(null), ArgumentError, "Empty value");
});

test("the MultiShape constructor takes any number of shapes", () => {
  expect([new MultiShape([]).toMulti(), new MultiShape([single]).toMulti()]).toEqual([[], [single]]);
});

test("what is neither integers nor shapes is refused, with its place", () => {
  fails(() => Shape.of(1, 2.5), ShapeError, "axis 1 must be an integer, received 2.5");
  fails(() => Shape.of(1, single), ShapeError, "axis 1");
  fails(() => Shape.of([[1, 2]]), ShapeError, "received [1, 2]");
  fails(() => Shape.of("12"), ShapeError, 'received "12"');
  fails(() => Shape.of(new Array(2)), ShapeError, "received undefined");
  fails(() => Shape.of(single, 1), ArgumentError, "at 1, received 1");
  fails(() => new SingleShape(3), ShapeError, "expected a list of integers, received 3");
  fails(() => new MultiShape(single), ArgumentError, "expected a list of shapes");
  fails(() => new MultiShape([new Shape()]), ArgumentError, "at 0");
});

test("each kind refuses the other's operations, before it looks at the range", () => {
  fails(() => multi.toSingle(), ShapeError, "Invalid operation");
  fails(() => single.toMulti(), ShapeError, "Invalid operation");
  for (const dim of [0, 9]) {
    fails(() => multi.copyAndUpdate(dim, 1), ShapeError, "Invalid operation: a MultiShape takes a shape");
    fails(
      () => single.copyAndUpdate(dim, other),
      ShapeError,
      "Invalid operation: a SingleShape takes an integer",
    );
  }
});

test.each([
  [-1, 20, [1, 2, 20]],
  [0, 20, [20, 2, 3]],
  [-3, 20, [20, 2, 3]],
  [1, -7, [1, -7, 3]],
])("copyAndUpdate(%i, %i) of (1, 2, 3) is %j", (dim, value, lengths) => {
  expect(single.copyAndUpdate(dim, value).toSingle()).toEqual(lengths);
  expect(single.toSingle()).toEqual([1, 2, 3]);
});

test("copyAndUpdate replaces a child by a shape of either kind, and the parent stays a MultiShape", () => {
  const fives = Shape.of(5, 5, 5);
  expect(multi.copyAndUpdate(-1, fives)).toStrictEqual(Shape.of(single, fives));
  expect(multi.copyAndUpdate(0, multi).toMulti()).toStrictEqual([multi, other]);
  expect(new MultiShape([single]).copyAndUpdate(0, fives)).toStrictEqual(new MultiShape([fives]));
  expect(multi.toMulti()).toStrictEqual([single, other]);
});

test("a dim out of range is named, with its entry and the length", () => {
  fails(() => single.copyAndUpdate(3, 20), IndexError, "out of range");
  fails(
    () => single.copyAndUpdate(-4, 20),
    IndexError,
    "dim -4, which means entry -1, is out of range for length 3",
  );
  fails(() => multi.copyAndUpdate(2, single), IndexError, "out of range");
  for (const dim of [0, -1]) fails(() => Shape.of().copyAndUpdate(dim, 1), IndexError, "out of range");
  fails(() => single.copyAndUpdate(0.5, 1), ArgumentError, "dim must be an integer, received 0.5");
  fails(() => single.copyAndUpdate(0, Number.NaN), ShapeError, "received NaN");
});

test("getDim counts a negative dim from the end", () => {
  expect([0, -0, 4, -1, -5].map((dim) => single.getDim(dim, 5))).toEqual([0, 0, 4, 4, 0]);
  fails(() => single.getDim(0), ArgumentError, "length must be an integer");
});

test("text form", () => {
  expect([single, Shape.of(Shape.of(1), Shape.of(2)), Shape.of(), new MultiShape([])].map(String)).toEqual([
    "SingleShape(List(1, 2, 3))",
    "MultiShape(List(SingleShape(List(1)), SingleShape(List(2))))",
    "SingleShape(List())",
    "MultiShape(List())",
  ]);
});

test("a single never equals a multi, or anything that is not a shape", () => {
  expect([Shape.of().equals(new MultiShape([])), new MultiShape([]).equals(Shape.of())]).toEqual([
    false,
    false,
  ]);
  expect(
    [new MultiShape([single]), [1, 2, 3], { value: [1, 2, 3] }, null].some((x) => single.equals(x)),
  ).toBe(false);
  expect(Shape.of(-0)).toStrictEqual(Shape.of(0));
});

test("shapes are equal, and print alike, just when they were built alike", async () => {
  // Few values, so that equal and nearly equal trees are common.
  const { plan } = fc.letrec((tie) => ({
    plan: fc.oneof(
      { maxDepth: 3 },
      fc.record({ lengths: fc.array(fc.integer({ min: -1, max: 0 }), { maxLength: 2 }) }),
      fc.record({ children: fc.array(tie("plan"), { maxLength: 2 }) }),
    ),
  }));
  const build = ({ lengths, children }) =>
    lengths ? Shape.of(lengths) : new MultiShape(children.map(build));
  await fc.assert(
    fc.property(plan, plan, (a, b) => {
      const isAlike = JSON.stringify(a) === JSON.stringify(b);
      const [x, y] = [build(a), build(b)];
      expect([x.equals(build(a)), x.equals(y), String(x) === String(y)]).toEqual([true, isAlike, isAlike]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("shapes are immutable, and keep their own copy of a list", () => {
  const [lengths, children] = [[1], [single]];
  const shapes = [Shape.of(lengths), new MultiShape(children)];
  lengths.pop();
  children.pop();
  expect(shapes.map(({ value }) => value)).toEqual([[1], [single]]);
  expect(shapes.flatMap((shape) => [shape, shape.value]).every(Object.isFrozen)).toBe(true);
});

test("shapes nest 256 deep, and no deeper", () => {
  const nested = (depth) => (depth === 0 ? single : new MultiShape([other, nested(depth - 1)]));
  expect(nested(256).equals(nested(256))).toBe(true);
  expect(String(nested(256)).split("MultiShape")).toHaveLength(257);
  fails(() => nested(257), LimitError, "nested 256 deep, but this would be 257");
  fails(() => multi.copyAndUpdate(0, nested(256)), LimitError, "257");
});

test("a tree that doubles by sharing its children is refused before it is too large to print", () => {
  let shape = Shape.of();
  for (let level = 0; level < 19; level++) shape = Shape.of(shape, shape);
  expect(new MultiShape([shape]).toMulti()[0]).toBe(shape);
  fails(() => Shape.of(shape, shape), LimitError, "1048576 shapes and lengths");
});

test("a list that is too long is refused before it is read", () => {
  expect(Shape.of(new Int32Array(1024)).toSingle()).toHaveLength(1024);
  fails(() => Shape.of(new Int32Array(1025)), LimitError, "1024 axes, received 1025");
  fails(() => Shape.of(new Array(2 ** 32 - 1)), LimitError, "1024 axes");
  fails(() => Shape.ofShapes(new Array(2 ** 32 - 1)), LimitError, "1048576");
});
