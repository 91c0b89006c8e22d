// Backward errors and orthogonality, which need no reference.
import { expect, test } from "vitest";
import {
  build,
  delicateBand,
  diagonalOf,
  everyKind,
  hermitianPart,
  hermitianWithValues,
  matricesOf,
  pick,
  random,
  regular,
  shapes,
  sizes,
  spectra,
  squares,
  withValues,
} from "./matrices.ts";
import {
  adjoint,
  everywhere,
  expectOrthonormal,
  expectProduct,
  expectSmall,
  expectZero,
  la,
  largest,
  nd,
  oneNorm,
} from "./support.ts";

const asRow = (values) => nd.expandDims(values, -2);

function checkQR(a) {
  for (const mode of a.shape.at(-2) > a.shape.at(-1) ? ["reduced", "complete"] : ["reduced"]) {
    const { Q, R } = la.qr(a, { mode });
    expectProduct(Q.matmul(R), a);
    expectOrthonormal("Q", Q, a);
    expectZero(nd.tril(R, { k: -1 }));
  }
}

function checkLU(a) {
  const { P, L, U } = la.lu(a);
  expectProduct(P.matmul(L.matmul(U)), a);
  expectOrthonormal("P", P, a);
  expectZero(nd.triu(L).subtract(nd.eye(L.shape.at(-2), L.shape.at(-1))));
  expectZero(nd.tril(U, { k: -1 }));
  expect(largest(L)).toBeLessThanOrEqual(Math.SQRT2);
}

function checkSVD(a) {
  for (const fullMatrices of a.shape.at(-1) === a.shape.at(-2) ? [true] : [true, false]) {
    const { U, S, Vh } = la.svd(a, { fullMatrices });
    const used = `:${S.shape.at(-1)}`;
    expectProduct(
      U.slice("...", used)
        .multiply(asRow(S))
        .matmul(Vh.slice("...", used, ":")),
      a,
    );
    expectOrthonormal("U", U, a);
    expectOrthonormal("V", adjoint(Vh), a);
    expectZero(S.subtract(nd.sort(nd.abs(S), { descending: true })));
    expectSmall("svdvals", asRow(la.svdvals(a).subtract(S)), largest(S), a);
  }
}

function checkEigh(a) {
  const { eigenvalues, eigenvectors } = la.eigh(a);
  expectProduct(eigenvectors.multiply(asRow(eigenvalues)).matmul(adjoint(eigenvectors)), a);
  expectOrthonormal("the eigenvectors", eigenvectors, a);
  expectZero(eigenvalues.subtract(nd.sort(eigenvalues)));
  expectSmall("eigvalsh", asRow(la.eigvalsh(a).subtract(eigenvalues)), largest(eigenvalues), a);
}

function checkEig(a) {
  const { eigenvalues, eigenvectors } = la.eig(a);
  expectSmall(
    "the residual",
    a.matmul(eigenvectors).subtract(eigenvectors.multiply(asRow(eigenvalues))),
    oneNorm(a),
    a,
  );
  expectSmall("the lengths", asRow(nd.vecdot(eigenvectors, eigenvectors, { axis: -2 }).subtract(1)), 1, a);
  if (a.size === 0) return;
  expectSmall(
    "the mean eigenvalue",
    asRow(nd.mean(eigenvalues.subtract(la.diagonal(a)), { axis: -1, keepdims: true })),
    oneNorm(a),
    a,
  );
  expectZero(la.eigvals(a).subtract(eigenvalues));
  if (a.dtype.startsWith("float")) expectZero(nd.sort(eigenvalues).subtract(nd.sort(nd.conj(eigenvalues))));
}

function expectSolves(a, x, b) {
  expectSmall("the residual", a.matmul(x).subtract(b), oneNorm(a) * oneNorm(x), a);
}

function checkSolve(a) {
  const size = a.shape.at(-1);
  for (const columns of [1, 3, 40]) {
    const b = a.matmul(random([size, columns], "float64").astype(a.dtype));
    expectSolves(a, la.solve(a, b), b);
  }
  expectSolves(a, la.inv(a), nd.eye(size));
}

function checkCholesky(a) {
  const lower = la.cholesky(a);
  expectProduct(lower.matmul(adjoint(lower)), a);
  expectZero(nd.triu(lower, { k: 1 }));
  const upper = la.cholesky(a, { upper: true });
  expectProduct(adjoint(upper).matmul(upper), a);
  expectZero(nd.tril(upper, { k: -1 }));
}

