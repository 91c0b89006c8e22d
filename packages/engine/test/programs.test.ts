import { elementwiseKernel, foldKernel } from "@ndkit/kernels";
import { dtypeInfo } from "@ndkit/primitives";
import { MAX_AXES } from "@ndkit/shape";
import { describe, expect, test } from "vitest";
import { programFor } from "../src/lowering/program.ts";
import { addon, compilesLoops, firstDifference, isas, prepare, seeded } from "./programs.ts";
import { randomCase } from "./random-programs.ts";

/** PROGRAM_SEEDS asks for a longer run. */
const SEEDS = Number(process.env.PROGRAM_SEEDS ?? 250);

/** Runs a job on copies of the operands, and gives the first way in which one is then not as expected. */
function findFault(job, operands) {
  const copies = new Map(operands.map(({ buffer }) => [buffer, buffer.slice()]));
  job.run(
    operands.map(({ buffer }) => copies.get(buffer)),
    operands.map(({ dtype, layout }) => layout.first * dtypeInfo[dtype].itemSize),
  );
  for (const [buffer, actual] of copies) {
    const { dtype, expected = buffer } = operands.findLast((operand) => operand.buffer === buffer);
    const difference = firstDifference(dtype, actual, expected);
    if (difference) return { dtype, ...difference };
  }
  return undefined;
}

describe.skipIf(!addon)("the addon", () => {
  test.each(isas)("runs a program as it would each step alone, on %s", { timeout: 200 * SEEDS }, (isa) => {
    let compiled = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = seeded(3 * seed + isas.indexOf(isa));
      addon.configure(isa, random.pick([1, 3]));
      const { geometry, operands } = randomCase(random);
      const job = prepare(geometry);
      expect(findFault(job, operands), `seed ${seed}, at first`).toBeUndefined();
      if (!job.compile()) continue;
      compiled++;
      expect(findFault(job, operands), `seed ${seed}, compiled`).toBeUndefined();
    }
    if (compilesLoops(isa)) expect(compiled).toBeGreaterThan(SEEDS / 2);
    else expect(compiled).toBe(0);
  });

  test("takes the axis that a reduction over none makes up, beside the most that an array can have", () => {
    const dtype = "float32";
    const shape = [2, ...Array(MAX_AXES).fill(1)];
    const strides = shape.map((length) => length - 1);
    const program = programFor(foldKernel("sum", dtype), [{ dtype }, { dtype }], true);
    const reduced = { from: MAX_AXES, to: MAX_AXES + 1, isInOrder: false, first: 0 };
    const output = new Float32Array(2);
    prepare({ program, strides: [strides, strides], shape, tile: shape, reduced }).run([
      Float32Array.of(3, 4),
      output,
    ]);
    expect([...output]).toEqual([3, 4]);
  });

  test("sums a column in order even if it is alone in its tile", () => {
    const dtype = "float32";
    const items = Float32Array.from({ length: 200 }, (_, i) => 1 / (i + 1));
    const program = programFor(foldKernel("sum", dtype), [{ dtype }, { dtype }], true);
    const sum = (isInOrder) => {
      const output = new Float32Array(1);
      const reduced = { from: 0, to: 1, isInOrder, first: 0 };
      prepare({ program, strides: [[1], [0]], shape: [200], tile: [200], reduced }).run([items, output]);
      return output[0];
    };
    const oneByOne = items.reduce((total, item) => Math.fround(total + item));
    expect(sum(true)).toBe(oneByOne);
    expect(sum(false)).not.toBe(oneByOne);
  });

  test("does not take overlapping windows for dense because a full tile of them is", () => {
    const dtype = "int32";
    const program = programFor(elementwiseKernel("negative", dtype), [{ dtype }, { dtype }]);
    const strides = [
      [4, 1],
      [6, 1],
    ];
    const [input, output] = [Int32Array.from({ length: 10 }, (_, i) => -1 - i), new Int32Array(12)];
    prepare({ program, strides, shape: [2, 6], tile: [2, 4] }).run([input, output]);
    expect([...output]).toEqual([1, 2, 3, 4, 5, 6, 5, 6, 7, 8, 9, 10]);
  });
});
