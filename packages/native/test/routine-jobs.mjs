// Valid jobs of the transforms, the samplers and the sparse matrices, in the formats that their C files give. Each has
// the sizes of its operands, and the contents of those that must hold something in particular.
import { fftKernels } from "@ndkit/kernels/fft";

const [LOAD, STORE] = [-2, -1];

/** Runs one kernel on 2 × 3 lanes, which fill a tile of `rows`, beside a table that is just long enough. */
function fftSample(name, rows, counts, tableItems = 0) {
  const number = fftKernels().findIndex((kernel) => kernel.name === name);
  const move = [0, rows, 0, 6 * rows, 2, 6, 1];
  const steps = [
    [LOAD, 0, ...move],
    [number, tableItems > 0 ? 2 : -1, 0, 0, 1, ...[0, 0, 0, 0].map((_, i) => counts[i] ?? 0)],
    [STORE, 1, ...move],
  ];
  const parts = { lanes: [2, 3], rows, width: 4, cost: 1, stepCount: steps.length, steps };
  return { method: "runFft", parts, bytes: [96 * rows, 96 * rows, 16 * tableItems] };
}

const fftSamples = () => [
  fftSample("pass2", 12, [3, 2, 2, 2], 4),
  fftSample("pass5", 10, [2, 1, 1, 5], 9),
  fftSample("primePass", 38, [2, 1, 1, 19], 126),
  fftSample("clear", 5, [2, 3]),
  fftSample("scale", 5, [2, 3]),
  fftSample("twiddle", 38, [20, 2]),
  fftSample("mirror", 7, [3]),
  fftSample("unfold", 15, [3, 5]),
  fftSample("modulate", 5, [5], 5),
  fftSample("modulateLong", 6, [3]),
  fftSample("unpack", 7, [6], 4),
  fftSample("packLong", 9, [6]),
];

/** A state, an odd increment, and the place of the next draw in a block of 128. */
const REGISTERS = Uint32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 100, 0, 0, 0);
/** With positions that are mostly sure, and heights that mostly let the others pass. */
const ZIGGURATS = new Float64Array(2048).map((_, i) =>
  i % 1024 < 512 ? 2 ** -53 : i % 1024 < 768 ? 2 ** 52.9 : 0.7,
);

function drawsSample(sampler, itemSize, firsts, seconds = [0]) {
  const contents = {
    0: REGISTERS,
    3: Float64Array.from(firsts),
    4: Float64Array.from(seconds),
    5: ZIGGURATS,
  };
  return {
    method: "runDraws",
    parts: {
      sampler,
      itemSize,
      count: 150,
      offset: 8,
      first: [firsts.length, 0],
      second: [seconds.length, 0],
    },
    bytes: [48, 1024, 8 + 150 * itemSize, 8 * firsts.length, 8 * seconds.length, ZIGGURATS.byteLength],
    contents,
  };
}

const drawsSamples = () => [
  drawsSample(0, 4, [0, 1, 2], [3, 4]),
  drawsSample(1, 8, [0], [1]),
  drawsSample(2, 4, [1]),
  drawsSample(3, 8, [1, 2.5], [1]),
  drawsSample(4, 8, [2], [3]),
  drawsSample(5, 8, [4]),
  drawsSample(6, 1, [0.3]),
  drawsSample(7, 4, [1000]),
  drawsSample(8, 4, [0]),
];

/** Of a 5 × 4 matrix. */
const INDPTR = Int32Array.of(0, 2, 2, 5, 6, 9);
const INDICES = Int32Array.of(0, 3, 0, 1, 2, 3, 1, 2, 3);

function productSample(itemSize, isTransposed, width) {
  const [depth, height] = isTransposed ? [5, 4] : [4, 5];
  return {
    method: "runSparseProduct",
    parts: { rows: 5, entries: 9, columns: 4, itemSize, isTransposed, width, x: [0, width] },
    bytes: [24, 36, 9 * itemSize, depth * width * itemSize, height * width * itemSize],
    contents: [INDPTR, INDICES],
  };
}

const sparseSamples = () => [
  productSample(8, 0, 1),
  productSample(4, 0, 45),
  productSample(4, 1, 1),
  productSample(8, 1, 3),
  {
    method: "runSparseRows",
    parts: { rows: 5, entries: 9, itemSize: 2, picks: 0, picked: [3, 8] },
    bytes: [24, 18, 16, 12, 16],
    contents: { 0: INDPTR, 3: Int32Array.of(4, 0, 2), 4: Int32Array.of(0, 3, 5, 8) },
  },
  {
    method: "runSparseRows",
    parts: { rows: 5, entries: 9, itemSize: 8, expands: 1, columns: 4 },
    bytes: [24, 72, 160, 36],
    contents: { 0: INDPTR, 3: INDICES },
  },
];

export const routineSamples = () => [...fftSamples(), ...drawsSamples(), ...sparseSamples()];
