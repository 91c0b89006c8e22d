// The inputs of the rows, under names that mean the same in TypeScript and in Python.
import * as nd from "ndkit";
import type { Size } from "./sizes.ts";

type Draw = (rng: nd.random.Generator, size: Size) => nd.NDArray;

function uniform(shapeOf: (size: Size) => number[], dtype: "float32" | "float64" = "float64"): Draw {
  return (rng, size) => rng.random({ shape: shapeOf(size), dtype });
}

function between(low: number, high: number): Draw {
  return (rng, { items }) => rng.uniform({ low, high, shape: items });
}

function integers(low: number, high: number): Draw {
  return (rng, { items }) => rng.integers({ low, high, shape: items, dtype: "int32" });
}

function complex(shapeOf: (size: Size) => number[]): Draw {
  return (rng, size) => nd.complex(uniform(shapeOf)(rng, size), uniform(shapeOf)(rng, size));
}

const vector = ({ items }: Size) => [items];
const matrix = ({ rows, columns }: Size) => [rows, columns];
const tall = ({ rows, columns }: Size) => [columns, rows];
const triples = ({ items }: Size) => [Math.round(items / 3), 3];
const mask: Draw = (rng, { items }) => rng.random({ shape: items }).less(0.5);

/** So many that a cache of plans cannot simply remember the last few. */
const VARIED_SHAPES = 1000;

/** Arrays that Python gets a copy of. Floats are float64 and lie in [0, 1), unless stated. */
const drawn = {
  a: uniform(vector),
  b: uniform(vector),
  a32: uniform(vector, "float32"),
  b32: uniform(vector, "float32"),
  signed: between(-3, 3),
  aboveOne: between(1, 3),
  /** Their product neither overflows nor vanishes. */
  nearOne: between(0.999, 1.001),
  ascending: (rng, { items }) => nd.sort(rng.random({ shape: items })),
  /** float32 with no ties, so that every sort gives the same indices. */
  distinct: (rng, { items }) => rng.permutation(items).astype("float32"),
  i: integers(0, 1000),
  j: integers(1, 20),
  bytes: (rng, { items }) => rng.integers({ high: 256, shape: Math.round(items / 8), dtype: "uint8" }),
  labelRows: (rng, size) => rng.integers({ high: 10, shape: triples(size), dtype: "int32" }),
  mask,
  otherMask: mask,
  z: complex(vector),
  m: uniform(matrix),
  m32: uniform(matrix, "float32"),
  mz: complex(matrix),
  mNearOne: (rng, size) => rng.uniform({ low: 0.999, high: 1.001, shape: matrix(size) }),
  mMask: (rng, size) => rng.random({ shape: matrix(size) }).less(0.5),
  /** A tenth of the items are NaN, but none in the first column. */
  gappy(rng, size) {
    const x = rng.random({ shape: matrix(size) });
    return x.put([nd.logicalAnd(x.less(0.1), nd.arange(size.columns).greater(0))], Number.NaN);
  },
  tall: uniform(tall),
  tall32: uniform(tall, "float32"),
  row: uniform(({ columns }) => [columns]),
  narrow: uniform(({ columns }) => [columns, 8]),
  row32: uniform(({ columns }) => [columns], "float32"),
  weight32: uniform(({ columns }) => [columns, columns], "float32"),
  /** Its rows are whole blocks of 32. */
  blocks32: uniform(({ rows, columns }) => [rows, 32 * Math.ceil(columns / 32)], "float32"),
  heads32: uniform(({ rows, columns }) => [Math.ceil(columns / 16), rows, 16], "float32"),
  tokens32: uniform(({ rows, columns }) => [1, Math.ceil(columns / 16), rows, 16], "float32"),
  planes32: uniform(({ rows, columns }) => [1, 4, Math.ceil(rows / 2), Math.ceil(columns / 2)], "float32"),
  filters32: uniform(() => [4, 1, 3, 3], "float32"),
  taps32: uniform(({ rows }) => [8, rows, 5], "float32"),
  classes32: (rng, { rows, columns }) => rng.integers({ high: columns, shape: rows, dtype: "int32" }),
  column: uniform(({ rows }) => [rows, 1]),
  points: uniform(triples),
  otherPoints: uniform(triples),
  cube: uniform(({ items }) => [Math.round(items / 9), 3, 3]),
  block: uniform(() => [3, 3]),
  taps: uniform(() => [7]),
  /** Those of 20 uneven bins. */
  edges: (rng) => nd.sort(rng.random({ shape: 21 })),
  single: uniform(() => [1]),
  image: uniform(({ rows, columns }) => [1, 1, rows, columns], "float32"),
  photo: (rng, { rows, columns }) =>
    rng.integers({ high: 256, shape: [1, 3, Math.ceil(rows / 2), Math.ceil(columns / 1.5)], dtype: "uint8" }),
  square: (rng, { order }) => rng.normal({ scale: order ** -0.5, shape: [order, order] }),
  positiveDefinite(rng, { order }) {
    const x = rng.normal({ scale: order ** -0.5, shape: [order, order] });
    return x.matmul(x.T).add(nd.eye(order));
  },
  overdetermined: uniform(({ order }) => [order, Math.ceil(order / 2)]),
  rhs: uniform(({ order }) => [order]),
  indices32: (rng, { items }) => rng.integers({ high: items, shape: items, dtype: "int32" }),
  rowIndices32: (rng, { rows }) => rng.integers({ high: rows, shape: rows, dtype: "int32" }),
  ranks32: (rng, size) => rng.integers({ high: size.columns, shape: matrix(size), dtype: "int32" }),
  /** Shapes of three axes, each with between half and all of a vector's items. */
  shapes(rng, { items }) {
    const high = Math.floor(Math.cbrt(items)) + 1;
    const outer = rng.integers({ low: 1, high: high + 1, shape: [VARIED_SHAPES, 2], dtype: "int32" });
    const sizes = rng.uniform({ low: items / 2, high: items, shape: [VARIED_SHAPES, 1] });
    const inner = sizes.floorDivide(outer.prod({ axis: 1, keepdims: true }).astype("float64"));
    return nd.concat([outer, inner.astype("int32")], { axis: 1 });
  },
  /** What a row writes to has a name that starts with `out`. */
  out: uniform(vector),
  outMatrix: uniform(matrix),
} satisfies Record<string, Draw>;

