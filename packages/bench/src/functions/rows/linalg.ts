import * as nd from "ndkit";
import { type ArrayName, type Digest, type FunctionRow, row, rowOn, snakeCase } from "../row.ts";

const { linalg } = nd;

/** The signs of the vectors are arbitrary. */
const magnitudes: Digest = {
  ndkit: (parts: Record<string, nd.NDArray>) => Object.values(parts).map((part) => part.abs()),
  python: "[abs(part) for part in result]",
};

/** So is the order of a general matrix's eigenvalues. */
const spectrum: Digest = {
  ndkit: (result: nd.NDArray | nd.linalg.EigResult) =>
    nd.sort(("eigenvalues" in result ? result.eigenvalues : result).abs()),
  python: "np.sort(abs(getattr(result, 'eigenvalues', result)))",
};

function family(names: (keyof typeof linalg)[], x: ArrayName, digest?: Digest, form = ""): FunctionRow[] {
  return names.map((name) => {
    const f = linalg[name] as (x: nd.NDArray) => unknown;
    return rowOn(`linalg.${name}${form}`, [x], (x) => f(x), `np.linalg.${snakeCase(name)}(${x})`, digest);
  });
}

const product = (x: string, y: string) => [`${x} @ ${y}`, `${x}.dot(${y})`];

export const linalgRows = [
  row("matmul", ({ m, tall }) => nd.matmul(m, tall), product("m", "tall")),
  row("NDArray.matmul, float32", ({ m32, tall32 }) => m32.matmul(tall32), product("m32", "tall32")),
  row(
    "NDArray.matmul, transposed",
    ({ transposed, tall }) => transposed.matmul(tall),
    product("transposed", "tall"),
  ),
  row("NDArray.matmul, vector", ({ m, row }) => m.matmul(row), product("m", "row")),
  row("NDArray.matmul, batch of 3 × 3", ({ cube, block }) => cube.matmul(block), "cube @ block"),
  row("vecdot", ({ a, b }) => nd.vecdot(a, b), product("a", "b")),
  row("vecdot, rows", ({ m, row }) => nd.vecdot(m, row), ["np.vecdot(m, row)", ...product("m", "row")]),
  row("tensordot", ({ cube, block }) => nd.tensordot(cube, block), "np.tensordot(cube, block)"),
  row("linalg.einsum, product", ({ m, tall }) => linalg.einsum("ij,jk->ik", m, tall), [
    "np.einsum('ij,jk->ik', m, tall)",
    "np.einsum('ij,jk->ik', m, tall, optimize=True)",
  ]),
  row("linalg.einsum, rows", ({ m }) => linalg.einsum("ij,ij->i", m, m), "np.einsum('ij,ij->i', m, m)"),
  row("linalg.outer", ({ row }) => linalg.outer(row, row), ["np.outer(row, row)", "row[:, None] * row"]),
  row(
    "linalg.cross",
    ({ points, otherPoints }) => linalg.cross(points, otherPoints),
    "np.cross(points, otherPoints)",
  ),
  row("linalg.kron", ({ block, m }) => linalg.kron(block, m), "np.kron(block, m)"),
  row(
    "linalg.matrixPower",
    ({ square }) => linalg.matrixPower(square, 5),
    "np.linalg.matrix_power(square, 5)",
  ),
  row("linalg.diagonal", ({ m }) => linalg.diagonal(m), "m.diagonal()"),
  row("linalg.trace", ({ m }) => linalg.trace(m), "m.trace()"),
  row("linalg.vectorNorm", ({ a }) => linalg.vectorNorm(a), "np.linalg.norm(a)"),
  row("linalg.vectorNorm, axis 1", ({ m }) => linalg.vectorNorm(m, { axis: 1 }), "np.linalg.norm(m, axis=1)"),
  row("linalg.matrixNorm", ({ m }) => linalg.matrixNorm(m), "np.linalg.norm(m)"),

  ...family(["inv", "det", "slogdet", "qr", "svdvals", "pinv", "cond", "matrixRank"], "square"),
  ...family(["cholesky", "eigvalsh"], "positiveDefinite"),
  ...family(["svd"], "square", magnitudes),
  ...family(["eigh"], "positiveDefinite", magnitudes),
  ...family(["eig", "eigvals"], "square", spectrum),
  ...family(["inv", "det"], "cube", undefined, ", batch of 3 × 3"),
  row("linalg.lu", ({ square }) => linalg.lu(square), "scipy.linalg.lu(square, check_finite=False)"),
  row("linalg.solve", ({ square, rhs }) => linalg.solve(square, rhs), "np.linalg.solve(square, rhs)"),
  row(
    "linalg.solveTriangular",
    ({ positiveDefinite, rhs }) => linalg.solveTriangular(positiveDefinite, rhs),
    "scipy.linalg.solve_triangular(positiveDefinite, rhs, check_finite=False)",
  ),
  row(
    "linalg.lstsq",
    ({ overdetermined, rhs }) => linalg.lstsq(overdetermined, rhs),
    "np.linalg.lstsq(overdetermined, rhs)",
    { ndkit: ({ solution }: nd.linalg.LstsqResult) => solution, python: "result[0]" },
  ),
];
