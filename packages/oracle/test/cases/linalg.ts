// The factorisations. Where the answer has a choice of sign or order, both sides make the same choice first.
import * as nd from "ndkit";
import { layouts, listed, ordinary, pick, sample, spelt, weak } from "../../src/index.ts";

const { linalg } = nd;

export const python = `
def plu(a, p_indices=False):
    """Elimination with LAPACK's choice of pivots, as in SciPy's lu."""
    if a.ndim > 2:
        parts = [plu(matrix, p_indices) for matrix in a]
        return {name: np.stack([part[name] for part in parts]) for name in "PLU"}
    dtype = a.dtype if a.dtype.kind in "fc" else np.dtype(float)
    u = a.astype(np.result_type(dtype, float))
    rows, inner = len(a), min(a.shape)
    order = np.arange(rows)
    for j in range(inner):
        pivot = j + np.argmax(abs(u[j:, j].real) + abs(u[j:, j].imag))
        u[[j, pivot]], order[[j, pivot]] = u[[pivot, j]], order[[pivot, j]]
        u[j + 1 :, j] /= u[j, j] or 1
        u[j + 1 :, j + 1 :] -= np.outer(u[j + 1 :, j], u[j, j + 1 :])
    p = np.argsort(order).astype(np.int32) if p_indices else np.eye(rows, dtype=np.finfo(dtype).dtype)[:, order]
    lower = np.tril(u[:, :inner], -1) + np.eye(rows, inner)
    return {"P": p, "L": lower.astype(dtype), "U": np.triu(u[:inner]).astype(dtype)}

def solve_triangular(a, b, lower=False, unit_diagonal=False):
    triangle = np.tril(a) if lower else np.triu(a)
    return np.linalg.solve(np.where(np.eye(a.shape[-1], dtype=bool) & unit_diagonal, 1, triangle), b)

def least_squares(a, b, rcond=None):
    if a.ndim > 2:
        fits = [least_squares(*pair, rcond) for pair in zip(a, np.broadcast_to(b, a.shape[:1] + b.shape[-2:]))]
        return {name: np.stack([fit[name] for fit in fits]) for name in fits[0]}
    x, _, rank, values = np.linalg.lstsq(a, b, rcond)
    wide = a.astype(complex)
    residuals = (abs(wide @ np.linalg.lstsq(wide, b, rcond)[0] - b) ** 2).sum(0).astype(values.dtype)
    if rank == len(a):
        residuals = np.zeros_like(residuals)
    return {"solution": x, "residuals": residuals, "rank": np.int32(rank), "singularValues": values}

def as_complex(x):
    return x.astype(np.result_type(x, np.complex64))

def sorted_eig(a):
    values, vectors = map(as_complex, np.linalg.eig(a))
    order = np.argsort(values, stable=True)
    return [np.take_along_axis(values, order, -1), abs(np.take_along_axis(vectors, order[..., None, :], -1))]

def signless_svd(a, **options):
    u, s, vh = np.linalg.svd(a, **options)
    return [u.shape, abs(u[..., : s.shape[-1]]), s, vh.shape, abs(vh[..., : s.shape[-1], :])]
`;

const floats = ["float32", "float64", "complex64", "complex128"];
/** A broadcast matrix repeats itself, so it is singular and its vectors are arbitrary. */
const distinctLayouts = layouts.filter((layout) => layout !== "broadcast");
const matrix = (dtype, shape, values = ordinary) => sample(dtype, shape, pick(distinctLayouts), values);

const squares = [
  [0, 0],
  [1, 1],
  [2, 2],
  [3, 3],
  [7, 7],
  [4, 5, 5],
  [2, 3, 2, 2],
  [33, 33],
];
const rectangles = [...squares, [1, 4], [4, 1], [6, 4], [3, 8], [2, 9, 3], [70, 30], [26, 35]];
const empties = [
  [0, 3],
  [3, 0],
  [0, 2, 2],
  [2, 0, 0],
];

/** Each shape in each float dtype, then integers, and shapes that are no matrix. */
function* matrices(shapes) {
  for (const dtype of floats) for (const shape of shapes) yield matrix(dtype, shape);
  for (const dtype of ["int8", "uint16", "int64"])
    yield matrix(dtype, [4, 4], (_, i) => ((i * i * i) % 23) + (i % 3) * i);
  yield* [matrix("float64", []), matrix("string", [2, 2])];
}