type Drawn = Record<keyof typeof drawn, nd.NDArray> & Omit<Size, "name">;

function cycle<T>(items: readonly T[]): () => T {
  let turn = 0;
  return () => items[turn++ % items.length];
}

const pair = <T>(ndkit: (inputs: Drawn) => T, python: string) => ({ ndkit, python });

/** Python for the scales and the codes of `blocks32` in Q8_0. No item is negative, so adding a half rounds it. */
export const Q8_PAIR =
  "((d := np.abs(b3 := blocks32.reshape(rows, -1, 32)).max(2, keepdims=True) / 127).astype(np.float16), " +
  "(b3 * (1 / d) + 0.5).astype(np.int8))";
export const weightsOfPair = (name: string) =>
  `(${name}[0].astype(np.float32) * ${name}[1]).reshape(rows, -1)`;

const inQ8 = ({ blocks32 }: Drawn) => nd.quantize(blocks32, { format: "q8_0" });

/** What each side makes for itself from the drawn arrays, before the clock starts. */
const derived = {
  transposed: pair(({ tall }) => tall.T, "tall.T"),
  /** A fifth of the items are stored. */
  csr: pair(({ m }) => nd.sparse.fromDense(m.multiply(m.less(0.2))), "scipy.sparse.csr_array(m * (m < 0.2))"),
  q8: pair(inQ8, Q8_PAIR),
  /** Python multiplies by the weights that it has decoded beforehand. */
  q8Weights: pair(inQ8, `(lambda q: ${weightsOfPair("q")})(${Q8_PAIR})`),
  /** A product with a quantised matrix rounds these to themselves. */
  signs32: pair(({ blocks32 }) => nd.sign(blocks32.at(0).subtract(0.5)), "np.sign(blocks32[0] - 0.5)"),
  twin: pair(({ a }) => a.copy(), "a.copy()"),
  // NumPy would convert int32 indices on every call.
  indices: pair(({ indices32 }) => indices32, "indices32.astype(np.intp)"),
  rowIndices: pair(({ rowIndices32 }) => rowIndices32, "rowIndices32.astype(np.intp)"),
  ranks: pair(({ ranks32 }) => ranks32, "ranks32.astype(np.intp)"),
  classes: pair(({ classes32 }) => classes32, "classes32.astype(np.intp)"),
  labels: pair(({ j }) => j, "j.astype(np.intp)"),
  list: pair(({ a }): number[] => a.toArray(), "a.tolist()"),
  nested: pair(({ m }): number[][] => m.toArray(), "m.tolist()"),
  buffer: pair(({ a }): Float64Array => a.toTypedArray(), "bytearray(a.tobytes())"),
  rng: pair(({ seed }) => nd.random.defaultRng(seed), "np.random.default_rng(seed)"),
  /** Gives a view of another shape on each call. */
  nextArray: pair(({ a, shapes }) => {
    const viewAs = (shape: number[]): nd.NDArray =>
      a.slice(`:${shape[0] * shape[1] * shape[2]}`).reshape(shape);
    return cycle((shapes.toArray() as number[][]).map(viewAs));
  }, "itertools.cycle([a[: shape.prod()].reshape(shape) for shape in shapes]).__next__"),
};

/** A row gets only those that its peers' statements name. */
export type Inputs = Drawn & { [Name in keyof typeof derived]: ReturnType<(typeof derived)[Name]["ndkit"]> };

/** The variables in Python source: its words, less attributes and keyword arguments. */
const variablesIn = (sources: readonly string[]) => new Set(sources.join(" ").match(/(?<![.\w])\w+\b(?!=)/g));

function named<T>(table: Record<string, T>, sources: readonly string[]): [string, T][] {
  const variables = variablesIn(sources);
  return Object.entries(table).filter(([name]) => variables.has(name));
}

/** For each derived input that `statements` name, the Python that makes it. */
export function derivationsFor(statements: readonly string[]): Record<string, string> {
  return Object.fromEntries(named(derived, statements).map(([name, { python }]) => [name, python]));
}

/** The lengths and new arrays that `statements` need. An array's items depend only on its name and the size. */
export function drawInputs(statements: readonly string[], size: Size): Record<string, nd.NDArray | number> {
  const { name: _, ...lengths } = size;
  const sources = [...statements, ...Object.values(derivationsFor(statements))];
  const arrays = named<Draw>(drawn, sources).map(([name, draw]) => {
    const rng = nd.random.defaultRng([size.seed, ...new TextEncoder().encode(name)]);
    return [name, draw(rng, size)];
  });
  return { ...lengths, ...Object.fromEntries(arrays) };
}

/** ndkit's side of the inputs that `statements` name. */
export function makeInputs(statements: readonly string[], size: Size): Inputs {
  const inputs = drawInputs(statements, size) as Drawn;
  const made = named<{ ndkit(inputs: Drawn): unknown }>(derived, statements);
  return {
    ...inputs,
    ...Object.fromEntries(made.map(([name, { ndkit }]) => [name, ndkit(inputs)])),
  } as Inputs;
}
