import * as nd from "@ndkit/ndarray";
import { Complex } from "@ndkit/primitives";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const settings = { seed: 1, numRuns: 120 };
const bytes = (text) => new TextEncoder().encode(text);

/** The indices of a stable sort. NaN is last, unless `nanFirst`. */
function slowArgsort(items, descending = false, nanFirst = false) {
  const byNan = (a, b) => (Number.isNaN(a) - Number.isNaN(b)) * (nanFirst ? -1 : 1);
  const byValue = (a, b) => ((a > b) - (a < b)) * (descending ? -1 : 1);
  return [...items.keys()].sort((i, j) => byNan(items[i], items[j]) || byValue(items[i], items[j]));
}

const itemsOf = {
  int8: fc.integer({ min: -128, max: 127 }),
  int32: fc.integer(),
  uint32: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  int64: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  uint64: fc.bigInt(0n, 2n ** 64n - 1n),
  float16: fc.float(),
  float32: fc.float(),
  float64: fc.double(),
};

/** Rows drawn from a pool, which makes ties likely. */
const rows = fc.constantFrom(...Object.keys(itemsOf)).chain((dtype) =>
  fc
    .array(itemsOf[dtype], { minLength: 1, maxLength: 150, size: "max" })
    .chain((pool) => fc.array(fc.constantFrom(...pool), { maxLength: 400, size: "max" }))
    .map((items) => nd.array(items, { dtype })),
);

const scrambled = (i) => Math.imul(i ^ (i >>> 7), 0x9e3779b1) ^ Math.imul(i, i);
const patterns = {
  sorted: (i) => i,
  reversed: (i) => -i,
  "organ-pipe": (i, length) => Math.min(i, length - i),
  "all-equal": () => 7,
  "few-valued": (i) => scrambled(i) >> 30,
  // Nearly all the items fall in one bucket, and again in one bucket of that.
  "outlier-led": (i) => (i < 3 ? (2 ** 30) >> (11 * i) : scrambled(i) & 7),
  "random 64-bit": (i) => scrambled(i) * 2 ** 21 + (i % 5),
};

/** The first place at which `indices` is not the stable order of `items`, or -1. */
function firstFault(items, indices) {
  return indices.findIndex((index, place) => {
    const previous = indices[place - 1];
    if (place === 0) return items[index] === undefined;
    return !(items[previous] < items[index] || (items[previous] === items[index] && previous < index));
  });
}

function checkPattern(pattern, length) {
  const values = nd.asarray(new Float64Array(length).map((_, i) => pattern(i, length)));
  for (const dtype of ["int32", "float32", "float64"]) {
    const x = values.astype(dtype);
    const items = x.toTypedArray();
    const indices = nd.argsort(x).toTypedArray();
    const sorted = nd.sort(x).toTypedArray();
    expect(firstFault(items, indices)).toBe(-1);
    expect(sorted.every((item, place) => item === items[indices[place]])).toBe(true);
    expect(nd.topk(x, 9, { largest: false }).indices.toTypedArray()).toEqual(indices.slice(0, 9));
  }
}

