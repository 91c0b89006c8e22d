import * as nd from "ndkit";
import {
  layouts,
  numericDTypes,
  ordinary,
  pick,
  sample,
  spelt,
  spread,
  uniform,
  weak,
} from "../../src/index.ts";
import { addAtLimitCalls } from "../int32-calls.ts";
import { anySlice } from "../slices.ts";

export const python = `
def as_key(items):
    """Lists arrive as tuples, and NumPy takes no floats as indices."""
    def one(item):
        if isinstance(item, tuple):
            item = np.array(item)
        return item.astype(np.int64) if isinstance(item, np.ndarray) and item.dtype.kind == "f" else item
    return tuple(one(item) for item in items)

def index(x, items):
    return np.asarray(x[as_key(items)], x.dtype)

def put(x, items, values):
    key = as_key(items)
    # Spelt out, since NumPy leaves the order of repeated writes open.
    places = np.arange(x.size).reshape(x.shape)[key]
    spread = np.empty(places.shape, x.dtype)
    spread[...] = values
    flat = x.flatten()
    for place, value in zip(places.ravel(), spread.ravel()):
        flat[place] = value
    return flat.reshape(x.shape)

def add_at(x, items, values):
    key = as_key(items)
    # Broadcast here, since NumPy 2.4 reads past the end of a vector of values that a matrix of indices stretches.
    np.add.at(x, key, np.broadcast_to(values, np.shape(x[key])))
    return x
`;

const writable = layouts.filter((layout) => layout !== "broadcast");
const below = (count) => Math.floor(uniform() * count);
const within = (length) => () => below(2 * length) - length;
const indexDTypes = ["int32", "int32", "int64", "int8", "float64"];

const indices = (length, shape) =>
  sample(
    length > 100 ? pick(["int32", "int64", "float32"]) : pick(indexDTypes),
    shape,
    pick(layouts),
    within(length),
  );

function mask(shape, share = pick([0.1, 0.5, 0.9])) {
  return sample("bool", shape, pick(layouts), () => (uniform() < share ? 1 : 0));
}

/** A mask of which `count` items are true, so that it broadcasts with index arrays of that length. */
function maskOf(shape, count) {
  const size = shape.reduce((a, b) => a * b, 1);
  const first = below(size);
  return sample("bool", shape, pick(["dense", "reversed", "transposed"]), (_, i) =>
    (i + first) % size < count ? 1 : 0,
  );
}

/** A random mix of every kind of item. Most are valid, and the rest must be refused. */
function anyItems(shape) {
  const count = pick([1, 2, 3]);
  const items = [];
  let hasEllipsis = false;
  for (let axis = 0; axis < shape.length && uniform() < 0.9; ) {
    const choice = uniform();
    const length = shape[axis];
    if (choice < 0.08) items.push(nd.newaxis);
    else if (choice < 0.13) items.push(pick([true, true, true, sample("bool", [], "dense", () => 1)]));
    else if (choice < 0.22 && !hasEllipsis) {
      hasEllipsis = true;
      items.push(spelt("...", "..."));
      axis += below(2);
    } else if (choice < 0.38) {
      const covered = shape.slice(axis, axis + pick([1, 1, 2, 3]));
      items.push(uniform() < 0.7 ? maskOf(covered, count) : mask(covered));
      axis += covered.length;
    } else {
      const list = () => Array.from({ length: count }, within(length));
      const array = () => indices(length, pick([[], [1], [count], [count], [2, 1], [2, count]]));
      items.push(pick([anySlice, anySlice, within(length), list, array, array])());
      axis++;
    }
  }
  return items;
}

/** Selections large enough for each kind of loop: long rows, many picks, few picks of many rows. */
const largeSelections = () => [
  [[3000], [indices(3000, [2500])]],
  [[3000], [sample("int64", [2500], "reversed", () => below(3000))]],
  [[3000], [sample("float64", [2500], "stepped", () => below(3000))]],
  [[3001], [mask([3001])]],
  [[45, 67], [mask([45, 67])]],
  [[9, 600], [indices(9, [12])]],
  [[700, 3], [indices(700, [600])]],
  [
    [700, 3],
    [spelt(":", "slice(None)"), [2, 0, 2]],
  ],
  [
    [3, 40, 50],
    [spelt(":", "slice(None)"), indices(40, [20])],
  ],
  [
    [50, 60],
    [indices(50, [30, 1]), indices(60, [40])],
  ],
  [[4, 5], [false]],
  [[4, 5], [[]]],
  [[0, 5], [mask([0])]],
  [[4, 0], [[3, 3]]],
  [[], []],
  [[], [true, nd.newaxis]],
];

function* selections(dtypes, count) {
  for (let i = 0; i < count; i++) {
    const shape = Array.from({ length: pick([1, 2, 3, 3, 4]) }, () => pick([1, 3, 4, 5]));
    yield [dtypes[i % dtypes.length], shape, anyItems(shape)];
  }
  for (const dtype of ["uint8", "float32", "complex128", pick(dtypes), pick(dtypes), dtypes.at(-1)]) {
    for (const [shape, items] of largeSelections()) yield [dtype, shape, items];
  }
}

