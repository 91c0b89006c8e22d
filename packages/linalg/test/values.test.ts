// Answers that are known exactly, many of them ones that other libraries get wrong.
import { Complex } from "@ndkit/primitives";
import { expect, test } from "vitest";
import { chooseContractionOrder } from "../src/einsum/order.ts";
import { build, random } from "./matrices.ts";
import { everywhere, expectSmall, la, largest, nd, oneNorm } from "./support.ts";

function expectDigits(actual, expected, digits = 14) {
  expect(actual.shape).toEqual(nd.asarray(expected).shape);
  expect(largest(actual.divide(expected).subtract(1))).toBeLessThan(10 ** -digits);
}

everywhere((dtype) => {
  const array = (entries) => nd.array(entries, { dtype });

  test("small singular values survive, as they would not in the normal equations", () => {
    const a = array([
      [1, 1],
      [1e-9, 0],
      [0, 1e-9],
    ]);
    expectDigits(la.svdvals(a), [Math.SQRT2, 1e-9]);
    expectDigits(la.lstsq(a, [3, 1e-9, 2e-9]).solution, [1, 2]);
  });

  test("entries near the end of the range give every result that is in range", () => {
    const turn = array([
      [1, 1],
      [-1, 1],
    ]);
    const a = turn.multiply(1e308);
    const mixed = nd.stack([turn, a, turn]);
    expectDigits(la.solve(mixed, [1e308 / 4, 0]).at(1), [1 / 8, 1 / 8]);
    expectDigits(la.inv(mixed).at(1).multiply(1e308), turn.T.divide(2));
    expectDigits(
      la.slogdet(mixed).logabsdet,
      [0, 616 * Math.LN10, 0].map((log) => log + Math.LN2),
    );
    expectDigits(la.qr(nd.abs(a).astype(dtype)).R.at(0).abs(), [Math.SQRT2 * 1e308, Math.SQRT2 * 1e308]);
    expectDigits(la.lstsq(array([[1e300], [1e300]]), [1.5e308, 1.5e308]).solution, [1.5e8]);
    expectDigits(
      la.det(
        array([
          [1e308, 0],
          [0, 1e-307],
        ]),
      ),
      10,
    );
  });

  test("the condition number does not depend on scale", () => {
    const turn = array([
      [1, 1],
      [-1, 1],
    ]);
    const single = dtype === "float64" ? "float32" : "complex64";
    const extremes = [1.5e308, 1e-310].map((size) => turn.multiply(size));
    for (const a of [...extremes, ...[3e38, 1e-39].map((size) => turn.multiply(size).astype(single))]) {
      expectDigits(nd.stack([2, 1, "fro", "nuc"].map((p) => la.cond(a, { p }))), [1, 2, 2, 4]);
    }
  });

  test("eigenvectors have small residuals even where balancing would spoil them", () => {
    const kahan = build(105, 105, (i, j) => (j < i ? 0 : 0.6 ** i * (i === j ? 1 : -0.8)));
    const corner = build(20, 20, (i, j) =>
      j === i + 1 || j === i ? i + 1 : i === 19 && j === 0 ? 1e-60 : 0,
    );
    for (const a of [kahan.add(nd.flip(kahan).multiply(new Complex(0, 1))), corner.astype(dtype)]) {
      const { eigenvalues, eigenvectors } = la.eig(a);
      expectSmall(
        "the residual",
        a.matmul(eigenvectors).subtract(eigenvectors.multiply(eigenvalues)),
        oneNorm(a),
        a,
      );
    }
  });

  test("a rotation has the eigenvalues ±i", () => {
    const values = la.eigvals(
      array([
        [0, -1],
        [1, 0],
      ]),
    );
    expect([nd.real(values).toArray(), nd.imag(values).toArray()]).toEqual([
      [0, 0],
      [1, -1],
    ]);
  });

  test("a graded bidiagonal matrix keeps the digits of all its singular values", () => {
    for (const order of ["::1", "::-1"]) {
      const a = build(12, 12, (i, j) => (j === i || j === i + 1 ? 1e-8 ** i : 0)).astype(dtype);
      const values = la.svdvals(order === "::1" ? a : a.slice(order, order).T);
      // Their product is the determinant, to which each contributes alike.
      expectDigits(nd.prod(values.divide(la.diagonal(a))), 1, 13);
    }
  });

  test("balancing finds eigenvalues that rounding would hide", () => {
    const lowerJordan = build(20, 20, (i, j) => [3, 1][i - j] ?? 0).astype(dtype);
    expect(largest(la.eigvals(lowerJordan).subtract(3))).toBe(0);
    expectDigits(
      nd.sort(
        la.eigvals(
          array([
            [0, 1e200],
            [4e-200, 0],
          ]),
        ),
      ),
      [-2, 2],
    );
    const symmetric = build(8, 8, (i, j) => 1 / (1 + Math.abs(i - j)));
    const disguised = symmetric.multiply(build(8, 8, (i, j) => 1e10 ** (i - j))).astype(dtype);
    expectDigits(nd.sort(la.eigvals(disguised)), la.eigvalsh(symmetric), 13);
  });

  test("nothing overflows or underflows on the way to a result that does not", () => {
    const scales = [1e300, 1e300, 1e-300, 1e-305, 3e5];
    expectDigits(la.det(build(5, 5, (i, j) => (i === j ? scales[i] : 0)).astype(dtype)), 3);
    expect(
      la
        .det(
          array([
            [1e200, 0],
            [0, -1e200],
          ]),
        )
        .abs()
        .item(),
    ).toBe(Infinity);
    for (const scale of [1e300, 1e150, 1e-150, 1e-300]) {
      const x = array([
        [3, 4],
        [0, 0],
      ]).multiply(scale);
      expectDigits(la.matrixNorm(x), 5 * scale);
      expectDigits(la.vectorNorm(x, { ord: 3 }), Math.cbrt(91) * scale);
      expectDigits(la.vectorNorm(x.at(0), { ord: -3 }), scale / Math.cbrt(1 / 27 + 1 / 64));
      expect(la.vectorNorm(x, { axis: 1 }).get(1)).toBe(0);
      expectDigits(
        la.cond(
          array([
            [2, 1],
            [1, 2],
          ]).multiply(scale),
        ),
        3,
      );
      expectDigits(
        la.slogdet(
          array([
            [2, 1],
            [1, 2],
          ]).multiply(scale),
        ).logabsdet,
        Math.log(3) + 2 * Math.log(scale),
      );
    }
    expectDigits(la.vectorNorm(nd.array([3e30, 4e30], { dtype: "float32" })), 5e30, 6);
    expect(
      la
        .matrixRank(
          array([
            [1.7e308, 1.7e308],
            [1.7e308, 1e308],
          ]),
        )
        .item(),
    ).toBe(2);
    expect(
      la
        .svdvals(
          array([
            [5e-324, 0],
            [0, 1e-323],
          ]),
        )
        .toArray(),
    ).toEqual([1e-323, 5e-324]);
  });
});

