// The names of C's types, and the TypeScript types that follow from them.
import type { NumericDType, TypedArrayOf } from "@ndkit/primitives";
import type { ArrayWithData, RawBytes } from "../memory/buffers.ts";
import type { PointerTo } from "../pointers/classes.ts";
import type { Pointer, PointerClass } from "../pointers/pointer.ts";
import type { PointerPointer } from "../pointers/pointer-pointer.ts";
import type { CDType, ScalarInput, ScalarValue } from "../scalars.ts";

interface Aliases {
  size_t: "uint64";
  ssize_t: "int64";
}
type Resolved<T> = T extends keyof Aliases ? Aliases[T] : T;

/** A struct itself, where its class would mean a pointer to it. Each struct class has one as `byValue`. */
export interface ByValue<P extends Pointer = Pointer, Values = unknown> {
  /** The struct's class. */
  readonly struct: PointerClass<P>;
  /** For the compiler only: the object of members that may stand for an instance. */
  readonly values?: Values;
}

/** The C types that are addresses: `void *`, `void **`, a pointer to items, a pointer class or a signature. */
export type PointerType =
  "pointer" | "pointer*" | `${NumericDType | keyof Aliases}*` | PointerClass | Signature;

/** A C type. A pointer class stands for a pointer of that class, and a signature for a pointer to such a function. */
export type CType = CDType | keyof Aliases | "string" | PointerType | ByValue;

/** The type of a C function. */
export interface Signature {
  /** The types of its arguments, of which there may be 64. */
  readonly args: readonly CType[];
  /** The type of its result. */
  readonly returns: CType | "void";
}

/** What a value of a C type other than a signature is when it comes from C. */
export type DataFromC<T> = T extends CDType | keyof Aliases
  ? ScalarValue<Resolved<T> & CDType>
  : T extends "void"
    ? undefined
    : T extends "string"
      ? string | null
      : T extends `${infer Item}*`
        ? Item extends "pointer"
          ? PointerPointer
          : PointerTo<Resolved<Item>>
        : T extends ByValue<infer P> | PointerClass<infer P>
          ? P
          : Pointer;

type AnyMemory = ArrayBufferView | ArrayBufferLike | ArrayWithData;
type MemoryOf<D extends NumericDType> =
  | (Pointer & { readonly dtype?: D extends "uint8" ? "uint8" | "int8" : D })
  | TypedArrayOf<D>
  | RawBytes
  | ArrayWithData<D>;

/** What may be given to C for a value of a C type. */
export type ToC<T> = T extends CDType | keyof Aliases
  ? ScalarInput<Resolved<T> & CDType>
  : T extends "void"
    ? unknown
    : T extends "string"
      ? string | null
      : T extends ByValue<infer P, infer Values>
        ? P | Values
        :
            | (T extends "pointer"
                ? Pointer | AnyMemory
                : T extends `${infer Item}*`
                  ? MemoryOf<Resolved<Item> extends NumericDType ? Resolved<Item> : "uint64">
                  : Pointer & { readonly dtype?: DataFromC<T> extends { dtype: infer D } ? D : never })
            | bigint
            | null;
