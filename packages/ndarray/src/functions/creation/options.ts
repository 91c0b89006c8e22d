import { checkDType, type DType } from "@ndkit/primitives";

export interface CreationOptions {
  readonly dtype?: DType;
}

export function dtypeOption(op: string, options: CreationOptions | undefined, fallback: DType): DType {
  return options?.dtype === undefined ? fallback : checkDType(op, options.dtype);
}
