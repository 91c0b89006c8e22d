// Promotion, derived from the dtype table as it is at run time. A union of dtypes gives a union of results.
import type { DType, DTypeOfKind, DTypeTable, defaultDTypes, WeakKind } from "@ndkit/primitives";
import type { IsUnknown, Unknown } from "./unknown.ts";

type IntegerDType = DTypeOfKind<"signed" | "unsigned">;
type InexactDType = DTypeOfKind<"float" | "complex">;

/** A rule's dtype, for a result. Weak values take their default. No dtype at all, or every one, is unknown. */
export type DTypeFrom<T> = Sealed<[T] extends [never] ? Unknown : DType extends T ? Unknown : Strong<T>>;

/** It uses `infer` for the same reason as `ShapeFrom`. */
type Sealed<T> = [T] extends [infer Known extends DType] ? Known : Unknown;

type Strong<T> = T extends WeakKind ? (typeof defaultDTypes)[T] : T;

type Above<D> = D extends DType ? Holders<DTypeTable[D]["widensTo"][number]> : never;
/** The dtypes that hold every value of `D`. */
export type Holders<D> = D | Above<D>;

type Prefer<T, Wanted> = [Extract<T, Wanted>] extends [never] ? T : Extract<T, Wanted>;
/** The one that comes first in the table. */
export type Narrowest<D> = Prefer<Prefer<Exclude<D, Above<D>>, DTypeOfKind<"signed">>, "float16">;

/** For each weak kind, the dtypes and the other kinds that it gives way to. */
interface GivesWayTo {
  boolean: "bool" | "boolean" | GivesWayTo["bigint"];
  bigint: IntegerDType | "bigint" | GivesWayTo["number"];
  number: InexactDType | "number" | "Complex";
  Complex: DTypeOfKind<"complex"> | "Complex";
}

type WithWeak<T, Weak extends WeakKind> = T extends GivesWayTo[Weak]
  ? T
  : T extends WeakKind
    ? Weak
    : Promote<T, [Weak, T] extends ["Complex", InexactDType] ? "complex64" : Strong<Weak>>;

/** The common dtype of two dtypes or weak kinds. That of two weak kinds is still weak. */
export type Promote<A, B> =
  IsUnknown<A | B> extends true
    ? Unknown
    : A extends WeakKind
      ? WithWeak<B, A>
      : B extends WeakKind
        ? WithWeak<A, B>
        : Narrowest<Holders<A> & Holders<B>>;

/** The dtype of a complex dtype's parts. */
export type RealOf<D> =
  IsUnknown<D> extends true
    ? Unknown
    : D extends "complex64"
      ? "float32"
      : D extends "complex128"
        ? "float64"
        : D;

/** The dtype of a sum or a product. */
export type Widened<D> =
  IsUnknown<D> extends true
    ? Unknown
    : D extends InexactDType
      ? D
      : D extends DTypeOfKind<"unsigned">
        ? "uint64"
        : "int64";

/** The dtype of a mean, or of anything else that makes integers float64. */
export type Inexact<D> = IsUnknown<D> extends true ? Unknown : D extends InexactDType ? D : "float64";
