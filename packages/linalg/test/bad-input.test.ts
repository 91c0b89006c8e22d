import { apply, host } from "@ndkit/engine";
import { productKernels } from "@ndkit/kernels";
import { expect, test } from "vitest";
import { iterateBidiagonal, iterateTridiagonal } from "../src/algorithms/band-iteration.ts";
import { findSchurForm } from "../src/algorithms/general.ts";
import { newMatrix, scratchRoutine } from "../src/matrix/scratch.ts";
import { random } from "./matrices.ts";
import { fails, la, nd } from "./support.ts";

const identity = [
  [1, 0],
  [0, 1],
];
const singular = [
  [1, 2],
  [2, 4],
];

const ofSquares = {
  cholesky: la.cholesky,
  eig: la.eig,
  eigh: la.eigh,
  eigvals: la.eigvals,
  eigvalsh: la.eigvalsh,
  inv: la.inv,
  matrixPower: (x) => la.matrixPower(x, -1),
  solve: (x) => la.solve(x, [1, 1]),
  solveTriangular: (x) => la.solveTriangular(x, [1, 1], { lower: true }),
  cond: (x) => la.cond(x, { p: 1 }),
};
const factorizations = {
  ...ofSquares,
  lu: la.lu,
  matrixRank: la.matrixRank,
  pinv: la.pinv,
  qr: la.qr,
  svd: la.svd,
  svdvals: la.svdvals,
  lstsq: (x) => la.lstsq(x, [1, 1]),
  matrixNorm: (x) => la.matrixNorm(x, { ord: 2 }),
};
const determinants = { det: la.det, slogdet: la.slogdet };

test.each(Object.entries({ ...ofSquares, ...determinants }))(
  "%s refuses a matrix that is not square",
  (name, run) => {
    fails(
      () => run(nd.ones([2, 3])),
      "ShapeError",
      `${name}: expected a square matrix or a stack of them, received shape [2, 3]`,
    );
  },
);

test.each(Object.entries({ ...factorizations, ...determinants }))(
  "%s refuses what is no matrix, and spares its input",
  (name, run) => {
    fails(() => run([1, 2]), "ShapeError", "received shape [2]");
    fails(
      () =>
        run([
          ["a", "b"],
          ["c", "d"],
        ]),
      "DTypeError",
      `${name}: `,
    );
    fails(() => run(undefined), "ArgumentError", `${name}: expected an array`);
    const x = nd.array([
      [4, 1],
      [1, 3],
    ]);
    run(x);
    expect(x.toArray()).toEqual([
      [4, 1],
      [1, 3],
    ]);
    x.dispose();
    fails(() => run(x), "DisposedError", "disposed");
  },
);

test.each(Object.entries(factorizations))("%s says where an entry is not finite", (name, run) => {
  for (const bad of [Number.NaN, Infinity, -Infinity]) {
    const broken = [
      [1, 0],
      [bad, 1],
    ];
    fails(
      () => run(broken),
      "NonFiniteError",
      `${name}: the matrix must be finite, but has ${bad} at [1, 0]`,
    );
    fails(() => run([[identity], [broken]]), "NonFiniteError", "the matrix at [1, 0] must be finite");
    const complex = nd.view(new Float32Array([1, 0, 0, 0, 0, bad, 1, 0]), "complex64").reshape([2, 2]);
    fails(() => run(complex), "NonFiniteError", `${bad} at [1, 0]`);
  }
});

test("a triangle that is not read may hold anything", () => {
  const lower = nd.array([
    [4, Number.NaN],
    [2, 10],
  ]);
  expect(la.cholesky(lower).toArray()).toEqual([
    [2, 0],
    [1, 3],
  ]);
  expect(la.cholesky(lower.T, { upper: true }).toArray()).toEqual([
    [2, 1],
    [0, 3],
  ]);
  for (const values of [la.eigvalsh(lower), la.eigvalsh(lower.T, { uplo: "U" })]) {
    expect(values.toArray()).toEqual(
      la
        .eigvalsh([
          [4, 2],
          [2, 10],
        ])
        .toArray(),
    );
  }
  expect(la.solveTriangular(lower, [4, 12], { lower: true }).toArray()).toEqual([1, 1]);
  expect(
    la
      .solveTriangular(
        [
          [Number.NaN, 2],
          [Number.NaN, 0],
        ],
        [5, 2],
        { unitDiagonal: true },
      )
      .toArray(),
  ).toEqual([1, 2]);
});

