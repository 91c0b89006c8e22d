// What the comparison with NumPy cannot show: bad input, aliasing, and values that are known in closed form.
import * as nd from "@ndkit/ndarray";
import * as nn from "@ndkit/nn";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";

const functions = { ...nn };
const matrix = nd.ones([2, 3]);
const bilinear = { mode: "bilinear" };

describe.each([
  ["ArgumentError", 'softmax: unknown option "dim"', () => nn.softmax(matrix, { dim: 1 })],
  ["ArgumentError", "logSoftmax: expected an array", () => nn.logSoftmax(null)],
  ["AxisError", "logsumexp: a 2-d array has no axis 2", () => nn.logsumexp(matrix, { axis: 2 })],
  ["DTypeError", "relu: expected real numbers, received string", () => nn.relu("a")],
  [
    "ArgumentError",
    'gelu: approximate must be one of "none", "tanh"',
    () => nn.gelu(1, { approximate: true }),
  ],
  ["ShapeError", "gelu: ", () => nn.gelu([1, 2], { approximate: "tanh", out: matrix })],
  [
    "ShapeError",
    "expected a weight of shape [3] for axes [1] of [2, 3]",
    () => nn.layerNorm(matrix, { weight: [1] }),
  ],
  ["ArgumentError", "layerNorm: eps must be a finite number", () => nn.layerNorm(matrix, { eps: -1 })],
  [
    "ArgumentError",
    'normalize: p must be a positive number, received "2"',
    () => nn.normalize(matrix, { p: "2" }),
  ],
  [
    "IndexError",
    "oneHot: a label must be a whole number of at least 0, received -1",
    () => nn.oneHot([0, -1], 2),
  ],
  ["IndexError", "received NaN", () => nn.oneHot([Number.NaN])],
  ["IndexError", "oneHot: an index must be an integer, received 0.5", () => nn.oneHot([0.5, 1], 2)],
  ["IndexError", "oneHot: index 2 is out of range", () => nn.oneHot([2], 2)],
  ["ArgumentError", "oneHot: classes must be an integer", () => nn.oneHot([0], { dtype: "int8" })],
  ["LimitError", "oneHot: ", () => nn.oneHot([2 ** 40])],
  [
    "ArgumentError",
    "resize: size must be a list such as [height, width], received 4",
    () => nn.resize(matrix, 4),
  ],
  ["ArgumentError", "must be an integer of at least 1, received 1.5", () => nn.resize(matrix, [2, 1.5])],
  ["ShapeError", "each of the axes [0, 1] of [2, 3], received [1, 1, 1]", () => nn.resize(matrix, [1, 1, 1])],
  ["AxisError", "twice", () => nn.resize(matrix, [1, 1], { axes: [0, -2] })],
  ["ShapeError", "resize: axis 1 of [1, 0] has no items", () => nn.resize([[]], [1, 1])],
  [
    "ArgumentError",
    'antialias needs the mode "bilinear"',
    () => nn.resize(matrix, [1, 1], { antialias: true }),
  ],
  ["DTypeError", "expects integers or floats, received bool", () => nn.resize([true], [2], bilinear)],
  ["LimitError", "memory", () => nn.resize(matrix, [2 ** 20, 2 ** 20], bilinear)],
])("%s", (name, message, call) => {
  test(message, () => {
    expect(call).toThrow(expect.objectContaining({ name, message: expect.stringContaining(message) }));
  });
});

test.each(["softmax", "logSoftmax", "logsumexp", "layerNorm", "normalize", "relu", "sigmoid", "erf", "gelu"])(
  "%s gives a new array, and leaves its input alone",
  (name) => {
    const x = nd.array([1, -2, 3]);
    functions[name](x).fill(0);
    expect(x.toArray()).toEqual([1, -2, 3]);
  },
);

test("an activation can work in place, or turn bytes into float32", () => {
  const out = nd.array([-1, 2]);
  expect(nn.relu(out, { out })).toBe(out);
  expect(out.toArray()).toEqual([0, 2]);
  expect(nn.sigmoid(new Uint8Array(1), { dtype: "float32" }).toTypedArray()).toEqual(new Float32Array([0.5]));
});

test("oneHot takes bools as the labels 0 and 1", () => {
  expect(nn.oneHot([true, false]).toArray()).toEqual([
    [0, 1],
    [1, 0],
  ]);
});

