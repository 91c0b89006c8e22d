// Calls whose obvious implementation gives a plausible wrong answer. Each must be right, or refuse.
import * as nd from "@ndkit/ndarray";
import { describe, expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const of = (dtype, items) => nd.array(items, { dtype });
const closeTo = (x, wanted, digits) => expect(x.item() / wanted).toBeCloseTo(1, digits);

test("a range whose bigint bounds a float would round is refused, and exact in int64", () => {
  const [start, stop] = [1700000000000000001n, 1700000000000000101n];
  expect(() => nd.arange(start, stop, 10)).toThrow(/a float cannot hold the end 1700000000000000001/);
  expect(nd.arange(start, stop, 10, { dtype: "int64" }).get(-1)).toBe(start + 90n);
});

test("a number does not round a 64-bit integer in a list or a product", () => {
  const id = nd.array(2n ** 60n + 1n);
  expect(() => nd.array([id, 0])).toThrow("write the operand as a bigint");
  expect(() => nd.matmul(id.reshape([1]), [1])).toThrow("write the operand as a bigint");
  expect(nd.array([id, 0n]).get(0)).toBe(2n ** 60n + 1n);
});

test("an option counts even if it is inherited or not enumerable", () => {
  for (const options of [Object.create({ axis: 0 }), Object.defineProperty({}, "axis", { value: 0 })]) {
    expect(nd.sum(nd.ones([2, 3]), options).toArray()).toEqual([2, 2, 2]);
  }
});

test("a list of arrays is not taken for the one array to broadcast", () => {
  expect(() => nd.broadcastArrays([nd.ones(2), nd.ones(2)])).toThrow("write broadcastArrays(...arrays)");
});

onBothBackends(() => {
  describe("counts and indices", () => {
    const counts = () => nd.uniqueCounts(nd.zeros(50_000)).counts;

    test.each([
      ["square", (n) => n.square()],
      ["multiply", (n) => n.multiply(n)],
      ["multiply", (n) => n.multiply(n.subtract(1n))],
      ["pow", (n) => nd.pow(n, 2n)],
      ["vecdot", (n) => nd.vecdot(n, n)],
      ["matmul", (n) => n.matmul(n)],
      ["tensordot", (n) => nd.tensordot(n, n, { axes: 1 })],
      ["square", () => nd.countNonzero(nd.ones(50_000)).square()],
      ["multiply", () => nd.argsort(nd.zeros(50_000)).multiply(50_000n)],
    ])("%s refuses to wrap them, and names the remedies: %s", (op, run) => {
      fails(() => run(counts()), "PrecisionError", `${op}: the result does not fit int32`);
      expect(() => run(counts())).toThrow(/astype\("int64"\).*\{ dtype: "int32" \}/);
    });

    test("each remedy works", () => {
      expect(counts().astype("int64").square().toArray()).toEqual([2_500_000_000n]);
      expect(counts().square({ dtype: "int32" }).toArray()).toEqual([-1_794_967_296]);
      expect(counts().astype("float64").square().toArray()).toEqual([2.5e9]);
    });
  });

  test.each([
    ["int8", 100, 4, "int32", 40_000],
    ["uint8", 255, 300, "int32", 19_507_500],
    ["int32", 2 ** 20, 4, "int64", 2n ** 42n],
    ["bfloat16", 1, 257, "float32", 257],
    ["float16", 1, 2049, "float32", 2049],
    ["float16", 256, 2, "float32", 2 ** 17],
    ["float32", 4097, 1, "float64", 4097 ** 2],
  ])("products of %s %i, %i times over, accumulate in a wider %s", (narrow, item, length, dtype, total) => {
    const row = nd.full([1, length], item, { dtype: narrow });
    const results = [
      nd.matmul(row, row.T, { out: nd.zeros([1, 1], { dtype }) }),
      nd.vecdot(row, row, { out: nd.zeros([1], { dtype }) }),
      nd.matmul(row, row.T, { dtype }),
      nd.vecdot(row, row, { dtype }),
      nd.tensordot(row, row, { dtype }),
    ];
    expect(results.map((x) => [x.dtype, x.item()])).toEqual(results.map(() => [dtype, total]));
  });

  test("a product that overflows a wider out of int32 is refused", () => {
    const row = nd.full(3, 2 ** 15 - 1, { dtype: "int16" });
    fails(() => nd.matmul(row, row, { out: of("int32", 0) }), "PrecisionError", "does not fit int32");
  });

  describe.each([
    ["int64", 2n ** 60n + 1n],
    ["int64", -(2n ** 53n) - 1n],
    ["uint64", 2n ** 64n - 1n],
  ])("the %s %s beside a number", (dtype, id) => {
    const far = (zero) => (id > 0n ? zero : -(2n ** 60n));

    test.each([
      (x, zero) => nd.where(true, x, zero),
      (x, zero) => nd.where([false], zero, x),
      (x, zero) => (id > 0n ? nd.maximum(x, zero) : nd.minimum(zero, x)),
      (x, zero) => nd.clip(x, id > 0n ? { min: zero } : { max: zero }),
      (x, zero) => nd.clip(x, far(zero), id > 0n ? id : zero),
      (x, zero) => x.add(zero),
      (x, zero) => nd.pad(x, 1, { constantValues: zero }).slice("1:2"),
      (x, zero) => nd.diff(x, { prepend: zero }),
      (x, zero) => nd.concat([x, [zero]]).slice(":1"),
      (x, zero) => nd.stack([x, [zero]]).at(0),
      (x, zero) => nd.array([x.get(0), zero]).slice(":1"),
    ])("is kept or refused by %s", (run) => {
      const x = of(dtype, [id]);
      try {
        expect(run(x, 0).toArray()).toEqual([id]);
      } catch (error) {
        expect(error.name, error.message).toBe("PrecisionError");
      }
    });

    test("is kept beside a bigint", () => {
      const x = of(dtype, [id]);
      const chosen = [nd.where(true, x, 0n), id > 0n ? nd.maximum(x, 0n) : nd.clip(x, { max: 0n })];
      expect(chosen.map((one) => one.item())).toEqual([id, id]);
    });
  });

  test("linspace keeps every digit of 64-bit ends, or refuses", () => {
    const start = 1_700_000_000_000_000_001n;
    const spaced = (stop, options) => nd.linspace(start, stop, 3, options).toArray();
    expect(spaced(start + 4n, { dtype: "int64" })).toEqual([start, start + 2n, start + 4n]);
    expect(spaced(start - 3n, { dtype: "uint64", endpoint: false })).toEqual([start, start - 1n, start - 2n]);
    expect(nd.linspace(-(2n ** 63n), 2n ** 63n - 2n, 3, { dtype: "int64" }).get(1)).toBe(-1n);
    fails(() => spaced(start + 3n, { dtype: "int64" }), "PrecisionError", "a step of 1.5 does not fit int64");
    fails(() => spaced(start + 4n), "PrecisionError", 'pass { dtype: "int64" }');
    fails(() => nd.linspace(of("int64", start), 0, 2), "PrecisionError", `${start}`);
  });

  describe("a finite answer whose steps would overflow", () => {
    test("linspace", () => {
      expect(nd.linspace(-1.5e308, 1.5e308, 3).toArray()).toEqual([-1.5e308, 0, 1.5e308]);
      expect(nd.linspace(1.5e308, -1.5e308, 2, { endpoint: false }).toArray()).toEqual([1.5e308, 0]);
      expect(nd.linspace(-(2 ** 127), 2 ** 127, 3, { dtype: "float32" }).toArray()).toEqual([
        -(2 ** 127),
        0,
        2 ** 127,
      ]);
    });

    test.each([
      ["float32", 2e19, 6],
      ["float32", 3e38, 6],
      ["float32", 2e-30, 6],
      ["bfloat16", 2 ** 100, 6],
      ["float16", 60_000, 6],
      ["float64", 1.5e308, 14],
      ["float64", 2e-200, 14],
    ])("the mean and std of %s items of size %d", (dtype, size, digits) => {
      for (const length of [2, 4098]) {
        closeTo(nd.std(nd.tile(of(dtype, [size, -size]), [length / 2])), size, digits);
        closeTo(nd.mean(nd.full(length + 1, size, { dtype })), size, digits - 1);
      }
    });

    test("other lines are as they would be alone, and true infinities stay", () => {
      const x = of("float32", [
        [3e38, 3e38, 3e38],
        [1, 2, 6],
        [Infinity, 1, 1],
      ]);
      const means = nd.mean(x.T, { axis: 0 });
      closeTo(means.at(0), 3e38, 6);
      expect(means.slice("1:").toArray()).toEqual([3, Infinity]);
      expect(nd.std(x, { axis: 1 }).slice("1:").toArray()).toEqual([nd.std(x.at(1)).item(), Number.NaN]);
      closeTo(nd.var(of("float32", [1.5e19, -1.5e19, 1.5e19, -1.5e19])), 2.25e38, 6);
      expect(nd.var(of("float32", [2e19, -2e19])).item()).toBe(Infinity);
    });
  });

  test.each([
    [() => nd.meshgrid([nd.arange(2), nd.arange(2)])],
    [() => nd.meshgrid([nd.arange(2), nd.arange(3)])],
    [
      () =>
        nd.meshgrid(
          [
            [1, 2],
            [3, 4],
          ],
          { indexing: "ij" },
        ),
    ],
    [() => nd.meshgrid([[1, 2], [3]])],
    [() => nd.meshgrid([Float32Array.of(1, 2), Float32Array.of(3, 4)])],
  ])("a list of vectors is not taken for one vector: %s", (run) => {
    fails(run, "ArgumentError", "write meshgrid(...vectors)");
  });

  test("a list of 0-d arrays is one vector", () => {
    expect(nd.meshgrid([nd.array(1), nd.array(2)]).map((grid) => grid.toArray())).toEqual([[1, 2]]);
  });

  test("a 0-d result keeps its bits through data, and shares them with its views", () => {
    const bits = 0x7f80_0001;
    const x = nd
      .view(nd.array(bits, { dtype: "int32" }).reshape([1]), "float32")
      .copy()
      .reshape([]);
    const row = x.reshape([1]);
    const words = new Int32Array(x.data.buffer, x.data.byteOffset, 1);
    expect(words[0]).toBe(bits);
    x.data[0] = 2;
    row.add(x, { out: row });
    expect([x.item(), x.data[0]]).toEqual([4, 4]);
  });

  test("an empty mask picks nothing, as in NumPy", () => {
    const none = nd.zeros(0, { dtype: "bool" });
    const x = nd.ones([2, 3]);
    expect([x.index(none), x.index(":", none), x.index(none, none)].map(({ shape }) => shape)).toEqual([
      [0, 3],
      [2, 0],
      [0],
    ]);
    x.put([none], 5);
    nd.addAt(x, none, 5);
    expect(x.sum().item()).toBe(6);
    fails(() => x.index(nd.zeros(1, { dtype: "bool" })), "IndexError", "mask");
  });
});