everywhere((dtype, backend) => {
  // WebAssembly changes only how products are taken, so it meets the larger sizes with fewer kinds.
  const suiting = (name, some) =>
    backend === "wasm" && name !== "random" ? some.filter(([m, n]) => m * n < 1000) : some;
  const forEachKind = (title, kinds, some, check) =>
    test.each(Object.keys(kinds))(`${title}: %s`, (name) => {
      for (const a of matricesOf(kinds[name], dtype, suiting(name, some))) check(a);
    });

  forEachKind("qr", everyKind, shapes, checkQR);
  forEachKind("lu", everyKind, shapes, checkLU);
  forEachKind("svd", everyKind, shapes, checkSVD);
  forEachKind("eigh", everyKind, squares, (a) => checkEigh(hermitianPart(a)));
  // With this kind `eig` can give up balancing, and its values then need not be those of `eigvals`.
  const { "wildly scaled entries": wild, ...balanceable } = everyKind;
  forEachKind("eig", balanceable, squares.slice(0, -1), checkEig);
  forEachKind("eig", { "wildly scaled entries": wild }, squares.slice(0, -1), (a) => {
    const { eigenvalues, eigenvectors } = la.eig(a);
    expectSmall(
      "the residual",
      a.matmul(eigenvectors).subtract(eigenvectors.multiply(eigenvalues)),
      oneNorm(a),
      a,
    );
  });
  forEachKind("solve and inv", regular, squares, checkSolve);

  test.each(Object.entries(spectra))("known values are found: %s", (_, spectrum) => {
    for (const size of sizes) {
      const expected = la.diagonal(diagonalOf(size, size, spectrum));
      const hermitian = hermitianWithValues(size, dtype, spectrum);
      checkEigh(hermitian);
      expectSmall("eigenvalues", asRow(nd.flip(la.eigvalsh(hermitian)).subtract(expected)), 1, hermitian);
      const tall = withValues(size + 3, size, dtype, spectrum);
      expectSmall("singular values", asRow(la.svdvals(tall).subtract(expected)), 1, tall);
      if (size <= 53) checkEig(hermitian);
      for (const scale of [1, 1e150, 1e-150]) checkCholesky(hermitian.multiply(scale));
    }
  });

  test("triangular systems", () => {
    for (const size of sizes) {
      const a = la.qr(random([size, size], dtype)).R;
      const full = a.add(adjoint(nd.triu(a, { k: 1 })));
      const unit = (triangle) => nd.where(nd.eye(size, { dtype: "bool" }), 1, triangle);
      for (const b of [random([size, 1], dtype), random([size, 45], dtype)]) {
        for (const [lower, triangle] of [
          [false, a],
          [true, adjoint(a)],
        ]) {
          expectSolves(triangle, la.solveTriangular(full, b, { lower }), b);
          expectSolves(unit(triangle), la.solveTriangular(full, b, { lower, unitDiagonal: true }), b);
        }
      }
    }
  });

  test.each([1, 1e150, 1e-150])("pinv, lstsq and matrixRank find the rank, at scale %s", (scale) => {
    for (const [rows, columns] of shapes) {
      for (const share of [1, 0.5]) {
        const rank = Math.ceil(Math.min(rows, columns) * share);
        const a = withValues(rows, columns, dtype, (i) => (i < rank ? 1 - i / (2 * rank) : 0)).multiply(
          scale,
        );
        const rtol = 1e-10;
        expect(la.matrixRank(a, { rtol }).item()).toBe(rank);
        // The four conditions of Moore and Penrose.
        const inverse = la.pinv(a, { rtol });
        expectProduct(a.matmul(inverse).matmul(a), a);
        expectProduct(inverse.matmul(a).matmul(inverse), inverse);
        for (const p of [a.matmul(inverse), inverse.matmul(a)])
          expectSmall("symmetry", p.subtract(adjoint(p)), 2, a);

        const b = random([rows, 2], dtype);
        const fit = la.lstsq(a, b, { rcond: rtol });
        expect(fit.rank.item()).toBe(rank);
        expectSmall("the solution", fit.solution.subtract(inverse.matmul(b)), oneNorm(b) / scale, a);
        const errors = a.matmul(fit.solution).subtract(b);
        expectSmall(
          "the residuals",
          asRow(fit.residuals.subtract(nd.vecdot(errors, errors, { axis: 0 }))),
          rows,
          a,
        );
      }
    }
  });

  test("least squares is backward stable at condition 1e14", () => {
    const a = withValues(60, 30, dtype, spectra["condition 1e14"]);
    const b = a.matmul(random([30, 2], dtype));
    expectSolves(a, la.lstsq(a, b, { rcond: 0 }).solution, b);
  });

  test.each([[[300, 3, 3]], [[2, 3, 30, 30]], [[2, 64, 64]], [[263, 263]]])(
    "shape %j, in both precisions",
    (shape) => {
      for (const precision of [dtype, dtype === "float64" ? "float32" : "complex64"]) {
        if (shape[0] === 263 && precision !== dtype) continue;
        const a = random(shape, dtype).astype(precision);
        for (const check of [checkQR, checkLU, checkSVD, checkSolve]) check(a);
        if (shape[0] !== 263) checkEig(a);
        checkEigh(hermitianPart(a));
        checkCholesky(hermitianPart(a.matmul(adjoint(a))).add(nd.eye(shape.at(-1), { dtype: precision })));
      }
    },
  );
});

test("divide and conquer survives delicate bands", () => {
  const someSquares = Array.from({ length: 300 }, (_, i) => [25 + (i % 35), 25 + (i % 35)]);
  for (const band of matricesOf(delicateBand, "float64", someSquares)) {
    checkSVD(band);
    checkEigh(hermitianPart(band));
  }
});

// Their symmetries are what make the usual shifts go round in circles.
test.each([3, 4, 6])("the iterations converge on matrices of 0 and ±1, of size %s", (size) => {
  const make = (rows, columns) => build(rows, columns, () => pick([-1, 0, 0, 0, 1]));
  const [entries] = matricesOf(make, "float64", [[1500 * size, size]]);
  for (const dtype of ["float64", "complex128"]) {
    const a = entries.reshape([-1, size, size]).astype(dtype);
    for (const check of [checkEig, checkSVD]) check(a);
    checkEigh(hermitianPart(a));
  }
});