onBothBackends(() => {
  test("sort, argsort and topk agree with a comparison sort", async () => {
    const property = fc.property(rows, fc.boolean(), fc.nat(60), (x, descending, most) => {
      const items = x.toArray();
      const order = slowArgsort(items, descending);
      expect(nd.argsort(x, { descending }).toArray()).toEqual(order);
      expect(nd.sort(x, { descending }).toArray()).toEqual(order.map((index) => items[index]));
      const top = slowArgsort(items, descending, descending).slice(0, most);
      const { values, indices } = nd.topk(x, top.length, { largest: descending });
      expect([values.toArray(), indices.toArray()]).toEqual([top.map((index) => items[index]), top]);
    });
    await fc.assert(property, settings);
  });

  test("searchsorted counts the items before, and isin finds the equal ones, across dtypes", async () => {
    const property = fc.property(rows, rows, (a, b) => {
      const [items, sought] = [a.toArray(), b.toArray()];
      const count = (passes) => sought.map((value) => items.filter((item) => passes(item, value)).length);
      const isBefore = (item, value) => item < value || (Number.isNaN(value) && !Number.isNaN(item));
      expect(nd.searchsorted(nd.sort(a), b).toArray()).toEqual(count(isBefore));
      expect(nd.searchsorted(a, b, { side: "right", sorter: nd.argsort(a) }).toArray()).toEqual(
        count((item, value) => !isBefore(value, item)),
      );
      expect(nd.isin(b, a).toArray()).toEqual(
        count((item, value) => item <= value && item >= value).map(Boolean),
      );
    });
    await fc.assert(property, { ...settings, numRuns: 60 });
  });

  test("the parts of uniqueAll describe the array", async () => {
    const property = fc.property(rows, (x) => {
      const items = x.toArray();
      const parts = Object.values(nd.uniqueAll(x)).map((part) => part.toArray());
      const [values, indices, inverse, counts] = parts;
      const firstOf = (index) => (Number.isNaN(items[index]) ? index : items.indexOf(items[index]));
      expect(indices).toEqual(slowArgsort(items).filter((index) => firstOf(index) === index));
      expect(values).toEqual(indices.map((index) => items[index]));
      expect(inverse).toEqual(items.map((_, index) => indices.indexOf(firstOf(index))));
      expect(counts).toEqual(values.map((_, place) => inverse.filter((other) => other === place).length));
    });
    await fc.assert(property, { ...settings, numRuns: 60 });
  });

  // Long enough that quadratic work would never end in time.
  test.each(Object.keys(patterns))("a long %s row is sorted", (name) =>
    checkPattern(patterns[name], 150_001),
  );

  test("a sort keeps each NaN's bits, and leaves its input alone", () => {
    const bits = [0xffc00001, 0x7fc00002, 0x80000000, 0x3f800000, 0, 0x7f800003];
    const x = nd.array(bits, { dtype: "uint32" });
    const sorted = nd.view(nd.sort(nd.view(x, "float32")), "uint32");
    expect(sorted.toArray()).toEqual([2, 4, 3, 0, 1, 5].map((index) => bits[index]));
    expect(x.toArray()).toEqual(bits);
  });

  test("weak values round beside floats, as in a comparison, and are exact beside integers", () => {
    const tenth = nd.array([0.1], { dtype: "float32" });
    expect(nd.isin(tenth, 0.1).toArray()).toEqual([true]);
    expect(nd.isin(tenth, nd.array([0.1])).toArray()).toEqual([false]);
    expect(nd.searchsorted(tenth, 0.1, { side: "right" }).item()).toBe(1);

    const ids = nd.array([-(2n ** 63n), 2n ** 53n, 2n ** 53n + 1n, 2n ** 63n - 1n], { dtype: "int64" });
    expect(nd.isin(ids, 2 ** 53).toArray()).toEqual([false, true, false, false]);
    expect(nd.isin(ids, [2n ** 63n, 0.5, 2n ** 53n + 1n, -(2n ** 63n) - 1n]).toArray()).toEqual([
      false,
      false,
      true,
      false,
    ]);
    expect(
      nd.searchsorted(ids, [-(2n ** 63n) - 1n, 2 ** 63, 10n ** 400n], { side: "right" }).toArray(),
    ).toEqual([0, 4, 4]);
    expect(nd.searchsorted(ids, new Complex(2 ** 53, 1)).item()).toBe(2);
    expect(
      nd.searchsorted([2n ** 70n + 1n, 1, 2n ** 70n], 2 ** 70, { sorter: [1, 2, 0], side: "right" }).item(),
    ).toBe(2);
  });

  test.each([0n, 2n ** 60n])("ascending integers from %i are found by their exact values", (first) => {
    const times = (offsets) =>
      nd.array(
        offsets.map((offset) => first + BigInt(offset)),
        { dtype: "int64" },
      );
    const [sorted, sought] = [times([0, 1000, 1000, 1001, 5000]), times([-1000, 1000, 3000, 5001, 9000])];
    expect(nd.searchsorted(sorted, sought).toArray()).toEqual([0, 1, 4, 5, 5]);
    expect(nd.searchsorted(sorted, sought, { side: "right" }).toArray()).toEqual([0, 3, 4, 5, 5]);
    expect(nd.isin(sought, sorted).toArray()).toEqual([false, true, false, false, false]);
  });

  test("text is sought by one item, by a list, or by an empty list", () => {
    const names = nd.array(["ant", "bee", "cat"]);
    const blobs = nd.array([bytes("a"), bytes("b")], { dtype: "bytes" });
    expect(nd.searchsorted(names, "bat").item()).toBe(1);
    expect(nd.isin(names, ["cat", "dog"]).toArray()).toEqual([false, false, true]);
    expect(nd.isin(names, []).toArray()).toEqual([false, false, false]);
    expect(nd.isin(bytes("b"), blobs).item()).toBe(true);
    expect(nd.searchsorted(blobs, bytes("ab")).item()).toBe(1);
  });

  test("an array too large to sort is refused", () => {
    const endless = nd.broadcastTo(1, [2 ** 20, 2 ** 20]);
    fails(() => nd.sort(endless), "LimitError", "more than memory can hold");
    fails(() => nd.sort(endless, { axis: null }), "LimitError", "sort: an axis may have");
    fails(() => nd.uniqueValues(endless), "LimitError", "uniqueValues: an axis may have");
  });
});

afterAll(() => void nd.configure({ threads: undefined }));

