import type { NumericDType } from "@ndkit/primitives";
import { BytePointer } from "./byte-pointer.ts";
import { Pointer, type PointerClass } from "./pointer.ts";
import * as typed from "./typed-pointers.ts";

const classes = {
  bool: typed.BoolPointer,
  int8: BytePointer,
  uint8: typed.UBytePointer,
  int16: typed.ShortPointer,
  uint16: typed.CharPointer,
  int32: typed.IntPointer,
  uint32: typed.UIntPointer,
  int64: typed.LongPointer,
  uint64: typed.ULongPointer,
  float32: typed.FloatPointer,
  float64: typed.DoublePointer,
};

type Classes = typeof classes;
type Instance<Class> = Class extends { prototype: infer P } ? P : never;

/** The pointer to items of a dtype. An unknown dtype has an unknown pointer. */
export type PointerTo<D> = unknown extends D ? D : D extends keyof Classes ? Instance<Classes[D]> : Pointer;

/** C has no portable type for the 16-bit floats or the complex dtypes, so their pointers are plain. */
export function pointerClassOf(dtype: NumericDType): PointerClass {
  return classes[dtype as keyof typeof classes] ?? Pointer;
}
