import { kernelFamilies, namesWithSnippets } from "@ndkit/kernels/c";
import { describe, expect, test } from "vitest";
import { Program } from "../src/lowering/program.ts";
import { tileMap, tileReduce } from "../src/lowering/tiling.ts";
import {
  addon,
  allocate,
  firstDifference,
  isas,
  prepare,
  randomItems,
  runPrecompiled,
  seeded,
} from "./programs.ts";

const LENGTH = 8191;
const kernels = [...kernelFamilies().values()].flat();
const random = seeded(1);
const samples = new Map();

function sample(dtype, input) {
  const key = `${dtype} ${input}`;
  if (!samples.has(key)) samples.set(key, randomItems(random, dtype, LENGTH));
  return samples.get(key);
}

/** Runs a kernel in one loop with a copy, whose dtype sets the least width of the lanes. */
function runCompiled(kernel, inputs, copied) {
  const dtypes = [copied, ...kernel.inputs, ...kernel.outputs, copied];
  const program = new Program(inputs.length + 1);
  const slots = dtypes.map((dtype) => program.addSlot(dtype));
  program.addStep(undefined, [0, slots.length - 1]);
  program.addStep(kernel, slots.slice(1, -1));
  const strides = slots.map(() => [1]);
  const job = prepare(tileMap(program, [LENGTH], strides, 1024));
  expect(job.compile(), kernel.name).toBe(true);
  const output = allocate(kernel.outputs[0], [LENGTH]);
  job.run([sample(copied, 0), ...inputs, output, allocate(copied, [LENGTH])]);
  return output;
}

/** A lone sum stays precompiled, so the compiled one shares its loop with a copy. */
function sumColumns(kernel, isCompiled) {
  // Few rows leave most totals finite.
  const shape = [2, Math.floor(LENGTH / 2)];
  const program = new Program(kernel.inputs.length);
  const slots = [...kernel.inputs, ...kernel.outputs].map((dtype, i) =>
    program.addSlot(dtype, i === program.inputCount),
  );
  if (isCompiled) program.addStep(undefined, [0, program.addSlot(kernel.inputs[0])]);
  program.addStep(kernel, slots);
  const strides = program.slots.map(() => [shape[1], 1]);
  const job = prepare(
    tileReduce(program, shape, strides, { from: 0, to: 1, run: [2], isInOrder: true, first: 0 }, 2048),
  );
  expect(job.compile(), kernel.name).toBe(isCompiled);
  const output = allocate(kernel.outputs[0], [shape[1]]);
  job.run([...kernel.inputs.map(sample), output, allocate(kernel.inputs[0], shape)]);
  return output;
}

describe.each(["avx512", "avx2"])("on %s", (isa) => {
  const names = namesWithSnippets(kernels, isa);

  test("the everyday kernels have snippets, and those with rare work or checks have none", () => {
    const everyday = ["add_uint8", "multiply_int64", "multiply_complex128", "where_float32", "exp_float64"];
    expect(names).toEqual(
      expect.arrayContaining([...everyday, "cast_float64_int64", "bitwiseLeftShift_int8"]),
    );
    for (const name of ["sin_float32", "add_int32_checked", "iota_int32"]) expect(names).not.toContain(name);
  });

  test.skipIf(!isas.includes(isa))(
    "each snippet gives the bits of its precompiled loop, in lanes of every width",
    () => {
      addon.configure(isa, 1);
      const differences = [];
      for (const kernel of kernels.filter(
        ({ name, template }) => template === "map" && names.includes(name),
      )) {
        const inputs = kernel.inputs.map(sample);
        const expected = runPrecompiled(kernel, inputs, LENGTH);
        for (const copied of ["uint8", "uint16", "uint32", "uint64"]) {
          const difference = firstDifference(
            kernel.outputs[0],
            runCompiled(kernel, inputs, copied),
            expected,
          );
          if (difference) differences.push({ kernel: kernel.name, copied, ...difference });
        }
      }
      expect(differences).toEqual([]);
    },
  );

  test.skipIf(!isas.includes(isa))("each sum of columns gives the bits of its precompiled loop", () => {
    addon.configure(isa, 1);
    const sums = kernels.filter(({ name, template }) => template === "reduce" && names.includes(name));
    expect(sums.map(({ name }) => name)).toEqual(expect.arrayContaining(["sum_float32", "dot_complex128"]));
    for (const kernel of sums) {
      const [actual, expected] = [true, false].map((isCompiled) => sumColumns(kernel, isCompiled));
      expect(firstDifference(kernel.outputs[0], actual, expected), kernel.name).toBeUndefined();
    }
  });
});
