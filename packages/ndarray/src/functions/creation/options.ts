import { sharedCopy, type View } from "@ndkit/engine";
import { checkDType, checkFlag, type DType } from "@ndkit/primitives";
import { NDArray } from "../../ndarray.ts";

/** The options of the functions that make an array, such as {@link zeros}. */
export interface CreationOptions {
  /** The dtype of the new array. Each function says what its default is. */
  readonly dtype?: DType;
  /** Puts the items in a `SharedArrayBuffer`, so that `toMessage` lets another thread see the same memory. */
  readonly shared?: boolean;
}

export function dtypeOption(op: string, options: CreationOptions | undefined, fallback: DType): DType {
  return options?.dtype === undefined ? fallback : checkDType(op, options.dtype);
}

export function sharedOption(op: string, options: CreationOptions | undefined): boolean {
  return options !== undefined && checkFlag(op, "shared", options.shared);
}

/** The array of some new items, in the memory that the options ask for. */
export function created(op: string, view: View, options: CreationOptions | undefined): NDArray {
  return new NDArray(sharedOption(op, options) ? sharedCopy(op, view) : view);
}