/** Values for a selection: of its own shape, or of one that broadcasts to it. */
function valuesFor(dtype, shape, items, values) {
  let full = [];
  try {
    full = nd.zeros(shape).index(...items.map((item) => item?.forNdkit?.() ?? item)).shape;
  } catch {
    // The call will be refused whatever the values are.
  }
  const stretched = full.map((length) => pick([length, 1]));
  return sample(dtype, [...pick([full, full, stretched, full.slice(-1), []])], pick(layouts), values);
}

const sparse = (dtype, i) => (uniform() < 0.5 ? 0 : pick([ordinary(dtype, i), -0, 1]));
const searched = () => [...spread(nd.dtypes, sparse), ...spread(["float16", "complex64"])].map((x) => [x]);

export const cases = {
  index: {
    numpy: "index",
    ndkit: (x, items) => x.index(...items),
    calls: () =>
      [...selections(nd.dtypes, 900)].map(([dtype, shape, items]) => [
        sample(dtype, shape, pick(layouts)),
        items,
      ]),
  },
  put: {
    numpy: "put",
    ndkit: (x, items, values) => x.put(items, values),
    calls: () =>
      [...selections(nd.dtypes, 500)].map(([dtype, shape, items]) => [
        sample(dtype, shape, pick(writable)),
        items,
        valuesFor(dtype, shape, items),
      ]),
  },
  addAt: {
    numpy: "add_at",
    ndkit(x, items, values) {
      // The ellipsis keeps a list of integers from being read as one index array.
      nd.addAt(x, items.includes("...") ? items : [...items, "..."], values);
      return x;
    },
    *calls() {
      // NumPy has no bfloat16 to round each sum to.
      const dtypes = numericDTypes.filter((dtype) => dtype !== "bfloat16");
      for (const [dtype, shape, items] of selections(dtypes, 500)) {
        yield [sample(dtype, shape, pick(writable)), items, valuesFor(dtype, shape, items)];
      }
      for (const dtype of ["float16", "float32", "complex64"]) {
        for (const values of [weak(0.1), sample("float64", [99], "dense", ordinary), sample("int8", [99])]) {
          yield [sample(dtype, [5], "dense", ordinary), [indices(5, [99])], values];
        }
      }
      // Most of the int32 calls above overflow, and so compare no items.
      for (const [dtype, shape, items] of selections(["int32"], 60)) {
        if (dtype !== "int32") continue;
        yield [
          sample(dtype, shape, pick(writable), ordinary),
          items,
          valuesFor(dtype, shape, items, ordinary),
        ];
      }
      yield* addAtLimitCalls();
    },
    int32: { canWrap: false },
  },
  take: {
    numpy: "lambda x, indices, **options: np.asarray(np.take(x, *as_key([indices]), **options), x.dtype)",
    *calls() {
      for (const x of spread(nd.dtypes)) {
        const axis = pick([...x.shape.keys()]);
        const size = x.shape.reduce((a, b) => a * b, 1);
        if (size === 0) continue;
        yield [x, indices(size, pick([[0], [7], [2, 3]]))];
        if (axis !== undefined) yield [x, indices(x.shape[axis], pick([[], [9]])), { axis }];
      }
      for (const outside of [3, -4]) yield [sample("float32", [3]), [outside]];
      yield [sample("float32", [9]), sample("int32", [5000], "dense", (_, i) => (i === 4999 ? 9 : 0))];
      yield [sample("float32", [9]), sample("int64", [5000], "dense", (_, i) => (i === 77 ? 2n ** 32n : 0))];
    },
  },
  takeAlongAxis: {
    numpy: "lambda x, indices, axis=-1: np.take_along_axis(x, *as_key([indices]), axis)",
    *calls() {
      for (const x of spread(nd.dtypes)) {
        const axis = pick([...x.shape.keys()]);
        if (axis === undefined || x.shape[axis] === 0) continue;
        const shape = x.shape.map((length) => (length === 1 ? 2 : pick([length, length, 1])));
        yield [x, indices(x.shape[axis], shape.with(axis, pick([0, 1, 6]))), { axis }];
      }
      const x = sample("int16", [3, 4]);
      for (const shape of [[3, 2], [2, 2], [2]]) yield [x, indices(4, shape)];
      yield [x, indices(12, [5]), { axis: null }];
      yield [x, [[4]]];
    },
  },
  nonzero: { numpy: "lambda x: [a.astype(np.int32) for a in np.nonzero(x)]", calls: searched },
  flatnonzero: { numpy: "lambda x: np.flatnonzero(x).astype(np.int32)", calls: searched },
  iteration: {
    numpy: "lambda x: [np.asarray(part, x.dtype) for part in x]",
    ndkit: (x) => [...x],
    calls: () => [...spread(["int16", "string"])].filter(({ shape }) => !(shape[0] > 70)).map((x) => [x]),
  },
};
