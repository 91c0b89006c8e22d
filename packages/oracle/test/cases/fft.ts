import * as nd from "ndkit";
import { layouts, listed, numericDTypes, ordinary, pick, sample, spread, weak } from "../../src/index.ts";

// NumPy's answer in double precision, rounded to the dtype that it gives. Its own arithmetic in single
// precision is less accurate than ours, and for float16 it rounds even the scale to that.
export const python = `
def fft_in_double(name):
    function = getattr(np.fft, name)
    def run(x, **options):
        wide = x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)
        return function(wide, **options).astype(function(x, **options).dtype)
    return run
`;

const norms = ["backward", "ortho", "forward"];
const upTo = (last) => Array.from({ length: last }, (_, i) => i + 1);
const signal = (dtype, shape, layout = "dense") => sample(dtype, shape, layout, ordinary);

/** The error of a transform is in proportion to its typical item, which for noise is √n times the input's. */
function toleranceFor(name) {
  return (x, options = {}) => {
    const isMany = name.endsWith("n");
    const axes = isMany
      ? (options.axes ?? [...x.shape.keys()].slice(-(options.s?.length ?? 0)))
      : [options.axis ?? -1];
    const lengths = isMany ? options.s : [options.n];
    const samples = axes.reduce((n, axis, i) => n * (lengths?.[i] > 0 ? lengths[i] : x.shape.at(axis)), 1);
    const norm = options.norm ?? "backward";
    const power = norm === "ortho" ? 0 : (norm === "backward") === name.startsWith("i") ? -0.5 : 0.5;
    // Unsigned items have a large mean, whose rounding errors reach every frequency.
    const typical = x.dtype.startsWith("uint") ? 8 : 4;
    const isDouble = !/float16|float32|complex64/.test(x.dtype);
    return { ulps: isDouble ? 32 : 1, floor: typical * samples ** power };
  };
}

const transform = (name, calls) => ({
  numpy: `fft_in_double("${name}")`,
  calls,
  tolerance: toleranceFor(name),
});

/** Primes, smooth lengths with each kind of radix, powers of two, and a large prime factor among small ones. */
const longLengths = [4099, 30_030, 2 * 59 * 163, 3 ** 9, 2 ** 15, 2 ** 16, 64 * 257, 65_537];

function* oneAxisCalls(name, dtype, lengths) {
  const takesHalf = name === "irfft" || name === "hfft";
  for (const n of lengths) yield [signal(dtype, [takesHalf ? (n >> 1) + 1 : n]), { n, norm: pick(norms) }];
  for (const other of numericDTypes) yield [signal(other, [3, 10], pick(layouts))];
  for (const layout of layouts) {
    for (const axis of [0, 1, -1]) yield [signal(dtype, [6, 167, 5], layout), { axis, norm: pick(norms) }];
  }
  for (const norm of norms) {
    for (const n of [1, 2, 7, 12, 13, 30, 74, 334]) yield [signal(dtype, [3, 12, 2]), { n, axis: 1, norm }];
  }
  // More lanes than a tile holds, one after another and side by side.
  for (const shape of [
    [1100, 8],
    [300, 15],
    [2, 21, 150],
    [40, 167],
    [2, 6, 1500],
    [1, 2100, 7],
  ])
    yield [signal(dtype, shape), { axis: 1 }];
  for (const shape of [[], [0], [1], [0, 4], [4, 0]]) yield [signal(dtype, shape)];
  for (const options of [{ n: 0 }, { n: -1 }, { axis: 1 }, { norm: "both" }])
    yield [signal(dtype, [4]), options];
}

