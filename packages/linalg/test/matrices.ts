// Seeded matrices of the kinds that defeat careless algorithms.
import { adjoint, nd } from "./support.ts";

let state = 1;

/** Uniform in (-1, 1), from Lehmer's generator. */
function uniform() {
  state = (state * 48271) % (2 ** 31 - 1);
  return state / 2 ** 30 - 1;
}

export const pick = (choices) => choices[Math.floor(((uniform() + 1) / 2) * choices.length)];

export function random(shape, dtype) {
  const parts = (dtype === "complex128" ? 2 : 1) * shape.reduce((a, b) => a * b, 1);
  return nd.view(Float64Array.from({ length: parts }, uniform), dtype).reshape(shape);
}

export function build(rows, columns, entry) {
  const entries = Float64Array.from({ length: rows * columns }, (_, at) =>
    entry(Math.floor(at / columns), at % columns),
  );
  return nd.asarray(entries, { shape: [rows, columns] });
}

/** A unitary matrix that owes nothing to the code under test: a product of random reflections. */
function unitary(size, dtype) {
  let q = nd.eye(size, { dtype });
  for (let i = 0; i < Math.min(size, 24); i++) {
    const v = random([size, 1], dtype);
    q = q.subtract(q.matmul(v).matmul(adjoint(v)).multiply(2).divide(adjoint(v).matmul(v)));
  }
  return q;
}

/** Each gives value `i` of `n`, descending from about 1. */
export const spectra = {
  "condition 1e14": (i, n) => 1e-14 ** (i / Math.max(n - 1, 1)),
  "one small value": (i, n) => (i === n - 1 ? 1e-14 : 1),
  "one large value": (i) => (i === 0 ? 1 : 1e-14),
  "evenly spaced": (i, n) => 1 - i / n,
  "all equal": () => 1,
  repeated: (i, n) => 1 / Math.ceil((4 * (i + 1)) / n),
  clustered: (i, n) => 1 / Math.ceil((3 * (i + 1)) / n) + (n - i) * 3e-16,
  "loosely clustered": (i, n) => 1 + (n - i) * 1e-11,
};
const deficient = { "half rank": (i, n) => (2 * i < n ? 1 - i / n : 0), "rank one": (i) => Number(i === 0) };

export const diagonalOf = (rows, columns, spectrum) =>
  build(rows, columns, (i, j) => (i === j ? spectrum(i, Math.min(rows, columns)) : 0));

export function withValues(rows, columns, dtype, spectrum) {
  return unitary(rows, dtype)
    .matmul(diagonalOf(rows, columns, spectrum))
    .matmul(unitary(columns, dtype));
}

export function hermitianWithValues(size, dtype, spectrum) {
  const q = unitary(size, dtype);
  return hermitianPart(q.matmul(diagonalOf(size, size, spectrum)).matmul(adjoint(q)));
}

export const hermitianPart = (a) => a.add(adjoint(a)).multiply(0.5);

const fromSpectra = (some) =>
  Object.fromEntries(
    Object.entries(some).map(([name, spectrum]) => [
      name,
      (m, n, dtype) => withValues(m, n, dtype, spectrum),
    ]),
  );
const times = (weight) => (m, n, dtype) =>
  random([m, n], dtype).multiply(build(m, n, (i, j) => weight(i, j, m, n)));
const exactly = (entry) => (m, n, dtype) => build(m, n, (i, j) => entry(i, j, m, n)).astype(dtype);

/** Kinds of matrix that have full rank. Each is made from its rows, columns and dtype. */
export const regular = {
  random: times(() => 1),
  ...fromSpectra(spectra),
  "scaled by 1e150": times(() => 1e150),
  "scaled by 1e-150": times(() => 1e-150),
  "scaled by 1e290": times(() => 1e290),
  "scaled by 1e-290": times(() => 1e-290),
  "graded downwards": times((i, j, m, n) => 1e-12 ** (i / m + j / n)),
  "graded upwards": times((i, j, m, n) => 1e12 ** (i / m + j / n)),
  "steeply graded": times((i, j, m, n) => 1e-70 ** (i / m + j / n)),
  identity: exactly((i, j) => Number(i === j)),
  cyclic: exactly((i, j, m) => Number(i === (j + 1) % m)),
  "second differences": exactly((i, j) => [2, -1][Math.abs(i - j)] ?? 0),
};

export const everyKind = {
  ...regular,
  ...fromSpectra(deficient),
  zero: exactly(() => 0),
  ones: exactly(() => 1),
  Hilbert: exactly((i, j) => 1 / (i + j + 1)),
  Jordan: exactly((i, j) => [1, 1][j - i] ?? 0),
  nilpotent: exactly((i, j) => Number(j === i + 1)),
  Kahan: exactly((i, j) => 0.9 ** i * (i === j ? 1 : i < j ? -0.43 : 0)),
  "glued Wilkinson": exactly((i, j) =>
    i === j ? Math.abs((i % 21) - 10) : Math.abs(i - j) > 1 ? 0 : Math.max(i, j) % 21 ? 1 : 1e-10,
  ),
  "graded bidiagonal": times((i, j, m) => (j === i || j === i + 1 ? 1e-280 ** (i / m) : 0)),
  "bidiagonal with zeros": times((i, j) => Number(j === i ? i % 5 !== 2 : j === i + 1 && i % 11 !== 7)),
  "wildly scaled entries": times(() => 1e40 ** uniform()),
  sparse: times(() => Number(uniform() > 0.9)),
};

/** Bands whose entries are near the tolerances for deflating, or near each other by that much. */
export function delicateBand(rows, columns) {
  const tiny = () => pick([1e-16, 1e-15, 1e-14, 1e-8]) * uniform();
  const kinds = [
    () => 0,
    () => 1,
    tiny,
    () => 1 + tiny(),
    () => 1 + tiny(),
    uniform,
    () => 1e-100 ** Math.abs(uniform()),
  ];
  const [onDiagonal, beside] = [0, 1].map(() =>
    [pick(kinds), pick(kinds), pick(kinds)].slice(pick([0, 1, 2])),
  );
  return build(rows, columns, (i, j) => (j === i ? pick(onDiagonal)() : j === i + 1 ? pick(beside)() : 0));
}

/** Sides on either side of the panels and of the leaves of the recursions. */
export const sizes = [0, 1, 2, 3, 4, 9, 17, 25, 53, 110];
export const squares = sizes.map((size) => [size, size]);
export const shapes = [
  ...squares,
  [0, 3],
  [3, 0],
  [1, 7],
  [7, 1],
  [5, 3],
  [3, 4],
  [35, 28],
  [30, 39],
  [130, 11],
  [27, 120],
];

/** Matrices of one kind. They depend only on the arguments. */
export function* matricesOf(make, dtype, someShapes) {
  state = 12345;
  for (const [rows, columns] of someShapes) yield make(rows, columns, dtype);
}