test("NaN passes through what factorises nothing that holds it", () => {
  expect(
    la
      .solve(identity, [
        [Number.NaN, 1],
        [1, 2],
      ])
      .at(0)
      .toArray(),
  ).toEqual([Number.NaN, 1]);
  expect(la.lstsq(identity, [Number.NaN, 1]).solution.get(0)).toBeNaN();
  for (const x of [
    [
      [0, 1],
      [Number.NaN, 1],
    ],
    [
      [0, Number.NaN],
      [0, 1],
    ],
    [
      [1, 0],
      [0, Number.NaN],
    ],
  ]) {
    const { sign, logabsdet } = la.slogdet(x);
    expect([la.det(x), sign, logabsdet, la.matrixNorm(x)].map((result) => result.item())).toEqual(
      Array(4).fill(Number.NaN),
    );
  }
});

test("a singular matrix", () => {
  fails(
    () => la.inv(singular),
    "SingularMatrixError",
    "inv: the matrix is singular: the pivot of column 1 is 0",
  );
  fails(
    () => la.solve([identity, singular], [1, 1]),
    "SingularMatrixError",
    "solve: the matrix at [1] is singular",
  );
  fails(
    () =>
      la.solveTriangular(
        [
          [0, 1],
          [0, 1],
        ],
        [1, 1],
      ),
    "SingularMatrixError",
    "column 0",
  );
  fails(() => la.matrixPower(singular, -2), "SingularMatrixError", "matrixPower: ");
  fails(
    () =>
      la.inv([
        [49, 49],
        [49, 49],
      ]),
    "SingularMatrixError",
    "column 1",
  );
  expect(() => la.inv(singular)).toThrow(la.LinAlgError);
});

test("a matrix that is not positive definite", () => {
  fails(
    () => la.cholesky(singular),
    "NotPositiveDefiniteError",
    "cholesky: the matrix is not positive definite: its leading 2 × 2",
  );
  const late = nd.eye(150);
  late.set([120, 120], -1);
  fails(() => la.cholesky(late, { upper: true }), "NotPositiveDefiniteError", "121 × 121");
});

// No finite matrix is known to defeat the iterations, so they are given the NaN that the functions keep from them.
test("an iteration that cannot converge ends", () => {
  const failsOn = (columns, iterate, message) => {
    const op = scratchRoutine("iterate", () => {
      const a = newMatrix(4, columns);
      a.data.fill(Number.NaN, a.offset, a.offset + 4 * columns);
      iterate(a);
    });
    fails(() => apply(op, [], undefined), "ConvergenceError", message);
  };
  failsOn(2, iterateTridiagonal, "did not converge in 240 sweeps");
  failsOn(2, iterateBidiagonal, "did not converge in 240 sweeps");
  failsOn(4, (h) => findSchurForm(h, newMatrix(4, 1, true)), "did not converge");
});

test("the product that factorisations use is refused outside a routine", () => {
  expect(() => host.multiply(productKernels.float64, [1, 1, 1], [], 0)).toThrow("only while a routine runs");
});

test("a square factor that memory cannot hold names the option that avoids it", () => {
  const tall = random([1_000_000, 2], "float64");
  fails(
    () => la.svd(tall),
    "LimitError",
    "svd: the 1000000 × 1000000 factor of shape [1000000, 2] needs 8000000000000 bytes",
  );
  fails(() => la.svd(tall.T), "LimitError", "use { fullMatrices: false }");
  fails(() => la.qr(tall, { mode: "complete" }), "LimitError", 'use { mode: "reduced" }');
  fails(() => la.lu(tall), "LimitError", "use { pIndices: true }");
  expect(la.svd(tall, { fullMatrices: false }).U.shape).toEqual([1_000_000, 2]);
});

test("vast arrays are refused at once, and vast empty ones take no time", () => {
  const vast = nd.broadcastTo(1, [1e7, 1e7]);
  const empty = nd.zeros([2 ** 30, 0, 0]);
  for (const run of [la.inv, la.det, la.qr, la.svd, la.eig, la.eigh, la.cholesky, la.lu, la.pinv]) {
    fails(() => run(vast), "LimitError", "memory");
    if (run !== la.det) run(empty);
  }
  expect(la.inv(nd.zeros([0, 2 ** 20, 2 ** 20])).shape).toEqual([0, 2 ** 20, 2 ** 20]);
});