function* manyAxesCalls(dtype) {
  for (const other of numericDTypes) yield [signal(other, [4, 6], pick(layouts))];
  for (const layout of layouts) yield [signal(dtype, [5, 6, 7], layout), { norm: pick(norms) }];
  for (const norm of norms) {
    for (const axes of [[1], [0, 2], [-1, 0], [2, 0, 1]]) {
      yield [signal(dtype, [5, 6, 7]), { axes, norm }];
      yield [signal(dtype, [5, 6, 7]), { axes, norm, s: axes.map(() => pick([-1, 1, 3, 4, 9, 10])) }];
    }
  }
  yield [signal(dtype, [5, 6, 7]), { s: [4, 8] }];
  yield [signal(dtype, [5, 6]), { s: [3, 6], axes: [0, 1] }];
  yield [signal(dtype, [167, 74])];
  yield [signal(dtype, [0, 4, 4]), { axes: [1, 2] }];
  for (const options of [{ s: [2], axes: [0, 1] }, { s: [2, 2, 2] }, { s: [0, 2] }, { axes: [2] }]) {
    yield [signal(dtype, [4, 4]), options];
  }
}

const oneAxis = (name, dtype, lengths) => transform(name, () => oneAxisCalls(name, dtype, lengths));
const manyAxes = (name, dtype) => transform(name, () => manyAxesCalls(dtype));
const everyLength = [...upTo(512), ...longLengths];

/** Lengths of a million or so: a prime, and ones too long for the workspace. Only some results are compared. */
const veryLong = (name) => ({
  numpy: `lambda shape, n: np.fft.${name}(np.random.default_rng(n).normal(size=shape), n=n, axis=1)[:, ::997]`,
  ndkit: (shape, n) =>
    nd.fft[name](nd.random.defaultRng(n).normal({ shape }), { n, axis: 1 }).slice(":", "::997"),
  calls: () =>
    name === "fft"
      ? [[[1, 1_100_000], 1_100_000]]
      : [
          [[1, 262_147], 262_147],
          [[2, 2 ** 19], 2 ** 19],
        ],
  tolerance: (_, n) => ({ ulps: 32, floor: 2 * Math.sqrt(n) }),
});

const frequencies = (name) => ({
  numpy: `lambda n, dtype="float64", **options: np.fft.${name}(n, **options).astype(dtype)`,
  calls: () => [
    ...[...upTo(9), 1000, 0, 2.5].flatMap((n) => [[n], [n, { d: 0.1 }]]),
    [7, { d: weak(-3), dtype: "float32" }],
    [7, { d: weak(0) }],
  ],
});

const shifts = {
  *calls() {
    for (const x of spread(["bool", "int16", "float32", "complex128"])) {
      if (x.shape.length > 0) yield [x];
    }
    yield [sample("string", [3, 4])];
    yield [sample("int32", [2, 3, 2, 5, 3])];
    for (const axes of [0, -1, [1], [2, 0], 3]) yield [sample("float64", [3, 4, 5], pick(layouts)), { axes }];
  },
};

export const cases = {
  "fft.fft": [
    oneAxis("fft", "complex128", everyLength),
    veryLong("fft"),
    // An empty axis can be padded.
    transform("fft", () => [[listed("float64", []), { n: 3 }]]),
  ],
  "fft.ifft": oneAxis("ifft", "complex128", everyLength),
  "fft.rfft": [oneAxis("rfft", "float64", everyLength), veryLong("rfft")],
  "fft.irfft": oneAxis("irfft", "complex128", everyLength),
  "fft.hfft": oneAxis("hfft", "complex128", upTo(512)),
  "fft.ihfft": oneAxis("ihfft", "float64", upTo(512)),
  "fft.fftn": manyAxes("fftn", "complex128"),
  "fft.ifftn": manyAxes("ifftn", "complex128"),
  "fft.rfftn": manyAxes("rfftn", "float64"),
  "fft.irfftn": manyAxes("irfftn", "complex128"),
  "fft.fftfreq": frequencies("fftfreq"),
  "fft.rfftfreq": frequencies("rfftfreq"),
  "fft.fftshift": shifts,
  "fft.ifftshift": shifts,
};
