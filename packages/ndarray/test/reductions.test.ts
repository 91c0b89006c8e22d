// What comparison with NumPy cannot show: where it drifts or differs, arrays too large to send to it, and errors.
import * as nd from "@ndkit/ndarray";
import { Complex } from "@ndkit/primitives";
import { describe, expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const float32 = { dtype: "float32" };
const parts = ({ real, imag }) => [real, imag];

onBothBackends(() => {
  describe("accuracy", () => {
    test("integer totals are exact beyond what floats hold", () => {
      const items = nd.array([16777216, 1, 2], { dtype: "int32" });
      expect(nd.cumulativeSum(items).toArray()).toEqual([16777216n, 16777217n, 16777219n]);
      expect(nd.vecdot(items, [1n, 1n, 1n]).item()).toBe(16777219);
      expect(nd.sum([2n ** 62n, 1n]).item()).toBe(2n ** 62n + 1n);
      expect(nd.prod(nd.full(39, 3, { dtype: "uint8" })).item()).toBe(3n ** 39n);
    });

    // Equal items all round the same way, which is the worst case.
    test.each([1000, 4096, 100_000, 5_000_000])(
      "a float32 sum of %i equal items is within 1 part in 10^6",
      (length) => {
        for (const value of [0.1, 0.3, 0.7, 1.1, 1 / 3]) {
          const sum = nd.full(length, value, float32).sum().item();
          expect(Math.abs(sum / (length * Math.fround(value)) - 1)).toBeLessThan(1e-6);
        }
      },
    );

    test.each([[[]], [[2]]])("float32 running sums neither stall nor drift, with %j columns", (columns) => {
      const running = (length, value) =>
        nd.cumulativeSum(nd.broadcastTo(nd.array(value, float32), [length, ...columns]), { axis: 0 }).at(-1);
      expect(
        running(2 ** 24 + 2 ** 20, 1)
          .min()
          .item(),
      ).toBe(2 ** 24 + 2 ** 20);
      expect(running(1e6, 0.1).max().item()).toBe(100_000);
    });

    test("the 16-bit floats are totalled in a wider dtype", () => {
      const hundreds = nd.full(4096, 100, { dtype: "float16" });
      expect([nd.mean(hundreds).item(), nd.std(hundreds).item()]).toEqual([100, 0]);
      expect(nd.cumulativeSum(nd.ones(4096, { dtype: "bfloat16" })).get(-1)).toBe(4096);
    });

    test("an offset costs the variance nothing", () => {
      expect(nd.var(nd.add([4, 7, 13, 16], 1e15), { correction: 1 }).item()).toBe(30);
      const columns = nd.broadcastTo(nd.array([[9999], [10001]], float32), [50_000, 2, 3]);
      expect(
        nd
          .std(columns, { axis: [0, 1] })
          .toArray()
          .map((one) => one.toFixed(4)),
      ).toEqual(["1.0000", "1.0000", "1.0000"]);
    });

    test("a product overflows only where one taken in order would", () => {
      expect(nd.prod(nd.arange(10_000)).item()).toBe(0);
      expect(nd.prod(nd.arange(10_000).reshape([100, 100])).item()).toBe(0);
      expect(nd.prod(nd.broadcastTo([2 ** 600, 2 ** -600], [5000, 2])).item()).toBe(1);
    });
  });

  describe("special cases", () => {
    test.each([3, 33, 5000])("the first NaN wins among %i items, wherever it lies", (length) => {
      for (const place of [0, 1, length - 2]) {
        const x = nd.arange(length);
        for (const index of [place, length - 1]) x.set([index], Number.NaN);
        const found = [nd.max, nd.min, nd.argmax, nd.argmin].map((reduction) => reduction(x).item());
        expect(found).toEqual([Number.NaN, Number.NaN, place, place]);
      }
    });

    test("the parts of a complex mean are independent", () => {
      expect(parts(nd.mean([new Complex(Number.NaN, 1), new Complex(0, 3)]).item())).toEqual([Number.NaN, 2]);
      expect(parts(nd.mean([new Complex(1, Infinity), new Complex(3, 0)]).item())).toEqual([2, Infinity]);
    });

    test("all and any give a boolean unless an array is asked for", () => {
      expect([nd.all([]), nd.any([]), nd.all([1, 0], { axis: null, keepdims: false })]).toEqual([
        true,
        false,
        false,
      ]);
      expect(nd.any([1, 0], { keepdims: true }).toArray()).toEqual([true]);
      expect(nd.all([1, 0], { axis: 0 }).shape).toEqual([]);
      const out = nd.zeros([], { dtype: "bool" });
      expect(nd.any([1, 0], { out })).toBe(out);
      expect(out.item()).toBe(true);
    });

    test("diff keeps the dtype beside a plain number, and always copies", () => {
      const stamps = nd.array([2n ** 60n + 1n, 2n ** 60n + 4n]);
      expect(nd.diff(stamps, { prepend: 0 }).toArray()).toEqual([2n ** 60n + 1n, 3n]);
      expect(nd.diff(nd.ones(2, float32), { append: 0.5 }).dtype).toBe("float32");
      expect(nd.diff([1, 2], { n: 0, append: 5 }).toArray()).toEqual([1, 2, 5]);
      expect(nd.diff([1, 2], { n: 2 ** 50 }).shape).toEqual([0]);
      nd.diff(stamps, { n: 0 }).set([0], 0);
      expect(stamps.get(0)).toBe(2n ** 60n + 1n);
    });

    test("out may be the input", () => {
      const x = nd.arange(5000);
      nd.cumulativeSum(x.slice("::-1"), { out: x });
      expect([x.get(0), x.get(1), x.get(-1)]).toEqual([4999, 9997, 2500 * 4999]);
    });
  });

  test.each([2, 130, 1025, 2051])("%i columns are reduced the same however their rows lie", (columns) => {
    const whole = nd
      .arange(71 * (columns + 3))
      .multiply(7919)
      .remainder(1009)
      .reshape([71, -1]);
    const sliced = whole.slice(":", "2:-1");
    const repeated = nd.broadcastTo(sliced.slice("5:6"), [37, columns]);
    const stacked = sliced.slice("1:").reshape([2, 35, columns]).slice("::-1", "::2");
    for (const view of [
      sliced.copy(),
      sliced,
      sliced.slice("::-1"),
      sliced.slice("::3"),
      repeated,
      stacked,
    ]) {
      const lines = nd
        .moveaxis(view, -2, -1)
        .reshape([-1, view.shape.at(-2)])
        .toArray();
      const down = (reduction, x = view) => reduction(x, { axis: -2 }).reshape([-1]).toArray();
      expect(down(nd.sum)).toEqual(lines.map((line) => line.reduce((a, b) => a + b)));
      expect(down(nd.argmax)).toEqual(lines.map((line) => line.indexOf(Math.max(...line))));
      expect(down(nd.std)).toEqual(down(nd.std, view.copy()));
    }
  });

  test("reductions that are done in halves count every item once, and in its place", () => {
    const [rows, columns] = [2049, 2051];
    const x = nd.arange(rows * columns, { dtype: "int32" }).reshape([rows, columns]);
    const size = BigInt(x.size);
    expect(nd.sum(x.T).item()).toBe((size * (size - 1n)) / 2n);
    const steps = (length, first, step) => Array.from({ length }, (_, i) => first + i * step);
    expect(nd.min(x, { axis: 1 }).toArray()).toEqual(steps(rows, 0, columns));
    expect(nd.max(x.T, { axis: 1 }).toArray()).toEqual(steps(columns, x.size - columns, 1));
    expect(
      nd
        .countNonzero(x.reshape([3, -1]), { axis: 0 })
        .sum()
        .item(),
    ).toBe(size - 1n);
    for (const row of [2000, 1500, 700]) {
      x.set([row, 77], 2 ** 30);
      expect([nd.argmax(x).item(), nd.argmax(x, { axis: 0 }).get(77)]).toEqual([row * columns + 77, row]);
    }
  });
});

const matrix = () => nd.zeros([2, 3]);
const vast = () => nd.broadcastTo(0, [2 ** 16, 2 ** 16]);

test.each([
  [() => nd.sum(["a"]), "DTypeError", "sum: expected a numeric dtype, received string"],
  [() => nd.std(["a"]), "DTypeError", "std: expected a numeric dtype, received string"],
  [() => nd.any(["a"]), "DTypeError", "any: expected a numeric dtype"],
  [() => nd.countNonzero(["a"]), "DTypeError", "countNonzero: expected a numeric dtype"],
  [() => nd.diff(["a", "b"]), "DTypeError", "diff: expected a numeric dtype"],
  [() => nd.prod([1], { dtype: "bytes" }), "DTypeError", "received bytes"],
  [() => nd.mean([1], { dtype: "int32" }), "DTypeError", "must be a float or complex dtype, received int32"],
  [() => nd.cumulativeSum([new Complex(0, 1)], { dtype: "float64" }), "DTypeError", "imaginary"],
  [() => nd.cumulativeSum([0.5], { dtype: "int32" }), "PrecisionError", "0.5"],
  [() => nd.cumulativeSum(matrix()), "AxisError", "shape [2, 3] needs an axis"],
  [() => nd.cumulativeProd([1], { axis: [0] }), "AxisError", "no axis [0]"],
  [() => nd.cumulativeSum([1], { includeInitial: 1 }), "ArgumentError", "must be true or false"],
  [
    () => nd.cumulativeSum(nd.broadcastTo(0, [2 ** 31 - 1]), { includeInitial: true }),
    "LimitError",
    "an axis may have",
  ],
  [() => nd.var([1], { ddof: "1" }), "ArgumentError", "correction"],
  [() => nd.var([1], { correction: "1" }), "ArgumentError", 'must be a finite number, received "1"'],
  [() => nd.max(nd.zeros([2, 0]), { axis: 1 }), "ShapeError", "no items along axes [1] of [2, 0]"],
  [() => nd.argmin(vast()), "LimitError", "cannot count through 4294967296 items"],
  [() => nd.countNonzero(vast()), "LimitError", "cannot count through 4294967296 items"],
  [() => nd.diff(1), "AxisError", "a 0-d array has no axis -1"],
  [() => nd.diff([1], { n: 1.5 }), "ArgumentError", "n must be an integer of at least 0"],
  [() => nd.diff([1n], { prepend: 0.5 }), "PrecisionError", "0.5"],
  [() => nd.diff(matrix(), { prepend: [1, 2] }), "ShapeError", "[2]"],
  [() => nd.vecdot(matrix(), [1]), "ShapeError", "axis -1 must have the same length in [2, 3] and [1]"],
  [
    () => nd.tensordot(matrix(), matrix(), { axes: 1 }),
    "ShapeError",
    "axes [1] of [2, 3] and axes [0] of [2, 3]",
  ],
  [() => nd.tensordot(matrix(), matrix(), { axes: -1 }), "ArgumentError", "a count from 0 to 2 or two lists"],
  [() => nd.tensordot(matrix(), matrix(), { axes: [null, null] }), "AxisError", "no axis null"],
  [() => nd.tensordot(vast(), vast()), "LimitError", "an axis may have"],
])("refuses %s", fails);

test.each(["float16", "float32", "float64", "int16"])(
  "the extremes of transposed %s are those of its copy",
  (dtype) => {
    const ramp = nd.arange(3 * 70 * 90).reshape([3, 70, 90]);
    const zeros = nd.copysign(0, ramp.sin());
    const gappy = nd.where(ramp.equal(7000), Number.NaN, ramp.cos());
    for (const items of [ramp.sin().multiply(999), zeros, zeros.negative(), gappy]) {
      const view = items.astype(dtype).T;
      for (const axis of [null, [0, 1], [0, 2]]) {
        for (const extreme of [nd.max, nd.min])
          expect(extreme(view, { axis }).toArray()).toEqual(extreme(view.copy(), { axis }).toArray());
      }
    }
  },
);
