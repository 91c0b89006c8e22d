// What NumPy cannot judge: the structure, its checks and its safety. packages/oracle has the arithmetic.
import * as nd from "@ndkit/ndarray";
import { CsrMatrix, fromCoordinates, fromDense, vstack } from "@ndkit/sparse";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";

const parts = { data: [1, 2, 3], indices: [0, 2, 1], indptr: [0, 2, 3], shape: [2, 3] };
const dense = [
  [1, 0, 2],
  [0, 3, 0],
];
const make = (changes = {}) => new CsrMatrix({ ...parts, ...changes });
const partsOf = ({ data, indices, indptr }) => [data, indices, indptr].map((array) => array.toArray());
const entries = { rows: [0, 1], columns: [0, 1], data: [1, 2], shape: [2, 2] };

function errorOf(call) {
  try {
    call();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

test.each([
  [
    () => make({ indices: [0, 3, 1] }),
    "IndexError: CsrMatrix: indices must be at least 0 and below 3, but item 1 is 3",
  ],
  [() => make({ indices: [0, -1, 1] }), /^IndexError: .* item 1 is -1/],
  [() => make({ indices: [0, 1.5, 1] }), /^PrecisionError: CsrMatrix: indices.*1\.5/],
  [() => make({ indices: [0n, 2n ** 32n, 1n] }), /^PrecisionError: CsrMatrix: indices/],
  [() => make({ indices: [true, false, true] }), /^DTypeError: .*indices must hold integers/],
  [() => make({ indices: [0, 1] }), /^ShapeError: .*indices must have shape \[3\]/],
  [() => make({ indptr: [0, 3] }), /^ShapeError: .*indptr must have shape \[3\], for 2 rows/],
  [() => make({ indptr: [1, 2, 3] }), /^ArgumentError: .*rise from 0 to 3.*begins with 1/],
  [() => make({ indptr: [0, 4, 3] }), /^ArgumentError: .*item 2 falls from 4 to 3/],
  [() => make({ indptr: [0, 2, 2] }), /^ArgumentError: .*ends with 2/],
  [() => make({ indptr: undefined }), /^ArgumentError: CsrMatrix: indptr: expected an array/],
  [() => make({ data: [[1, 2, 3]] }), /^ShapeError: .*data must be a vector/],
  [() => make({ data: ["a", "b", "c"] }), /^DTypeError: /],
  [() => make({ shape: [2] }), /^ArgumentError: .*shape must be \[rows, columns\]/],
  [() => make({ shape: [2, -3] }), /^ArgumentError: /],
  [() => make({ shape: [2, 2 ** 31] }), /^LimitError: .*2147483647 columns/],
  [() => make({ values: [] }), /^ArgumentError: .*values/],
  [() => new CsrMatrix(), /^ArgumentError: /],
  [() => fromCoordinates({ ...entries, rows: [0, 2] }), /^IndexError: .*rows must be .* below 2/],
  [() => fromCoordinates({ ...entries, columns: [0] }), /^ShapeError: .*columns must have shape \[2\]/],
  [() => fromCoordinates({ ...entries, shape: [2 ** 31 - 1, 2] }), /^LimitError: .*rows/],
  [() => fromDense([1, 2]), /^ShapeError: .*expected a matrix/],
  [() => vstack([]), /^ArgumentError: /],
  [() => vstack([make(), dense]), /^ArgumentError: /],
  [() => make().matmul([1, 2]), /^ShapeError: .*a has 3 columns but b has 2 rows/],
  [() => make().matmul(2), /^ShapeError: .*vector or a matrix/],
  [() => make().matmul(make().T), /^ArgumentError: .*CsrMatrix/],
  [() => make().index(0), /^IndexError: .*pass \[row\]/],
  [() => make().index([0.5]), /^IndexError: /],
  [() => make().withData([1, 2]), /^ShapeError: .*3 entries/],
  [() => make().astype("string"), /^DTypeError: /],
  [() => make({ shape: [2, 2 ** 31 - 1] }).T.indptr, /^LimitError: .*rows/],
  [() => fromCoordinates({ ...entries, shape: [1e6, 1e9] }).toDense(), /^LimitError: /],
])("%s is refused", (call, message) => {
  expect(errorOf(call)).toMatch(message);
});

test("any entries give rising columns, one entry for each place, and the same transpose either way", async () => {
  const entry = fc.tuple(fc.nat(4), fc.nat(6), fc.integer({ min: 1, max: 9 }));
  const property = fc.property(fc.array(entry, { maxLength: 50 }), (list) => {
    const [rows, columns, data] = [0, 1, 2].map((part) => list.map((item) => item[part]));
    const expected = Array.from({ length: 5 }, () => new Array(7).fill(0));
    for (const [row, column, value] of list) expected[row][column] += value;
    const matrix = fromCoordinates({ rows, columns, data, shape: [5, 7] });
    expect(partsOf(matrix)).toEqual(partsOf(fromDense(expected)));
    expect(partsOf(matrix.T)).toEqual(partsOf(fromDense(nd.array(expected).T)));
  });
  await fc.assert(property, { seed: 1 });
});

test("the constructor sorts and adds, and keeps stored zeros", () => {
  const matrix = make({ data: [1, 0, 2, 5], indices: [2, 0, 2, 1], indptr: [0, 3, 4] });
  expect([matrix.nnz, ...partsOf(matrix)]).toEqual([3, [0, 3, 5], [0, 2, 1], [0, 2, 3]]);
});

test("later writes to what it was made from, and to what it gave, leave it as it was", () => {
  const given = { data: new Float64Array(parts.data), indices: new Int32Array(parts.indices) };
  const indptr = nd.array(parts.indptr, { dtype: "int32" });
  const matrix = make({ ...given, indptr });
  const coordinates = matrix.toCoordinates();
  const others = [fromCoordinates(coordinates), matrix.withData(given.data)];
  const { rows, columns, data } = coordinates;
  for (const array of [given.data, given.indices, indptr, rows, columns, data]) array.fill(99);
  indptr.dispose();
  for (const one of [matrix, ...others]) expect(one.toDense().toArray()).toEqual(dense);
});

test.each(["data", "indices", "indptr"])("its %s cannot be written to, exposed or freed", (name) => {
  const matrix = make();
  for (const array of [
    matrix[name],
    matrix.T[name],
    matrix[name].slice("1:"),
    matrix[name].reshape([-1, 1]),
  ]) {
    expect(errorOf(() => array.fill(9))).toMatch(/^LayoutError: .*read-only/);
    expect(errorOf(() => array.add(array, { out: array }))).toMatch(/^LayoutError: /);
    expect(errorOf(() => array.data)).toMatch(/^LayoutError: .*read-only/);
    nd.toMessage(array, { transfer: true });
  }
  matrix[name].dispose();
  expect(matrix.matmul(nd.eye(3)).toArray()).toEqual(dense);
  expect(matrix.T.toDense().T.toArray()).toEqual(dense);
});

test("disposing of one matrix leaves those that share its memory", () => {
  const matrix = make();
  const transpose = matrix.T;
  matrix.dispose();
  expect(errorOf(() => matrix.sum())).toMatch(/^DisposedError: /);
  expect(transpose.sum().item()).toBe(6);
});

test("a matrix of two billion columns costs only its entries", () => {
  const wide = make({ indices: [0, 2e9, 1], shape: [2, 2 ** 31 - 1] });
  expect(wide.index([0]).sum({ axis: 1 }).toArray()).toEqual([3]);
  expect(wide.T.sum({ axis: 0 }).toArray()).toEqual([3, 3]);
});

test("a wide matrix gives the same bits once it has been used enough to be blocked", () => {
  // The addon has a loop of its own.
  nd.configure({ backend: "wasm" });
  onTestFinished(() => nd.configure({ backend: undefined }));
  const [count, height, width] = [200_000, 2 ** 17, 2 ** 18 + 5];
  const steps = nd.arange(count);
  const places = {
    rows: steps
      .remainder(38)
      .multiply((height - 1) / 37)
      .round(),
    columns: steps.multiply(7919).remainder(width),
  };
  const matrix = fromCoordinates({ ...places, data: steps.sin(), shape: [height, width] });
  const [x, e] = [
    nd
      .arange(width + 1)
      .cos()
      .slice("1:"),
    nd
      .arange(2 * height)
      .cos()
      .slice("::2"),
  ];
  const productsOf = (one) => [one.matmul(x), one.T.matmul(e)];
  for (const one of [matrix, matrix.withData(steps.cos()), matrix]) {
    const first = productsOf(fromCoordinates(one.toCoordinates()));
    for (let round = 0; round < 3; round++)
      expect(productsOf(one).map((product, i) => nd.arrayEqual(product, first[i]))).toEqual([true, true]);
  }
});

test("only stored entries meet a NaN", () => {
  expect(make().matmul([1, Number.NaN, 1]).toArray()).toEqual([3, Number.NaN]);
});

test("int32 overflow throws unless wrapping is asked for, and int64 is exact", () => {
  const big = nd.array([2 ** 30, 2 ** 30], { dtype: "int32" });
  const matrix = fromDense(big.reshape([1, 2]));
  expect(errorOf(() => matrix.matmul([1, 1].map(BigInt)))).toMatch(/^PrecisionError: /);
  expect(matrix.matmul([1, 1], { dtype: "int32" }).toArray()).toEqual([-(2 ** 31)]);
  const twice = { rows: [0, 0], columns: [0, 0], data: big, shape: [1, 1] };
  expect(errorOf(() => fromCoordinates(twice))).toMatch(/^PrecisionError: /);
  expect(
    fromDense([[2n ** 60n + 1n]])
      .matmul([3n])
      .toArray(),
  ).toEqual([3n * 2n ** 60n + 3n]);
});

test("a long float32 column is summed in float64", () => {
  const column = nd.ones([101, 1], { dtype: "float32" });
  column.slice(":1").fill(2 ** 24);
  expect(fromDense(column).sum({ axis: 0 }).toArray()).toEqual([2 ** 24 + 100]);
});

test("out may be the operand", () => {
  const x = nd.array([1, 2]);
  const swap = fromCoordinates({ ...entries, columns: [1, 0] });
  expect(swap.matmul(x, { out: x })).toBe(x);
  expect(x.toArray()).toEqual([2, 2]);
});

test("it prints, survives JSON, and is not mistaken for another", () => {
  expect(String(make().T)).toBe("CsrMatrix float64 [3, 2], nnz 3");
  const { shape, ...arrays } = JSON.parse(JSON.stringify(make()));
  const again = Object.fromEntries(Object.entries(arrays).map(([name, json]) => [name, nd.fromJSON(json)]));
  expect(new CsrMatrix({ ...again, shape }).toDense().toArray()).toEqual(dense);
  expect(make()).not.toEqual(make({ data: [7, 8, 9] }));
  expect(() => structuredClone(make())).toThrow();
});

test("entries in any order give the canonical form, however many columns there are", async () => {
  const entry = fc.tuple(fc.nat(5), fc.nat(29), fc.integer({ min: 1, max: 9 }));
  await fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 120, size: "max" }), (list) => {
      const [rows, columns, data] = [0, 1, 2].map((i) => list.map((one) => one[i]));
      const sums = Array.from({ length: 6 }, () => Array(30).fill(0));
      for (const [row, column, value] of list) sums[row][column] += value;
      // With more columns than entries, each row is sorted by itself.
      for (const width of [30, 1000])
        expect(partsOf(fromCoordinates({ rows, columns, data, shape: [6, width] }))).toEqual(
          partsOf(fromDense(sums)),
        );
    }),
    { seed: 1 },
  );
});
