import { NDArrayIter } from "@ndkit/io";
import { arange } from "@ndkit/ndarray";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const counting = (count) => Array.from({ length: count }, (_, i) => i);
const partsOf = (count, numParts, options) =>
  counting(numParts).map(
    (partIndex) => new NDArrayIter({ data: arange(count), numParts, partIndex, ...options }),
  );
const epoch = (part) => Array.from(part, ({ data, pad }) => data[0].toArray().slice(0, data[0].size - pad));

test("ten rows in three parts are 0-2, 3-5 and 6-9", () => {
  const parts = partsOf(10, 3, { batchSize: 4 });
  expect(parts.map(epoch)).toEqual([[[0, 1, 2]], [[3, 4, 5]], [[6, 7, 8, 9]]]);
  expect(parts.map(({ numData }) => numData)).toEqual([3, 3, 4]);
});

test.each([
  ["keep", "012 / | 345 6"],
  ["pad", "012 012/3 | 345 634/2"],
  ["discard", "012 | 345"],
  ["roll_over", "012 | 345"],
])("with %s, parts that differ by a row stay in step", (lastBatchHandle, expected) => {
  const spell = ({ index, pad }) => (index.toArray().join("") || "/") + (pad ? `/${pad}` : "");
  const parts = partsOf(7, 2, { batchSize: 3, lastBatchHandle });
  expect(parts.map((part) => Array.from(part, spell).join(" ")).join(" | ")).toBe(expected);
});

test("every part has as many batches, and reads only its own rows, each in its turn", async () => {
  const upTo = (max, min = 1) => fc.integer({ min, max });
  const handles = fc.constantFrom("keep", "pad", "discard", "roll_over");
  const property = fc.property(upTo(30, 0), upTo(5), upTo(6), handles, fc.boolean(), (...drawn) => {
    const [count, numParts, batchSize, lastBatchHandle, shuffle] = drawn;
    fc.pre(lastBatchHandle !== "discard" || batchSize <= count / numParts);
    const parts = partsOf(count, numParts, { batchSize, lastBatchHandle, shuffle, seed: 1 });
    const epochs = parts.map((part) => counting(4).map(() => epoch(part)));
    let first = 0;
    for (const [k, { numData }] of parts.entries()) {
      expect(epochs[k].map(({ length }) => length)).toEqual(epochs[0].map(({ length }) => length));
      const own = counting(numData).map((row) => first + row);
      // Rolled over, the rows are one stream, in which each run of `numData` has every row once.
      const stream = epochs[k].flat(2);
      const runs =
        lastBatchHandle === "roll_over"
          ? counting(4).map((i) => stream.slice(i * numData, (i + 1) * numData))
          : epochs[k].map((batches) => batches.flat());
      for (const run of runs) {
        expect(own.filter((row) => run.includes(row))).toEqual(run.toSorted((a, b) => a - b));
        if (lastBatchHandle === "keep" || lastBatchHandle === "pad") expect(run).toHaveLength(numData);
      }
      first += numData;
    }
    expect(first).toBe(count);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [{ numParts: 0 }, "numParts must be an integer of at least 1, received 0"],
  [{ numParts: 2, partIndex: 2 }, "partIndex must be below numParts, 2, received 2"],
  [{ partIndex: -1 }, "partIndex must be an integer of at least 0, received -1"],
  [{ numParts: 2, partIndex: 1, batchSize: 4, lastBatchHandle: "discard" }, "3 rows of the shortest part"],
])("refuses %j", (options, message) => {
  expect(() => new NDArrayIter({ data: arange(7), ...options })).toThrow(message);
});