const each = (shapes, ...variants) =>
  function* () {
    for (const x of matrices(shapes))
      for (const options of variants.length > 0 ? variants : [undefined]) yield options ? [x, options] : [x];
  };

/** Both sides compute single precision in double, so only double precision shows the conditioning. */
const tolerance = (...operands) => ({
  ulps: operands.every(({ dtype }) => !dtype || /float32|complex64/.test(dtype)) ? 2 : 2 ** 12,
  floor: 2 ** -10,
  normwise: true,
});

const square = [...squares, [0, 2, 2], [2, 0, 0], [2, 3]];

/** Positive definite, whichever triangle is read, though the two differ. */
function dominant(dtype, shape, layout) {
  const size = shape.at(-1);
  const parts = dtype.startsWith("complex") ? 2 : 1;
  const onDiagonal = (item) => (item % size ** 2) % (size + 1) === 0;
  return sample(
    dtype,
    shape,
    layout,
    (_, i) => ordinary(dtype, i) + (i % parts === 0 && onDiagonal(i / parts) ? 8 * size : 0),
  );
}

function* systems(make) {
  const pairs = [
    [[3, 3], [3]],
    [
      [3, 3],
      [3, 3],
    ],
    [
      [20, 20],
      [20, 31],
    ],
    [[4, 3, 3], [3]],
    [
      [4, 3, 3],
      [3, 2],
    ],
    [
      [3, 3],
      [5, 3, 2],
    ],
    [
      [2, 1, 4, 4],
      [3, 4, 1],
    ],
    [
      [3, 4, 4],
      [2, 1, 4, 2],
    ],
    [[0, 0], [0]],
    [
      [2, 2],
      [2, 0],
    ],
    [[0, 2, 2], [2]],
    [[3, 3], [4]],
    [[3, 3], []],
    [[2, 3], [2]],
    [
      [2, 3, 3],
      [3, 3, 1],
    ],
  ];
  for (const dtype of floats) {
    for (const [a, b] of pairs) yield [make(dtype, a), sample(dtype, b, pick(layouts), ordinary)];
    for (const other of [...floats, "int32"]) yield [make(dtype, [5, 5]), matrix(other, [5, 2])];
  }
}

const singular = sample("float64", [3, 3], "broadcast", ordinary);
const graded = sample(
  "float64",
  [4, 4],
  "dense",
  (dtype, i) => ordinary(dtype, i) * 1e-3 ** Math.floor(i / 4),
);
const tolerances = [weak(0), weak(1e-5), weak(0.5), listed("float64", [0.9, 0.01])];
function* rankCalls() {
  for (const x of matrices(rectangles.slice(1))) if (x.shape.length > 0) yield [x];
  for (const dtype of floats) yield [sample(dtype, [5, 4], "broadcast", ordinary)];
  for (const rtol of tolerances) yield [matrix("float64", [2, 5, 4]), { rtol }];
  yield [graded, { rtol: weak(1e-5) }];
}

