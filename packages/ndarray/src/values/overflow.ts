import { PrecisionError } from "@ndkit/primitives";

/** Indices and counts are int32 by ndkit's choice, where NumPy's are int64. So their overflow is an error here. */
export function overflowError(op: string, canAskToWrap = true): PrecisionError {
  return new PrecisionError(
    `${op}: the result does not fit int32, which holds the integers from -2147483648 to 2147483647; ` +
      `use astype("int64") or astype("float64") first${canAskToWrap ? ', or pass { dtype: "int32" } to wrap' : ""}`,
  );
}
