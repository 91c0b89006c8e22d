// The functions of linalg that factorise nothing, or little.
import { awkward, layouts, numericDTypes, ordinary, pick, sample, spelt, weak } from "../../src/index.ts";

const dtypes = numericDTypes.filter((dtype) => !dtype.endsWith("float16"));
/** Small whole numbers multiply and add exactly, in any order. */
const whole = (dtype, i) => Math.trunc(ordinary(dtype, i));
const operand = (dtype, shape, values = whole) => sample(dtype, shape, pick(layouts), values);
const exact = { anyZero: true };

/** Each list of shapes in each dtype, and in a mix of them. */
function* operandLists(shapeLists, some = dtypes) {
  for (const shapes of shapeLists) {
    for (const dtype of some) yield shapes.map((shape) => operand(dtype, shape));
    yield shapes.map((shape) => operand(pick(some), shape));
  }
}

const of = (shapeLists, ...rest) => ({
  calls: () => [...operandLists(shapeLists)].map((operands) => [...operands, ...rest]),
  tolerance: exact,
});
const orders = (...numbers) => [
  ...numbers.map((ord) => (typeof ord === "number" ? weak(ord) : ord)),
  spelt(Infinity, "np.inf"),
  spelt(-Infinity, "-np.inf"),
];
const normDTypes = ["float32", "float64", "complex64", "complex128", "int8", "uint64", "bool"];

function* diagonalCalls(some) {
  for (const shape of [[3, 3], [2, 5], [2, 3, 6, 4], [0, 3], [4]]) {
    for (const offset of [0, 1, -1, 4, -9]) yield [operand(pick(some), shape), { offset }];
  }
}

const contractions = {
  "ij,jk->ik": [
    [3, 4],
    [4, 5],
  ],
  "ij,jk": [
    [3, 4],
    [4, 5],
  ],
  ba: [[2, 3]],
  "aB,Bc,A": [[2, 3], [3, 4], [5]],
  ii: [[4, 4]],
  "iij->ji": [[3, 3, 2]],
  "ijk->": [[2, 3, 4]],
  "ij->ij": [[2, 3]],
  "i,i": [[5], [5]],
  "i,j->ji": [[2], [3]],
  "ij,ij->i": [
    [3, 4],
    [3, 4],
  ],
  "ij,kl->i": [
    [2, 3],
    [4, 2],
  ],
  ",ij->j": [[], [2, 3]],
  "->": [[]],
  "bij,bjk->kbi": [
    [2, 3, 4],
    [2, 4, 5],
  ],
  "bhqd, bhkd -> bhqk": [
    [2, 3, 4, 5],
    [1, 3, 6, 5],
  ],
  "...ij,...jk": [
    [2, 1, 3, 4],
    [5, 4, 2],
  ],
  "i...j,j...->...i": [
    [2, 3, 4],
    [4, 5, 1],
  ],
  "...ii->...i": [[2, 3, 3]],
  "ij,jk->ki": [
    [2, 1],
    [3, 4],
  ],
  "ik,kj->ij": [
    [2, 0],
    [0, 3],
  ],
  "ik,kj->ji": [
    [0, 2],
    [2, 3],
  ],
  "ik,k->i": [[2, 0], [1]],
  "i,i,i->": [[4], [4], [4]],
  "ab,bc,cd,da": [
    [2, 3],
    [3, 4],
    [4, 2],
    [2, 2],
  ],
  "pi,qj,ijkl,rk,sl->pqrs": [
    [2, 3],
    [2, 3],
    [3, 3, 3, 3],
    [2, 3],
    [2, 3],
  ],
  "ab,cd,bc,ef,de,fg,gh,hi,ij,jk,b->ak": [...Array(10).fill([2, 2]), [2]],
  // NumPy refuses these.
  "ij,jk->il": [
    [2, 3],
    [3, 4],
  ],
  "ij->ii": [[2, 2]],
  "ij,j": [[2, 3], [4]],
  jj: [[1, 3]],
  ijk: [[2, 3]],
  "i,j": [[2]],
  "...i->i": [[2, 3]],
  "i.j": [[2, 3]],
  "i->i->i": [[2]],
};

