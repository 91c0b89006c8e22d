// Spoils valid jobs at random. Each must be refused, or else touch nothing but its operands.
import assert from "node:assert/strict";
import { blockFormats } from "@ndkit/kernels";
import { emitC, limits } from "@ndkit/kernels/c";
import { loadAddon } from "@ndkit/native";
import {
  addJob,
  convolveJob,
  encode,
  encodeProgram,
  mapJob,
  matmulJob,
  prepare,
  tableJob,
} from "../jobs.mjs";
import { routineSamples } from "../routine-jobs.mjs";

const TRIALS = 45_000;
/** These follow, and go to the jobs of routines. */
const ROUTINE_TRIALS = 12_000;
const MARGIN = 1024;
const COPY = -1;
const ODD_NUMBERS = [
  0,
  1,
  2,
  3,
  4,
  8,
  16,
  32,
  33,
  64,
  65,
  129,
  -1,
  0.5,
  2 ** 16,
  2 ** 31,
  2 ** 32,
  2 ** 53 - 1,
];
const WILD_NUMBERS = [
  -(2 ** 31),
  1 - 2 ** 53,
  2 ** 53,
  2 ** 63,
  2 ** 64,
  1e300,
  Infinity,
  -Infinity,
  Number.NaN,
];

const addon = loadAddon();
const kernel = (name) => addon.findKernel(name);

const castThenAdd = {
  ...addJob(addon, 1),
  ndim: 2,
  shape: [6, 11],
  tile: [4, 8],
  slots: 4,
  itemSizes: [1, 4, 4, 4],
  a: [0, 1, 6],
  b: [40, 0, -1],
  c: [0, 11, 1],
  stepCount: 2,
  steps: [
    [kernel("cast_uint8_float32"), 0, 3],
    [kernel("add_float32"), 3, 1, 2],
  ],
};
const oneInput = { ...addJob(addon, 1), ndim: 3, inputs: 1 };
const argmax = {
  ...oneInput,
  reducedAxes: [1, 2],
  reducedSlots: [1, 2],
  isInOrder: 1,
  shape: [2, 70, 3],
  tile: [1, 64, 3],
  a: [0, 210, 3, 1],
  b: [0, 6, 3, 1],
  c: [0, 6, 3, 1],
  steps: [[kernel("argmax_float32"), 0, 1, 2]],
};
const runningSum = {
  ...oneInput,
  shape: [2, 9, 5],
  tile: [2, 4, 3],
  reducedAxes: [1, 2],
  reducedSlots: [2],
  operands: 2,
  itemSizes: [4, 4, 8],
  a: [0, 45, 5, 1],
  b: [0, 45, 5, 1],
  c: [],
  steps: [[kernel("running_sum_float32"), 0, 1, 2]],
};
const product = {
  ...runningSum,
  reducedSlots: [1],
  slots: 2,
  itemSizes: [4, 4],
  b: [0, 5, 0, 1],
  steps: [[kernel("prod_float32"), 0, 1]],
};
const transpose = {
  ...oneInput,
  shape: [2, 9, 10],
  tile: [2, 9, 10],
  operands: 2,
  slots: 2,
  itemSizes: [8, 8],
  a: [0, 90, 1, 9],
  b: [0, 90, 10, 1],
  c: [],
  steps: [[COPY, 0, 1]],
};
const stackedProduct = {
  ...matmulJob(addon),
  slab: 2,
  ndim: 1,
  stack: [2],
  a: [0, 35, 1, 7],
  b: [0, 0, 1, 5],
  c: [0, 63, 9, 1],
};
const columnProduct = {
  ...matmulJob(addon),
  update: -1,
  lengths: [17, 70, 1],
  a: [0, 1, 17],
  b: [0, 2, 0],
  c: [0, 3, 0],
};
const rowProduct = { ...matmulJob(addon), update: 1, lengths: [1, 70, 9], a: [0, 0, 1], b: [0, 1, 70] };

