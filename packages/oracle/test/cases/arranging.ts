import * as nd from "ndkit";
import { layouts, partner, pick, sample, spelt, spread, uniform } from "../../src/index.ts";

export const python = `
def as_arrays(function):
    """NumPy gives a plain item in place of some 0-d arrays."""
    def call(x, *arguments, **options):
        result = function(x, *arguments, **options)
        if isinstance(result, (list, tuple)):
            return [np.asarray(part, x.dtype) for part in result]
        return np.asarray(result, x.dtype)
    return call

def pad(x, widths, **options):
    """Pads each item's position, which serves every dtype alike."""
    places = np.arange(1, x.size + 1).reshape(x.shape)
    zero = {"T": "", "O": b""}.get(x.dtype.kind, 0)
    return np.concatenate([np.full(1, zero, x.dtype), x.ravel()])[np.pad(places, widths, **options), ...]
`;

// Moving items depends only on their size, so a few dtypes stand for all in the larger spreads.
const movedDTypes = ["uint8", "float16", "float32", "int64", "complex128", "string", "bytes"];
const isSmall = ({ shape }) => shape.reduce((a, b) => a * b, 1) < 10_000;
const small = (dtypes) => [...spread(dtypes)].filter(isSmall);

const below = (count) => Math.floor(uniform() * count);
/** Now and then it is one too far. */
const anyAxis = (ndim) => (uniform() < 0.1 ? ndim : below(2 * ndim) - ndim);
const someAxes = (ndim) =>
  [...Array(ndim).keys()].filter(() => uniform() < 0.6).map((i) => pick([i, i - ndim]));
const shuffled = (list) => list.toSorted(() => uniform() - 0.5);

const each = (name, argumentsFor, arrays = () => small(nd.dtypes)) => ({
  numpy: `as_arrays(${name})`,
  calls: () => [...arrays()].map((x) => [x, ...argumentsFor(x.shape, x.shape.length)]),
});
const withLarge = () => [...small(nd.dtypes), ...spread(["float32"])];

const mixedDTypes = [
  ["int8", "uint8"],
  ["int8", "uint8", "float16"],
  ["int16", "uint16", "float32"],
  ["int64", "uint64"],
  ["bool", "complex64", "float64"],
];
const mixed = () =>
  mixedDTypes.map((dtypes) => [dtypes.map((dtype) => sample(dtype, [2, 3], pick(layouts)))]);

const modes = ["constant", "edge", "reflect", "symmetric", "wrap"];

