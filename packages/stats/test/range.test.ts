// Answers that are in range although a step towards them is not. NumPy gives infinity, NaN or 0 for most.
import * as nd from "@ndkit/ndarray";
import * as stats from "@ndkit/stats";
import { describe, expect, test } from "vitest";

const HUGE = 1.5e308;
const LONG = 2n ** 60n;
const single = (items) => nd.array(items, { dtype: "float32" });

test.each([
  ["nanmean", () => stats.nanmean(single([3e38, 3e38, Number.NaN, 3e38])), Math.fround(3e38)],
  ["nansum", () => stats.nansum([HUGE, HUGE, -HUGE]), HUGE],
  ["nansum", () => stats.nansum([HUGE, HUGE, -Infinity]), -Infinity],
  ["nanstd", () => stats.nanstd(single([2e19, Number.NaN, -2e19])), Math.fround(2e19)],
  ["nanstd", () => stats.nanstd([2 ** 130, 2 ** 130 + 2 ** 101], { dtype: "float32" }), 2 ** 100],
  ["nanvar", () => stats.nanvar(Array(7).fill(1.1e308)), 0],
  ["cov", () => stats.cov([HUGE, HUGE]), 0],
  ["cov", () => stats.cov([1, 2, 3], { aweights: Array(3).fill(2 ** 700) }), 1],
  ["cov", () => stats.cov([1, 2, 3], { aweights: Array(3).fill(2 ** -700) }), 1],
  ["interp", () => stats.interp(0, [-HUGE, HUGE], [0, 2]), 1],
  ["interp", () => stats.interp(0.5, [0, 1], [-HUGE, HUGE]), 0],
  ["interp", () => stats.interp(2 ** -1001, [0, 2 ** -1000], [0, 1e300]), 5e299],
  ["interp", () => stats.interp(2 ** 999, [0, 2 ** 1000], [0, 1e-300]), 5e-301],
  ["cdist", () => stats.cdist([[3e3, 0]], [[0, 4e3]], { metric: "minkowski", p: 200 }), 4e3],
  ["cdist", () => stats.cdist([[3e-3, 0]], [[0, 4e-3]], { metric: "minkowski", p: 200 }), 4e-3],
  ["cdist", () => stats.cdist([[LONG]], [[LONG + 1n]], { metric: "hamming" }), 1],
  ["histogram", () => stats.histogram([1, 2], { bins: 1, weights: [HUGE, HUGE], density: true }).counts, 1],
  [
    "histogram",
    () => stats.histogram(single([-(2 ** 127), 2 ** 127]), { bins: 1, density: true }).counts,
    2 ** -128,
  ],
])("%s stays in range (%#)", (_, compute, expected) => {
  expect(compute().item()).toBe(expected);
});

const rows = [
  [1.5, 1.75, -1.25, 1.875, 1],
  [-1.75, 1.5, -1, -1.5, 1.25],
];

describe.each([
  ["float32", [127, 63, -70, -120]],
  ["float64", [1023, 511, -530, -1000]],
  ["complex128", [1022, -600]],
])("scaling %s items by a power of two", (dtype, exponents) => {
  const x = nd.array(rows, { dtype });
  const along = { axis: 1 };
  const distance = (options) => (points) => stats.cdist(points, points, options);
  /** Each statistic, and the power of the scale that it grows with. */
  const statistics = [
    ["nanmean", 1, (items) => stats.nanmean(items, along)],
    ["nanstd", 1, (items) => stats.nanstd(items, along)],
    ["nanvar", 2, (items) => stats.nanvar(items, along)],
    ["cov", 2, (items) => stats.cov(items, { dtype })],
    ["corrcoef", 0, (items) => stats.corrcoef(items, { dtype })],
    ...(dtype === "float64"
      ? [
          ["median", 1, (items) => stats.median(items)],
          ["quantile", 1, (items) => stats.quantile(items, [0.3, 0.4])],
          ["euclidean", 1, distance()],
          ["euclidean, by a product", 1, (items) => distance()(nd.tile(items, [10, 1]))],
          ["minkowski", 1, distance({ metric: "minkowski", p: 3 })],
          ["cosine", 0, distance({ metric: "cosine" })],
          ["correlation", 0, distance({ metric: "correlation" })],
        ]
      : []),
  ];

  test.each(statistics)("scales %s by its power %i", (_, degree, compute) => {
    for (const exponent of exponents) {
      let expected = compute(x);
      for (let i = 0; i < degree; i++) expected = expected.multiply(2 ** exponent);
      const actual = compute(x.multiply(2 ** exponent));
      const [rtol, atol] = dtype === "float32" ? [1e-6, 2 ** -148] : [1e-14, 2 ** -1073];
      expect(nd.allclose(actual, expected, { rtol, atol }), `${exponent}: ${actual}`).toBe(true);
    }
  });
});

test("each lane has a scale of its own", () => {
  const mixed = nd.array([1e200, 1e-200, 1, 0]).slice(":", null).multiply([1, -1, Number.NaN]);
  expect(stats.nanstd(mixed, { axis: 1 }).toArray()).toEqual([1e200, 1e-200, 1, 0]);
  expect(stats.cov([2 ** 900, -(2 ** 900)], [2 ** -900, -(2 ** -900)]).get(0, 1)).toBe(2);
});

describe("histogram counts every item", () => {
  test.each([
    ["float32", [2e7, 2e7]],
    ["float32", [2e7, 2e7 + 2]],
    ["float16", [1000, 1000]],
    ["float64", [1e17, 1e17]],
    ["float64", [1, 1 + 2 ** -52]],
    ["float64", [0, Number.MIN_VALUE]],
    ["float64", [Number.MAX_VALUE, Number.MAX_VALUE]],
    ["int64", [LONG - 1n, LONG + 2n ** 40n + 1n]],
    ["uint64", [2n ** 64n - 1n, 2n ** 64n - 2n]],
  ])("of %s %s", (dtype, items) => {
    const { counts, edges } = stats.histogram(nd.array(items, { dtype }));
    expect([counts.size, counts.sum().toNumber(), nd.all(nd.diff(edges).greater(0))]).toEqual([10, 2, true]);
  });

  test("on its own side of an edge that float64 would round it to", () => {
    const around = (edge) => [edge - 1n, edge, edge + 1n];
    const items = [...around(-LONG), ...around(LONG), ...around(2n * LONG)];
    expect(stats.histogram(items, { bins: [-(2 ** 60), 2 ** 60, 2 ** 61] }).counts.toArray()).toEqual([3, 4]);
  });
});

test("reductions compute in the dtype of a wider out", () => {
  const into = (reduce, x) => reduce(x, { out: nd.zeros([], { dtype: "float32" }) }).item();
  expect(into(stats.nansum, nd.array([6e4, 6e4, Number.NaN, 6e4], { dtype: "float16" }))).toBe(180_000);
  expect(into(stats.nansum, nd.ones(257, { dtype: "bfloat16" }))).toBe(257);
  expect(into(stats.nanmean, nd.array([256, 258], { dtype: "bfloat16" }))).toBe(257);
  expect(into(stats.median, nd.array([256, 258], { dtype: "bfloat16" }))).toBe(257);
  expect(into(stats.nanvar, nd.array([-1000, 1000], { dtype: "float16" }))).toBe(1e6);
});
