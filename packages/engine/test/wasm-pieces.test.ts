// Products, sorts and gathers on WebAssembly can pause, and other jobs may run meanwhile, even the same ones.
import { productKernels } from "@ndkit/kernels";
import { expect, test } from "vitest";
import { seeded } from "./programs.ts";
import { bind, device, hurryClock, inPieces } from "./wasm-jobs.ts";

/** Runs `job` in pieces, and in some of the pauses runs it on other items. */
function runInterrupted(job, operands, fewestPauses) {
  hurryClock();
  const others = bind(operands.map((operand) => ({ ...operand, array: operand.array.toReversed() })));
  const { passed, pauses } = inPieces(
    job,
    bind(operands),
    (pause) => pause % 2 === 0 && pause < 12 && job.run(...others),
  );
  expect(pauses).toBeGreaterThanOrEqual(fewestPauses);
  return passed;
}

const firstMismatch = (actual, expected) => expected.findIndex((item, i) => !Object.is(item, actual[i]));

test.each([
  [0, false, false],
  [1, true, false],
  [-1, false, true],
])("a product with update %i, and a or b transposed (%s, %s)", (update, ...transposed) => {
  const [rows, depth, columns] = [261, 515, 131];
  const random = seeded(1);
  const [a, b, c] = [rows * depth, depth * columns, rows * columns].map((length) =>
    Float64Array.from({ length }, () => random.below(19) - 9),
  );
  const [left, right] = [transposed[0] ? [1, rows] : [depth, 1], transposed[1] ? [1, depth] : [columns, 1]];
  const expected = c.map((before, i) => {
    const [row, column] = [Math.floor(i / columns), i % columns];
    let sum = 0;
    for (let k = 0; k < depth; k++)
      sum += a[row * left[0] + k * left[1]] * b[k * right[0] + column * right[1]];
    return update === 0 ? sum : before + update * sum;
  });
  const strides = [left, right, [columns, 1]];
  const job = device.gemm({
    kernel: productKernels.float64,
    dtypes: ["float64", "float64"],
    stack: [],
    rows,
    depth,
    columns,
    strides,
    update,
  });
  runInterrupted(
    job,
    [a, b, c].map((array) => ({ array, dtype: "float64", isWritten: array === c })),
    5,
  );
  expect(firstMismatch(c, expected)).toBe(-1);
});

test.each([
  ["float32", Float32Array, 150_000, (random) => random.below(50_000) - 9],
  ["float64", Float64Array, 150_000, (random) => random.below(2) + random.below(2 ** 20) / 2 ** 45],
  ["float64", Float64Array, 10, (random) => random.below(2 ** 30)],
])("a sort of one long row of %s, case %#", (dtype, Items, kept, draw) => {
  const random = seeded(2);
  const items = Items.from({ length: 150_000 }, () => draw(random));
  const indices = new Int32Array(kept);
  const order = { descending: false, nanFirst: false, givesIndices: true };
  const job = device.sort({ dtype, rows: 1, length: items.length, kept, ...order });
  runInterrupted(
    job,
    [
      { array: items, dtype },
      { array: indices, dtype: "int32", isWritten: true },
    ],
    2,
  );
  const expected = [...items.keys()].sort((i, j) => items[i] - items[j]);
  expect(firstMismatch(indices, expected.slice(0, kept))).toBe(-1);
});

test.each([1, 3, 40])("a gather of rows of %i items, by picks that may be negative", (width) => {
  const [length, count] = [500, 70_000];
  const random = seeded(3);
  const whole = Int32Array.from({ length: length * width }, (_, i) => i);
  const picks = Int32Array.from({ length: count }, () => random.below(2 * length) - length);
  const part = new Int32Array(count * width);
  const job = device.gather({
    action: "read",
    wholeDType: "int32",
    picksDType: "int32",
    axes: [
      { length: count, stride: width, step: width },
      { length: width, stride: 1, step: 1 },
    ],
    place: 0,
    bounds: { first: 0, last: length - 1 },
    wraps: true,
  });
  const operands = [whole, part, picks].map((array) => ({
    array,
    dtype: "int32",
    shape: [array.length],
    isWritten: array === part,
  }));
  expect(runInterrupted(job, operands, 10)).toBe(true);
  const expected = part.map(
    (_, i) => ((picks[Math.floor(i / width)] + length) % length) * width + (i % width),
  );
  expect(firstMismatch(part, expected)).toBe(-1);
  picks[count - 1] = -length - 1;
  expect(runInterrupted(job, operands, 1)).toBe(false);
});
