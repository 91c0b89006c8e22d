import { ArgumentError, LimitError } from "@ndkit/primitives";
import { IndexError, newaxis, sliceLayout, span } from "@ndkit/shape";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { indicesOf, layouts, positionOf, positionsOf, seeded } from "./layouts.ts";

/** The indices that Python's `[start:stop:step]` picks, found by sieving the whole axis. */
function picked(length, start, stop, step) {
  const forward = (step ?? 1) > 0;
  const fromStart = (bound) => (bound < 0 ? bound + length : bound);
  const hasReached = (i, bound) => (forward ? i >= fromStart(bound) : i <= fromStart(bound));
  return Array.from({ length }, (_, i) => (forward ? i : length - 1 - i))
    .filter((i) => (start === null || hasReached(i, start)) && (stop === null || !hasReached(i, stop)))
    .filter((_, n) => n % (step ?? 1) === 0);
}

const bounds = fc.option(fc.integer({ min: -6, max: 6 }), { freq: 2 });
const triples = fc.tuple(
  bounds,
  bounds,
  bounds.filter((step) => step !== 0),
);

const line = { shape: [5], strides: [1], offset: 0 };
const cube = { shape: [2, 3, 4], strides: [12, 4, 1], offset: 0 };

test("slices, as spans or as text, pick what Python's do", async () => {
  await fc.assert(
    fc.property(layouts, fc.array(triples, { minLength: 4, maxLength: 4 }), (layout, all) => {
      const slices = all.slice(0, layout.shape.length);
      const picks = slices.map((slice, axis) => picked(layout.shape[axis], ...slice));
      const shape = picks.map(({ length }) => length);
      const expected = indicesOf(shape).map((index) =>
        positionOf(
          layout,
          index.map((i, axis) => picks[axis][i]),
        ),
      );
      for (const items of [slices.map((slice) => span(...slice)), slices.map((slice) => slice.join(":"))]) {
        const sliced = sliceLayout("slice", layout, items);
        expect(sliced.shape).toEqual(shape);
        expect(positionsOf(sliced)).toEqual(expected);
      }
    }),
    seeded,
  );
});

test.each([
  ["10::-1", [4, 3, 2, 1, 0]],
  [" +1 : -1 ", [1, 2, 3]],
  ["-0:2", [0, 1]],
  ["-99999999999999999999:99999999999999999999", [0, 1, 2, 3, 4]],
  ["::-99999999999999999999", [4]],
])("%j of five items picks %j", (text, expected) => {
  expect(positionsOf(sliceLayout("slice", line, [text]))).toEqual(expected);
});

test.each([
  [[], [2, 3, 4], 0],
  [[1], [3, 4], 12],
  [[-1, -1, -1], [], 23],
  [["...", 2], [2, 3], 2],
  [[1, "...", 1, 1], [], 17],
  [[newaxis, 1, newaxis, "1:"], [1, 1, 2, 4], 16],
  [["...", newaxis], [2, 3, 4, 1], 0],
])("%j of a [2, 3, 4] array has shape %j and begins at %i", (items, shape, offset) => {
  expect(sliceLayout("slice", cube, items)).toMatchObject({ shape, offset });
});

test.each([
  [[5], "index 5 is out of range for axis 0, of length 5"],
  [[-6], "index -6 is out of range"],
  [[1.5], "an index must be an integer, received 1.5"],
  [[0, 0], "received 2 indices for a 1-d array"],
  [["...", "..."], '"..." may appear only once'],
  [["::0"], 'the step must not be 0, received "::0"'],
  ...["", "1", "1:2:3:4", "1.5:", "a:b", "0:1,2:3", undefined, true, [0]].map((item) => [
    [item],
    "expected an integer",
  ]),
])("%j is refused", (items, message) => {
  expect(() => sliceLayout("slice", line, items)).toThrow(IndexError);
  expect(() => sliceLayout("slice", line, items)).toThrow(`slice: ${message}`);
});

test("a span has whole bounds and a step, and keeps them", () => {
  expect(() => span(0.5)).toThrow(new ArgumentError("span: start must be an integer, received 0.5"));
  expect(() => span(0, "2")).toThrow(ArgumentError);
  expect(() => span(0, 2, 0)).toThrow(IndexError);
  expect(() => Object.assign(span(0, 2), { step: 0 })).toThrow(TypeError);
});

test("new axes stop at the limit", () => {
  expect(sliceLayout("slice", line, new Array(31).fill(newaxis)).shape).toHaveLength(32);
  expect(() => sliceLayout("slice", line, new Array(32).fill(newaxis))).toThrow(LimitError);
});
