import { kernelFamilies, namesWithRecipes } from "@ndkit/kernels/c";
import { describe, expect, test } from "vitest";
import { Program } from "../src/lowering/program.ts";
import { tileMap } from "../src/lowering/tiling.ts";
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

describe.each(["avx512", "avx2"])("on %s", (isa) => {
  const names = namesWithRecipes(kernels, isa);

  test("the everyday kernels have recipes, and those with rare work or checks have none", () => {
    const everyday = ["add_uint8", "multiply_int64", "multiply_complex128", "where_float32", "exp_float64"];
    expect(names).toEqual(
      expect.arrayContaining([...everyday, "cast_float64_int64", "bitwiseLeftShift_int8"]),
    );
    for (const name of ["sin_float32", "add_int32_checked", "iota_int32"]) expect(names).not.toContain(name);
  });

  test.skipIf(!isas.includes(isa))(
    "each recipe gives the bits of its precompiled loop, in lanes of every width",
    () => {
      addon.configure(isa, 1);
      const differences = [];
      for (const kernel of kernels.filter(({ name }) => names.includes(name))) {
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
});
