// What the comparison with NumPy cannot show: laws, and the answers that are ndkit's own.
import * as nd from "@ndkit/ndarray";
import * as stats from "@ndkit/stats";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";

const functions = { ...stats };
const settings = { seed: 5, numRuns: 100 };
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

describe("quantiles", () => {
  test("infinite and huge items give no NaN", () => {
    const quartiles = stats.quantile([1, 2, Infinity], [0, 0.5, 0.75, 1]);
    expect(quartiles.toArray()).toEqual([1, 2, Infinity, Infinity]);
    expect(stats.quantile([-1e308, 1e308], 0.5).item()).toBe(0);
    expect(stats.median([1e308, 1e308]).item()).toBe(1e308);
  });

  test("narrow integers do not wrap", () => {
    expect(stats.quantile(new Int8Array([-100, 100]), 0.75).item()).toBe(50);
  });

  test("they ascend with q, from the least item to the greatest", async () => {
    const law = (items) => {
      const values = stats.quantile(items, nd.linspace(0, 1, 23)).toArray();
      expect(values.every((value, i) => i === 0 || values[i - 1] <= value)).toBe(true);
      expect([values[0] === Math.min(...items), values[22] === Math.max(...items)]).toEqual([true, true]);
    };
    await fc.assert(fc.property(fc.array(finite, { minLength: 1 }), law), settings);
  });

  test("with no items to skip to, each q is NaN", () => {
    expect(stats.nanquantile([], [0, 1]).toArray()).toEqual([Number.NaN, Number.NaN]);
  });
});

test.each(["median", "nanmedian", "nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax"])(
  "%s leaves its input alone, and may write into it",
  (name) => {
    const x = nd.array([
      [3, 1, 2],
      [9, 5, 7],
    ]);
    const before = x.toArray();
    const expected = functions[name](x, { axis: 0 }).toArray();
    expect(x.toArray()).toEqual(before);
    const out = x.at(0);
    expect(functions[name](x, { axis: 0, out })).toBe(out);
    expect(out.toArray()).toEqual(expected);
  },
);

describe("histogram", () => {
  test("equal bins count what their own edges would", async () => {
    const law = (items, bins) => {
      const { counts, edges } = stats.histogram([-1, 1, ...items], { bins });
      expect(counts.sum().toNumber()).toBe(items.length + 2);
      expect(stats.histogram([-1, 1, ...items], { bins: edges }).counts.toArray()).toEqual(counts.toArray());
    };
    await fc.assert(fc.property(fc.array(finite), fc.integer({ min: 1, max: 50 }), law), settings);
  });

  test.each([
    ["float16", 2 ** -24, 1400, 1000],
    ["float64", Number.MIN_VALUE, 14, 10],
  ])("items follow %s edges that rounding has left uneven", (dtype, unit, last, bins) => {
    const items = nd
      .arange(last + 1)
      .multiply(unit)
      .astype(dtype);
    // The step rounds down to one unit, which leaves the rest of the range to the last bin.
    expect(stats.histogram(items, { bins }).counts.toArray()).toEqual([
      ...Array(bins - 1).fill(1),
      last - bins + 2,
    ]);
  });

  test("a range may be wider than the greatest float", () => {
    const { counts, edges } = stats.histogram([-1e308, 1, 1e308], { bins: 2 });
    expect([counts.toArray(), edges.toArray()]).toEqual([
      [1, 2],
      [-1e308, 0, 1e308],
    ]);
  });

  test("the edges are a copy", () => {
    const bins = nd.array([0, 1]);
    stats.histogram([], { bins }).edges.fill(7);
    expect(bins.toArray()).toEqual([0, 1]);
  });
});

test("a constant variable has no variance, and so no correlation", () => {
  const constant = nd.full([77], 0.1);
  expect(stats.cov(constant).item()).toBe(0);
  expect(stats.corrcoef(constant, nd.arange(77)).get(0, 1)).toBeNaN();
});

