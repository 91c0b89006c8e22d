// What the compiler learns about a value that a TensorType has accepted.
import type { DType } from "@ndkit/primitives";
import type { Dims } from "../layout/dims.ts";
import type { Unknown } from "../types/index.ts";

/** All that a TensorType asks of an array. */
export interface TensorLike<D extends DType = DType, S extends Dims = Dims> {
  /** The type of the items. */
  readonly dtype: D;
  /** The length of each axis. */
  readonly shape: S;
}

/**
 * The array classes that take a dtype and a shape as type arguments. Each adds a member by declaration
 * merging, as `NDArray` does. Without one, an argument that is `any` stays so: `any & "int8"` is `any`.
 */
// biome-ignore lint/suspicious/noEmptyInterface: other packages add the members
export interface TensorClasses<_D extends DType, _S extends Dims> {}

export type IsAny<T> = 0 extends 1 & T ? true : false;

type IsUnion<T, Whole = T> = T extends unknown ? ([Whole] extends [T] ? false : true) : never;

type ItemVaries<T> = number extends T ? true : IsUnion<T>;

/** Includes `true` if a type has several values. A tuple has if its length or any of its items has. */
export type Varies<T> =
  | IsUnion<T>
  | (T extends Dims ? ItemVaries<T["length"]> | { [K in keyof T]: ItemVaries<T[K]> }[number] : false);

/** The values that are both what the compiler knew and what was checked. */
type Both<Known, Checked> = IsAny<Known> extends true ? Checked : Known & Checked;

/** Dimensions as the type of a shape. A length that may be -1 is a `number`. */
type Lengths<S extends Dims> = { -readonly [K in keyof S]: -1 extends S[K] ? number : S[K] };

/** A tuple, or `never` if any of its items is. */
type Possible<S extends readonly unknown[]> = true extends {
  [K in keyof S]: [S[K]] extends [never] ? true : false;
}[number]
  ? never
  : S;

/** {@link Both} for shapes, axis by axis where the rank was known. */
type BothShapes<Known, Checked extends Dims> =
  IsAny<Known> extends true
    ? Checked
    : Known extends Dims
      ? number extends Known["length"]
        ? Checked extends Known
          ? Checked
          : Known & Checked
        : Checked["length"] extends Known["length"]
          ? Possible<{ [K in keyof Known]: Both<Known[K], Checked[K & keyof Checked]> }>
          : never
      : Checked;

type KeptShape<Known> = Known extends Dims ? Known : Dims;

/** Dimensions that are absent, or of unknown rank, say nothing about the shape. */
type NarrowedShape<Known, S> = S extends Dims
  ? number extends S["length"]
    ? KeptShape<Known>
    : BothShapes<Known, Lengths<S>>
  : KeptShape<Known>;

type Classes = TensorClasses<Unknown, Unknown>;
type ClassOf<T> = { [K in keyof Classes]: T extends Classes[K] ? K : never }[keyof Classes];

/** `T` with this dtype and shape, or `never` if either is impossible. */
type Retyped<T, D extends DType, S extends Dims> = [D] extends [never]
  ? never
  : [S] extends [never]
    ? never
    : [ClassOf<T>] extends [never]
      ? T & TensorLike<D, Readonly<S>>
      : TensorClasses<D, S>[ClassOf<T>];

/** The members of `T` that can have the dtype `D` and the dimensions `S`, with both filled in. */
export type Narrowed<T, D extends DType, S> = T extends { dtype: infer KnownD; shape: infer KnownS }
  ? Retyped<T, Both<KnownD, D>, Extract<NarrowedShape<KnownS, S>, Dims>>
  : T extends string | number | bigint | boolean | symbol | null | undefined
    ? never
    : Retyped<T, D, Extract<NarrowedShape<Dims, S>, Dims>>;
