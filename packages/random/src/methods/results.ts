// The arrays that draws go into.

import { allocate } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { type DTypeOfKind, dtypes, isInteger, type NumericDType, type TypedArrayOf } from "@ndkit/primitives";
import { checkShape, type Dims } from "@ndkit/shape";

/** The dtypes that a continuous distribution can give. */
export type FloatDType = DTypeOfKind<"float">;
/** The signed and unsigned integer dtypes. */
export type IntegerDType = DTypeOfKind<"signed" | "unsigned">;
/** The dtypes that {@link Generator.integers} can give. */
export type WholeDType = IntegerDType | "bool";

export const FLOAT_DTYPES: readonly FloatDType[] = ["float16", "bfloat16", "float32", "float64"];
export const INTEGER_DTYPES = dtypes.filter(isInteger) as readonly IntegerDType[];
export const WHOLE_DTYPES: readonly WholeDType[] = ["bool", ...INTEGER_DTYPES];

/** A new array, 0-d if there is no shape. `fill` must write every item, in row-major order. */
export function filledArray<D extends NumericDType>(
  op: string,
  shape: number | Dims | undefined,
  dtype: D,
  fill: (items: TypedArrayOf<D>) => void,
): NDArray {
  const view = allocate(dtype, shape === undefined ? [] : checkShape(op, shape));
  fill(view.storage.write(dtype));
  return new NDArray(view);
}
