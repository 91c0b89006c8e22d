// The numbers by which MXNet names dtypes, in its files and its C interface.
import { checkArity } from "../arguments.ts";
import { describe } from "../describe.ts";
import { DTypeError } from "../errors.ts";
import { checkDType, type DType } from "./table.ts";

/** The dtypes that MXNet has, each at the position of its code. */
export const mxnetDTypes = Object.freeze([
  "float32",
  "float64",
  "float16",
  "uint8",
  "int32",
  "int8",
  "int64",
  "bool",
  "int16",
  "uint16",
  "uint32",
  "uint64",
  "bfloat16",
] as const);

/** A dtype that MXNet has a code for. */
export type MxnetDType = (typeof mxnetDTypes)[number];

const UNKNOWN_CODE = -1;

/**
 * MXNet's code for a dtype.
 *
 * @throws {@link DTypeError} for the complex and text dtypes, which have none.
 * @example
 * import { toMxnetCode } from "@ndkit/primitives";
 * toMxnetCode("int32"); // => 4
 */
export function toMxnetCode(dtype: DType): number {
  const op = "toMxnetCode";
  checkArity(op, arguments, 1);
  const code = mxnetDTypes.indexOf(checkDType(op, dtype) as MxnetDType);
  if (code >= 0) return code;
  throw new DTypeError(`${op}: MXNet has no ${dtype}; expected one of ${mxnetDTypes.join(", ")}`);
}

/**
 * The dtype that one of MXNet's codes stands for.
 *
 * @throws {@link DTypeError} for any other value, and for -1, which is MXNet's mark for an unknown dtype.
 * @example
 * import { fromMxnetCode } from "@ndkit/primitives";
 * fromMxnetCode(12); // => "bfloat16"
 */
export function fromMxnetCode(code: number): MxnetDType {
  checkArity("fromMxnetCode", arguments, 1);
  if (Number.isInteger(code) && code >= 0 && code < mxnetDTypes.length) return mxnetDTypes[code];
  const meaning = code === UNKNOWN_CODE ? ", which marks an unknown dtype" : "";
  throw new DTypeError(
    `fromMxnetCode: expected a code from 0 to ${mxnetDTypes.length - 1}, received ${describe(code)}${meaning}`,
  );
}
