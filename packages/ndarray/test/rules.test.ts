// The rules on which ndkit has to choose for itself, because JavaScript is not Python or NumPy is careless.
import * as nd from "@ndkit/ndarray";
import { describe, expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

onBothBackends(() => {
  describe("JavaScript values", () => {
    test("a number is a weak float, and a bigint a weak integer", () => {
      const bytes = nd.array([200], { dtype: "uint8" });
      expect(nd.array([1, 2]).dtype).toBe("float64");
      expect(nd.arange(3).dtype).toBe("float64");
      expect(nd.ones(1, { dtype: "float32" }).multiply([2]).dtype).toBe("float32");
      expect(bytes.add(1n).dtype).toBe("uint8");
      expect(bytes.subtract(228).toArray()).toEqual([-28]);
      expect(bytes.multiply(1 / 255).item()).toBe(200 * (1 / 255));
    });

    test("a whole number is taken exactly where an integer dtype is fixed", () => {
      const a = nd.array([1, 2], { dtype: "int32" });
      expect(nd.add(a, 1, { out: a })).toBe(a);
      expect(nd.add(a, 1, { dtype: "int8" }).toArray()).toEqual([3, 4]);
      expect(nd.array([16777219]).item()).toBe(16777219);
      expect(nd.array([2 ** 60], { dtype: "int64" }).item()).toBe(2n ** 60n);
    });

    test.each([
      ["array", () => nd.array([300], { dtype: "uint8" }), "300 does not fit uint8"],
      [
        "array, of an array",
        () => nd.array(nd.array([1, 1.5]), { dtype: "int32" }),
        "1.5 does not fit int32",
      ],
      ["array, of bigints", () => nd.array([1n, 2n ** 63n + 1n]), "9223372036854775809n does not fit int64"],
      ["asarray", () => nd.asarray(new Float64Array([2 ** 63]), { dtype: "int64" }), "does not fit int64"],
      ["set", () => nd.zeros(1, { dtype: "int8" }).set([0], Number.NaN), "NaN does not fit int8"],
      ["fill", () => nd.zeros(1, { dtype: "uint32" }).fill(-1), "-1 does not fit uint32"],
      ["an operand", () => nd.zeros(1, { dtype: "uint8" }).add(256n), "256n does not fit uint8"],
      ["arange", () => nd.arange(300, { dtype: "uint8" }), "256 does not fit uint8"],
      ["toNumber", () => nd.array(2n ** 53n + 1n).toNumber(), "9007199254740993n"],
    ])("%s refuses to lose a value", (_, run, message) => fails(run, "PrecisionError", message));

    test("a list that holds arrays goes straight into the dtype that it is bound for", () => {
      const id = 2n ** 60n + 1n;
      const mixed = [nd.array(id), 0];
      const target = () => nd.ones(2, { dtype: "int64" });
      const added = nd.zeros(2, { dtype: "int64" });
      nd.addAt(added, [0, 1], mixed);
      for (const result of [
        nd.array(mixed, { dtype: "int64" }),
        nd.array([nd.array(id), nd.array(0n, { dtype: "uint64" })], { dtype: "int64" }),
        nd.full(2, mixed, { dtype: "int64" }),
        target().assign(mixed),
        target().put([[0, 1]], mixed),
        added,
      ]) {
        expect(result.toArray()).toEqual([id, 0n]);
      }
      const halves = [nd.array(0.5, { dtype: "float16" }), 0.1];
      expect(nd.array(halves, { dtype: "float64" }).toArray()).toEqual([0.5, 0.1]);
      // Bounds and sought items are not stored, so they need not fit.
      const bytes = nd.array([0, 1], { dtype: "uint8" });
      expect(nd.clip(bytes, halves).toArray()).toEqual([0.5, 1]);
      expect(nd.searchsorted(bytes, halves).toArray()).toEqual([1, 1]);
    });

    test("powers have C's special cases, not JavaScript's", () => {
      expect(nd.pow([1, -1], [Number.NaN, Infinity]).toArray()).toEqual([1, 1]);
    });

    test.each(["float16", "bfloat16"])("a NaN keeps its sign on the way to %s", (dtype) => {
      for (const from of ["float32", "float64"]) {
        const nans = nd.copysign(nd.full(2, Number.NaN, { dtype: from }), [1, -1]).astype(dtype);
        expect([nd.isnan(nans).all(), nd.signbit(nans).toArray()]).toEqual([true, [false, true]]);
      }
    });

    test("an out that cannot hold the result is left as it was", () => {
      const out = nd.zeros(2, { dtype: "int8" });
      fails(() => nd.add([1n, 200n], 1n, { out }), "PrecisionError", "201n does not fit int8");
      fails(() => nd.divide(out, 2, { out }), "DTypeError", "the result is float64");
      expect(out.toArray()).toEqual([0, 0]);
    });

    test("a whole number never rounds a 64-bit integer", () => {
      const ids = nd.array([5n, -(2n ** 53n) - 1n]);
      for (const run of [() => ids.add(1), () => nd.subtract([0], ids), () => ids.multiply(2)]) {
        fails(run, "PrecisionError", "1n");
      }
      expect(ids.add(1n).get(1)).toBe(-(2n ** 53n));
      expect(
        nd
          .array([2n ** 53n])
          .subtract(1)
          .item(),
      ).toBe(2 ** 53 - 1);
      expect(ids.multiply(0.5).get(0)).toBe(2.5);
    });

    test("comparisons are exact", () => {
      expect(nd.equal([2n ** 53n + 1n], 2 ** 53).item()).toBe(false);
      expect(
        nd
          .array([2n ** 53n + 1n])
          .greater(nd.array([2 ** 53]))
          .item(),
      ).toBe(true);
      expect(nd.array([255], { dtype: "uint8" }).less([256n, -1n]).toArray()).toEqual([true, false]);
    });

    test("arrays convert to numbers only when they hold one", () => {
      expect(+nd.sum([1n, 2n]) / 2).toBe(1.5);
      fails(() => +nd.ones(2), "ShapeError", "received shape [2]");
    });

    test("arguments are never written to", () => {
      const frozen = (...row) => Object.freeze([Object.freeze(row)]);
      expect(nd.divide(frozen(8, 6), frozen(2, 3)).toArray()).toEqual([[4, 2]]);
    });
  });

  describe("views", () => {
    test("offsets and strides are followed", () => {
      expect(nd.arange(12).reshape([3, 2, 2]).slice("2:3").reshape([2, 2]).toArray()).toEqual([
        [8, 9],
        [10, 11],
      ]);
      expect(nd.asarray(new Float32Array([1, 2, 3, 4]).subarray(2)).toArray()).toEqual([3, 4]);
      expect(
        nd
          .array([
            [1, 2],
            [3, 4],
          ])
          .slice(":", 1)
          .astype("int32")
          .toArray(),
      ).toEqual([2, 4]);
      expect(nd.arange(5).slice("10::-1").toArray()).toEqual([4, 3, 2, 1, 0]);
      expect(
        nd
          .multiply(
            [
              [1, 2],
              [3, 4],
            ],
            [[10], [100]],
          )
          .toArray(),
      ).toEqual([
        [10, 20],
        [300, 400],
      ]);
    });

    test("a view, its base and their data are one memory", () => {
      const base = nd.zeros([2, 3], { dtype: "int16" });
      const row = base.at(-1);
      row.data[1] = 7;
      base.T.set([2, 1], 9);
      expect([base.get(1, -2), [...row.data]]).toEqual([7, [0, 7, 9]]);
    });

    test("no piece of a list or a typed array owns the others", () => {
      for (const [first, second] of [nd.unstack([[1], [2]]), nd.split(new Float32Array([1, 2]), 2)]) {
        first.dispose();
        expect(second.toArray()).toEqual([2]);
      }
    });

    test("a shape cannot be changed from outside", () => {
      const shape = [2, 3];
      const a = nd.zeros(shape);
      shape.reverse();
      expect(() => a.shape.reverse()).toThrow(TypeError);
      expect(a.shape).toEqual([2, 3]);
    });

    test.each([2, 128, 700])("writes are safe under overlap, at length %i", (n) => {
      const square = nd.arange(n * n).reshape([n, n]);
      const expected = square.add(square.T).toTypedArray();
      expect(
        nd
          .add(square, square.T, { out: square })
          .notEqual(nd.asarray(expected, { shape: [n, n] }))
          .sum()
          .item(),
      ).toBe(0n);

      const line = nd.arange(n * n);
      line.slice("1:").assign(line.slice(":-1"));
      expect([line.get(1), line.get(-1)]).toEqual([0, n * n - 2]);

      const floats = nd.arange(n * n).toTypedArray();
      nd.negative(floats.subarray(0, -1), { out: nd.asarray(floats.subarray(1)) });
      expect(floats.at(-1)).toBe(2 - n * n);
    });

    test("matmul may write over its operand", () => {
      const a = nd.array([
        [1, 2],
        [3, 4],
      ]);
      expect(nd.matmul(a, a, { out: a }).toArray()).toEqual([
        [7, 10],
        [15, 22],
      ]);
    });
  });

  describe("sums", () => {
    test("integers stay exact", () => {
      expect(nd.array([16777216, 1, 2], { dtype: "int32" }).sum().item()).toBe(16777219n);
    });

    test("float32 does not stall along any axis", () => {
      const ones = nd.broadcastTo(nd.ones(2, { dtype: "float32" }), [2 ** 24 + 2 ** 22, 2]);
      expect(ones.mean({ axis: 0 }).toArray()).toEqual([1, 1]);
      expect(Math.abs(nd.full(1e7, 0.1, { dtype: "float32" }).sum().item() - 1e6)).toBeLessThan(1);
    });

    test.each([3, 5000])("NaN wins among %i items", (n) => {
      const x = nd.ones(n);
      x.set([n - 2], Number.NaN);
      expect([x.max().item(), x.argmax().item(), x.maximum(0).get(n - 2)]).toEqual([
        Number.NaN,
        n - 2,
        Number.NaN,
      ]);
    });
  });

  const matrix = () => nd.zeros([2, 3]);
  const cyclic = [];
  cyclic.push(cyclic);

  test.each([
    [() => nd.array([[1, 2], [3]]), "ShapeError", "expected shape [2] at [1], received a list of 1"],
    [() => nd.array([1, [2]]), "ShapeError", "at [1]"],
    [() => nd.array([1, undefined]), "ArgumentError", "at [1], received undefined"],
    [() => nd.array(cyclic), "LimitError", "more than 32 deep"],
    [() => nd.array([1], { dtype: "float" }), "DTypeError", '"float" is not a dtype'],
    [() => nd.add(matrix()), "ArgumentError", "received undefined"],
    [() => nd.add(matrix(), [1, 2]), "ShapeError", "cannot broadcast [2, 3] with [2]"],
    [() => nd.add(matrix(), 1, { out: nd.zeros(3) }), "ShapeError", "out has [3]"],
    [() => nd.add(matrix(), 1, matrix()), "ArgumentError", "expected an options object"],
    [() => nd.sum(matrix(), { axes: 0 }), "ArgumentError", 'unknown option "axes"'],
    [() => nd.sum(matrix(), 0), "ArgumentError", "expected an options object"],
    [() => nd.sum(matrix(), { axis: [0, -2] }), "AxisError", "twice"],
    [() => nd.argmax(matrix(), { axis: [0] }), "AxisError", "no axis [0]"],
    [() => nd.max([]), "ShapeError", "no items"],
    [() => nd.matmul(matrix(), nd.zeros([4, 5])), "ShapeError", "a has 3 columns but b has 4 rows"],
    [() => nd.zeros(2.5), "ShapeError", "received 2.5"],
    [() => nd.zeros(2, 3), "ArgumentError", "expected an options object"],
    [() => nd.zeros(2 ** 31), "LimitError", "2147483647"],
    [() => nd.zeros(Array(33).fill(1)), "LimitError", "32 axes"],
    [() => nd.take(matrix(), [0.5]), "IndexError", "received 0.5"],
    [() => nd.take(matrix(), [true]), "IndexError", "a mask"],
    [() => matrix().get(0), "IndexError", "each axis of [2, 3]"],
    [() => matrix().get(0, 3), "IndexError", "index 3 is out of range for axis 1"],
    [() => matrix().slice(0, 2), "IndexError", "span"],
    [() => matrix().T.data, "LayoutError", "not contiguous"],
    [() => nd.broadcastTo([1], [3]).slice("1:").fill(0), "LayoutError", "broadcast view"],
    [() => nd.asarray([1], { copy: false }), "ArgumentError", "takes a copy"],
    [() => nd.asarray(1, { copy: false }), "ArgumentError", "takes a copy"],
    [() => nd.asarray("a", { copy: false }), "ArgumentError", "takes a copy"],
    [() => nd.array([nd.array(1)], { dtype: "float" }), "DTypeError", '"float" is not a dtype'],
    [() => nd.eye(2, { k: 1 }, { dtype: "int8" }), "ShapeError", "received [2, an instance of Object]"],
    [
      () => nd.diff(matrix(), { prepend: [1, 2] }),
      "ShapeError",
      "[2, 3], except along axis 1; array 0 has [2]",
    ],
    [() => new nd.NDArray([1]), "ArgumentError", "not new"],
  ])("bad input gets a named error: %s", fails);
});
