import { describe } from "../describe.ts";
import { DTypeError } from "../errors.ts";
import type { Complex } from "../scalars/complex.ts";

/** A family of dtypes that differ only in width or precision. */
export type Kind = "bool" | "signed" | "unsigned" | "float" | "complex" | "string" | "bytes";

// Narrowest first: promotion picks the first dtype that holds both operands. `widensTo` lists the
// nearest dtypes that hold every value; like NumPy, it counts 64-bit integers as fitting float64.
const table = {
  bool: { kind: "bool", itemSize: 1, storage: Uint8Array, widensTo: ["int8", "uint8"] },
  int8: { kind: "signed", itemSize: 1, storage: Int8Array, widensTo: ["int16", "float16", "bfloat16"] },
  uint8: {
    kind: "unsigned",
    itemSize: 1,
    storage: Uint8Array,
    widensTo: ["int16", "uint16", "float16", "bfloat16"],
  },
  int16: { kind: "signed", itemSize: 2, storage: Int16Array, widensTo: ["int32", "float32"] },
  uint16: { kind: "unsigned", itemSize: 2, storage: Uint16Array, widensTo: ["int32", "uint32", "float32"] },
  int32: { kind: "signed", itemSize: 4, storage: Int32Array, widensTo: ["int64"] },
  uint32: { kind: "unsigned", itemSize: 4, storage: Uint32Array, widensTo: ["int64", "uint64"] },
  int64: { kind: "signed", itemSize: 8, storage: BigInt64Array, widensTo: ["float64"] },
  uint64: { kind: "unsigned", itemSize: 8, storage: BigUint64Array, widensTo: ["float64"] },
  float16: { kind: "float", itemSize: 2, storage: Uint16Array, widensTo: ["float32"] },
  bfloat16: { kind: "float", itemSize: 2, storage: Uint16Array, widensTo: ["float32"] },
  float32: { kind: "float", itemSize: 4, storage: Float32Array, widensTo: ["float64", "complex64"] },
  float64: { kind: "float", itemSize: 8, storage: Float64Array, widensTo: ["complex128"] },
  complex64: { kind: "complex", itemSize: 8, storage: Float32Array, widensTo: ["complex128"] },
  complex128: { kind: "complex", itemSize: 16, storage: Float64Array, widensTo: [] },
  string: { kind: "string", itemSize: 0, storage: undefined, widensTo: [] },
  bytes: { kind: "bytes", itemSize: 0, storage: undefined, widensTo: [] },
} as const;

/** {@link dtypeInfo} with its literal types, from which the compiler derives promotion. */
export type DTypeTable = typeof table;
/** The name of the type of an array's items, such as `"float32"`. */
export type DType = keyof DTypeTable;
/** The dtypes of a kind. */
export type DTypeOfKind<K extends Kind> = {
  [D in DType]: DTypeTable[D]["kind"] extends K ? D : never;
}[DType];
/** The dtypes whose items are stored as bits: all but `string` and `bytes`. */
export type NumericDType = Exclude<DType, "string" | "bytes">;

/** `T`, unless `D` is `any`, the only type with that field. What follows from an unknown dtype is unknown. */
// biome-ignore lint/suspicious/noExplicitAny: gradual typing is what `any` is for
type KnownAs<D, T> = [D] extends [{ isUnknown: true }] ? any : T;

/** The typed array behind a dtype. The 16-bit floats are bit patterns, and complex items are pairs. */
export type TypedArrayOf<D extends DType> = KnownAs<D, StorageOf<D>>;
type StorageOf<D> = D extends NumericDType ? DTypeTable[D]["storage"]["prototype"] : never;
/** The typed array behind any numeric dtype. */
export type TypedArray = TypedArrayOf<DType>;

/** The class of a {@link TypedArray}. */
export interface TypedArrayConstructor {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): TypedArray;
  /** The bytes in one element, which is half of a complex item. */
  readonly BYTES_PER_ELEMENT: number;
}

/** One item of a dtype, as JavaScript sees it. An unknown dtype has unknown items. */
export type ItemOf<D extends DType> = KnownAs<D, KnownItem<D>>;
type KnownItem<D extends DType> = D extends "bool"
  ? boolean
  : D extends "int64" | "uint64"
    ? bigint
    : D extends DTypeOfKind<"complex">
      ? Complex
      : D extends "string"
        ? string
        : D extends "bytes"
          ? Uint8Array
          : number;
/** One item of any dtype. */
export type Item = ItemOf<DType>;

/** What there is to know of one dtype. */
export interface DTypeInfo {
  /** Its family. */
  readonly kind: Kind;
  /** Bytes in one item; 0 for `string` and `bytes`, whose items vary in length. */
  readonly itemSize: number;
  /** The typed array that holds its bits. `string` and `bytes` have none. */
  readonly storage: TypedArrayConstructor | undefined;
  /** The nearest dtypes that it promotes to. */
  readonly widensTo: readonly DType[];
}

/** The kind, size and storage of each dtype. */
export const dtypeInfo: Readonly<Record<DType, DTypeInfo>> = table;

/** Every dtype, narrowest first. */
export const dtypes: readonly DType[] = Object.freeze(Object.keys(table) as DType[]);

const names = new Set<unknown>(dtypes);

/**
 * Returns `value` as a dtype. `op` is the function that the error names.
 *
 * @throws {@link DTypeError} unless `value` names a dtype.
 */
export function checkDType(op: string, value: unknown): DType {
  if (names.has(value)) return value as DType;
  throw new DTypeError(`${op}: ${describe(value)} is not a dtype; expected one of ${dtypes.join(", ")}`);
}

/** Whether a dtype is a signed or an unsigned integer. `bool` is neither. */
export function isInteger(dtype: DType): boolean {
  const { kind } = dtypeInfo[dtype];
  return kind === "signed" || kind === "unsigned";
}

/** Whether a dtype rounds: true of the floats and the complex dtypes. */
export function isInexact(dtype: DType): boolean {
  const { kind } = dtypeInfo[dtype];
  return kind === "float" || kind === "complex";
}

/** Whether a dtype is `complex64` or `complex128`. */
export function isComplexDType(dtype: DType): boolean {
  return dtype === "complex64" || dtype === "complex128";
}

/** Whether a dtype has arithmetic, as all but `string` and `bytes` do. */
export function isNumeric(dtype: DType): dtype is NumericDType {
  return dtype !== "string" && dtype !== "bytes";
}

/** The dtype of a complex dtype's parts. Any other dtype is its own real part. */
export function realDType<D extends DType>(dtype: D): D | "float32" | "float64" {
  if (dtype === "complex64") return "float32";
  return dtype === "complex128" ? "float64" : dtype;
}

/** The least and greatest values of an integer dtype, or of `bool`. */
export function integerRange(dtype: DType): { min: bigint; max: bigint } {
  const { kind, itemSize } = dtypeInfo[dtype];
  const count = kind === "bool" ? 2n : 1n << BigInt(itemSize * 8);
  return kind === "signed" ? { min: -count / 2n, max: count / 2n - 1n } : { min: 0n, max: count - 1n };
}
