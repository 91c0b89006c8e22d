// Quantised matrices with the other packages: layer functions, gradients, trees and files.
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const rng = nd.random.defaultRng(1);
const normal = (...shape) => rng.normal({ shape, dtype: "float32" });
const matrixOf = (rows, columns, format = "q4_0") => nd.quantize(normal(rows, columns), { format });
const { assertClose, assertEqual } = nd.testing;

describe.each(["auto", "wasm"])("with the backend %s", (backend) => {
  beforeAll(() => nd.configure({ backend }));
  afterAll(() => nd.configure({ backend: undefined }));

  test.each([[[64]], [[3, 64]], [[2, 3, 64]], [[0, 64]]])("linear takes x of %j, and a bias", (shape) => {
    const [matrix, bias] = [matrixOf(5, 64), normal(5)];
    // Signs are rounded to themselves.
    const x = nd.sign(normal(...shape));
    const expected = nd.linear(x, matrix.dequantize(), { bias });
    for (const dtype of ["float32", "float64", "bfloat16", "int8"])
      assertClose(nd.linear(x.astype(dtype), matrix, { bias }), expected, { atol: 1e-4 });
  });

  test("linear takes a matrix without rows or columns", () => {
    expect(nd.linear(normal(2, 32), matrixOf(0, 32)).shape).toEqual([2, 0]);
    expect(nd.linear(normal(1, 0), matrixOf(2, 0)).toArray()).toEqual([[0, 0]]);
  });

  test.each([[2], [[4, 0, 4]], [[[1], [3]]]])("embedding looks up %j", (indices) => {
    const matrix = matrixOf(5, 64, "q8_0");
    assertEqual(nd.embedding(indices, matrix), nd.embedding(indices, matrix.dequantize()));
  });

  // The last is widened in several parts.
  test.each([
    [[64], 5, "float32"],
    [[2, 3, 64], 5, "float64"],
    [[3, 64], 5, "bfloat16"],
    [[2, 1024], 2100, "float32"],
  ])("x of %j and the bias get the gradients that the decoded weights give", (shape, rows, dtype) => {
    const matrix = matrixOf(rows, shape.at(-1));
    const inputs = { x: normal(...shape).astype(dtype), bias: normal(rows) };
    const cotangent = normal(...shape.with(-1, rows));
    const gradientsWith = (weight) =>
      nd.grad(({ x, bias }) => nd.linear(x, weight, { bias }).multiply(cotangent).sum())(inputs);
    const [actual, expected] = [matrix, matrix.dequantize()].map(gradientsWith);
    for (const name of ["x", "bias"]) assertClose(actual[name], expected[name], { atol: 1e-3 });
  });

  test("tangents and second derivatives pass through it too", () => {
    const matrix = matrixOf(5, 32);
    const [x, direction, weights] = [normal(32), normal(32), matrix.dequantize()];
    const { tangent } = nd.jvp((own) => nd.linear(own, matrix), x, direction);
    assertClose(tangent, weights.matmul(direction), { atol: 1e-4 });
    const hessian = nd.hessian((own) => nd.linear(own, matrix).square().sum())(x);
    assertClose(hessian, weights.T.matmul(weights).multiply(2), { atol: 1e-3 });
  });

  test("a product may be made off the event loop", async () => {
    const [x, matrix] = [normal(3, 512), matrixOf(2000, 512)];
    assertEqual(await nd.evaluateAsync(() => nd.linear(x, matrix)), nd.linear(x, matrix));
  });
});

test("linear and embedding refuse what does not fit it, and one that is disposed", () => {
  const matrix = matrixOf(5, 32);
  expect(() => nd.linear(normal(2, 64), matrix)).toThrow("received [2, 64] and [5, 32]");
  expect(() => nd.linear(nd.ones(32, { dtype: "complex64" }), matrix)).toThrow(nd.DTypeError);
  expect(() => nd.embedding([5], matrix)).toThrow(nd.IndexError);
  matrix.dispose();
  expect(() => nd.linear(normal(32), matrix)).toThrow(nd.DisposedError);
  expect(() => nd.embedding([0], matrix)).toThrow(nd.DisposedError);
});

test("functions of arrays refuse it by name", async () => {
  const matrix = matrixOf(5, 32);
  for (const call of [() => nd.matmul(normal(5), matrix), () => nd.add(matrix, 1), () => nd.array(matrix)])
    expect(call).toThrow("QuantizedMatrix");
  await expect(nd.saveNamedToBytes({ matrix })).rejects.toThrow("QuantizedMatrix");
});

test("in a tree it is a constant, beside which an adapter is trained", () => {
  let model = { base: matrixOf(4, 32), adapter: nd.eye(32, { dtype: "float32" }) };
  const [{ base }, x, y] = [model, normal(8, 32), normal(8, 4)];
  const loss = (own) => nd.linear(nd.linear(x, own.adapter), own.base).subtract(y).square().mean();
  expect([...nd.tree.flatten(model).keys()]).toEqual(["adapter"]);
  const before = loss(model).item();
  for (let step = 0; step < 50; step++)
    model = nd.tree.map(model, (p, g) => p.subtract(g.multiply(0.002)), nd.grad(loss)(model));
  expect(model.base).toBe(base);
  expect(loss(model).item()).toBeLessThan(before / 20);
});

test("a checkpoint leaves it out, and restores the arrays beside it", async () => {
  const base = matrixOf(4, 32);
  const chunks = [];
  const target = new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) });
  await nd.saveCheckpoint(target, { model: { base, gain: nd.ones(2) } });
  expect([...(await nd.loadHeader(new Blob(chunks))).arrays.keys()]).toEqual(["model.gain"]);
  const { model } = await nd.loadCheckpoint(new Blob(chunks), { model: { base, gain: nd.zeros(2) } });
  expect([model.base === base, model.gain.toArray()]).toEqual([true, [1, 1]]);
});

test("its data is saved as any array is", async () => {
  const matrix = matrixOf(3, 64);
  const file = await nd.saveNamedToBytes({ w: matrix.data }, { format: "safetensors" });
  const again = new nd.QuantizedMatrix((await nd.loadNamed(file)).get("w"), { format: matrix.format });
  assertEqual(again.dequantize(), matrix.dequantize());
});
