import { sizeOf } from "@ndkit/shape";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { divide } from "../src/fusion/inline.ts";
import { locate, seenFrom } from "../src/fusion/locate.ts";
import { inOutputOrder } from "../src/fusion/reindex.ts";

const ITEMS = 360;
const SHAPES = [[360], [18, 20], [20, 18], [6, 60], [6, 3, 20], [4, 9, 10]];

const accessOf = ({ offset, strides }) => ({ dtype: "float32", offset, strides });

function positions(shape, { offset, strides }) {
  return shape.reduce(
    (starts, length, axis) =>
      starts.flatMap((start) => Array.from({ length }, (_, i) => start + i * strides[axis])),
    [offset],
  );
}

/** Slices of some reshape of the items, with any steps, and their axes in any order. */
const boxes = fc
  .constantFrom(...SHAPES)
  .chain((whole) => fc.tuple(...whole.map((_, axis) => sliceOf(whole[axis], sizeOf(whole.slice(axis + 1))))))
  .chain((axes) => fc.shuffledSubarray(axes, { minLength: axes.length }))
  .map((axes) => {
    const long = axes.filter(({ length }) => length > 1);
    const offset = axes.reduce((sum, { start }) => sum + start, 0);
    return { shape: long.map(({ length }) => length), strides: long.map(({ stride }) => stride), offset };
  });

function sliceOf(whole, unit) {
  const margins = fc.oneof(fc.constant(0), fc.nat(1), fc.nat(whole - 1));
  return fc.tuple(margins, margins, fc.constantFrom(1, 1, 1, -1, 2, -3)).map(([before, after, step]) => {
    const span = Math.max(1, whole - before - after);
    const start = step > 0 ? before : before + span - 1;
    return { start: start * unit, length: Math.ceil(span / Math.abs(step)), stride: step * unit };
  });
}

test("a read is placed where it was written, or is outside, once it has been cut as asked", async () => {
  const answers = { placed: 0, outside: 0, unknown: 0 };
  const law = fc.property(boxes, boxes, fc.boolean(), (written, read, repeats) => {
    // The writer's input lies elsewhere, and in the other direction.
    const source = { offset: 3 * ITEMS - written.offset, strides: written.strides.map((stride) => -stride) };
    const loop = {
      kind: "map",
      shape: written.shape,
      inputs: [accessOf(source)],
      outputs: [accessOf(written)],
    };
    const writer = inOutputOrder(loop);
    const filled = new Set(positions(written.shape, written));
    const [shape, strides] = repeats
      ? [
          [...read.shape, 2],
          [...read.strides, 0],
        ]
      : [read.shape, read.strides];
    const parts = [{ kind: "map", shape, inputs: [accessOf({ ...read, strides })], outputs: [] }];
    let items = 0;
    for (const part of parts) {
      const place = locate(part.inputs[0], part.shape, writer);
      if (place.axis !== undefined) {
        parts.push(...divide(part, place));
        continue;
      }
      const wanted = positions(part.shape, part.inputs[0]);
      items += wanted.length;
      answers[typeof place === "string" ? place : "placed"]++;
      if (place === "unknown") continue;
      expect(wanted.map((at) => filled.has(at))).toEqual(wanted.map(() => place !== "outside"));
      if (place === "outside") continue;
      expect(positions(part.shape, seenFrom(place, writer.inputs[0]))).toEqual(
        wanted.map((at) => 3 * ITEMS - at),
      );
    }
    expect(items).toBe(sizeOf(shape));
  });
  await fc.assert(law, { seed: 1, numRuns: 3000 });
  expect(answers.unknown).toBeLessThan(Math.min(answers.placed, answers.outside));
});