export const cases = {
  "linalg.matmul": of([[[2, 3, 4], [4]]]),
  "linalg.matrixTranspose": of([[[2, 3, 4]]]),
  "linalg.tensordot": of([
    [
      [2, 3, 4],
      [3, 4, 5],
    ],
  ]),
  "linalg.vecdot": of([[[2, 3, 4], [4]]]),
  "linalg.diagonal": { calls: () => diagonalCalls([...dtypes, "string"]) },
  "linalg.trace": {
    calls: () => [...diagonalCalls(dtypes), [operand("int8", [3, 3]), { dtype: "float32" }]],
    tolerance: exact,
  },
  "linalg.outer": of([
    [[3], [4]],
    [[0], [2]],
    [[2], [0]],
    [[2, 2], [3]],
    [[], [3]],
  ]),
  "linalg.cross": [
    of([
      [[3], [3]],
      [[4, 3], [3]],
      [
        [2, 1, 3],
        [5, 3],
      ],
      [[0, 3], [3]],
      [[2], [2]],
      [
        [2, 3],
        [4, 3],
      ],
      [[], [3]],
    ]),
    of(
      [
        [
          [3, 4],
          [3, 1],
        ],
        [
          [2, 3, 4],
          [3, 4],
        ],
      ],
      { axis: -2 },
    ),
    of([[[3, 4], [3]]], { axis: 0 }),
  ],
  "linalg.kron": {
    ...of([
      [
        [2, 3],
        [4, 2],
      ],
      [[3], [2]],
      [[2], [3, 1, 2]],
      [
        [2, 1, 2],
        [1, 3],
      ],
      [[], [2]],
      [[], []],
      [
        [0, 2],
        [2, 2],
      ],
    ]),
    numpy: "np.kron",
  },
  "linalg.matrixPower": [
    ...[0, 1, 2, 5n].map((n) => of([[[3, 3]], [[2, 2, 2]], [[0, 0]], [[2, 3]]], n)),
    { calls: () => ["int8", "uint32", "int64"].map((dtype) => [operand(dtype, [3, 3], awkward), 1_000_003]) },
    {
      calls: () =>
        ["float32", "complex128", "int32"].flatMap((dtype) =>
          [-1, -3].map((n) => [sample(dtype, [2, 3, 3], "dense", (_, i) => (i * i) % 7), n]),
        ),
      tolerance: { ulps: 64, normwise: true },
    },
  ],
  "linalg.vectorNorm": {
    *calls() {
      for (const ord of orders(2, 1, 0, 3, 0.5, -1, -2)) {
        for (const dtype of normDTypes) {
          for (const axis of [null, 0, -1, [2, 0]])
            yield [operand(dtype, [3, 4, 35], ordinary), { ord, axis, keepdims: pick([false, true]) }];
        }
        yield* [[], [0], [5]].map((shape) => [operand("float64", shape, ordinary), { ord }]);
        const special = () => pick([0, 0, 1, -2, Infinity, Number.NaN]);
        yield [sample("float64", [40, 2], "dense", special), { ord, axis: 1 }];
      }
      yield [operand("float16", [5], ordinary)];
    },
    tolerance: { ulps: 64, roundedOnce: true },
  },
  "linalg.matrixNorm": {
    *calls() {
      for (const ord of orders("fro", "nuc", 1, 2, -1, -2, 3)) {
        for (const dtype of normDTypes) {
          for (const shape of [[4, 4], [2, 3, 5], [3]])
            yield [operand(dtype, shape, ordinary), { ord, keepdims: pick([false, true]) }];
        }
        yield* [
          [0, 3],
          [3, 0],
          [0, 2, 2],
        ].map((shape) => [operand("float64", shape), { ord }]);
      }
    },
    tolerance: { ulps: 16, floor: 4 },
  },
  "linalg.einsum": {
    numpy: "np.einsum",
    *calls() {
      for (const [subscripts, shapes] of Object.entries(contractions)) {
        const some =
          shapes.length > 5 ? ["float64", "int64"] : ["bool", "uint8", "int32", "float32", "complex128"];
        for (const operands of operandLists([shapes], some)) yield [subscripts, ...operands];
      }
    },
    tolerance: exact,
  },
};