const squareTranspose = {
  ...transpose,
  shape: [1, 17, 19],
  tile: [1, 17, 19],
  itemSizes: [4, 4],
  a: [0, 323, 1, 17],
  b: [0, 323, 19, 1],
};
const chain = {
  ...addJob(addon, 700),
  slots: 5,
  itemSizes: [4, 4, 4, 4, 4],
  stepCount: 3,
  steps: [
    [kernel("add_float32"), 0, 1, 3],
    [kernel("add_float32"), 3, 1, 4],
    [kernel("add_float32"), 4, 0, 2],
  ],
};
const centreRows = {
  ...runningSum,
  shape: [5, 9, 1],
  tile: [2, 9, 1],
  slots: 4,
  itemSizes: [4, 4, 4, 4],
  a: [0, 9, 1, 1],
  b: [0, 9, 1, 1],
  stepCount: 3,
  steps: [
    [kernel("max_float32"), 0, 2],
    [COPY, 2, 3],
    [kernel("subtract_float32"), 0, 3, 1],
  ],
};

const sumColumns = {
  ...castThenAdd,
  shape: [5, 70],
  tile: [3, 64],
  reducedAxes: [0, 1],
  isInOrder: 1,
  itemSizes: [4, 4, 4, 4],
  reducedSlots: [2],
  a: [0, 70, 1],
  b: [0, 1, 0],
  c: [0, 70, 1],
  steps: [
    [kernel("multiply_float32"), 0, 1, 3],
    [kernel("sum_float32"), 3, 2],
  ],
};

function mapSample(name, itemSizes, tables = 0) {
  const [length, tableLength] = [70, 5];
  const isTable = (slot) => slot < itemSizes.length - 1 && slot >= itemSizes.length - 1 - tables;
  return {
    method: "runProgram",
    parts: mapJob(addon, name, itemSizes, length, Array(tables).fill(tableLength)),
    bytes: itemSizes.map((size, slot) => size * (isTable(slot) ? tableLength : length)),
  };
}

/** Every kernel that reads tables, as the addon's own list has them. The operands' items lie far out of range. */
const lookups = Array.from(
  emitC()
    .at(-1)
    .text.matchAll(/"(\w+)", MAP, \d+, 1, \{([\d, ]+)\}, \.tables = ([1-9])/g),
  ([, name, sizes, tables]) => mapSample(name, sizes.split(",").map(Number), Number(tables)),
);

/** A column-major block that is all of an operand, in the format of c/procedures.c. */
const block = (operand, rows, columns, imaginary = 0) => [
  operand,
  0,
  rows * columns + imaginary,
  0,
  rows,
  columns,
  1,
  rows,
  imaginary,
];

/** @param rest What follows the arguments. */
function procedureSample(name, args, rest = [0], moreBytes = []) {
  const bytes = args.filter(Array.isArray).map(([, , length]) => 8 * length);
  return {
    method: "runProcedure",
    parts: { procedure: addon.findProcedure(name), args, rest },
    bytes: [...bytes, ...moreBytes],
  };
}

const procedures = [
  procedureSample("multiply", [block(0, 21, 6), block(1, 21, 9), block(2, 9, 6), -1]),
  procedureSample("copyPlane", [block(0, 11, 13), block(1, 11, 13).with(6, 13).with(7, 1)]),
  procedureSample("eliminate", [block(0, 19, 19), 0, 19, block(1, 19, 1), block(2, 19, 8)]),
  procedureSample("driveSingular", [
    block(0, 9, 5),
    block(1, 5, 1),
    block(2, 9, 9),
    block(3, 5, 5),
    block(4, 9, 35),
  ]),
  procedureSample("iterateSchur", [
    block(0, 9, 9),
    block(1, 9, 9),
    block(2, 9, 1, 9),
    block(3, 3, 1, 3),
    block(4, 9, 19),
  ]),
  // Three calls, on matrices that lie side by side.
  procedureSample(
    "eliminateSquare",
    [block(0, 5, 15).with(5, 5), block(1, 5, 3).with(5, 1), block(2, 5, 8)],
    [2, [3, 0, 3], [25, 0, 5, 0, 0, 40]],
    [24],
  ),
];

