// The marshal of each C type but function pointers. Nothing reaches koffi unchecked, since it would
// wrap an integer, take `undefined` for NULL, and take any typed array for any pointer.
import { ArgumentError, DTypeError, describe, dtypes, isNumeric, type NumericDType } from "@ndkit/primitives";
import { POINTER_SIZE } from "../koffi.ts";
import { addressAsNumber } from "../memory/addresses.ts";
import { argumentAt } from "../memory/arguments.ts";
import { bytesOf, wrongItems } from "../memory/buffers.ts";
import { Memory, pins } from "../memory/memory.ts";
import { BytePointer } from "../pointers/byte-pointer.ts";
import { pointerClassOf } from "../pointers/classes.ts";
import { checkAddress, Place } from "../pointers/place.ts";
import { cast, isPointerClass, Pointer, type PointerClass, placeOf, pointerAt } from "../pointers/pointer.ts";
import { PointerPointer } from "../pointers/pointer-pointer.ts";
import { type ScalarCodec, scalars } from "../scalars.ts";
import { checkText } from "../text.ts";
import { type Marshal, singleField } from "./marshal.ts";

export interface ScalarMarshal extends Marshal {
  readonly scalar: ScalarCodec;
}

export interface PointerMarshal extends Marshal {
  /** Checks a value that is to be stored in memory. */
  toPointer(value: unknown, where: string): Pointer;
  /** Gives a plain pointer this type's class. */
  cast(pointer: Pointer): Pointer;
}

const unchanged = (value: unknown) => value;

function scalarMarshal(scalar: ScalarCodec): ScalarMarshal {
  // koffi gives a number where one is exact, and hands callbacks an unsigned 64-bit integer as a signed one.
  const widened = {
    int64: (value: unknown) => BigInt(value as number),
    uint64: (value: unknown) => BigInt.asUintN(64, BigInt(value as number)),
  }[scalar.dtype as string];
  const footprint = singleField(scalar.size, scalar.dtype.startsWith("float"));
  return { ...footprint, scalar, native: () => scalar.dtype, toC: scalar.check, fromC: widened ?? unchanged };
}

export const stringMarshal: Marshal = {
  ...singleField(POINTER_SIZE),
  native: () => "char *",
  toC: (value, where) => (value === null ? null : checkText(where, value)),
  fromC: unchanged,
};

interface Pointee {
  /** What a typed array or an ndkit array has to hold. Without it, any will do. */
  readonly dtype?: NumericDType;
  /** @throws unless the pointer suits the type. It is not asked about a plain one, which suits all as `void *` does. */
  check?(pointer: Pointer, where: string): void;
  cast(pointer: Pointer): Pointer;
}

export function pointerMarshal({ dtype, check, cast }: Pointee): PointerMarshal {
  const checkedPlace = (pointer: Pointer, where: string) => {
    const place = placeOf(pointer);
    const hasSameItems = dtype !== undefined && place.dtype === dtype;
    if (check !== undefined && !hasSameItems && pointer.constructor !== Pointer) check(pointer, where);
    return place;
  };
  const checkedBytes = (value: unknown, where: string) => {
    const bytes = bytesOf(where, value, dtype);
    if (bytes !== undefined) return bytes;
    throw new ArgumentError(
      `${where}: expected a pointer, a typed array, an ndkit array or null, received ${describe(value)}`,
    );
  };
  return {
    ...singleField(POINTER_SIZE),
    native: () => "void *",
    cast,
    fromC(value, given) {
      const address = (value as number | bigint | null) ?? 0n;
      const start = typeof address === "number" ? address : addressAsNumber(address);
      const memory = given && argumentAt(given, start);
      const place = memory
        ? Place.borrowed(memory, start - memory.start)
        : new Place(new Memory("foreign", BigInt(address)));
      return cast(pointerAt(place));
    },
    toC(value, where) {
      if (value instanceof Pointer) {
        const place = checkedPlace(value, where);
        if (place.isNull) return null;
        const address = place.currentAddress(where);
        pins.add(place.memory);
        return address;
      }
      if (value === null) return null;
      if (typeof value === "bigint") return checkAddress(where, value);
      const bytes = checkedBytes(value, where);
      pins.add(bytes);
      return bytes;
    },
    toPointer(value, where) {
      if (value === null || typeof value === "bigint") return new Pointer(value);
      if (!(value instanceof Pointer)) return new Pointer(checkedBytes(value, where));
      checkedPlace(value, where);
      return value;
    },
  };
}

function classMarshal(type: PointerClass, dtype: NumericDType | undefined): PointerMarshal {
  return pointerMarshal({
    dtype,
    check(pointer, where) {
      if (pointer instanceof type) return;
      throw new DTypeError(
        `${where}: expected a plain pointer or an instance of ${type.name}, received ${describe(pointer)}`,
      );
    },
    cast: (pointer) => cast("result", type, pointer),
  });
}

function itemsMarshal(dtype: NumericDType): PointerMarshal {
  const type = pointerClassOf(dtype);
  return pointerMarshal({
    dtype,
    check(pointer, where) {
      if (dtype !== "uint8" || !(pointer instanceof BytePointer))
        throw wrongItems(where, dtype, describe(pointer));
    },
    cast: (pointer) => new type(pointer),
  });
}

function nameMarshals(): Map<unknown, Marshal> {
  const byName = new Map<unknown, Marshal>();
  for (const scalar of Object.values(scalars)) byName.set(scalar.dtype, scalarMarshal(scalar));
  for (const dtype of dtypes.filter(isNumeric)) byName.set(`${dtype}*`, itemsMarshal(dtype));
  for (const [alias, dtype] of Object.entries({ size_t: "uint64", ssize_t: "int64" })) {
    for (const star of ["", "*"]) byName.set(alias + star, byName.get(dtype + star) as Marshal);
  }
  return byName
    .set("string", stringMarshal)
    .set("pointer", pointerMarshal({ cast: (pointer) => pointer }))
    .set("pointer*", classMarshal(PointerPointer, "uint64"));
}

let named: Map<unknown, Marshal> | undefined;

/** The marshal of each struct's `byValue`. */
export const byValueMarshals = new WeakMap<object, Marshal>();

/** @throws {@link DTypeError} unless `type` is a C type other than a signature. */
export function dataMarshalOf(where: string, type: unknown): Marshal {
  named ??= nameMarshals();
  const known = named.get(type) ?? byValueMarshals.get(type as object);
  if (known !== undefined) return known;
  if (isPointerClass(type)) return classMarshal(type, (type as { dtype?: NumericDType }).dtype);
  const names = [...named.keys()].filter((name) => !String(name).endsWith("*")).join(", ");
  throw new DTypeError(
    `${where}: ${describe(type)} is not a C type; expected one of ${names}, ` +
      'a pointer such as "float32*", a pointer class or a signature',
  );
}
