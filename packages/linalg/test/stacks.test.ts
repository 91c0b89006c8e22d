// A matrix's results depend on that matrix alone: not on its neighbours in a stack, nor on the number of threads.
import { afterAll, expect, test } from "vitest";
import { random } from "./matrices.ts";
import { adjoint, everywhere, fails, la, nd } from "./support.ts";

const definite = (a) => a.matmul(adjoint(a)).add(nd.eye(a.shape.at(-2)));
const partsOf = (result) => (result instanceof nd.NDArray ? [result] : Object.values(result));
const itemsOf = (arrays) => arrays.map((array) => array.toTypedArray());

const ofAnyShape = { qr: la.qr, svd: la.svd, svdvals: la.svdvals, pinv: la.pinv, matrixRank: la.matrixRank };
const ofSquares = {
  ...ofAnyShape,
  det: la.det,
  inv: la.inv,
  solve: (a) => la.solve(a, a.mT),
  cholesky: la.cholesky,
  eigh: la.eigh,
  eigvalsh: (a) => la.eigvalsh(a, { uplo: "U" }),
  eig: la.eig,
  eigvals: la.eigvals,
};

afterAll(() => void nd.configure({ threads: undefined }));

everywhere((dtype, backend) => {
  const count = dtype === "float64" && backend !== "wasm" ? 301 : 13;

  test.each([
    [1, 1],
    [3, 3],
    [9, 9],
    [7, 4],
    [2, 5],
  ])("matrices of %i × %i, some of extreme sizes", (rows, columns) => {
    const scales = nd.array(Array.from({ length: count }, (_, i) => [[[1, 1, 1e200, 1, 1e-200][i % 5]]]));
    for (const [name, run] of Object.entries(rows === columns ? ofSquares : ofAnyShape)) {
      const plain = random([count, rows, columns], dtype);
      const stack = (name === "cholesky" ? definite(plain) : plain).multiply(scales);
      nd.configure({ threads: 1 });
      const together = partsOf(run(stack));
      nd.configure({ threads: 3 });
      expect(itemsOf(partsOf(run(stack))), name).toEqual(itemsOf(together));
      for (const i of [0, 2, 4, count - 1]) {
        const alone = partsOf(run(stack.at(i)));
        expect(itemsOf(alone), `${name} of matrix ${i}`).toEqual(itemsOf(together.map((part) => part.at(i))));
      }
    }
  });

  test.each([3, 8, 9])("systems of %i are solved alike, whether or not their stacks broadcast", (size) => {
    const [a, b] = [random([2, 1, size, size], dtype), random([3, size, 5], dtype)];
    const paired = la.solve(nd.broadcastTo(a, [2, 3, size, size]), b);
    expect(la.solve(a, b).toTypedArray()).toEqual(paired.toTypedArray());
  });

  test("qr looks at the last columns of a wide matrix", () => {
    const a = random([2, 5], dtype);
    a.at(1, 4).fill(Number.NaN);
    fails(() => la.qr(a), "NonFiniteError", "has NaN at [1, 4]");
  });

  test("one matrix whose reflections and leaves are shared among threads", () => {
    const a = random([131, 131], dtype);
    for (const run of dtype === "float64" && backend !== "wasm" ? [la.qr, la.svd, la.eigh] : [la.qr]) {
      const [alone, together] = [1, 3].map((threads) => {
        nd.configure({ threads });
        return itemsOf(partsOf(run(a)));
      });
      expect(together).toEqual(alone);
    }
  });

  test.each(["qr", "svd", "svdvals", "cholesky", "eigh", "eig", "inv"])(
    "%s names the one that is not finite",
    (name) => {
      for (const [row, column] of [
        [1, 1],
        [2, 0],
      ]) {
        for (const value of [Number.NaN, Infinity]) {
          const stack = definite(random([count, 3, 3], dtype));
          stack.at(11, row, column).fill(value);
          fails(
            () => la[name](stack),
            "NonFiniteError",
            `at [11] must be finite, but has ${value} at [${row}, ${column}]`,
          );
        }
      }
    },
  );
});
