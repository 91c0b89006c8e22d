import { extentOf, isRowMajor, mergeAxes, reshapeStrides, rowMajorStrides, sizeOf } from "@ndkit/shape";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { indicesOf, layouts, layoutsOf, positionsOf, seeded, shapes } from "./layouts.ts";

const layoutsWithItems = layouts.filter(({ shape }) => !shape.includes(0));

/** Every shape of `ndim` axes with `size` items. */
function factorings(size, ndim) {
  if (ndim === 0) return size === 1 ? [[]] : [];
  const divisors = Array.from({ length: size }, (_, i) => i + 1).filter((length) => size % length === 0);
  return divisors.flatMap((length) => factorings(size / length, ndim - 1).map((rest) => [length, ...rest]));
}

/** Each stride is forced by the first step along its axis, so only one candidate has to be tried. */
function hasView(positions, shape) {
  const [offset] = positions;
  const strides = shape.map((length, axis) =>
    length === 1 ? 0 : positions[sizeOf(shape.slice(axis + 1))] - offset,
  );
  return positionsOf({ shape, strides, offset }).every((position, i) => position === positions[i]);
}

test("row-major strides count the items in order", async () => {
  await fc.assert(
    fc.property(shapes, (shape) => {
      const positions = positionsOf({ shape, strides: rowMajorStrides(shape) });
      expect(positions).toEqual([...indicesOf(shape).keys()]);
      expect(sizeOf(shape)).toBe(positions.length);
    }),
    seeded,
  );
});

test("a layout is row-major exactly when its items are consecutive", async () => {
  await fc.assert(
    fc.property(layouts, (layout) => {
      const consecutive = positionsOf(layout).every((position, i) => position === layout.offset + i);
      expect(isRowMajor(layout.shape, layout.strides)).toBe(consecutive);
    }),
    seeded,
  );
});

test("the extent runs from the lowest position to the highest", async () => {
  await fc.assert(
    fc.property(layoutsWithItems, (layout) => {
      const positions = positionsOf(layout);
      expect(extentOf(layout)).toEqual({ first: Math.min(...positions), last: Math.max(...positions) });
    }),
    seeded,
  );
});

test("merging axes keeps the walk of every operand", async () => {
  const pairs = shapes.chain((shape) => fc.tuple(layoutsOf(shape), layoutsOf(shape)));
  await fc.assert(
    fc.property(pairs, (operands) => {
      const { shape, strides } = mergeAxes(
        operands[0].shape,
        operands.map((operand) => operand.strides),
      );
      expect(shape).not.toContain(1);
      for (const [i, operand] of operands.entries()) {
        expect(positionsOf({ shape, strides: strides[i], offset: operand.offset })).toEqual(
          positionsOf(operand),
        );
      }
    }),
    seeded,
  );
});

test("merging joins the axes that it can", () => {
  expect(mergeAxes([2, 1, 3, 4], [[-12, 99, -4, -1]])).toEqual({ shape: [24], strides: [[-1]] });
});

test("reshapeStrides finds a view exactly when there is one", async () => {
  const outcomes = new Set();
  await fc.assert(
    fc.property(layoutsWithItems, fc.integer({ min: 1, max: 4 }), fc.nat(), (layout, ndim, pick) => {
      const positions = positionsOf(layout);
      const targets = factorings(positions.length, ndim);
      const shape = targets[pick % targets.length];
      const strides = reshapeStrides(layout, shape);
      outcomes.add(strides === undefined ? "copy" : "view");
      expect(strides !== undefined).toBe(hasView(positions, shape));
      if (strides) expect(positionsOf({ shape, strides, offset: layout.offset })).toEqual(positions);
    }),
    seeded,
  );
  expect(outcomes).toEqual(new Set(["copy", "view"]));
});

test("an array with no items reshapes without a copy", () => {
  expect(reshapeStrides({ shape: [3, 0], strides: [-7, 2], offset: 0 }, [0, 5])).toEqual([5, 1]);
});

test("strides are not cut to 32 bits", () => {
  const shape = [3, 2 ** 20, 2 ** 20];
  expect(extentOf({ shape, strides: rowMajorStrides(shape), offset: 0 }).last).toBe(3 * 2 ** 40 - 1);
});
