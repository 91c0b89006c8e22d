import { LimitError } from "@ndkit/primitives";
import { broadcastPair, broadcastStrides, ShapeError } from "@ndkit/shape";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { indicesOf, layouts, positionOf, positionsOf, seeded, shapes } from "./layouts.ts";

/** The common shape, or undefined if there is none. */
function stretch(a, b) {
  const ndim = Math.max(a.length, b.length);
  const [left, right] = [a, b].map((shape) => [...new Array(ndim - shape.length).fill(1), ...shape]);
  const choices = left.map((length, axis) => [...new Set([length, right[axis]])].filter((n) => n !== 1));
  return choices.some(({ length }) => length > 1) ? undefined : choices.map(([length = 1]) => length);
}

test("two shapes broadcast when every pair of lengths agrees or has a 1", async () => {
  await fc.assert(
    fc.property(shapes, shapes, (a, b) => {
      const expected = stretch(a, b);
      if (expected) expect(broadcastPair("add", a, b)).toEqual(expected);
      else expect(() => broadcastPair("add", a, b)).toThrow(ShapeError);
    }),
    seeded,
  );
});

test("broadcast strides repeat the items along new axes and those of length 1", async () => {
  await fc.assert(
    fc.property(layouts, shapes, (layout, other) => {
      const shape = stretch(layout.shape, other) ?? layout.shape;
      const added = shape.length - layout.shape.length;
      const sourceOf = (index) =>
        layout.shape.map((length, axis) => (length === 1 ? 0 : index[added + axis]));
      const strides = broadcastStrides("broadcastTo", layout, shape);
      expect(positionsOf({ shape, strides, offset: layout.offset })).toEqual(
        indicesOf(shape).map((index) => positionOf(layout, sourceOf(index))),
      );
    }),
    seeded,
  );
});

test("a layout never shrinks to fit its target", async () => {
  await fc.assert(
    fc.property(layouts, shapes, (layout, target) => {
      fc.pre(stretch(layout.shape, target)?.join() !== target.join());
      expect(() => broadcastStrides("broadcastTo", layout, target)).toThrow(ShapeError);
    }),
    seeded,
  );
});

test("the error names both shapes and the axis", () => {
  expect(() => broadcastPair("add", [2, 3], [4, 3])).toThrow(
    "add: cannot broadcast [2, 3] with [4, 3]: axis -2 has lengths 2 and 4",
  );
});

test("a common shape past the limits is refused", () => {
  expect(() => broadcastPair("add", [2 ** 30, 1], [2 ** 30])).toThrow(LimitError);
});