test.each([1, 3, 40])("the order is the same on %i threads", (threads) => {
  nd.configure({ threads });
  for (const name of ["outlier-led", "random 64-bit"]) checkPattern(patterns[name], 100_003);
});

// Sorting such a row, or such a bucket, is a list of tasks inside a task.
test.each([1, 3])("each of several long rows is sorted on %i threads", (threads) => {
  nd.configure({ threads });
  for (const length of [40_000, 100_000]) {
    const x = nd.asarray(
      new Int32Array(4 * length).map((_, i) => scrambled(i)),
      { shape: [4, length] },
    );
    const [sorted, indices] = [nd.sort(x), nd.argsort(x)];
    for (let row = 0; row < 4; row++) {
      const items = x.at(row).toTypedArray();
      expect(nd.arrayEqual(sorted.at(row), items.toSorted())).toBe(true);
      expect(firstFault(items, indices.at(row).toTypedArray())).toBe(-1);
    }
  }
});

test.each([1, 3])("a row with one crowded bucket among many is sorted on %i threads", (threads) => {
  nd.configure({ threads });
  checkPattern((i) => (i % 2 === 0 ? scrambled(i) : 2 ** 30 + (scrambled(i) & 0xffff)), 200_000);
});

test("a row of millions, whose scratch space is given back, is sorted on many threads", () => {
  nd.configure({ threads: 40 });
  const items = new Int32Array(2_200_000).map((_, i) => scrambled(i));
  expect(firstFault(items, nd.argsort(items).toTypedArray())).toBe(-1);
  expect(nd.sort([2, 1]).toArray()).toEqual([1, 2]);
});

test.each([
  [() => nd.sort(1), "AxisError", "sort: a 0-d array has no axis -1"],
  [() => nd.sort([1], { axis: 1 }), "AxisError", "a 1-d array has no axis 1"],
  [() => nd.sort([1], { axis: [0] }), "AxisError", "no axis [0]"],
  [() => nd.sort([1], (a, b) => a - b), "ArgumentError", "expected an options object"],
  [() => nd.sort([1], { kind: "stable" }), "ArgumentError", 'unknown option "kind"'],
  [() => nd.argsort([1], { descending: 1 }), "ArgumentError", "descending must be true or false, received 1"],
  [() => nd.argsort([1], { stable: "yes" }), "ArgumentError", "stable must be true or false"],
  [() => nd.topk([1, 2], 3), "ArgumentError", "k may be at most 2, the length of the axis, received 3"],
  [() => nd.topk([1, 2], -1), "ArgumentError", "k must be an integer of at least 0, received -1"],
  [() => nd.topk([1, 2], 1.5), "ArgumentError", "received 1.5"],
  [() => nd.topk([1, 2]), "ArgumentError", "received undefined"],
  [() => nd.topk(1, 1), "AxisError", "topk: a 0-d array"],
  [() => nd.searchsorted([[1]], 1), "ShapeError", "expected a 1-d array to search, received shape [1, 1]"],
  [() => nd.searchsorted([1], 1, { side: "l" }), "ArgumentError", 'side must be one of "left", "right"'],
  [() => nd.searchsorted([1, 2], 1, { sorter: [0] }), "ShapeError", "sorter of shape [2], received [1]"],
  [
    () => nd.searchsorted([1, 2], 1, { sorter: [0, 2] }),
    "IndexError",
    "searchsorted: index 2 is out of range",
  ],
  [() => nd.searchsorted([1, 2], 1, { sorter: [0, 0.5] }), "IndexError", "received 0.5"],
  [() => nd.searchsorted(["a"], 1), "DTypeError", "no common dtype"],
  [() => nd.isin(nd.array([1]), ["a"]), "DTypeError", "no common dtype"],
  [() => nd.isin([1], new Set([1])), "ArgumentError", "received an instance of Set"],
  [() => nd.isin([1], [1], { invert: 0 }), "ArgumentError", "invert must be true or false"],
  [() => nd.uniqueAll(null), "ArgumentError", "uniqueAll: expected an array"],
])("%s is refused", fails);

test("many short rows are grouped as they are when columns of zeros make them long", async () => {
  const row = fc.array(fc.constantFrom(-1, -0, 0, 2, Infinity, Number.NaN), { minLength: 3, maxLength: 3 });
  const law = (rows, equalNan) => {
    const [short, long] = [rows, rows.map((own) => [...own, ...Array(20).fill(0)])].map((x) => {
      const { indices, inverseIndices, counts } = nd.uniqueAll(x, { axis: 0, equalNan });
      return [indices, inverseIndices, counts].map((part) => part.toArray());
    });
    expect(short).toEqual(long);
  };
  await fc.assert(fc.property(fc.array(row, { minLength: 30, maxLength: 60 }), fc.boolean(), law), {
    ...settings,
    numRuns: 20,
  });
});
