// The members of a struct: where each lies, and how it is read and written.
import { ArgumentError, checkInteger, DTypeError, describe } from "@ndkit/primitives";
import { roundUp } from "@ndkit/primitives/internal";
import { marshalOf } from "../calls/function-pointer.ts";
import { type Field, type Footprint, type Marshal, singleField } from "../calls/marshal.ts";
import { type PointerMarshal, type ScalarMarshal, stringMarshal } from "../calls/marshals.ts";
import { koffi, POINTER_SIZE } from "../koffi.ts";
import { BytePointer } from "../pointers/byte-pointer.ts";
import { linkTo, loadAddress, storeAddress } from "../pointers/links.ts";
import type { Place } from "../pointers/place.ts";
import { cast, Pointer, type PointerClass, placeOf, pointerAt } from "../pointers/pointer.ts";
import { checkText } from "../text.ts";

/** A struct by value, as a member of another. */
export interface StructMarshal extends Marshal {
  readonly struct: PointerClass;
  /** Checks a struct of this class, or an object of its members, and returns the former. */
  toStruct(value: unknown, where: string): Pointer;
}

/** Both take the place of the whole struct, and the member's offset from there. */
interface MemberType extends Footprint {
  /** The type as koffi takes it. */
  native(): unknown;
  read(where: string, place: Place, offset: number): unknown;
  write(where: string, place: Place, offset: number, value: unknown): void;
}

export interface Member extends MemberType {
  readonly offset: number;
}

export interface Layout extends Footprint {
  readonly members: ReadonlyMap<string, Member>;
  /** The struct's name in koffi, which needs to know of it only if it is passed by value. */
  native(): string;
}

const fieldsAt = ({ fields }: Footprint, start: number): Field[] =>
  fields().map((field) => ({ ...field, offset: start + field.offset }));

function scalarMember({ scalar, native, fields }: ScalarMarshal): MemberType {
  const { size, check } = scalar;
  return {
    size,
    alignment: size,
    fields,
    native,
    read: (where, place, offset) => place.memory.read(scalar, place.locate(where, offset, size)),
    write: (where, place, offset, value) =>
      place.memory.write(scalar, place.locateWritable(where, offset, size), check(value, where)),
  };
}

/** What is stored in it is kept alive for as long as the struct is. */
function addressMember(
  toPointer: (value: unknown, where: string) => Pointer | string | null,
  fromPointer: (pointer: Pointer) => unknown,
): MemberType {
  return {
    ...singleField(POINTER_SIZE),
    native: () => "void *",
    read: (where, place, offset) =>
      fromPointer(pointerAt(loadAddress(place.memory, place.locate(where, offset, POINTER_SIZE)))),
    write(where, place, offset, value) {
      const target = toPointer(value, where);
      const link = linkTo(where, target instanceof Pointer ? placeOf(target) : target);
      storeAddress(place.memory, place.locateWritable(where, offset, POINTER_SIZE), link);
    },
  };
}

const stringMember = () =>
  addressMember(
    (value, where) => (value === null ? null : checkText(where, value)),
    (pointer) => (placeOf(pointer).isNull ? null : new BytePointer(pointer).getString()),
  );

/** A plain view of just these bytes. */
export function bytesWithin(where: string, place: Place, offset: number, size: number): Pointer {
  const within = place.copy();
  within.offset = place.locate(where, offset, size);
  within.position = 0;
  return pointerAt(within.bound(size));
}

function structMember({ struct, size, alignment, fields, native, toStruct }: StructMarshal): MemberType {
  return {
    size,
    alignment,
    fields,
    native,
    read: (where, place, offset) => bytesWithin(where, place, offset, size).getPointer(struct),
    write(where, place, offset, value) {
      const source = bytesWithin(where, placeOf(toStruct(value, where)), 0, size);
      bytesWithin(where, place, offset, size).put(source);
    },
  };
}

/** It is read as a pointer to its items, and written from a list that fills it. */
function arrayMember(item: MemberType, count: number, toItems: (bytes: Pointer) => Pointer): MemberType {
  const size = item.size * count;
  return {
    size,
    alignment: item.alignment,
    fields: () => Array.from({ length: count }, (_, i) => fieldsAt(item, i * item.size)).flat(),
    native: () => koffi().array(item.native() as string, count, "Array"),
    read: (where, place, offset) => toItems(bytesWithin(where, place, offset, size)).capacity(count),
    write(where, place, offset, value) {
      const values = value as ArrayLike<unknown> | null;
      if (typeof values !== "object" || values?.length !== count) {
        throw new ArgumentError(`${where}: expected a list of ${count} values, received ${describe(value)}`);
      }
      // Filled apart, so that a bad item leaves the struct as it was.
      const items = new Pointer(new ArrayBuffer(size));
      for (let i = 0; i < count; i++) item.write(where, placeOf(items), i * item.size, values[i]);
      bytesWithin(where, place, offset, size).put(items);
    },
  };
}

function singleMember(marshal: Marshal): MemberType {
  if (marshal === stringMarshal) return stringMember();
  if ("scalar" in marshal) return scalarMember(marshal as ScalarMarshal);
  if ("struct" in marshal) return structMember(marshal as StructMarshal);
  const { toPointer, cast } = marshal as PointerMarshal;
  return addressMember(toPointer, cast);
}

function memberType(where: string, type: unknown): MemberType {
  if (!Array.isArray(type)) return singleMember(marshalOf(where, type));
  if (type.length !== 2)
    throw new DTypeError(`${where}: expected [type, length] for an array, received ${describe(type)}`);
  const marshal = marshalOf(where, type[0]);
  const pointee = "scalar" in marshal ? (marshal as ScalarMarshal).scalar.dtype : "pointer";
  const toItems =
    "struct" in marshal
      ? (bytes: Pointer) => cast(where, (marshal as StructMarshal).struct, bytes)
      : (marshalOf(where, `${pointee}*`) as PointerMarshal).cast;
  return arrayMember(singleMember(marshal), checkInteger(where, "the length", type[1], 1), toItems);
}

/** koffi's names are shared by the whole program, which may even have two copies of this package. */
function declare(members: Layout["members"], isPacked: boolean): string {
  const name = `struct_${crypto.randomUUID().replaceAll("-", "")}`;
  const types = Object.fromEntries(
    Array.from(members.values(), ({ native }, i) => [`m${i}`, native() as string]),
  );
  koffi()[isPacked ? "pack" : "struct"](name, types);
  return name;
}

/** Places the members as a C compiler does on every 64-bit system. */
export function layOut(types: object, isPacked: boolean): Layout {
  const members = new Map<string, Member>();
  let size = 0;
  let alignment = 1;
  for (const [name, type] of Object.entries(types)) {
    // JavaScript lists keys that are numbers first, whatever order they were written in.
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      throw new ArgumentError(`struct: expected a C identifier for each member, received ${describe(name)}`);
    }
    const member = memberType(`struct: ${name}`, type);
    const own = isPacked ? 1 : member.alignment;
    const offset = roundUp(size, own);
    members.set(name, { ...member, offset });
    size = offset + member.size;
    alignment = Math.max(alignment, own);
  }
  let name: string | undefined;
  const native = () => (name ??= declare(members, isPacked));
  const fields = () => [...members.values()].flatMap((member) => fieldsAt(member, member.offset));
  return { members, size: roundUp(size, alignment), alignment, fields, native };
}
