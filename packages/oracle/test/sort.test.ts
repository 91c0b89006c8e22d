// The vector sort on every instruction set, at the lengths where its registers fill and its threads begin.
import * as nd from "ndkit";
import { beforeAll, describe, expect, test } from "vitest";
import { everyBackend } from "../src/index.ts";

const dtypes = ["int32", "uint32", "int64", "uint64", "float32", "float64"];

/** Random bits reach both ends of each dtype's range. As floats they would include NaN, which takes another way. */
function randomItems(dtype, length) {
  const Typed = nd.zeros([0], { dtype }).toTypedArray().constructor;
  const shape = [length * Typed.BYTES_PER_ELEMENT];
  const bytes = nd.random.defaultRng(length).integers({ high: 256, shape, dtype: "uint8" }).toTypedArray();
  return new Typed(bytes.buffer).map((item) => (Number.isNaN(item) ? -Infinity : item));
}

function extremesOf(items) {
  const { dtype } = nd.asarray(items);
  const { min, max } = dtype.startsWith("float") ? nd.finfo(dtype) : nd.iinfo(dtype);
  return [min, max].map(typeof items[0] === "bigint" ? BigInt : Number);
}

const patterns = {
  random: (items) => items,
  "three values": (items) => items.map((_, i) => items[((i * i) % 7) >> 1]),
  "least and greatest": (items) => {
    const extremes = extremesOf(items);
    return items.map((_, i) => extremes[+(i % 3 === 0)]);
  },
  // Every evenly spaced sample then finds the same few values, and so bad pivots.
  periodic: (items) => items.map((item, i) => (i % 64 === 33 ? item : items[0])),
  sorted: (items) => items.toSorted(),
};

const sameBytes = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

function check(items, label) {
  const sorted = items.toSorted();
  const x = nd.asarray(items);
  expect(sameBytes(nd.sort(x).toTypedArray(), sorted), label).toBe(true);
  expect(sameBytes(nd.sort(x, { descending: true }).toTypedArray(), sorted.reverse()), label).toBe(true);
}

describe.each(everyBackend().map((settings) => [settings.isa ?? "wasm", settings]))(
  "on %s",
  (_, settings) => {
    beforeAll(() => void nd.configure(settings));

    test.each(dtypes)("sorts %s of every short length", (dtype) => {
      for (let length = 1; length <= 300; length++) check(randomItems(dtype, length), `${length} items`);
    });

    test.each(dtypes)("sorts long rows of %s in awkward patterns", (dtype) => {
      for (const length of [1031, 8192, 70_001]) {
        for (const [name, pattern] of Object.entries(patterns)) {
          check(pattern(randomItems(dtype, length)), `${length} items, ${name}`);
        }
      }
    });

    test.each(["float32", "float64"])("keeps the order of %s zeros that lie far apart", (dtype) => {
      const x = nd.arange(1, 70_001, { dtype });
      x.set([5], 0);
      x.set([69_999], -0);
      expect(nd.sort(x).slice(":3").toArray()).toEqual([0, -0, 1]);
    });
  },
);
