// Questions about dtypes that the functions of several packages ask.
import {
  canCastSafely,
  type DType,
  dtypeInfo,
  isComplexDType,
  isInexact,
  type NumericDType,
} from "@ndkit/primitives";

export function isWideInteger(dtype: DType): dtype is "int64" | "uint64" {
  return dtype === "int64" || dtype === "uint64";
}

export function isExactInFloat64(dtype: DType): boolean {
  return dtype === "float64" || (canCastSafely(dtype, "float64") && !isWideInteger(dtype));
}

/** The dtype of a result that need not be whole: integers and bools give float64. */
export function inexactDType(dtype: DType): NumericDType {
  return isInexact(dtype) ? (dtype as NumericDType) : "float64";
}

/** The dtype in which to add items one by one. */
export function widestOfKind(dtype: DType): NumericDType {
  if (isInexact(dtype)) return isComplexDType(dtype) ? "complex128" : "float64";
  return dtypeInfo[dtype].kind === "unsigned" ? "uint64" : "int64";
}
