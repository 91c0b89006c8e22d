// Answers that are in range although a step towards them is not.
import * as linalg from "@ndkit/linalg";
import { array, onesLike } from "@ndkit/ndarray";
import { Complex } from "@ndkit/primitives";
import { expect, test } from "vitest";

const [HUGE, LARGE, SMALL] = [1.5e308, 2 ** 1000, 2 ** -1000];
const half = (items) => array(items, { dtype: "float16" });
const unevenRows = [
  [LARGE, LARGE],
  [SMALL, 2 * SMALL],
];

test.each([
  ["det", () => linalg.det(unevenRows), 1],
  [
    "det",
    () =>
      linalg.det([
        [LARGE, LARGE],
        [SMALL, 0],
      ]),
    -1,
  ],
  ["solve", () => linalg.solve(unevenRows, [3 * LARGE, 5 * SMALL]), [1, 2]],
  [
    "inv",
    () => linalg.inv(unevenRows),
    [
      [2 * SMALL, -LARGE],
      [-SMALL, LARGE],
    ],
  ],
  [
    "solve",
    () =>
      linalg.solve(
        [
          [1, 1],
          [1, -1],
        ],
        [
          [HUGE, SMALL],
          [-HUGE, SMALL],
        ],
      ),
    [
      [0, SMALL],
      [HUGE, 0],
    ],
  ],
  [
    "solveTriangular",
    () =>
      linalg.solveTriangular(
        [
          [LARGE, LARGE],
          [0, 1],
        ],
        [0, LARGE],
      ),
    [-LARGE, LARGE],
  ],
  ["cross", () => linalg.cross(half([300, 300, 0]), half([300, 301, 0])), [0, 0, 300]],
  [
    "cross",
    () => linalg.cross([2 ** 520, 2 ** 520, 0], [2 ** 520, 2 ** 520 + 2 ** 500, 0]),
    [0, 0, 2 ** 1020],
  ],
  ["einsum", () => linalg.einsum("ij,k->k", half([[6e4, 6e4]]), half([2 ** -4])), [7500]],
])("%s stays in range (%#)", (_, compute, expected) => {
  expect(compute().add(0).toArray()).toEqual(expected);
});

test.each([
  [[3 * LARGE, 4 * LARGE], 5 * LARGE],
  [[3 * SMALL, 4 * SMALL], 5 * SMALL],
  [[new Complex(3 * LARGE, 4 * LARGE), 0], 5 * LARGE],
  [[new Complex(Infinity, 0), 1], Infinity],
  [[0, 0], 0],
])("the length of %o is %d, whatever the call before it took", (items, length) => {
  const vector = array(items);
  for (const norm of [linalg.vectorNorm, (x) => linalg.matrixNorm(x.reshape([1, 2]))]) {
    expect(norm(onesLike(vector)).item()).toBe(Math.SQRT2);
    expect(norm(vector).item()).toBe(length);
  }
});

test.each([2000, -2000])("a norm of order %d is near the extreme item", (ord) => {
  expect(linalg.vectorNorm([1.9, 3.9], { ord }).item()).toBe(ord > 0 ? 3.9 : 1.9);
});