describe.each([
  ["float32", 2 ** 127, 2 ** -149],
  ["bfloat16", 2 ** 127, 2 ** -133],
  ["float64", 2 ** 1023, 2 ** -1074],
])("at the ends of the range of %s", (dtype, huge, tiny) => {
  const rowsOf = (row, scales) =>
    nd.array(
      scales.map((scale) => row.map((item) => item * scale)),
      { dtype },
    );

  test.each([
    [0.5, 1 / 256],
    [1, 1 / 16],
    [2, 1 / 4],
    [4, 1 / 2],
    [Infinity, 1],
  ])("normalize gives a direction for p = %d", (p, size) => {
    const signs = Array.from({ length: 16 }, (_, i) => (i % 3 === 0 ? -1 : 1));
    const result = nn.normalize(rowsOf(signs, [huge, 1, tiny]), { p, eps: 0 });
    expect(result.toArray()).toEqual(rowsOf(signs, [size, size, size]).toArray());
  });

  test("layerNorm standardises", () => {
    const result = nn.layerNorm(rowsOf([1, 1, -1, -1], [huge, Math.sqrt(huge * 0.5) * 4, 1, tiny]), {
      eps: 0,
    });
    expect(result.toArray()).toEqual(Array(4).fill([1, 1, -1, -1]));
    expect(nn.layerNorm(rowsOf([1, 1, 1], [huge])).toArray()).toEqual([[0, 0, 0]]);
  });

  test("eps alone scales a row that is tiny beside it", () => {
    const row = rowsOf([16, -16], [tiny]);
    expect(nn.layerNorm(row, { eps: 16 }).toArray()).toEqual(rowsOf([4, -4], [tiny]).toArray());
    expect(nn.normalize(row, { eps: 16 }).toArray()).toEqual(rowsOf([1, -1], [tiny]).toArray());
  });

  test.each(["normalize", "layerNorm"])("%s of a row does not depend on the other rows", (name) => {
    const firstRow = (scales) =>
      functions[name](rowsOf([0.1, -1.7, 1.3], scales))
        .at(0)
        .toArray();
    expect(firstRow([0.003, huge, Number.NaN])).toEqual(firstRow([0.003]));
  });
});

describe("resize", () => {
  test("gives the values in PyTorch's documentation of Upsample", () => {
    const image = nd.arange(1, 5).reshape([1, 1, 2, 2]);
    const secondRow = (options) => nn.resize(image, [4, 4], options).at(0, 0, 1);
    expect(secondRow().toArray()).toEqual([1, 1, 2, 2]);
    expect(secondRow(bilinear).toArray()).toEqual([1.5, 1.75, 2.25, 2.5]);
    expect(nd.allclose(secondRow({ ...bilinear, alignCorners: true }), [5 / 3, 2, 7 / 3, 8 / 3])).toBe(true);
  });

  test("keeps a flat image flat, even an infinite one", async () => {
    const length = fc.integer({ min: 1, max: 60 });
    const law = (from, to, alignCorners, antialias) => {
      for (const flat of [nd.full([from, 2], 255, { dtype: "uint8" }), nd.full([from, 2], Infinity)]) {
        const resized = nn.resize(flat, [to, 3], { ...bilinear, alignCorners, antialias });
        expect(nd.all(resized.equal(flat.get(0, 0)))).toBe(true);
      }
    };
    await fc.assert(fc.property(length, length, fc.boolean(), fc.boolean(), law), { seed: 5, numRuns: 200 });
  });

  test("spreads NaN only to the pixels that it has a share in", () => {
    const row = nn.resize([0, 2, Number.NaN], [5], { ...bilinear, alignCorners: true });
    expect(row.toArray()).toEqual([0, 1, 2, Number.NaN, Number.NaN]);
  });

  test.each([
    ["float32", [3, 150, 151], [1, 2], [77, 300]],
    ["float16", [150, 151, 3], [0, 1], [200, 49]],
    ["uint8", [150, 151, 3], [0, 1], [31, 47]],
    ["uint8", [9, 7500], [1], [1001]],
  ])("gives a large %s image of shape %j the bits that a part of it gets", (dtype, shape, axes, size) => {
    const ramp = nd.arange(shape.reduce((a, b) => a * b));
    const image = ramp.sin().multiply(99).add(99).astype(dtype).reshape(shape);
    if (dtype !== "uint8") image.set([2, 2, 2], Infinity);
    const other = shape.findIndex((_, axis) => !axes.includes(axis));
    const last = (x) => x.take([-1], { axis: other });
    for (const antialias of [false, true]) {
      const resized = (x) => nn.resize(x, size, { ...bilinear, axes, antialias });
      expect(nd.arrayEqual(last(resized(image)), resized(last(image)))).toBe(true);
    }
  });

  test("copies when the size is the same", () => {
    nn.resize(matrix, [2, 3], bilinear).fill(0);
    expect(matrix.get(0, 0)).toBe(1);
  });
});

test.each(["auto", "wasm"])("softmax in one pass has the bits of its five steps (%s)", (backend) => {
  nd.configure({ backend });
  onTestFinished(() => void nd.configure({ backend: undefined }));
  for (const dtype of ["float32", "float64"]) {
    for (const length of [1, 2, 31, 33, 1000, 2049, 4096, 4097]) {
      const rows = Math.ceil(30_000 / length);
      const scores = nd
        .sin(nd.arange(rows * length))
        .multiply(9)
        .astype(dtype);
      for (const x of [scores.reshape([rows, length]), scores.reshape([length, rows]).T]) {
        const terms = x.subtract(x.max({ axis: 1, keepdims: true })).exp();
        expect(nd.arrayEqual(nn.softmax(x), terms.divide(terms.sum({ axis: 1, keepdims: true })))).toBe(true);
      }
    }
  }
});

test("bilinear resizing keeps 64-bit integers exact, or refuses them", () => {
  const [fits, tooLong] = [2n ** 48n - 1n, -(2n ** 60n) - 1n];
  expect(nn.resize([fits, fits, fits], [7], bilinear).toArray()).toEqual(Array(7).fill(fits));
  expect(() => nn.resize([0n, tooLong], [3], bilinear)).toThrow(
    expect.objectContaining({ name: "PrecisionError", message: expect.stringContaining(`${tooLong}`) }),
  );
});
