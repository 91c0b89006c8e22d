// WebAssembly must give a program the bits that it gives each step alone, however it reaches the operands.
import { checkedKernel, elementwiseKernel } from "@ndkit/kernels";
import { expect, onTestFinished, test, vi } from "vitest";
import { getScratch } from "../src/devices/wasm/scratch.ts";
import { Program, programFor } from "../src/lowering/program.ts";
import { tileMap } from "../src/lowering/tiling.ts";
import { allocate, firstDifference, seeded } from "./programs.ts";
import { randomCase } from "./random-programs.ts";
import { bind, device, hurryClock, inPieces } from "./wasm-jobs.ts";

/** PROGRAM_SEEDS asks for a longer run. */
const SEEDS = Number(process.env.PROGRAM_SEEDS ?? 250);

function bindTiles({ program: { slots, inputCount } }, arrays, firsts = []) {
  return bind(
    arrays.map((array, slot) => ({
      array,
      dtype: slots[slot].dtype,
      first: firsts[slot],
      isWritten: slot >= inputCount,
    })),
  );
}

const run = (geometry, arrays, firsts) => device.tiles(geometry).run(...bindTiles(geometry, arrays, firsts));

function map(kernel, inputs, length) {
  const operands = [...kernel.inputs, ...kernel.outputs].map((dtype) => ({ dtype }));
  const output = allocate(kernel.outputs[0], [length]);
  const strides = operands.map(() => [1]);
  run(tileMap(programFor(kernel, operands), [length], strides, 2048), [...inputs, output]);
  return output;
}

/** Runs a job a few times on copies of the operands, and gives the first way in which one is then not as expected. */
function findFault({ geometry, operands }, times, runJob) {
  const copies = new Map(operands.map(({ buffer }) => [buffer, buffer.slice()]));
  const job = device.tiles(geometry);
  const bound = bindTiles(
    geometry,
    operands.map(({ buffer }) => copies.get(buffer)),
    operands.map(({ layout }) => layout.first),
  );
  for (let time = 0; time < times; time++) {
    for (const { buffer, expected } of operands) if (expected) copies.get(buffer).set(buffer);
    expect(runJob(job, bound)).toBe(true);
    for (const [buffer, actual] of copies) {
      const { dtype, expected = buffer } = operands.findLast((operand) => operand.buffer === buffer);
      const difference = firstDifference(dtype, actual, expected);
      if (difference) return { dtype, time, ...difference };
    }
  }
  return undefined;
}

test("a program gives what each step does alone: by the scratch, the arena, or in pieces", {
  timeout: 400 * SEEDS,
}, () => {
  hurryClock();
  let pauses = 0;
  const spoilScratch = () => {
    if (pauses++ % 3 === 0) getScratch(2 ** 18).words.uint8.fill(0xee, 0, 2 ** 18);
  };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const trial = randomCase(seeded(seed), { run, map });
    // An input is in the arena by its fourth run, unless it is small.
    expect(
      findFault(trial, 4, (job, bound) => job.run(...bound)),
      `seed ${seed}`,
    ).toBeUndefined();
    expect(
      findFault(trial, 1, (job, bound) => inPieces(job, bound, spoilScratch).passed),
      `seed ${seed}, in pieces`,
    ).toBeUndefined();
  }
  expect(pauses).toBeGreaterThan(SEEDS);
});

/** A program that folds all its inputs with one kernel, and stores the result unless it is only for a check. */
function folding(kernel, inputCount, isStored = true) {
  const program = new Program(inputCount);
  const add = () => program.addSlot(kernel.outputs[0]);
  for (let slot = 0; slot < inputCount + Number(isStored); slot++) add();
  for (let input = 1, total = 0; input < inputCount; input++) {
    const next = isStored && input === inputCount - 1 ? inputCount : add();
    program.addStep(kernel, [total, input, next]);
    total = next;
  }
  return program;
}

test("shifted views of one array give their own items, near or far and in any order", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const random = seeded(seed);
    const [rows, columns, count] = [
      random.pick([1, 7, 90]),
      random.pick([3, 70, 900]),
      random.pick([2, 5, 127]),
    ];
    const pitch = random.pick([1, -1]) * (columns + random.pick([0, 2, 400]));
    const reach = random.pick([3, 2 * Math.abs(pitch), 20_000]);
    const firsts = Array.from({ length: count }, () => Math.max(0, -pitch * rows) + random.below(reach));
    const grid = Int32Array.from({ length: Math.abs(pitch) * (rows + 1) + reach }, () =>
      random.below(2 ** 20),
    );
    const output = new Int32Array(rows * columns);
    const strides = [...firsts.map(() => [pitch, 1]), [columns, 1]];
    const program = folding(elementwiseKernel("add", "int32"), count);
    run(tileMap(program, [rows, columns], strides, 1024), [...firsts.map(() => grid), output], firsts);
    const totalAt = (i) =>
      firsts.reduce((sum, first) => sum + grid[first + Math.floor(i / columns) * pitch + (i % columns)], 0);
    expect(
      output.findIndex((item, i) => item !== totalAt(i)),
      `seed ${seed}`,
    ).toBe(-1);
  }
});

test.each([1, 3, 5, 5000])(
  "a check with no output fails for the last of %i items, and not for one past it",
  (length) => {
    const geometry = tileMap(folding(checkedKernel("add"), 2, false), [length], [[1], [1]], 1024);
    const passes = (at) => {
      const items = new Int32Array(length + 1).with(at, 2 ** 31 - 1);
      getScratch(2 ** 16).words.uint8.fill(0x7f, 0, 2 ** 16);
      return run(geometry, [items, items]);
    };
    expect([passes(length - 1), passes(length)]).toEqual([false, true]);
  },
);

test("a run of maps is one module, which serves every size", () => {
  const compile = vi.spyOn(WebAssembly, "Module");
  onTestFinished(() => compile.mockRestore());
  const program = folding(elementwiseKernel("bitwiseXor", "int16"), 11);
  for (const length of [40, 1000, 30_001])
    device.tiles(tileMap(program, [length], Array(12).fill([1]), 4096));
  expect(compile).toHaveBeenCalledTimes(1);
});