/** A product of factors whose items have these sizes. The second lies by rows, or else by columns. */
function productSample(name, casts, [aSize, bSize], [rows, depth, columns], isTransposed) {
  const parts = {
    ...matmulJob(addon),
    kernel: kernel(name),
    casts: casts.map((cast) => (cast ? kernel(cast) : -1)),
    lengths: [rows, depth, columns],
    a: [0, depth, 1],
    b: isTransposed ? [0, 1, depth] : [0, columns, 1],
    c: [0, columns, 1],
  };
  return {
    method: "runMatmul",
    parts,
    bytes: [aSize * rows * depth, bSize * depth * columns, 4 * rows * columns],
  };
}

const narrowProducts = [false, true].flatMap((isTransposed) => [
  productSample("thin_float32_float32", [null, null], [4, 4], [1, 37, 19], isTransposed),
  productSample("thin_float16_float32", [null, null], [4, 2], [3, 37, 19], isTransposed),
  productSample("thin_int8_int32", [null, "cast_uint8_int32"], [1, 1], [19, 37, 2], isTransposed),
  productSample("matmul_float32", [null, "cast_bfloat16_float32"], [4, 2], [7, 21, 19], isTransposed),
  productSample("matmul_int16", ["cast_int8_int16", null], [1, 2], [7, 21, 19], isTransposed),
]);

/** One row of x and several take turns. */
const quantizedProducts = Object.entries(blockFormats).map(([name, { items, bytes }], i) => {
  const [rows, blocks, columns] = [i % 2 ? 3 : 1, items === 32 ? 3 : 1, 5];
  const [depth, rowBytes] = [blocks * items, blocks * bytes];
  const strides = [depth, rowBytes, columns].flatMap((stride) => [0, stride, 1]);
  return {
    method: "runMatmul",
    parts: { kernel: kernel(`matmul_${name}`), lengths: [rows, depth, columns], strides },
    bytes: [4 * rows * depth, columns * rowBytes, 4 * rows * columns],
  };
});

const samples = [
  ...procedures,
  ...lookups,
  ...narrowProducts,
  ...quantizedProducts,
  { method: "runProgram", parts: tableJob(addon, 70), bytes: [280, 20, 280] },
  mapSample("iota_float64", [8, 8, 8]),
  // The first fails on these operands, and the second does not.
  mapSample("multiply_int32_checked", [4, 4, 4]),
  mapSample("isNotFinite_float64", [8, 1]),
  { method: "runProgram", parts: centreRows, bytes: [180, 180] },
  { method: "runProgram", parts: sumColumns, bytes: [1400, 20, 560] },
  { method: "runProgram", parts: chain, bytes: [2800, 2800, 2800] },
  { method: "runProgram", parts: squareTranspose, bytes: [1292, 1292] },
  { method: "runProgram", parts: addJob(addon, 100), bytes: [400, 400, 400] },
  { method: "runProgram", parts: castThenAdd, bytes: [66, 44, 264] },
  { method: "runProgram", parts: argmax, bytes: [1680, 48, 48] },
  { method: "runProgram", parts: runningSum, bytes: [360, 360] },
  { method: "runProgram", parts: product, bytes: [360, 40] },
  { method: "runProgram", parts: transpose, bytes: [1440, 1440] },
  // Every third item, and each item three times.
  { method: "runProgram", parts: { ...squareTranspose, a: [0, 0, 57, 3] }, bytes: [3868, 1292] },
  {
    method: "runProgram",
    parts: { ...squareTranspose, shape: [1, 17, 3], a: [0, 0, 1, 0], b: [0, 0, 3, 1] },
    bytes: [68, 204],
  },
  { method: "runNonzero", parts: { size: 200, room: 150, offsets: [0, 0] }, bytes: [200, 600] },
  {
    method: "runCompress",
    parts: { size: 200, room: 150, slabBytes: 12, offsets: [0, 0, 0] },
    bytes: [200, 1800, 2400],
  },
  {
    method: "runResample",
    parts: { isBytes: 1, outer: 5, from: 9, inner: 3, to: 4, taps: 2, offsets: [0, 0, 0, 0] },
    bytes: [135, 32, 32, 240],
  },
  {
    method: "runResample",
    parts: { isBytes: 0, outer: 2, from: 3, inner: 20, to: 4, taps: 2, offsets: [0, 0, 0, 0] },
    bytes: [480, 32, 32, 640],
  },
  {
    method: "runSplit",
    parts: { length: 40, givesIndices: 1, offsets: [8, 0, 0, 0, 0] },
    bytes: [24, 320, 160, 320, 160],
  },
  { method: "runMatmul", parts: matmulJob(addon), bytes: [140, 180, 252] },
  { method: "runMatmul", parts: stackedProduct, bytes: [280, 180, 504] },
  { method: "runMatmul", parts: columnProduct, bytes: [4760, 556, 196] },
  { method: "runMatmul", parts: rowProduct, bytes: [280, 2520, 36] },
  { method: "runConvolve", parts: convolveJob(addon), bytes: [2520, 576, 1440] },
  {
    method: "runConvolve",
    parts: { ...convolveJob(addon), givesFilters: 1, parts: 2 },
    bytes: [2520, 1152, 1440],
  },
];

