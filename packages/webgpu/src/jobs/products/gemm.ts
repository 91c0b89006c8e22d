// Products of strided matrices.
import type { GemmGeometry, Job } from "@ndkit/engine";
import type { NumericDType } from "@ndkit/primitives";
import type { Gpu } from "../../runtime/gpu.ts";
import { jobOf } from "../../shaders/pass.ts";
import { multiplier } from "./product.ts";
import type { Factor } from "./terms.ts";

/** @param strides The strides of the stack's axes, then of the lines, then of the depth. */
export function stridedFactor(
  dtype: NumericDType,
  lines: number,
  depth: number,
  strides: readonly number[],
): Factor {
  const [across, along] = strides.slice(-2).map(Math.abs);
  const isAlongDepth = lines === 1 || (depth > 1 && along <= across);
  const dense = strides.length - (isAlongDepth ? 1 : 2);
  const hasQuads =
    (isAlongDepth ? depth : lines) % 4 === 0 &&
    strides.every((stride, axis) => (axis === dense ? stride === 1 : stride % 4 === 0));
  return {
    dtype,
    isAlongDepth,
    loads(shader, array, stack) {
      const position = shader.position([...stack, "line", "k"], strides);
      const loadsQuads = hasQuads && shader.canLoadQuads(array);
      return {
        item: `return ${shader.load(array, position)};`,
        quad: loadsQuads ? `return ${shader.loadQuad(array, position)};` : undefined,
      };
    },
  };
}

export function gemmJob(
  gpu: Gpu,
  { kernel, dtypes, stack, rows, depth, columns, strides, zerosWinIn }: GemmGeometry,
): Job {
  const [a, b, output] = strides;
  const multiply = multiplier(gpu, {
    dtype: kernel.type,
    stack,
    lines: [rows, columns],
    depth,
    factors: [
      stridedFactor(dtypes[0], rows, depth, a),
      stridedFactor(dtypes[1], columns, depth, [...b.slice(0, -2), ...b.slice(-2).reverse()]),
    ],
    zerosWinIn,
    positionOf: (shader, indices) => shader.position([...indices, "row", "column"], output),
  });
  return jobOf(gpu, (args, scratch) => multiply(args[0], args[1], args[2], scratch));
}
