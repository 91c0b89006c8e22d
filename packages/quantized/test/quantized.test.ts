// packages/oracle compares each format with llama.cpp's, and packages/ndkit has products, gradients and trees.
import * as nd from "@ndkit/ndarray";
import { QuantizedMatrix, quantize } from "@ndkit/quantized";
import { span } from "@ndkit/shape";
import { describe, expect, test } from "vitest";

/** Row `i` is 2^i times the whole numbers from -8 to 7, over and over, which Q4_0 holds exactly. */
const exact = (rows, columns = 64) =>
  nd.array(
    Array.from({ length: rows }, (_, i) =>
      Array.from({ length: columns }, (_, j) => 2 ** i * ((j % 16) - 8)),
    ),
    { dtype: "float32" },
  );
const q4 = (weights) => quantize(weights, { format: "q4_0" });
const bytes = (...shape) => nd.zeros(shape, { dtype: "uint8" });
const named = (name, text) => expect.objectContaining({ name, message: expect.stringContaining(text) });

describe("quantize", () => {
  test("gives back weights that the format holds, from any real dtype and from lists", () => {
    const weights = exact(3);
    const dtypes = ["int8", "int64", "float16", "bfloat16", "float64"];
    for (const given of [weights, weights.toArray(), ...dtypes.map((dtype) => weights.astype(dtype))]) {
      const decoded = q4(given).dequantize();
      expect([decoded.dtype, decoded.toArray()]).toEqual(["float32", weights.toArray()]);
    }
  });

  test.each([
    ["q8_0", 34, 0.5 / 127],
    ["q4_0", 18, 1 / 8],
  ])(
    "%s takes %i bytes a block, and errs by a share of the block's greatest weight",
    (format, size, share) => {
      // More than are rounded at a time.
      const weights = nd.sin(nd.arange(3001 * 96).square()).reshape([3001, 96]);
      const matrix = quantize(weights, { format });
      expect([matrix.format, matrix.shape, matrix.data.shape]).toEqual([
        format,
        [3001, 96],
        [3001, 3 * size],
      ]);
      const greatest = (x) => x.abs().reshape([-1, 32]).max({ axis: 1 });
      const worst = greatest(matrix.dequantize().subtract(weights)).divide(greatest(weights)).max().item();
      // The scale is rounded to float16 too.
      expect(worst).toBeLessThan(share + 2 ** -11);
      expect(worst).toBeGreaterThan(share / 2);
    },
  );

  test("is not changed by a later write to the weights", () => {
    const weights = nd.tile(exact(1), [5000, 1]);
    const matrix = q4(weights);
    weights.fill(0);
    expect(matrix.dequantize().at(-1).toArray()).toEqual(exact(1).at(0).toArray());
  });

  test.each([
    [0, 32],
    [3, 0],
  ])("takes %i × %i", (...shape) => {
    expect(q4(nd.zeros(shape)).dequantize().shape).toEqual(shape);
  });

  test.each([
    ["a vector", () => q4(nd.ones(32)), "ShapeError", "[rows, a multiple of 32], received [32]"],
    ["part of a block", () => q4(nd.ones([2, 40])), "ShapeError", "received [2, 40]"],
    ["complex weights", () => q4(nd.ones([1, 32], { dtype: "complex64" })), "DTypeError", "complex64"],
    ["text", () => q4([["a"]]), "DTypeError", "string"],
    ["no format", () => quantize(exact(1)), "ArgumentError", "format"],
    ["a format that is only read", () => quantize(exact(1), { format: "q4_k" }), "ArgumentError", '"q4_k"'],
  ])("refuses %s", (_, call, name, text) => expect(call).toThrow(named(name, text)));

  describe.each(["q8_0", "q4_0"])("in %s", (format) => {
    test.each([Number.NaN, -Infinity, 1e7])("refuses a weight of %d, wherever it is", (weight) => {
      for (const rows of [1, 9000]) {
        const weights = nd.ones([rows, 64], { dtype: "float32" });
        weights.set([-1, 37], weight);
        expect(() => quantize(weights, { format })).toThrow(named("PrecisionError", "finite weights"));
      }
    });
  });
});

