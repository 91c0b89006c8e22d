// Bad input, dtypes and limits of linear, embedding, rope and the activations.
import { grad } from "@ndkit/autograd";
import { intercept } from "@ndkit/engine";
import { failure } from "@ndkit/harness/portable";
import * as nd from "@ndkit/ndarray";
import * as nn from "@ndkit/nn";
import { expect, onTestFinished, test } from "vitest";

const table = nd.ones([3, 2], { dtype: "float32" });

test.each([
  ["ShapeError", "[out, in], received [3] and [3, 2]", () => nn.linear([1, 2, 3], table)],
  ["ShapeError", "received [] and [3, 2]", () => nn.linear(1, table)],
  ["ShapeError", "received [2] and [2]", () => nn.linear([1, 2], [1, 2])],
  ["ShapeError", "bias of shape [3]", () => nn.linear([1, 2], table, { bias: [1] })],
  [
    "IndexError",
    "an index must be a whole number from 0 to 2, received -1",
    () => nn.embedding([0, -1], table),
  ],
  ["IndexError", "received 3", () => nn.embedding(3, table)],
  ["IndexError", "embedding", () => nn.embedding(0, table, { paddingIdx: 3 })],
  ["ShapeError", "[rows, width], received [2]", () => nn.embedding(0, [1, 2])],
  ["ShapeError", "with an even D, received [2, 3]", () => nn.rope(table.T)],
  ["ShapeError", "positions to broadcast to [3]", () => nn.rope(table, { positions: [[0], [1]] })],
  ["ShapeError", "scaling to broadcast to [1]", () => nn.rope(table, { scaling: [1, 2] })],
  ["ArgumentError", "scaling must be a finite number above 0", () => nn.rope(table, { scaling: 0 })],
  ["ArgumentError", "received both", () => nn.rope(table, { positions: 0, offset: 0 })],
  ["ArgumentError", "base must be a finite number above 0", () => nn.rope(table, { base: 0 })],
  [
    "GradientError",
    "positions have no gradient",
    () => grad((positions) => nn.rope(table, { positions }).sum())(nd.ones(3)),
  ],
  ["ArgumentError", "beta must be a finite number other than 0", () => nn.softplus(1, { beta: 0 })],
  ["ArgumentError", "negativeSlope must be a finite number", () => nn.leakyRelu(1, { negativeSlope: "0.1" })],
])("%s: %s", (name, message, call) => {
  expect(call).toThrow(failure(name, message));
});

test("linear takes a stack as one product, and neither a list nor the bias widens it", () => {
  const products = [];
  const outer = intercept((op, inputs, params, proceed) => {
    if (op.name === "gemm") products.push(inputs.map(({ shape }) => shape));
    return proceed(op, inputs, params);
  });
  onTestFinished(() => intercept(outer));
  const y = nn.linear(nd.ones([4, 5, 2], { dtype: "uint8" }), table, { bias: nd.ones(3) });
  expect([y.dtype, y.shape, products]).toEqual([
    "float32",
    [4, 5, 3],
    [
      [
        [20, 2],
        [2, 3],
      ],
    ],
  ]);
  expect(nn.linear([1, 2], table).dtype).toBe("float32");
});

test("rope divides each pair's angle by its scaling", () => {
  const turned = (scaling) =>
    nn
      .rope([[1, 1, 0, 0]], { offset: 6, base: 100, scaling })
      .at(0)
      .toArray();
  const at = (a, b) =>
    [Math.cos(a), Math.cos(b), Math.sin(a), Math.sin(b)].map((item) => expect.closeTo(item, 12));
  expect(turned(2)).toEqual(at(3, 0.3));
  expect(turned(nd.array([1, 4], { dtype: "float32" }))).toEqual(at(6, 0.15));
});

test.each([false, true])(
  "rope gives a lone token the turn that it has in a sequence, interleaved: %s",
  (interleaved) => {
    const x = nd.arange(60).sin().reshape([2, 5, 6]);
    const last = nn.rope(x.slice(":", "4:"), { offset: 4, interleaved });
    expect(last.toArray()).toEqual(nn.rope(x, { interleaved }).slice(":", "4:").toArray());
    for (const shape of [
      [0, 4],
      [4, 0],
    ])
      expect(nn.rope(nd.zeros(shape), { interleaved }).shape).toEqual(shape);
  },
);

test.each(["silu", "softplus", "gelu"])("%s and its slope have their limits at infinity", (name) => {
  const f = { ...nn }[name];
  const x = nd.array([-Infinity, Infinity]);
  expect(f(x).abs().toArray()).toEqual([0, Infinity]);
  expect(
    grad((own) => f(own).sum())(x)
      .abs()
      .toArray(),
  ).toEqual([0, 1]);
});