let state = 1;
function randomBelow(limit) {
  state = (state * 48271) % (2 ** 31 - 1);
  return state % limit;
}
const pick = (choices) => choices[randomBelow(choices.length)];

const mutations = [
  (job, at) => job.with(at, pick(ODD_NUMBERS)),
  (job, at) => job.with(at, pick(WILD_NUMBERS)),
  (job, at) => job.with(at, job[at] + pick([-4, -1, 1, 4])),
  (job, at) => job.with(at, -job[at]),
  (job, at) => job.with(at, pick(job)),
  (job, at) => job.with(at, randomBelow(500)),
  (job, at) => job.filter((_, i) => i !== at),
];

/** Whether this trial's program is compiled before it runs, and how many have been. */
let compiles = false;
let compiled = 0;

/** Runs a job on operands between margins of one byte. If it is accepted, gives them and a byte that says it failed. */
function runBetweenMargins({ method, parts, bytes, contents = {} }, job, marginByte) {
  const areas = bytes.map((length) => Buffer.alloc(length + 2 * MARGIN, marginByte));
  const operands = areas.map((area) => area.subarray(MARGIN, -MARGIN).fill("0123456"));
  for (const [i, items] of Object.entries(contents)) operands[i].set(new Uint8Array(items.buffer));
  let failed;
  try {
    const ready = method === "runProgram" ? prepare(addon, job, parts) : job;
    if (method === "runProgram" && compiles) compiled += addon.inspectProgram(ready) !== undefined;
    failed = addon[method](ready, ...operands);
  } catch (error) {
    assert.ok(error instanceof RangeError, error);
    return undefined;
  }
  const margin = Buffer.alloc(MARGIN, marginByte);
  for (const area of areas) {
    const isIntact = margin.equals(area.subarray(0, MARGIN)) && margin.equals(area.subarray(-MARGIN));
    if (!isIntact) assert.fail(`${method} wrote outside its operands: ${job}`);
  }
  return Buffer.concat([...operands, Buffer.of(+(failed === limits.CHECK_FAILED))]);
}

const numbersOf = ({ method, parts }) => (method === "runProgram" ? encodeProgram(parts) : encode(parts));

const routines = routineSamples();

for (const sample of [...samples, ...routines])
  assert.ok(runBetweenMargins(sample, numbersOf(sample), 0), "a sample is invalid");

let ran = 0;
let failed = 0;
for (let trial = 0; trial < TRIALS + ROUTINE_TRIALS; trial++) {
  addon.configure(pick(addon.isas()), 1);
  compiles = pick([false, true]);
  const sample = pick(trial < TRIALS ? samples : routines);
  let job = numbersOf(sample);
  for (let count = pick([1, 1, 2, 3]); count > 0; count--)
    job = pick(mutations)(job, randomBelow(job.length));
  const result = runBetweenMargins(sample, job, 0x11);
  if (result === undefined) continue;
  // Jobs take their tasks in alternate directions, which shows where an output overlaps itself.
  runBetweenMargins(sample, job, 0x11);
  // A result that depends on the margins was read from them.
  if (!result.equals(runBetweenMargins(sample, job, 0x77))) assert.fail(`read outside the operands: ${job}`);
  ran++;
  if (sample.method === "runProgram") failed += result.at(-1);
}
console.log(JSON.stringify({ ran, failed, compiled, refused: TRIALS + ROUTINE_TRIALS - ran }));