test("results are row-major, and share nothing with the input", () => {
  const x = nd.array([
    [4, 1],
    [1, 3],
  ]);
  const results = [
    la.cholesky(x),
    la.cholesky(x, { upper: true }),
    la.inv(x),
    la.solve(x, x),
    la.pinv(x),
    la.matrixPower(x, 1),
    la.einsum("ij", x),
    la.einsum("ji", x),
    la.einsum("ji,jk->ki", x, x),
    la.kron(x, 1),
    ...[la.qr, la.lu, la.svd, la.eig, la.eigh].flatMap((run) => Object.values(run(x))),
  ];
  for (const result of results) result.data.fill(7);
  expect(x.toArray()).toEqual([
    [4, 1],
    [1, 3],
  ]);
});

test("a diagonal is a view", () => {
  const x = nd.zeros([2, 3]);
  la.diagonal(x, { offset: 1 }).assign([1, 2]);
  expect(x.toArray()).toEqual([
    [0, 1, 0],
    [0, 0, 2],
  ]);
});

test.each([
  ["float16", "float32"],
  ["bfloat16", "float32"],
  ["bool", "float64"],
])("%s is factorised as %s", (dtype, expected) => {
  const inverse = la.inv(nd.eye(2, { dtype }));
  expect([inverse.dtype, inverse.toArray()]).toEqual([
    expected,
    [
      [1, 0],
      [0, 1],
    ],
  ]);
});

test("a plain list takes the precision of the array that it meets", () => {
  const single = nd.eye(2, { dtype: "float32" });
  expect([la.solve(single, [1, 2]).dtype, la.einsum("ij,j", single, [1, 2]).dtype]).toEqual([
    "float32",
    "float32",
  ]);
});

test("einsum takes the cheapest order", () => {
  const plan = (lengths) =>
    chooseContractionOrder(
      [
        ["a", "b"],
        ["b", "c"],
        ["c", "d"],
      ],
      ["a", "d"],
      new Map(Object.entries(lengths)),
    );
  expect(plan({ a: 100, b: 100, c: 100, d: 2 })).toEqual([0, [1, 2]]);
  expect(plan({ a: 2, b: 100, c: 100, d: 100 })).toEqual([[0, 1], 2]);
});

test("einsum never makes a vast product that it can do without", () => {
  const [v, tall] = [nd.ones([1e6]), random([1e6, 2], "float64")];
  expect(la.einsum("i,j,i,j", v, v, v, v).item()).toBe(1e12);
  expect(la.einsum("ik,jk,j->i", tall, tall, v).shape).toEqual([1e6]);
  expect(la.einsum([..."abcdefabcdef"].join(), ...Array(12).fill(nd.ones([100]))).item()).toBe(1e12);
});
