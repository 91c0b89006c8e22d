// Chooses the addon's kernel for a product. The order of its sums follows from the shape, and never from the strides.
import { castKernel, type GemmKernel, type Kernel, limits, pairedKernels, thinKernel } from "@ndkit/kernels";
import { canCastSafely, type NumericDType } from "@ndkit/primitives";
import type { GemmGeometry } from "./device.ts";

/** Several vectors need sums this long to pay for adding up their lanes, and this many rows to go past them. */
const MIN_THIN_DEPTH = 256;
const MIN_THIN_ROWS = 64;

function isThin({ rows, depth, columns }: GemmGeometry): boolean {
  const [few, many] = [Math.min(rows, columns), Math.max(rows, columns)];
  if (few === 1) return depth > limits.TINY_LENGTH || columns > limits.TINY_LENGTH;
  return few <= limits.MAX_THIN_VECTORS && depth >= MIN_THIN_DEPTH && many >= MIN_THIN_ROWS;
}

/** A kernel that takes two terms at a time, if both factors fit its 16 bits. */
function pairedFor({ kernel, dtypes }: GemmGeometry, hasBfloat16: boolean): GemmKernel | undefined {
  if (kernel.type === "int32" && dtypes.every((dtype) => canCastSafely(dtype, "int16")))
    return pairedKernels.int16;
  const areBfloat16 = kernel.type === "float32" && dtypes.every((dtype) => dtype === "bfloat16");
  return areBfloat16 && hasBfloat16 ? pairedKernels.bfloat16 : undefined;
}

const castTo = (from: NumericDType, to: NumericDType) => (from === to ? undefined : castKernel(from, to));

/** The kernel, and the cast by which each factor is loaded if it needs one. */
export function chooseProduct(
  geometry: GemmGeometry,
  hasBfloat16: boolean,
): [product: Kernel & { depth: number }, ...casts: (Kernel | undefined)[]] {
  const [a, b] = geometry.dtypes;
  if (isThin(geometry)) {
    const matrix = geometry.rows < geometry.columns ? 1 : 0;
    const kernel = thinKernel(geometry.kernel.type, geometry.dtypes[matrix]);
    return [kernel, castTo(a, kernel.inputs[matrix]), castTo(b, kernel.inputs[1 - matrix])];
  }
  const kernel = pairedFor(geometry, hasBfloat16) ?? geometry.kernel;
  return [kernel, castTo(a, kernel.inputs[0]), castTo(b, kernel.inputs[1])];
}
