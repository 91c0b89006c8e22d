// Valid jobs, in the formats of c/program.c, c/matmul.c and c/convolve.c. Each part has a name, so that a test can spoil one.

export const encode = (parts) => Float64Array.from(Object.values(parts).flat(2));

/** The parts `a`, `b` and `c` are an operand each, and `b` may be a list of them. */
const operandsOf = ({ a, b, c }) => [a, ...(Array.isArray(b[0]) ? b : [b]), c];

/** A program's numbers, after the byte offsets with which its operands begin. */
export function encodeProgram(parts) {
  const operands = operandsOf(parts);
  const offsets = operands.map(([offset = 0]) => offset);
  const reducedSlots = parts.itemSizes.map((_, slot) => +parts.reducedSlots.includes(slot));
  return encode({
    offsets,
    ...parts,
    reducedSlots,
    a: operands.map((operand) => operand.slice(1)),
    b: [],
    c: [],
  });
}

/** Prepares what {@link encodeProgram} made of `parts`, and returns the job that runs it. */
export function prepare(addon, numbers, parts) {
  const { length } = operandsOf(parts);
  return Float64Array.of(addon.prepareProgram(numbers.slice(length)), ...numbers.subarray(0, length));
}

export const programJob = (addon, parts) => prepare(addon, encodeProgram(parts), parts);

/** c = a + b, for float32 lists. */
export function addJob(addon, length) {
  return {
    ndim: 1,
    shape: [length],
    tile: [Math.min(length, 2048)],
    reducedAxes: [0, 0],
    isInOrder: 0,
    first: 0,
    inputs: 2,
    tables: 0,
    operands: 3,
    slots: 3,
    itemSizes: [4, 4, 4],
    reducedSlots: [],
    a: [0, 1],
    b: [0, 1],
    c: [0, 1],
    stepCount: 1,
    steps: [[addon.findKernel("add_float32"), 0, 1, 2]],
  };
}

/** Runs a map kernel along lists. Its last inputs are tables of these lengths. */
export function mapJob(addon, name, itemSizes, length, tableLengths = []) {
  const slots = [...itemSizes.keys()];
  const inputs = slots.length - 1;
  return {
    ...addJob(addon, length),
    tile: [Math.min(length, 64)],
    inputs,
    tables: tableLengths.length,
    operands: slots.length,
    slots: slots.length,
    itemSizes,
    b: [...Array(inputs - tableLengths.length - 1).fill(1), ...tableLengths].map((number) => [0, number]),
    steps: [[addon.findKernel(name), ...slots]],
  };
}

/** c = -a, for float32 lists, beside a table `b` of 5 items that the runner has to place. */
export function tableJob(addon, length) {
  return {
    ...mapJob(addon, "negative_float32", [4, 4, 4], length, [5]),
    steps: [[addon.findKernel("negative_float32"), 0, 2]],
  };
}

/** The float32 product of a 7 × 5 and a 5 × 9 matrix. */
export function matmulJob(addon) {
  return {
    kernel: addon.findKernel("matmul_float32"),
    casts: [-1, -1],
    slab: 256,
    update: 0,
    ndim: 0,
    stack: [],
    lengths: [7, 5, 9],
    a: [0, 5, 1],
    b: [0, 9, 1],
    c: [0, 9, 1],
  };
}

/** Three float32 images of 2 × 3 × 5 × 7, and 2 × 4 filters of 3 × 2 taps, which stride along the columns. */
export function convolveJob(addon) {
  return {
    kernel: addon.findKernel("matmul_float32"),
    givesFilters: 0,
    parts: 1,
    blocks: [
      [3, 2],
      [2, 1],
      [3, 2],
      [4, 3],
    ],
    rows: [5, 3, 3, 1, 5, 1, 1, 1],
    columns: [3, 3, 2, 2, 7, 2, 1, 0],
    images: [0, 210, 105, 35, 7, 1],
    filters: [0, 144, 72, 18, 1],
    outputs: [0, 120, 60, 15, 3, 1],
  };
}

/** Adds lists long enough to be shared among threads, and returns how many of the sums were wrong. */
export function countWrongSums(addon, salt, repeats) {
  const length = 200_003;
  const job = programJob(addon, addJob(addon, length));
  const step = new Float32Array(length).map((_, i) => (i % 101) + salt);
  const total = new Float32Array(length);
  // In place, so that a tile that is skipped or run twice shows in the end.
  for (let i = 0; i < repeats; i++) addon.runProgram(job, total, step, total);
  return total.filter((sum, i) => sum !== repeats * step[i]).length;
}

/** What {@link encodeProgram} made, in the format of c/background.c. */
export function listed(key, numbers, operandCount) {
  const [offsets, program] = [numbers.subarray(0, operandCount), numbers.subarray(operandCount)];
  return Float64Array.of(0, key, program.length, ...program, 1 + operandCount, 0, ...offsets);
}