describe("a QuantizedMatrix", () => {
  test("shares the bytes that it is made of", () => {
    const data = bytes(1, 34);
    const matrix = new QuantizedMatrix(data, { format: "q8_0" });
    // A scale of 0.5, and the codes 3 and -2.
    data.slice(0, ":4").assign([0x00, 0x38, 3, 254]);
    expect(matrix.dequantize().slice(0, ":3").toArray()).toEqual([1.5, -1, 0]);
    expect(Object.isFrozen(matrix.shape)).toBe(true);
  });

  test.each([
    [nd.zeros([1, 18]), "q4_0", "DTypeError", "use quantize"],
    [bytes(18), "q4_0", "ShapeError", "received [18]"],
    [bytes(2, 18), "q8_0", "ShapeError", "a multiple of 34] for blocks of q8_0"],
    [bytes(2, 18), "Q4_0", "ArgumentError", '"Q4_0"'],
  ])("refuses bad bytes and formats: %#", (data, format, name, text) => {
    expect(() => new QuantizedMatrix(data, { format })).toThrow(named(name, text));
  });

  test.each([[[3, -4, 3]], ["1:3"], ["::-2"], [span(2)], [[true, false, false, true]], ["2:2"]])(
    "gives the rows %s as an array does",
    (rows) => {
      const [picked, expected] = [q4(exact(4)).index(rows), exact(4).index(rows)];
      expect([picked.format, picked.shape]).toEqual(["q4_0", expected.shape]);
      expect(picked.dequantize().toArray()).toEqual(expected.toArray());
    },
  );

  test("refuses rows that are not there, or that make no matrix", () => {
    const matrix = q4(exact(4));
    expect(() => matrix.index([4])).toThrow(named("IndexError", "4"));
    for (const rows of [1, [[0, 1]], null, nd.ones([4, 36], { dtype: "bool" })])
      expect(() => matrix.index(rows)).toThrow(named("ShapeError", "index: expected a slice"));
  });

  test("is printed by its format and shape, and comes back from JSON", () => {
    const matrix = q4(exact(2));
    expect(String(matrix)).toBe("QuantizedMatrix q4_0 [2, 64]");
    const { format, data } = JSON.parse(JSON.stringify(matrix));
    expect(new QuantizedMatrix(nd.fromJSON(data), { format }).dequantize().toArray()).toEqual(
      exact(2).toArray(),
    );
  });

  test("is not cloned to an empty object, nor equal to every other", () => {
    expect(() => structuredClone(q4(exact(1)))).toThrow(named("DataCloneError", "send its data and format"));
    expect(q4(exact(1))).not.toEqual(q4(exact(1).negative()));
  });

  test("has the tag by which Vue leaves it out of a Proxy", () => {
    expect(Object.prototype.toString.call(q4(exact(1)))).toBe("[object QuantizedMatrix]");
  });

  test("is ended by dispose, with its data, but not what was computed from it", () => {
    const matrix = q4(nd.tile(exact(1), [5000, 1]));
    const [{ data }, weights, picked] = [matrix, matrix.dequantize(), matrix.index([0])];
    matrix.dispose();
    matrix[Symbol.dispose]();
    for (const use of [
      () => matrix.data,
      () => matrix.dequantize(),
      () => matrix.index([0]),
      () => data.sum(),
    ])
      expect(use).toThrow(named("DisposedError", "disposed"));
    expect(String(matrix)).toBe("QuantizedMatrix q4_0 [5000, 64]");
    for (const kept of [weights, picked.dequantize()])
      expect(kept.at(-1).toArray()).toEqual(exact(1).at(0).toArray());
  });
});