export const cases = {
  broadcastShapes: {
    numpy: "lambda *shapes: list(np.broadcast_shapes(*shapes))",
    calls: () =>
      Array.from({ length: 60 }, () =>
        Array.from({ length: below(4) }, () =>
          Array.from({ length: below(4) }, () => pick([0, 1, 1, 1, 3, 3])),
        ),
      ),
  },
  broadcastArrays: {
    calls: () => [
      [],
      ...small(movedDTypes).map((x) => [x, sample("int8", pick([[], [2, 1, 1, 1, 1], [3], x.shape]))]),
    ],
  },
  expandDims: each("np.expand_dims", (_, ndim) => [
    pick([anyAxis(ndim + 1), { axis: anyAxis(ndim + 1) }, [anyAxis(ndim + 2), anyAxis(ndim + 2)], []]),
  ]),
  squeeze: each(
    "np.squeeze",
    () => pick([[], [0], [{ axis: -1 }], [someAxes(4)], [[0, 2]]]),
    () =>
      nd.dtypes.flatMap((dtype) =>
        layouts.map((layout) => sample(dtype, [1, pick([0, 3]), 1, pick([1, 2])], layout)),
      ),
  ),
  flip: each("np.flip", (_, ndim) => pick([[], [{ axis: anyAxis(ndim) }], [{ axis: someAxes(ndim) }]])),
  moveaxis: each("np.moveaxis", (_, ndim) => {
    const source = shuffled(someAxes(ndim));
    const destination = shuffled([...Array(ndim).keys()]).slice(0, source.length);
    return pick([
      [anyAxis(ndim), anyAxis(ndim)],
      [source, destination],
      [source, [0]],
    ]);
  }),
  swapaxes: each("np.swapaxes", (_, ndim) => [anyAxis(ndim), anyAxis(ndim)]),
  flatten: each("np.ndarray.flatten", () => [], withLarge),
  repeat: each(
    "np.repeat",
    (shape, ndim) => {
      const axis = pick([null, below(ndim), below(ndim)]);
      const length = axis === null ? shape.reduce((a, b) => a * b, 1) : (shape[axis] ?? 1);
      const counts = sample(pick(["uint8", "int64"]), [length], pick(layouts), () => below(4));
      return [pick([below(4), [2], counts, counts, [1, 2]]), { axis }];
    },
    withLarge,
  ),
  tile: each("np.tile", () => [pick([2, [], [0], [1], [3, 1], [2, 1, 2], [2, 1, 1, 1, 1]])], withLarge),
  roll: each(
    "np.roll",
    (_, ndim) => {
      const shift = () => pick([0, 1, -2, 7, -1000]);
      if (ndim === 0) return [shift()];
      const axes = [below(ndim), -1];
      return pick([
        [shift()],
        [[shift(), shift()]],
        [shift(), { axis: anyAxis(ndim) }],
        [shift(), { axis: axes }],
        [[shift(), shift()], { axis: axes }],
        [[1, 2, 3], { axis: axes }],
      ]);
    },
    withLarge,
  ),
  concat: {
    calls: () => [
      ...withLarge().map((x) => {
        const axis = pick([null, anyAxis(x.shape.length), anyAxis(x.shape.length)]);
        const other = x.shape.map((length, i) => (i === axis || uniform() < 0.05 ? below(4) : length));
        return [[x, sample(x.dtype, other, pick(layouts)), partner(x)], { axis }];
      }),
      ...mixed(),
      [[]],
      [[sample("int8", [2]), sample("int8", [2, 1])]],
    ],
  },
  stack: {
    calls: () => [
      ...small(nd.dtypes).map((x) => [[x, partner(x), partner(x)], { axis: anyAxis(x.shape.length + 1) }]),
      ...mixed(),
      [[sample("int8", [2]), sample("int8", [1])]],
    ],
  },
  unstack: each(
    "np.unstack",
    (_, ndim) => [{ axis: anyAxis(ndim) }],
    () => small(movedDTypes),
  ),
  split: each(
    "np.split",
    (_, ndim) => [pick([1, 2, 3, 5, 0, [], [1], [2, 2, -1], [3, 1, 99]]), { axis: below(ndim) }],
    () => small(nd.dtypes).filter(({ shape }) => shape.length > 0),
  ),
  pad: [
    {
      numpy: "pad",
      *calls() {
        for (const x of withLarge()) {
          const perAxis = x.shape.map(() => [below(3), below(9)]);
          const forms = [
            below(4),
            [2],
            [1, 7],
            [[3, 0]],
            perAxis,
            perAxis,
            perAxis.map(([width]) => [width]),
            -1,
          ];
          if (x.shape.length > 0) yield [x, pick(forms), { mode: pick(modes) }];
        }
        for (const mode of modes) {
          for (const length of [1, 2, 3, 5])
            yield [sample("int32", [length, 2]), [below(30), below(30)], { mode }];
          yield [
            sample("int32", [0, 2]),
            [
              [0, 0],
              [1, 1],
            ],
            { mode },
          ];
        }
        yield [sample("int32", [2, 2, 2]), spelt({ 0: 1, "-1": [0, 2] }, "((1, 1), (0, 0), (0, 2))")];
      },
    },
    {
      calls: () =>
        [
          7,
          [7, 8],
          [
            [1, 2],
            [3, 4],
          ],
          sample("int8", [2, 1]),
          [1, 2, 3],
        ].flatMap((constantValues) =>
          ["int16", "float32", "complex64"].map((dtype) => [
            sample(dtype, [2, 3]),
            [1, 2],
            { constantValues },
          ]),
        ),
    },
  ],
};
