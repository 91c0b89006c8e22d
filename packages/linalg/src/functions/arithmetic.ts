// The steps that products are made of. Where they give int32, they refuse to wrap.
import { gemm, Mapping, map, mapAuxiliary, mapRow, unlikely, type View } from "@ndkit/engine";
import { checkedKernel } from "@ndkit/kernels";
import { overflowError } from "@ndkit/ndarray/internal";
import type { NumericDType } from "@ndkit/primitives";

/** None of the callers has a `dtype` option with which to ask for wrapping. */
const overflow = (op: string) => overflowError(op, false);

/**
 * What `compute` gives in `dtype`. It must be a sum of products of two items, which float64 estimates closely.
 *
 * @throws {@link PrecisionError} if that is int32, and overflows.
 */
export function withoutWrapping(
  op: string,
  dtype: NumericDType,
  compute: (dtype: NumericDType) => View,
): View {
  const result = compute(dtype);
  if (dtype === "int32" && unlikely(mapAuxiliary("hasWrapped", dtype, result, compute("float64"))))
    throw overflow(op);
  return result;
}

export function multiplyMatrices(op: string, a: View, b: View, dtype: NumericDType): View {
  return withoutWrapping(op, dtype, (working) => gemm(a, b, working));
}

export function multiplyItems(op: string, a: View, b: View, dtype: NumericDType): View {
  if (dtype !== "int32") return mapRow("multiply", dtype, a, b);
  return map(new Mapping(op, checkedKernel("multiply"), dtype, () => overflow(op)), [a, b]);
}