test.each([
  [() => la.svd(identity, { full_matrices: false }), "ArgumentError", 'unknown option "full_matrices"'],
  [
    () => la.svd(identity, { fullMatrices: 0 }),
    "ArgumentError",
    "fullMatrices must be true or false, received 0",
  ],
  [
    () => la.qr(identity, { mode: "r" }),
    "ArgumentError",
    'mode must be one of "reduced", "complete", received "r"',
  ],
  [() => la.eigh(identity, { uplo: "lower" }), "ArgumentError", 'uplo must be one of "L", "U"'],
  [
    () => la.pinv(identity, { rtol: -1 }),
    "ArgumentError",
    "rtol must be a real number that is not negative, received -1",
  ],
  [() => la.pinv(identity, { rtol: "1" }), "ArgumentError", 'received "1"'],
  [() => la.matrixRank([identity], { rtol: [1, 2] }), "ShapeError", "cannot broadcast [2] to [1]"],
  [() => la.lstsq(identity, [1, 1], { rcond: Number.NaN }), "ArgumentError", "rcond must be"],
  [
    () => la.solve(identity, [1, 2, 3]),
    "ShapeError",
    "b must have shape [2] or […, 2, columns], but has [3]",
  ],
  [() => la.matrixPower(identity, 0.5), "ArgumentError", "n must be an integer, received 0.5"],
  [() => la.matrixNorm(identity, { ord: 3 }), "ArgumentError", "received 3"],
  [() => la.vectorNorm([1], { ord: "fro" }), "ArgumentError", 'ord must be a number, received "fro"'],
  [() => la.vectorNorm([1], { axis: 1 }), "AxisError", "vectorNorm: a 1-d array has no axis 1"],
  [() => la.vectorNorm([], { ord: -Infinity }), "ShapeError", "there are none"],
  [
    () => la.cross([1, 2], [3, 4]),
    "ShapeError",
    "expected 3 items along axis -1, received shapes [2] and [2]",
  ],
  [() => la.outer(identity, [1]), "ShapeError", "expected two vectors, received shapes [2, 2] and [1]"],
  [() => la.trace(identity, { offset: 0.5 }), "ArgumentError", "trace: offset must be an integer"],
  [() => la.einsum(identity), "ArgumentError", 'expected subscripts such as "ij,jk->ik"'],
  [() => la.einsum("ij,jk", identity), "ArgumentError", "has terms for 2 operands, but received 1"],
  [
    () => la.einsum("i1", identity),
    "ArgumentError",
    'a term must be letters with at most one "...", received "i1"',
  ],
  [() => la.einsum("ij,j", identity, [1, 2, 3]), "ShapeError", 'has length 3, but "j" already has length 2'],
  [() => la.einsum("i", identity), "ShapeError", "operand 0 has shape [2, 2], but its term names 1 axes"],
  [() => la.einsum(",".repeat(64), ...Array(65).fill(1)), "LimitError", "64 operands"],
])("%s", (run, name, message) => fails(run, name, message));

test.each([[[1, 1]], [[1, 70]], [[70, 1]], [[64, 64]], [[3000, 3, 2]]])(
  "NaN is found at either end of shape %j",
  (shape) => {
    for (const place of [0, -1]) {
      for (const bad of [Number.NaN, nd.complex(0, Infinity)]) {
        const x = nd.ones(shape, { dtype: nd.asarray(bad).dtype });
        x.set(
          shape.map(() => place),
          bad,
        );
        for (const run of [la.qr, la.lu]) fails(() => run(x), "NonFiniteError", "must be finite");
      }
    }
  },
);

test("an elimination that overflows even after scaling is refused", () => {
  // Wilkinson's matrix, whose last column doubles at each step.
  const a = nd
    .eye(300)
    .multiply(2)
    .subtract(nd.tril(nd.ones([300, 300])));
  a.slice(":", -1).assign(1);
  fails(() => la.solve(a.multiply(1e300), nd.ones([300])), "NonFiniteError", "overflows in elimination");
});