export const cases = {
  "linalg.cholesky": {
    *calls() {
      for (const dtype of floats) {
        for (const shape of [...square, [100, 100]]) {
          for (const upper of [false, true])
            yield [dominant(dtype, shape, pick(["dense", "dense", "reversed"])), { upper }];
        }
        yield* [[dominant(dtype, [6, 6], "transposed")], [matrix(dtype, [6, 6])]];
      }
    },
    tolerance: { ulps: 16, floor: 1 },
  },
  "linalg.qr": { calls: each([...rectangles, ...empties, [120, 110]], {}, { mode: "complete" }), tolerance },
  "linalg.lu": {
    numpy: "plu",
    calls: each([...rectangles, [0, 3], [3, 0]], {}, { pIndices: true }),
    tolerance,
  },
  "linalg.det": {
    calls: () => [...each(square)(), [singular], [sample("float64", [2, 2], "dense", () => Number.NaN)]],
    tolerance,
  },
  "linalg.slogdet": { calls: () => [...each(square)(), [singular]], tolerance },
  "linalg.inv": { calls: () => [...each(square)(), [singular]], tolerance },
  "linalg.solve": { calls: () => [...systems(matrix), [singular, matrix("float64", [3])]], tolerance },
  "linalg.solveTriangular": {
    numpy: "solve_triangular",
    *calls() {
      const make = (dtype, shape) =>
        sample(dtype, shape, pick(layouts), (_, i) => ordinary(dtype, i) / 16 + 0.5);
      for (const system of systems(make))
        yield [...system, { lower: pick([false, true]), unitDiagonal: pick([false, true]) }];
    },
    tolerance,
  },
  "linalg.lstsq": {
    numpy: "least_squares",
    *calls() {
      for (const dtype of floats) {
        for (const shape of rectangles.filter(({ length }) => length < 4).slice(1)) {
          yield [matrix(dtype, shape), matrix(dtype, [shape.at(-2), 3])];
          if (shape.length === 2) yield [matrix(dtype, shape), matrix(dtype, shape.slice(0, 1))];
        }
      }
      yield [matrix("float64", [0, 3]), matrix("float64", [0])];
      yield [matrix("float64", [3, 0]), matrix("float64", [3])];
      yield [singular, matrix("complex128", [3])];
      yield [graded, matrix("float64", [4]), { rcond: weak(1e-2) }];
      yield [graded, matrix("float64", [5])];
    },
    tolerance,
  },
  "linalg.svd": {
    numpy: "signless_svd",
    ndkit(x, options) {
      const { U, S, Vh } = linalg.svd(x, options);
      const used = `:${S.shape.at(-1)}`;
      return [U.shape, U.slice("...", used).abs(), S, Vh.shape, Vh.slice("...", used, ":").abs()];
    },
    calls: each([...rectangles, ...empties], {}, { fullMatrices: false }),
    tolerance,
  },
  "linalg.svdvals": {
    calls: () => [...each([...rectangles, ...empties])(), [singular]],
    tolerance: { ulps: 32, normwise: true },
  },
  "linalg.matrixRank": {
    numpy: "lambda x, **options: np.int32(np.linalg.matrix_rank(x, **options))",
    calls: rankCalls,
  },
  "linalg.pinv": {
    numpy: "lambda x, rtol=None: np.linalg.pinv(x * 1.0, rtol=rtol)",
    calls: rankCalls,
    tolerance: (x) => ({ ...tolerance(x), ulps: tolerance(x).ulps * 8 }),
  },
  "linalg.eigh": {
    numpy: "lambda x, uplo='L': [abs(part) if i else part for i, part in enumerate(np.linalg.eigh(x, uplo))]",
    ndkit(x, options) {
      const { eigenvalues, eigenvectors } = linalg.eigh(x, options);
      return [eigenvalues, eigenvectors.abs()];
    },
    calls: each(square, {}, { uplo: "U" }),
    tolerance,
  },
  "linalg.eigvalsh": {
    numpy: "lambda x, uplo='L': np.linalg.eigvalsh(x, uplo)",
    calls: each(square, {}, { uplo: "U" }),
    tolerance: { ulps: 32, normwise: true },
  },
  "linalg.eig": {
    numpy: "sorted_eig",
    ndkit(x) {
      const { eigenvalues, eigenvectors } = linalg.eig(x);
      const order = nd.argsort(eigenvalues);
      return [
        nd.takeAlongAxis(eigenvalues, order),
        nd.takeAlongAxis(eigenvectors, nd.expandDims(order, -2)).abs(),
      ];
    },
    calls: each(square),
    tolerance,
  },
  "linalg.eigvals": {
    numpy: "lambda x: np.sort(as_complex(np.linalg.eigvals(x)))",
    ndkit: (x) => nd.sort(linalg.eigvals(x)),
    calls: each(square),
    tolerance: { ulps: 64, normwise: true },
  },
  "linalg.cond": {
    *calls() {
      for (const p of [
        null,
        "fro",
        "nuc",
        1,
        2,
        -1,
        -2,
        3,
        spelt(Infinity, "np.inf"),
        spelt(-Infinity, "-np.inf"),
      ]) {
        for (const dtype of floats)
          for (const shape of [
            [1, 1],
            [4, 4],
            [2, 3, 3],
            [5, 3],
            [0, 0],
          ])
            yield [matrix(dtype, shape), { p }];
        if (p !== "nuc") yield [sample("float64", [2, 2], "dense", () => 0), { p }];
      }
    },
    tolerance,
  },
};
