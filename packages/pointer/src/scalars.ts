// C's numbers, each named by its dtype: which values fit one, and how it lies in memory.
import {
  ArgumentError,
  describe,
  dtypeInfo,
  type ItemOf,
  integerRange,
  isInteger,
  PrecisionError,
  type TypedArrayConstructor,
} from "@ndkit/primitives";

const C_DTYPES = [
  "bool",
  "int8",
  "uint8",
  "int16",
  "uint16",
  "int32",
  "uint32",
  "int64",
  "uint64",
  "float32",
  "float64",
] as const;

/** The dtypes that C has a portable type for. */
export type CDType = (typeof C_DTYPES)[number];
/** What is read from a scalar. 64-bit integers are always bigints. */
export type ScalarValue<D extends CDType> = ItemOf<D>;
/** What may be stored in a scalar. */
export type ScalarInput<D extends CDType> = D extends "bool" ? boolean : number | bigint;

type Value = number | bigint | boolean;
type Check = (value: unknown, where: string) => Value;

export interface ScalarCodec {
  readonly dtype: CDType;
  readonly size: number;
  /** The value, if the type holds it. Floats round. `where` opens the error's message. */
  readonly check: Check;
  read(view: DataView, offset: number): Value;
  /** Takes a value that has been checked. */
  write(view: DataView, offset: number, value: Value): void;
}

function checkBool(value: unknown, where: string): boolean {
  if (typeof value === "boolean") return value;
  throw new ArgumentError(`${where}: expected true or false, received ${describe(value)}`);
}

function checkFloat(value: unknown, where: string): number {
  if (typeof value === "number") return value;
  if (typeof value === "bigint") return Number(value);
  throw new ArgumentError(`${where}: expected a number, received ${describe(value)}`);
}

function integerCheck(dtype: CDType): Check {
  const { min, max } = integerRange(dtype);
  const least = Math.max(Number(min), Number.MIN_SAFE_INTEGER);
  const most = Math.min(Number(max), Number.MAX_SAFE_INTEGER);
  const checkRare: Check = (value, where) => {
    if (typeof value !== "number" && typeof value !== "bigint") {
      throw new ArgumentError(
        `${where}: expected a number or a bigint for ${dtype}, received ${describe(value)}`,
      );
    }
    if ((typeof value === "bigint" || Number.isInteger(value)) && value >= min && value <= max)
      return BigInt(value);
    throw new PrecisionError(
      `${where}: ${describe(value)} does not fit ${dtype}, which holds the integers from ${min} to ${max}`,
    );
  };
  return (value, where) =>
    Number.isInteger(value) && (value as number) >= least && (value as number) <= most
      ? (value as number)
      : checkRare(value, where);
}

function defineScalar(dtype: CDType): ScalarCodec {
  const { itemSize: size, storage } = dtypeInfo[dtype];
  // DataView names its methods as the typed arrays are named: getInt32 goes with Int32Array.
  const name = (storage as TypedArrayConstructor).name.replace("Array", "") as "Int32";
  const [get, set] = [DataView.prototype[`get${name}`], DataView.prototype[`set${name}`]];
  const toStored = isInteger(dtype) && size === 8 ? BigInt : Number;
  return {
    dtype,
    size,
    check: dtype === "bool" ? checkBool : isInteger(dtype) ? integerCheck(dtype) : checkFloat,
    read: (view, offset) => (dtype === "bool" ? view.getUint8(offset) !== 0 : get.call(view, offset, true)),
    write: (view, offset, value) => set.call(view, offset, toStored(value) as number, true),
  };
}

export const scalars = Object.fromEntries(C_DTYPES.map((dtype) => [dtype, defineScalar(dtype)])) as Record<
  CDType,
  ScalarCodec
>;
