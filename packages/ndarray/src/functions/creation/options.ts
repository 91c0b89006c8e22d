import { checkDType, type DType } from "@ndkit/primitives";

/** The options of the functions that make an array, such as {@link zeros}. */
export interface CreationOptions {
  /** The dtype of the new array. Each function says what its default is. */
  readonly dtype?: DType;
}

export function dtypeOption(op: string, options: CreationOptions | undefined, fallback: DType): DType {
  return options?.dtype === undefined ? fallback : checkDType(op, options.dtype);
}
