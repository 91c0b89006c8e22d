// The kernels that multiply matrices.
import type { NumericDType } from "@ndkit/primitives";
import type { GemmKernel, Kernel, QuantizedKernel, ThinKernel } from "../language/templates.ts";
import type { ScalarType } from "../language/value.ts";
import { type BlockFormatName, blockFormats } from "../ops/block-formats.ts";
import { cached } from "./cached.ts";

const DEPTH = 256;

function productKernel(type: ScalarType, factor: NumericDType = type): GemmKernel {
  return {
    template: "product",
    name: `matmul_${factor}`,
    inputs: [factor, factor],
    outputs: [type],
    type,
    depth: factor === type ? DEPTH : 2 * DEPTH,
  };
}

/** Integer products wrap, so these two integer types give the right low bits for all the others. */
export const productKernels = {
  int32: productKernel("int32"),
  int64: productKernel("int64"),
  float32: productKernel("float32"),
  float64: productKernel("float64"),
};

/** In C, these take two terms with each instruction. The second needs AVX-512's extension for it. */
export const pairedKernels = {
  int16: productKernel("int32", "int16"),
  bfloat16: productKernel("float32", "bfloat16"),
};

/** The dtypes that a thin kernel widens in its registers. */
const narrowDTypes: Partial<Record<ScalarType, NumericDType[]>> = {
  float32: ["float16", "bfloat16", "int8", "uint8"],
  int32: ["int8", "uint8"],
};

/** It takes its matrix in `stored` if it can, and otherwise in `type`. */
export const thinKernel = cached((type: ScalarType, stored: NumericDType): ThinKernel => {
  if (stored !== type && !narrowDTypes[type]?.includes(stored)) return thinKernel(type, type);
  return {
    template: "thin",
    name: `thin_${stored}_${type}`,
    inputs: [stored, type],
    outputs: [type],
    type,
    depth: DEPTH,
  };
});

export const quantizedKernel = cached(
  (name: BlockFormatName): QuantizedKernel => ({
    template: "quantized",
    name: `matmul_${name}`,
    inputs: ["float32", "uint8"],
    outputs: ["float32"],
    format: blockFormats[name],
  }),
);

/** Every kernel here that can be requested, in families. */
export function productFamilies(): Map<string, Kernel[]> {
  const plain = Object.values(productKernels);
  return new Map<string, Kernel[]>([
    ["matmul", [...plain, ...Object.values(pairedKernels)]],
    [
      "thin",
      plain.flatMap(({ type }) =>
        [type, ...(narrowDTypes[type] ?? [])].map((stored) => thinKernel(type, stored)),
      ),
    ],
    [
      "quantized-matmul",
      (Object.keys(blockFormats) as BlockFormatName[]).map((name) => quantizedKernel(name)),
    ],
  ]);
}