describe("cdist", () => {
  const points = nd.sin(
    nd
      .arange(40 * 96)
      .reshape([40, 96])
      .multiply(nd.arange(96)),
  );

  test.each(["euclidean", "sqeuclidean", "cosine", "correlation", "cityblock", "chebyshev"])(
    "%s is symmetric, and exactly 0 from a point to itself",
    (metric) => {
      const distances = stats.cdist(points, points, { metric });
      expect(nd.arrayEqual(distances, distances.T)).toBe(true);
      expect(nd.arrayEqual(distances.equal(0), nd.eye(40, { dtype: "bool" }))).toBe(true);
    },
  );

  test("whole coordinates give whole squared distances", () => {
    const whole = nd.round(points.multiply(1000));
    const gaps = whole.slice(":", null).subtract(whole);
    expect(nd.arrayEqual(stats.cdist(whole, whole, { metric: "sqeuclidean" }), nd.vecdot(gaps, gaps))).toBe(
      true,
    );
  });

  test("close pairs are measured directly, however many there are", () => {
    const offsets = nd.arange(800);
    const clusters = offsets
      .remainder(2)
      .multiply(2 ** 40)
      .add(offsets)
      .reshape([-1, 1]);
    const onLine = nd.concat([clusters.multiply(3), clusters.multiply(4)], { axis: 1 });
    const expected = clusters.subtract(clusters.T).abs().multiply(5);
    expect(nd.allclose(stats.cdist(onLine, onLine), expected, { rtol: 1e-14, atol: 0 })).toBe(true);
  });

  test("a tiny angle is not lost, whatever the lengths", () => {
    const distance = stats
      .cdist(
        [[1e200, 0]],
        [
          [1e-200, 1e-210],
          [0, 1],
        ],
        { metric: "cosine" },
      )
      .get(0, 0);
    expect(distance / 0.5e-20).toBeCloseTo(1, 12);
  });

  test("minkowski of infinite order is chebyshev", () => {
    expect(stats.cdist([[0, 0]], [[3, -4]], { metric: "minkowski", p: Infinity }).item()).toBe(4);
  });
});

test("interp gives NaN for NaN, even with a single point", () => {
  expect(stats.interp([Number.NaN, 0], [1], [2]).toArray()).toEqual([Number.NaN, 2]);
});

test.each([2, 16, 17, 256, 257, 4097])("interp finds each interval among %i points", (length) => {
  const points = nd.arange(length);
  const middles = points.slice(":-1").add(0.5);
  const values = stats.interp(middles, points, points.multiply(points));
  expect(nd.arrayEqual(values, middles.multiply(middles).add(0.25))).toBe(true);
});

test("the NaN-skipping quantiles tell infinity from NaN", () => {
  const rows = [
    [Number.NaN, Infinity, 1],
    [Number.NaN, 2, 1],
    [Number.NaN, Number.NaN, Number.NaN],
  ];
  expect(stats.nanquantile(rows, 1, { axis: 1 }).toArray()).toEqual([Infinity, 2, Number.NaN]);
});

test("nanmin skips NaN in a large array too", () => {
  const x = nd.arange(3 * 2 ** 15).reshape([3, -1]);
  expect(stats.nanmin(x, { axis: 1 }).toArray()).toEqual([0, 2 ** 15, 2 ** 16]);
  x.set([0, 0], Number.NaN);
  x.at(2).fill(Number.NaN);
  expect(stats.nanmin(x, { axis: 1 }).toArray()).toEqual([1, 2 ** 15, Number.NaN]);
});

test.each([
  ["int8", -128],
  ["int16", -1],
  ["int32", -(2 ** 31)],
  ["int64", -1],
])("bincount refuses the %s item %i", (dtype, item) => {
  expect(() => stats.bincount(nd.array([127, item], { dtype }))).toThrow(`at least 0, received ${item}`);
});

test("bincount gives the same totals for a short vector in any dtype and layout", async () => {
  const pairs = fc.array(fc.tuple(fc.nat(260), finite), { minLength: 1 });
  const law = (rows, dtype, minlength) => {
    const table = nd.array(rows).slice("::-1");
    const items = table.astype(dtype).slice("::-1", 0);
    for (const weights of [null, table.slice(":", 1)]) {
      const [actual, expected] = [items, items.astype("uint16")].map((x) =>
        stats.bincount(x, { weights, minlength }),
      );
      expect([actual.dtype, actual.toArray()]).toEqual([expected.dtype, expected.toArray()]);
    }
  };
  await fc.assert(fc.property(pairs, fc.constantFrom("int32", "float64"), fc.nat(300), law), settings);
});
